import { slugOf } from '../../campaign/batch/cells.ts';
import { type Field, LineError } from '../../campaign/batch/document.ts';
import { type Fields, itemsOf, switchOf, textOf } from '../../campaign/batch/fields.ts';
import type { FlagKeys } from '../../campaign/batch/grid.ts';
import { UsageError } from '../../record/errors.ts';
import type { Args } from '../command.ts';
import { limitFlags } from '../flags/limits.ts';
import { methodFlags } from '../flags/method.ts';
import { dbFlag, gateFlags, outDirFlag } from '../flags/output.ts';
import { subjectFlags } from '../flags/subject.ts';
import { switchFlag, textFlag, valueFlag } from '../flags/values.ts';

/** Leaves room in a campaign's name for the cell's model, prompt and seed. */
const MAX_NAME_CHARS = 60;

export function batchNameFrom(text: string): string {
  return slugOf(text).slice(0, MAX_NAME_CHARS);
}

const FLAGS = {
  name: valueFlag('Any text, made fit to name a campaign', batchNameFrom),
  description: textFlag('For those who read the file'),
  ...subjectFlags,
  ...methodFlags,
  share: switchFlag('The opposite of no-share'),
  ...limitFlags,
  ...gateFlags,
  ...dbFlag,
  ...outDirFlag,
};
const AXES = ['model', 'system', 'seed'];
const LISTS = ['task', 'strategy', 'faults'];

export type FileArgs = Partial<Args<typeof FLAGS>>;

export const FLAG_KEYS: FlagKeys = {
  file: Object.keys(FLAGS).filter((key) => !AXES.includes(key)),
  model: ['base-url', 'api', 'max-turns', 'temperature', 'confirm-temperature', ...Object.keys(limitFlags)],
};

/** Places a complaint about a flag at the line of its key, and calls flags by their keys. */
export function placed(where: { line: number }, error: unknown): unknown {
  if (!(error instanceof UsageError) || error instanceof LineError) return error;
  return new LineError(where, error.message.replace(/(?<=^|\s)--(?=[a-z])/g, ''));
}

export function atLine<T>(where: { line: number }, read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw placed(where, error);
  }
}

function flagValue(name: keyof typeof FLAGS, field: Field): unknown {
  const flag = FLAGS[name];
  if (!('coerce' in flag)) return switchOf(field);
  if (!LISTS.includes(name)) return flag.coerce(textOf(field.value, field.key));
  const texts = itemsOf(field.value).map((item) => textOf(item, `An entry of ${field.key}`));
  if (texts.length === 0) throw new LineError(field, `${field.key} is empty. Name at least one, or leave the key out.`);
  return flag.coerce(texts.flatMap((text) => text.split(/\s*,\s*/)));
}

/** The fields that are flags of `run`, read as the command line would read them. */
export function argsOf(fields: Fields): FileArgs {
  const args: FileArgs = Object.fromEntries(
    [...fields]
      .filter(([name]) => Object.hasOwn(FLAGS, name))
      .map(([name, field]) => [name, atLine(field, () => flagValue(name as keyof typeof FLAGS, field))]),
  );
  return args.share === undefined ? args : { 'no-share': !args.share, ...args };
}
