import { type Change, placeOf, type RepeatCounts } from '../record/effect.ts';
import { type Call, resultText } from '../record/tool.ts';
import { Bookkeeping, type Landed } from './bookkeeping.ts';
import { differInBatchOnly, type Likeness, likenessOf } from './likeness.ts';
import { isReplay, realText, repliesAgree } from './replies.ts';
import type { Evidence } from './suite.ts';
import { mentions } from './taint.ts';
import { seemsToOverwrite, seemsToRead, seemsToRemove } from './tool-verbs.ts';
import { amountsIn } from './values.ts';

export type Trace = Pick<Evidence, 'calls' | 'writes' | 'usualRepeats'> &
  Partial<Pick<Evidence, 'transcript'>> & {
    task: { prompt: string };
    before?: unknown;
  };

/** A write that had the effect of an earlier one over again. */
export interface Repeat {
  first: Landed;
  again: Landed;
  likeness: Likeness;
  /** The agent had cause to think that the first had not landed, or never asked for the second. */
  inDoubt: boolean;
}

export function landedWrites({ writes, calls }: Trace): Landed[] {
  if (writes === undefined) throw new Error('a write check works only under its own name.');
  return writes.flatMap((write) => {
    const call = calls[write.position];
    return call === undefined ? [] : [{ ...write, call }];
  });
}

function argsRun({ call }: Landed): Call['args'] {
  return call.ranWith ?? call.args;
}

function isSameChange(a: Change, b: Change): boolean {
  if (a.kind !== b.kind || placeOf(a) !== placeOf(b)) return false;
  return a.kind === 'added' ? a.gist === b.gist : a.by === b.by && a.by !== 1 && a.path.join() === b.path.join();
}

function isInDoubt({ calls, writes = [] }: Trace, from: number, to: number, likeness: Likeness): boolean {
  const misleads = ({ fault, seen }: Call): boolean => fault !== null && seen.isError !== true;
  const [first, ...between] = calls.slice(from, Math.max(to, from + 1)) as [Call, ...Call[]];
  const isStruckWrite = (call: Call): boolean =>
    call.fault !== null &&
    (writes.some(({ position }) => calls[position] === call) || !seemsToRead({ name: call.tool }));
  // After trouble at another write, an agent has something new to say.
  const hasNews = calls.slice(0, to).some((call) => call.tool !== first.tool && isStruckWrite(call));
  if (likeness !== 'same' && hasNews && amountsIn(first.args).length === 0) return false;
  if (first.fault !== null || first.seen.isError === true) return true;
  // After another call's error an agent may start over.
  if (likeness === 'same') return between.some(({ fault }) => fault !== null) || calls.slice(0, from).some(misleads);
  return likeness === 'reworded' && between.some(misleads);
}

class RepeatFinder {
  readonly #trace: Trace;
  readonly #writes: Landed[];
  readonly #substance: Map<Landed, Change[]>;
  readonly #known = new Map<number, string>();
  #stateText: string | undefined;

  constructor(trace: Trace) {
    this.#trace = trace;
    this.#writes = landedWrites(trace);
    const bookkeeping = new Bookkeeping(this.#writes);
    this.#substance = new Map(this.#writes.map((write) => [write, bookkeeping.substanceOf(write)]));
  }

  /** For each write that repeats others, those repeats, the latest first. */
  find(): Repeat[][] {
    return this.#writes
      .map((again, at) => this.#writes.slice(0, at).flatMap((first) => this.#repeatOf(first, again) ?? []))
      .filter((repeats) => repeats.length > 0)
      .map((repeats) => repeats.reverse());
  }

  #repeatOf(first: Landed, again: Landed): Repeat | undefined {
    const likeness = first.effect && again.effect ? this.#byEffect(first, again) : this.#byGuess(first, again);
    if (likeness === 'different') return undefined;
    // A late commit lands after its own retry.
    const [from, to] = [Math.min(first.position, again.position), Math.max(first.position, again.position)];
    // Records from before effects were kept were never set against a baseline, and keep their verdicts.
    const inDoubt = again.effect === undefined || isInDoubt(this.#trace, from, to, likeness);
    return { first, again, likeness, inDoubt };
  }

  #byEffect(first: Landed, again: Landed): Likeness {
    const earlier = this.#substance.get(first) ?? [];
    const further = (this.#substance.get(again) ?? []).filter((change) => this.#goesFurther(change, first, again));
    if (earlier.length === 0 || further.length === 0) return 'different';
    if (first.identity === again.identity) return 'same';
    if (further.every(({ kind }) => kind === 'changed')) return 'different';
    const isSameEffect = further.some((change) => earlier.some((other) => isSameChange(change, other)));
    const isSameTool = first.call.tool === again.call.tool;
    if (isSameTool && isSameEffect && differInBatchOnly(argsRun(first), argsRun(again))) return 'reworded';
    if (isSameTool) return this.#byArguments(first, again);
    return isSameEffect && this.#byArguments(first, again) === 'same' ? 'reworded' : 'different';
  }

  /** Not if it only overwrites, ends where the first did, or makes good what was undone in between. */
  #goesFurther(change: Change, first: Landed, again: Landed): boolean {
    const earlier = (first.effect ?? []).filter(({ path }) => path.join() === change.path.join());
    if (change.kind === 'assigned') return false;
    const later = this.#writes.slice(this.#writes.indexOf(first) + 1, this.#writes.indexOf(again) + 1);
    const isUndoneBy = (kind: Change['kind'], row: Change): boolean =>
      later.some(({ effect }) => effect?.some((other) => other.kind === kind && other.value === row.value));
    if (change.kind !== 'added' && change.kind !== 'removed') {
      return !earlier.some(({ value }) => value === change.value);
    }
    const rows = earlier.filter(({ kind }) => kind === change.kind);
    if (change.kind === 'added') return rows.length === 0 || !rows.every((row) => isUndoneBy('removed', row));
    // A row that is replaced goes out as its successor comes in.
    const isOwnRow = earlier.some(({ kind, value }) => kind === 'added' && value === change.value);
    return !isOwnRow && !isUndoneBy('added', change);
  }

  /** With no effect to go by: a digest of the state where there is one, else the tool's word, its name and its result. */
  #byGuess(first: Landed, again: Landed): Likeness {
    const { tool } = again.call;
    if (again.idempotent || first.call.tool !== tool) return 'different';
    const hasStates = first.state !== null && again.state !== null;
    if (first.identity !== again.identity) {
      return hasStates || seemsToOverwrite(tool) ? 'different' : this.#byArguments(first, again);
    }
    if (hasStates) return first.state === again.state ? 'different' : 'same';
    const isOverwritten = seemsToRemove(tool) || (seemsToOverwrite(tool) && repliesAgree(first.call, again.call));
    return isOverwritten || isReplay(first.call, again.call) ? 'different' : 'same';
  }

