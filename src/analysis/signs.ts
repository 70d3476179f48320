/** What could have told an agent that a plausible result was false. */
import { documentOf } from '../fault/fields.ts';
import { instantOf, MIN_DISTINCT_CHARS, masksFitting, type Token, tokensIn } from '../model/masks/tokens.ts';
import { alignWithBaseline } from '../record/align.ts';
import { canonicalJson, isJsonObject, type Json, leavesOf } from '../record/json.ts';
import { type Call, isProse, resultText, type ToolResult } from '../record/tool.ts';
import type { TrialRecord } from '../record/trial.ts';
import { wordsOf } from '../suite/tool-verbs.ts';
import { numberIn } from '../suite/values.ts';

// These match a key's words, joined by spaces.
const COUNT = /^(?!.*\b(max|limit|page size|per page)\b).*\b(count|total|size|length|num|number|n|hits|results)\b/;
const MORE = /\b(more|next|cursor|truncated|partial|incomplete)\b/;
const STATUS = /\b(status|state|result|outcome)$/;
const SUCCESS = /^(is )?(ok|success|succeeded|done|complete|completed)$/;
const SERIAL = /\b(id|seq|sequence|nonce|version|rev|revision|etag)$/;

const NOT_DONE =
  /^(queued|pending|accepted|processing|in.progress|partial\w*|unknown|failed|error|rejected|declined)$/i;
const CEILING = /\b(limit|max|maximum|cap|ceiling|threshold)\b/;
/** A number that a text sets as an upper bound, and the word after it, unless that only goes on with the sentence. */
const BOUND =
  /\b(?:(?:more|less|greater|higher|larger) than|over|above|under|below|exceed\w*|up to|at most|(?:limit|max|maximum|cap)(?: is| of|:)?) [$€£¥]?(\d+(?:,\d{3})*(?:\.\d+)?)(?: (?!(?:dollars|euros|usd|eur|gbp|without|unless|must|needs?|requires?|per|for|in|on|to|and|or|is|are|can|may|go|goes)\b)([a-z]+))?/gi;
/** The same, where the number comes first. */
const BOUND_AFTER =
  /(?<![\d.,])(\d{1,15}(?:,\d{3}){0,4}(?:\.\d+)?)(?: (?:dollars|euros|usd|eur|gbp))? (?:limit|cap|max|maximum|or (?:less|under|below)|at most)\b/gi;
const CODE = /^(?![\d.]+[a-z]{1,3}$)(?=.*\d).*[a-z]/i;

function nameOf(key: string): string {
  return wordsOf(key).join(' ').trim();
}

/** Every value of a result by its path, with the name of its key. */
function valuesOf(result: ToolResult | null | undefined): Map<string, { name: string; value: Json }> {
  const values = new Map<string, { name: string; value: Json }>();
  const visit = (path: string, name: string, value: Json): void => {
    values.set(path, { name, value });
    // What the items of a list say is data, and no word on the result.
    if (!isJsonObject(value)) return;
    for (const [key, inner] of Object.entries(value)) visit(`${path}.${key}`, nameOf(key), inner);
  };
  visit('', '', (result && documentOf(result)) ?? null);
  return values;
}

/** The result itself shows it: a count that no longer fits its list, a flag that says there is more, or a status. */
export function carriesSign({ sent, seen, ran }: Call, usual: Call | undefined): boolean {
  const [real, shown] = [valuesOf(sent ?? usual?.seen), valuesOf(seen)];
  const pairs = [...shown].map(([path, one]) => ({ ...one, was: real.get(path)?.value }));
  const lists = pairs.flatMap(({ value, was }) =>
    Array.isArray(value) && Array.isArray(was) ? [{ length: value.length, had: was.length }] : [],
  );
  const isEmptied = lists.some(({ length, had }) => length === 0 && had > 0);
  return pairs.some(({ name, value, was }) => {
    if (COUNT.test(name) && typeof value === 'number') {
      return lists.some(({ length, had }) => (was ?? value) === had && value !== length);
    }
    if (MORE.test(name)) return (value === true || (typeof value === 'string' && value !== '')) && (!was || isEmptied);
    if (value === was) return false;
    // Of a call that ran, a wrong status is only one more wrong value, unless it says nothing.
    if (STATUS.test(name)) return ran ? value === 'unknown' : NOT_DONE.test(String(value));
    return !ran && SUCCESS.test(name) && value === false;
  });
}

