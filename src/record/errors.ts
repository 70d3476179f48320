/** Something the user must change: a flag, a file, a suite, an endpoint. It ends the command, and its message says all. */
export class UsageError extends Error {
  override readonly name = 'UsageError';
}

export type HaltReason = 'budget' | 'quota' | 'errors' | 'interrupted';

/** Work cannot go on for now. The trials under way are not recorded, and a resume takes them up again. */
export class Halt extends Error {
  override readonly name = 'Halt';
  readonly reason: HaltReason;

  constructor(reason: HaltReason, message: string) {
    super(message);
    this.reason = reason;
  }
}

/** Whether the error ends the whole command. Any other error spoils one trial only. */
export function endsCommand(error: unknown): error is UsageError | Halt {
  return error instanceof UsageError || error instanceof Halt;
}

export function isCapReached(error: unknown): error is Halt {
  return error instanceof Halt && error.reason === 'budget';
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function unknownChoice(what: string, value: string, choices: Iterable<string>): UsageError {
  const valid = [...choices];
  const advice = valid.length > 0 ? `Choose from: ${valid.join(', ')}.` : 'There are none to choose from.';
  return new UsageError(`Unknown ${what} ${JSON.stringify(value)}. ${advice}`);
}
