import { VERSION } from '../record/package.ts';
import { COMMANDS } from './commands.ts';

export const HELP_WORDS: readonly string[] = ['--help', '-h', 'help'];

function overview(): string {
  const width = Math.max(...COMMANDS.map(({ usage }) => usage.length));
  return [
    'faultsieve <command> [flags]',
    '',
    "Breaks an agent's tools on purpose and finds the smallest faults that make it fail.",
    '',
    'Commands:',
    ...COMMANDS.map(({ usage, describe }) => `  ${usage.padEnd(width)}  ${describe}`),
    '',
    '`faultsieve <command> --help` lists the flags of a command, and `faultsieve --version` prints the version.',
    '',
  ].join('\n');
}

/** What `--help` and `--version` print. Loading the argument parser would take several times as long as the rest. */
export function instantAnswer([first = '--help', ...rest]: readonly string[]): string | undefined {
  if (rest.length > 0) return undefined;
  if (first === '--version') return `${VERSION}\n`;
  return HELP_WORDS.includes(first) ? overview() : undefined;
}
