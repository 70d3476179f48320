import type { Argv, InferredOptionTypes, Options } from 'yargs';
import type { ExitCode } from './exit.ts';

export type Flags = Record<string, Options>;

/** Parsed flags, under their names as typed: `args['base-url']`. */
export type Args<F extends Flags> = InferredOptionTypes<F>;

export interface Command {
  build(argv: Argv): Argv;
  run(args: never): Promise<ExitCode>;
}

/** `Positionals` are those of the command's usage line; they arrive as text. */
export function defineCommand<F extends Flags, Positionals extends object = object>(
  flags: F,
  run: (args: Args<F> & Positionals) => Promise<ExitCode>,
): Command {
  return { build: (argv) => argv.options(flags), run };
}
