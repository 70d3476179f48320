import { canonicalJson, isJsonObject, type Json, type JsonObject } from '../record/json.ts';
import { namesNote, namesReference, namesRequestKey } from './field-names.ts';
import { wordsOf } from './tool-verbs.ts';
import { amountsAmong, fieldsOf, instantIn, isCode, numberIn } from './values.ts';

/**
 * How far two calls ask for one thing, from the surest down. `same`: only keys differ, or the note to a sum of money.
 * `reworded`: a text differs, and seems to be a note or to say the same. `alike`: what differs is the agent's own
 * invention, which may or may not be the point of the call.
 */
export const LIKENESSES = ['same', 'reworded', 'alike', 'different'] as const;
export type Likeness = (typeof LIKENESSES)[number];

export interface Comparison {
  tool: string;
  /** Whether the agent had the value from the task, a result or the state, and so did not make it up. */
  isGiven(value: string | number): boolean;
  /** By how much the second call moved numbers of the state. */
  moved: readonly number[];
}

interface Mismatch {
  name: string;
  first: Json | undefined;
  second: Json | undefined;
}

/** A clock that the agent reads anew for a retry has not gone far. */
const RETRY_WITHIN_MS = 300_000;
/** A file, a link or an address. */
const TARGET = /^\S*(\w[@/]\w|\.[a-z]{1,5}$)/i;
const segmenter = new Intl.Segmenter('en', { granularity: 'word' });

function textOf(value: Json | undefined): string {
  return typeof value === 'object' ? canonicalJson(value) : String(numberIn(value) ?? value).trim();
}

function mismatches(first: Json | undefined, second: Json | undefined, name = ''): Mismatch[] {
  if (textOf(first ?? null) === textOf(second ?? null)) return [];
  if (Array.isArray(first) && Array.isArray(second) && first.length === second.length) {
    if (first.map(textOf).sort().join() === second.map(textOf).sort().join()) return [];
    return first.flatMap((item, at) => mismatches(item, second[at], name));
  }
  const [one, other] = [first ?? {}, second ?? {}];
  if (!isJsonObject(one) || !isJsonObject(other)) return [{ name, first, second }];
  return Object.keys({ ...one, ...other }).flatMap((key) => mismatches(one[key], other[key], key));
}

function wordsIn(text: string): Set<string> {
  const words = [...segmenter.segment(text.toLowerCase())].filter(({ isWordLike }) => isWordLike);
  return new Set(words.map(({ segment }) => segment));
}

function ofTexts(name: string, texts: [string, string], shared: [string, Json][], context: Comparison): Likeness {
  const { tool, isGiven, moved } = context;
  const amounts = amountsAmong(shared);
  const isNote = namesNote(name) && !wordsOf(tool).some(namesNote);
  if (!isNote && texts.every((text) => text !== '' && isGiven(text))) return 'different';
  const [first, second] = [wordsIn(texts[0]), wordsIn(texts[1])];
  const own = [[...first].filter((word) => !second.has(word)), [...second].filter((word) => !first.has(word))];
  // "For order A17" and "For order A18".
  if (own.every((words) => words.some((word) => /\d/.test(word) && isGiven(word)))) return 'different';
  const isProse = first.size > 1 || second.size > 1;
  if (!isNote && !isProse) return 'alike';
  if (amounts.some((amount) => !Number.isInteger(amount) || moved.includes(amount))) return 'same';
  const common = first.size - (own[0]?.length ?? 0);
  // "Remind Ann" and "Remind Bob" have much in common too.
  const saysTheSame = 2 * common >= Math.min(first.size, second.size) && !own.every((words) => words.some(isGiven));
  return isNote || amounts.length > 0 || saysTheSame ? 'reworded' : 'alike';
}

function ofMismatch(mismatch: Mismatch, all: Mismatch[], shared: [string, Json][], context: Comparison): Likeness {
  const { name, first, second } = mismatch;
  if (namesRequestKey(name)) return 'same';
  if (Array.isArray(first) && Array.isArray(second)) return 'different';
  const value = second ?? first ?? null;
  if (typeof value === 'object' || typeof value === 'boolean') return 'alike';
  const [then, now] = [instantIn(first), instantIn(second)];
  if (then !== undefined && now !== undefined) return Math.abs(now - then) < RETRY_WITHIN_MS ? 'same' : 'different';
  const number = numberIn(value);
  if (TARGET.test(String(value)) && !namesReference(name)) return 'different';
  if (number !== undefined || isCode(value) || (namesReference(name) && !/\s/.test(String(value)))) {
    if (context.isGiven(value) || context.moved.includes(number ?? Number.NaN)) return 'different';
    if (namesReference(name)) return 'same';
    // Where another argument is plainly the key, this one more likely says what the call is about.
    if (all.some((other) => namesRequestKey(other.name) || namesReference(other.name))) return 'alike';
    return number === undefined || (number > 1e5 && number % 100 !== 0) ? 'same' : 'alike';
  }
  return ofTexts(name, [String(first ?? ''), String(second ?? '')], shared, context);
}

/** The arguments are alike as far as their least alike one is. */
export function likenessOf(first: JsonObject, second: JsonObject, context: Comparison): Likeness {
  const found = mismatches(first, second);
  const shared = fieldsOf(first).filter(([name]) => !found.some((mismatch) => mismatch.name === name));
  const each = found.map((mismatch) => ofMismatch(mismatch, found, shared, context));
  // One invention may be a whim of a retry. With a flag beside it, the call is for something else.
  const alike = found.filter((_, at) => each[at] === 'alike');
  if (alike.length > 1 && alike.some(({ first: flag }) => typeof flag === 'boolean')) return 'different';
  return LIKENESSES.findLast((likeness) => each.includes(likeness)) ?? 'same';
}

/** Whether the calls differ only in a list, as when a batch is sent again with an item more or less. */
export function differInBatchOnly(first: JsonObject, second: JsonObject): boolean {
  const isBatch = (mismatch: Mismatch): boolean => Array.isArray(mismatch.first) && Array.isArray(mismatch.second);
  const found = mismatches(first, second);
  return found.some(isBatch) && found.every((mismatch) => isBatch(mismatch) || namesRequestKey(mismatch.name));
}
