export const EXIT = { done: 0, gateFailed: 1, error: 2, inconclusive: 3, mismatch: 4, interrupted: 130 } as const;

export type ExitCode = (typeof EXIT)[keyof typeof EXIT];

const PRECEDENCE: readonly ExitCode[] = [
  EXIT.interrupted,
  EXIT.error,
  EXIT.gateFailed,
  EXIT.mismatch,
  EXIT.inconclusive,
];

/** The code to exit with when several apply. */
export function gravest(codes: readonly ExitCode[]): ExitCode {
  return PRECEDENCE.find((code) => codes.includes(code)) ?? EXIT.done;
}