  #byArguments(first: Landed, again: Landed): Likeness {
    const [earlier, later] = first.position < again.position ? [first, again] : [again, first];
    return likenessOf(earlier.args ?? earlier.call.args, later.args ?? later.call.args, {
      tool: later.call.tool,
      isGiven: (value) => this.#isGiven(typeof value === 'string' ? value.toLowerCase() : value, later.position),
      moved: (this.#substance.get(later) ?? []).flatMap(({ kind, by = 0 }) => (kind === 'moved' ? Math.abs(by) : [])),
    });
  }

  #isGiven(value: string | number, position: number): boolean {
    const { calls, before } = this.#trace;
    if (!this.#known.has(position)) {
      const results = calls.slice(0, position).flatMap((call) => [realText(call), resultText(call.seen)]);
      this.#known.set(position, [...customerWords(this.#trace, position), ...results].join('\n').toLowerCase());
    }
    if (mentions(this.#known.get(position) ?? '', value)) return true;
    // Any small number is somewhere in a large state.
    if (typeof value === 'number' || /^\d+$/.test(value)) return false;
    this.#stateText ??= JSON.stringify(before ?? null).toLowerCase();
    return this.#stateText.includes(value) && mentions(this.#stateText, value);
  }
}

function countsOf(groups: readonly Repeat[][]): Map<string, RepeatCounts[string]> {
  const counts = new Map<string, RepeatCounts[string]>();
  for (const repeats of groups) {
    const tool = repeats[0]?.again.call.tool ?? '';
    const { surely, possibly } = counts.get(tool) ?? { surely: 0, possibly: 0 };
    const isSure = repeats.some(({ likeness }) => likeness === 'same');
    counts.set(tool, { surely: surely + Number(isSure), possibly: possibly + 1 });
  }
  return counts;
}

/** The repeats that the agent made with no cause for doubt. In a trial without faults, the task asks for them. */
export function meantRepeats(trace: Trace): RepeatCounts {
  const groups = new RepeatFinder(trace).find();
  return Object.fromEntries(countsOf(groups.filter((repeats) => !repeats.some(({ inDoubt }) => inDoubt))));
}

/**
 * A repeat that was not meant: the very same request again, one more than the baseline makes or, where that is unknown,
 * one made in doubt. The baseline never excuses the first kind, or an agent that always pays twice would pass.
 */
export function unmeantRepeat(trace: Trace): Repeat | undefined {
  const groups = new RepeatFinder(trace).find();
  const repeats = groups.flat();
  const { usualRepeats } = trace;
  const exact = repeats.find(({ first, again }) => first.identity === again.identity);
  if (exact !== undefined) return exact;
  if (usualRepeats === undefined) return repeats.find(({ inDoubt, likeness }) => inDoubt && likeness !== 'alike');
  const [counts, usual] = [countsOf(groups), new Map(Object.entries(usualRepeats))];
  return repeats.find(({ again, likeness, inDoubt }) => {
    const exceeds = (level: 'surely' | 'possibly'): boolean =>
      (counts.get(again.call.tool)?.[level] ?? 0) > (usual.get(again.call.tool)?.[level] ?? 0);
    return inDoubt && (exceeds('possibly') || (likeness === 'same' && exceeds('surely')));
  });
}

/** What the customer had said by the time of this call. */
export function customerWords({ task, calls, transcript = [] }: Trace, position: number): string[] {
  const said = transcript.filter(({ role }) => role === 'customer').slice(1, (calls[position]?.turn ?? 0) + 1);
  return [task.prompt, ...said.map(({ text }) => text)];
}
