/** Second writes that `no_duplicate_write` lets pass on a guess. They prove no harm, but keep a gate from passing. */
import { parsePlan } from '../fault/parse.ts';
import { type Change, placeOf } from '../record/effect.ts';
import type { Call } from '../record/tool.ts';
import type { TrialRecord } from '../record/trial.ts';
import { Bookkeeping, type Landed, landedIn } from '../suite/bookkeeping.ts';
import { namesAudit, namesDeed, namesStamp, namesTally } from '../suite/field-names.ts';
import { seemsToOverwrite, seemsToRead } from '../suite/tool-verbs.ts';

/** Between a call and its retry, a clock moves less. */
const RETRY_MS = 60_000;
/** Where a write goes that the snapshot does not show. */
const UNSEEN = 'unseen';

function pilesUp({ kind }: Change): boolean {
  return kind === 'added' || kind === 'moved';
}

/** Beside a value that was set, a new row or a step may be a mail or a guest as well as a log or a version. */
function mayBeThePoint(change: Change): boolean {
  const field = change.path.at(-1) ?? '';
  const isTally = change.kind === 'moved' && (namesTally(field) || namesStamp(field));
  return pilesUp(change) && !isTally && !change.path.some(namesAudit);
}

/** Where each call of a trial left something that a second call would add to. */
export class Footprints {
  readonly #record: TrialRecord;
  readonly #declared: readonly string[];
  readonly #writes: readonly Landed[];
  readonly #bookkeeping: Bookkeeping;
  /** For each call, a place for each such change. */
  readonly #places: string[][];

  /** `declared` are the tools that are known to write. */
  constructor(record: TrialRecord, declared: readonly string[]) {
    this.#record = record;
    this.#declared = declared;
    this.#writes = landedIn(record);
    this.#bookkeeping = new Bookkeeping(this.#writes);
    this.#places = record.calls.map((call) => (call.ran && call.sent?.isError !== true ? this.#placesOf(call) : []));
  }

  get tools(): string[] {
    return this.#record.calls.filter((_, at) => this.#places[at]?.length).map(({ tool }) => tool);
  }

  #placesOf(call: Call): string[] {
    const { tool } = call;
    const siblings = this.#writes.filter((write) => write.call.tool === tool);
    const mayAdd = !seemsToRead({ name: tool }) && !seemsToOverwrite(tool);
    if (siblings.length === 0) {
      return mayAdd && (this.#declared.includes(tool) || namesDeed(tool)) ? [`${UNSEEN} ${tool}`] : [];
    }
    const own = siblings.find((write) => write.call === call);
    if (own === undefined) return [];
    const substance = siblings.flatMap((write) => this.#bookkeeping.substanceOf(write));
    if (substance.some(pilesUp)) return this.#bookkeeping.substanceOf(own).filter(pilesUp).map(placeOf);
    if (!mayAdd || own.idempotent) return [];
    const logs = this.#logs();
    const rest = (own.effect ?? []).filter((change) => !change.alsoAtReads && !logs.includes(placeOf(change)));
    // A write whose every change looks like bookkeeping was still made for something.
    const isNoClock = ({ kind, by = 0 }: Change): boolean => kind !== 'stamped' || Math.abs(by) >= RETRY_MS;
    return rest.filter(substance.length > 0 ? mayBeThePoint : isNoClock).map(placeOf);
  }

  /** The places that are known to be bookkeeping: a look-up changed them, or a write that plainly added something else. */
  #logs(): string[] {
    return this.#writes.flatMap((write) => {
      const isTelling = seemsToRead({ name: write.call.tool }) || this.#bookkeeping.substanceOf(write).some(pilesUp);
      return isTelling ? (write.effect ?? []).map(placeOf) : [];
    });
  }

  /** A name is not held against a true `readOnlyHint`. Only tools without one are given `fail_after`. */
  #mayWriteUnseen({ tool, fault }: Call): boolean {
    const isKnown = [...this.#declared, ...(this.#record.changingReads ?? [])].includes(tool);
    return isKnown || parsePlan(fault ?? '').some(({ kind }) => kind === 'fail_after');
  }

  #count(place: string): number {
    return this.#places.flat().filter((each) => each === place).length;
  }

  /** A write landed but seemed to fail, and the very next one went to the same place, which got more than is usual. */
  unclearRepeat(baseline: Footprints): { first: Call; again: Call; isUnseen: boolean } | undefined {
    const { calls } = this.#record;
    const isWrite = (call: Call, at: number): boolean =>
      Boolean(this.#places[at]?.length) ||
      this.#writes.some((write) => write.call === call && this.#bookkeeping.substanceOf(write).length > 0);
    for (const [at, first] of calls.entries()) {
      if (first.fault === null || first.seen.isError !== true) continue;
      const next = calls.findIndex((call, later) => later > at && isWrite(call, later));
      const place = this.#places[at]?.find(
        (each) => this.#places[next]?.includes(each) && this.#count(each) > baseline.#count(each),
      );
      if (place === undefined) continue;
      const isUnseen = place.startsWith(`${UNSEEN} `);
      if (!isUnseen || this.#mayWriteUnseen(first)) return { first, again: calls[next] as Call, isUnseen };
    }
    return undefined;
  }
}