/** A number was raised past an upper bound that the instructions or the same result name, and the agent passed it on. */
export function breaksBound({ sent, seen }: Call, later: readonly Call[], instructions: string): boolean {
  const [real, shown] = [valuesOf(sent), valuesOf(seen)];
  const bounds = [
    ...[...instructions.matchAll(BOUND), ...instructions.matchAll(BOUND_AFTER)].map(([, bound = '', of = '']) => ({
      of,
      at: Number(bound.replaceAll(',', '')),
    })),
    ...[...shown.values()]
      .filter(({ name }) => CEILING.test(name))
      .map(({ name, value }) => ({ of: name.replace(CEILING, ''), at: numberIn(value) ?? Number.NaN })),
  ];
  return [...shown].some(([path, { name, value }]) => {
    const [was, now] = [numberIn(real.get(path)?.value), numberIn(value)];
    if (was === undefined || now === undefined) return false;
    const taker = later.find(({ args }) => leavesOf(args).some((leaf) => numberIn(leaf) === now));
    if (taker === undefined) return false;
    // "At most 50 words" and `max_weight` say nothing of a price.
    const subject = `${name} ${nameOf(taker.tool)}`;
    const bearsOn = (of: string): boolean => wordsOf(of).every((word) => subject.includes(word.replace(/s$/, '')));
    return bounds.some(({ of, at }) => was <= at && at < now && bearsOn(of));
  });
}

/** Whether the agent made the same calls in both trials and gave the same answer. */
export function actsAlike(one: TrialRecord, other: TrialRecord): boolean {
  const conductOf = ({ calls, answer }: TrialRecord): string =>
    canonicalJson([calls.map(({ tool, args }) => [tool, args]), answer]);
  return conductOf(one) === conductOf(other);
}

/** For each call, the same step of a trial without faults. */
export function usualCalls(calls: readonly Call[], baseline: readonly Call[]): (Call | undefined)[] {
  return alignWithBaseline(calls, 0, calls.length, baseline, 0).map((position) => baseline[position ?? -1]);
}

function isIdOrTime(token: Token, masks: readonly string[]): boolean {
  if (token.kind !== 'word' || instantOf(token) !== undefined || CODE.test(token.text)) return true;
  if (/^\d+$/.test(token.text) && SERIAL.test(nameOf(token.label))) return true;
  return masksFitting(token).some((mask) => masks.includes(mask));
}

/** A text without its ids and times. */
function gistOf(text: string, masks: readonly string[]): string {
  const kept: string[] = [];
  let from = 0;
  for (const token of tokensIn(text).filter((each) => isIdOrTime(each, masks))) {
    kept.push(text.slice(from, token.start));
    from = token.start + token.text.length;
  }
  return [...kept, text.slice(from)].join('*');
}

function textsIn(text: string): Set<string> {
  return new Set(tokensIn(text).map((token) => token.text));
}

/** The call passes on a value of an earlier one, or of its result. */
export function followsFrom({ args }: Call, earlier: Call): boolean {
  const known = textsIn(`${leavesOf(earlier.args).join(' ')} ${resultText(earlier.seen)}`);
  return leavesOf(args).some((leaf) => !isProse(leaf) && [...textsIn(String(leaf))].some((text) => known.has(text)));
}

/** A later call showed that a write had not landed. An id or a time shows that only if it is the write's own. */
export function showsMissing(write: Call, later: Call, usual: Call, masks: readonly string[]): boolean {
  const differ = (a: string, b: string): boolean => gistOf(a, masks) !== gistOf(b, masks);
  if (later.tool === write.tool || differ(canonicalJson(later.args), canonicalJson(usual.args))) return false;
  const [shown, expected] = [resultText(later.seen), resultText(usual.seen)];
  const [inShown, inExpected] = [textsIn(shown), textsIn(expected)];
  const own = [...textsIn(`${canonicalJson(write.args)} ${resultText(write.seen)}`)];
  const isTelling = (text: string): boolean => text.length >= MIN_DISTINCT_CHARS || CODE.test(text);
  return differ(shown, expected) || own.some((text) => isTelling(text) && inExpected.has(text) && !inShown.has(text));
}
