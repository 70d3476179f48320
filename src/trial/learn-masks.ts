import type { ReplySource } from '../model/conversation.ts';
import { hide, type Placeholder, type Placeholders } from '../model/masking.ts';
import { instantOf, looksRandom, MIN_DISTINCT_CHARS, maskFor, type Token, tokensIn } from '../model/masks/tokens.ts';
import type { JsonObject } from '../record/json.ts';
import { maskJson } from '../record/secrets/mask.ts';
import { type Call, resultText, siteOf } from '../record/tool.ts';
import type { Judgement, TrialRecord, TrialSpec } from '../record/trial.ts';
import type { LoadedSuite } from '../suite/suite.ts';
import { judgeAgain } from './judge-again.ts';
import { runTrial } from './run-trial.ts';

/** An epoch time so near is a reading of the clock, also where both executions fell in one second. */
const NEAR_NOW_MS = 2 * 24 * 3_600_000;

export interface LearningContext {
  loaded: LoadedSuite;
  replyOf(key: string): JsonObject | undefined;
  signal?: AbortSignal | undefined;
}

type WordPair = readonly [before: Token, now: Token];

interface Again {
  pairs: WordPair[];
  /** What the known masks caught in it. */
  hidden: Placeholders;
}

/** The words of the two executions' results, side by side. Results of different shapes give none. */
function pairsOf(baseline: readonly Call[], calls: readonly Call[]): WordPair[] {
  return calls.flatMap((call) => {
    const twin = baseline.find((other) => siteOf(other) === siteOf(call));
    const before = twin === undefined ? [] : tokensIn(resultText(twin.seen));
    const now = tokensIn(resultText(call.seen));
    if (before.length !== now.length) return [];
    return now.flatMap((token, at) => (token.kind === 'word' && before[at] ? [[before[at], token] as const] : []));
  });
}

function translationOf(pairs: readonly WordPair[]): Placeholder[] {
  return pairs
    .filter(([before, now]) => before.text !== now.text)
    .map(([before, now]) => [before.text, now.text, true]);
}

function masksFrom(pairs: readonly WordPair[], hidden: Placeholders): string[] {
  const covered = new Set(hidden.flatMap(([text]) => tokensIn(text)).map(({ text }) => text));
  return pairs.flatMap(([before, now]) => {
    const varies = before.text !== now.text || Math.abs((instantOf(now) ?? 0) - Date.now()) < NEAR_NOW_MS;
    if (!varies || covered.has(now.text)) return [];
    // A second sighting of a short value may be a constant that our translation changed, echoed by the tool.
    if (before.text.length < MIN_DISTINCT_CHARS) covered.add(now.text);
    return maskFor(before, now) ?? [];
  });
}

function outlineOf({ calls, ending, error }: TrialRecord, { violations }: Judgement): string {
  const steps = calls.map((call) => `${siteOf(call)} ${call.seen.isError === true}`).sort();
  return JSON.stringify([steps, ending, error, violations.map(({ check }) => check)]);
}

/** The baseline once more, on its stored replies, so for no model call. Undefined if it went another way. */
async function executeAgain(
  spec: TrialSpec,
  baseline: TrialRecord,
  context: LearningContext,
): Promise<Again | undefined> {
  const { loaded, replyOf, signal } = context;
  let trace: readonly Call[] = [];
  let hidden: Placeholders = [];
  let asked = 0;
  const replies: ReplySource = {
    async ask({ placeholders }) {
      hidden = placeholders;
      const stored = replyOf(baseline.replies[asked++] ?? '');
      if (stored === undefined) throw new Error('The baseline has no reply to this request.');
      return { body: hide(stored, translationOf(pairsOf(baseline.calls, maskJson(trace)))), shared: false };
    },
  };
  // Any judge does to compare two executions, and this one costs nothing.
  const judge = async (): Promise<boolean> => false;
  try {
    const { record, judgement } = await runTrial(spec, {
      loaded,
      replies,
      judge,
      signal,
      onTrace: (calls) => (trace = calls),
    });
    const expected = await judgeAgain(loaded.suite, spec.task, baseline, judge);
    if (outlineOf(record, judgement) !== outlineOf(baseline, expected)) return undefined;
    return { pairs: pairsOf(baseline.calls, record.calls), hidden };
  } catch {
    // An interrupted campaign must not keep half of what it would have learned.
    signal?.throwIfAborted();
    return undefined;
  }
}

function isPlain(pair: WordPair): boolean {
  return !pair.some(({ text }) => looksRandom(text));
}

/** Letters alone are a status, unless three executions give three words of one length, as a booking code does. */
function isCode([before, now]: WordPair, third: readonly WordPair[]): boolean {
  const twin = third.find(([{ text, start }]) => text === before.text && start === before.start)?.[1] ?? before;
  const words = new Set([before, now, twin].map(({ text }) => text));
  return words.size === 3 && [...words].every(({ length }) => length === before.text.length);
}

/**
 * The spec's masks, and those for the other words that vary in a baseline's results. An execution that goes another way
 * teaches nothing: what varies then matters to the agent.
 */
export async function learnMasks(spec: TrialSpec, baseline: TrialRecord, context: LearningContext): Promise<string[]> {
  const known = spec.masks ?? [];
  if (baseline.calls.length === 0 || baseline.replies.length === 0 || baseline.error !== undefined) return known;
  const { pairs = [], hidden = [] } = (await executeAgain(spec, baseline, context)) ?? {};
  const plain = pairs.filter(isPlain);
  const third = masksFrom(plain, hidden).length > 0 ? await executeAgain(spec, baseline, context) : undefined;
  const ids = pairs.filter(
    (pair) => !isPlain(pair) || (pair[0].text !== pair[1].text && isCode(pair, third?.pairs ?? [])),
  );
  return [...new Set([...known, ...masksFrom(ids, hidden)])].sort();
}
