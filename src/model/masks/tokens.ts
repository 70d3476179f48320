/** A UUID, a timestamp or a word, and where it stands in its text. */
export interface Token {
  kind: 'uuid' | 'time' | 'word';
  text: string;
  start: number;
  /** What stands before a word: a JSON key as `"key":`, or else the last word without a digit. */
  label: string;
}

/** A shorter value turns up in other texts by chance. */
export const MIN_DISTINCT_CHARS = 4;
/** From this length on, a value without a digit may well be random. */
const MIN_RANDOM_LETTERS = 6;

const MONTH = '(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)';
const DAY = '(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)';
const CLOCK = String.raw`\d\d:\d\d(?::\d\d(?:\.\d+)?)?`;
const TIMES = [
  String.raw`\d{4}-\d\d-\d\d[T ]${CLOCK}(?:Z|[+-]\d\d:?\d\d)?`,
  String.raw`${DAY}, \d\d? ${MONTH} \d{4} ${CLOCK}(?: GMT| [+-]\d{4})?`,
  String.raw`${DAY} ${MONTH} [ \d]?\d (?:\d{4} ${CLOCK}(?: GMT[+-]\d{4})?|${CLOCK} \d{4})`,
];
const UUID = String.raw`[\da-fA-F]{8}(?:-[\da-fA-F]{4}){3}-[\da-fA-F]{12}`;
const UUID_OR_TIME = new RegExp(`(${UUID})|${TIMES.join('|')}`, 'g');
/** A whole JSON string, whose `+` and `/` would otherwise part it in other places each time. */
const BASE64 = String.raw`(?<=")(?:[A-Za-z\d+/]{4}){3,128}(?:[A-Za-z\d+/]{2}[A-Za-z\d+/=]=)?(?=\\*")`;
/** The first branch keeps the letter of a JSON escape out of the word that follows it. */
const WORD = new RegExp(String.raw`\\[nrt]|(${BASE64}|[\w-]+(?:\.[\w-]+)*)`, 'g');
const AFTER_KEY = /^\\*["']\s*:/;
const OPENS_LIST = /\[[\s"'\\]*$/;
const NEXT_IN_LIST = /^[\s"'\\]*,[\s"'\\]*$/;
const NUMBER = /^-?\d+(\.\d+)?$/;
const EPOCH = /^[12]\d{9}(\d{3})?(\.\d+)?$/;
const PREFIX = /^[A-Za-z]+[_-](?=.)/;

export function uuidsAndTimesIn(text: string): Token[] {
  // Most texts have none, and `matchAll` copies its pattern each time.
  if (text.search(UUID_OR_TIME) < 0) return [];
  return Array.from(text.matchAll(UUID_OR_TIME), (match) => ({
    kind: match[1] === undefined ? 'time' : 'uuid',
    text: match[0],
    start: match.index,
    label: '',
  }));
}

export function tokensIn(text: string): Token[] {
  const tokens = uuidsAndTimesIn(text);
  const rest = tokens.length === 0 ? text : text.replace(UUID_OR_TIME, (value) => '*'.repeat(value.length));
  let [label, previous, end, isInList] = ['', '', 0, false];
  for (const { 1: word, index: start } of rest.matchAll(WORD)) {
    if (word === undefined) continue;
    const gap = rest.slice(end, start);
    const continuesList: boolean = isInList && NEXT_IN_LIST.test(gap);
    if (AFTER_KEY.test(gap) && !/[,*]/.test(gap)) label = `"${previous}":`;
    else if (!continuesList) label = /\d/.test(previous) ? `${label.split(' ')[0]} #` : previous;
    isInList = continuesList || OPENS_LIST.test(gap);
    tokens.push({ kind: 'word', text: word, start, label });
    [previous, end] = [word, start + word.length];
  }
  return tokens.sort((a, b) => a.start - b.start);
}

/** In milliseconds, for a timestamp or a number that reads as an epoch time; else undefined. */
export function instantOf({ kind, text }: Token): number | undefined {
  if (kind === 'time') return Date.parse(text);
  const epoch = EPOCH.exec(text);
  return epoch === null ? undefined : Number(text) * (epoch[1] === undefined ? 1000 : 1);
}

export function looksRandom(word: string): boolean {
  return /\d|[a-z][A-Z]/.test(word);
}

/**
 * The masks that would catch this word, the most telling first: `req_*`, `"seq": <number>`, `ticket <id>`.
 * They hold nothing of the random part, not even its length, so that every run learns the same ones.
 */
export function masksFitting({ text, label }: Token): string[] {
  const prefix = PREFIX.exec(text)?.[0];
  const rest = text.slice(prefix?.length);
  const mayBeRandom = looksRandom(rest) || rest.length >= MIN_RANDOM_LETTERS;
  const masks = prefix !== undefined && mayBeRandom ? [`${prefix}*`] : [];
  // A bare number could be any tool's answer.
  if (NUMBER.test(text) && label !== '') masks.push(`${label} <number>`);
  if (looksRandom(text) || (label.endsWith(':') && text.length >= MIN_RANDOM_LETTERS)) {
    masks.push(`${label} <id>`.trim());
  }
  return masks;
}

/** The mask for a word that came out as both of these. */
export function maskFor(one: Token, other: Token): string | undefined {
  const fitting = masksFitting(other);
  return masksFitting(one).find((candidate) => fitting.includes(candidate));
}
