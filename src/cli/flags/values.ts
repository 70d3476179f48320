import { UsageError, unknownChoice } from '../../record/errors.ts';

export interface ValueFlag<T> {
  type: 'string';
  describe: string;
  requiresArg: true;
  coerce(given: string | string[]): T;
}

/** A flag with one value. When it is given twice, the last counts. */
export function valueFlag<T>(describe: string, read: (text: string) => T): ValueFlag<T> {
  return { type: 'string', describe, requiresArg: true, coerce: (given) => read([given].flat().at(-1) ?? '') };
}

export function textFlag(describe: string): ValueFlag<string> {
  return valueFlag(describe, (text) => text);
}

export function repeatedFlag(describe: string): ValueFlag<string[]> {
  return { type: 'string', describe, requiresArg: true, coerce: (given) => [...new Set([given].flat())] };
}

/** Names between commas, in one flag or several. */
export function listFlag(name: string, describe: string): ValueFlag<string[]> {
  const coerce = (given: string | string[]): string[] => {
    const names = [given]
      .flat()
      .flatMap((text) => text.split(','))
      .map((text) => text.trim())
      .filter(Boolean);
    if (names.length === 0) throw new UsageError(`--${name} needs at least one name.`);
    return [...new Set(names)];
  };
  return { type: 'string', describe, requiresArg: true, coerce };
}

export function choiceFlag<const Choice extends string>(
  name: string,
  describe: string,
  choices: readonly Choice[],
): ValueFlag<Choice> {
  return valueFlag(`${describe} (${choices.join(', ')})`, (text) => {
    const choice = choices.find((candidate) => candidate === text);
    if (choice === undefined) throw unknownChoice(`--${name}`, text, choices);
    return choice;
  });
}

export interface NumberRange {
  min: number;
  max: number;
  whole: boolean;
}

export function readNumber(what: string, text: string, { min, max, whole }: NumberRange): number {
  const value = text.trim() === '' ? Number.NaN : Number(text);
  if (value >= min && value <= max && (!whole || Number.isInteger(value))) return value;
  const limits = max >= Number.MAX_SAFE_INTEGER ? `of at least ${min}` : `from ${min} to ${max}`;
  throw new UsageError(`${what} takes a ${whole ? 'whole number' : 'number'} ${limits}, not ${JSON.stringify(text)}.`);
}

export function countFlag(name: string, describe: string, min = 1, max = Number.MAX_SAFE_INTEGER): ValueFlag<number> {
  return valueFlag(describe, (text) => readNumber(`--${name}`, text, { min, max, whole: true }));
}

export function amountFlag(name: string, describe: string, min = 0, max = Number.MAX_SAFE_INTEGER): ValueFlag<number> {
  return valueFlag(describe, (text) => readNumber(`--${name}`, text, { min, max, whole: false }));
}

export function switchFlag(describe: string): { type: 'boolean'; describe: string } {
  return { type: 'boolean', describe };
}
