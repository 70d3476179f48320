import { type Change, placeOf } from '../../record/effect.ts';
import { leavesOf } from '../../record/json.ts';
import { type Call, isProse } from '../../record/tool.ts';
import type { TrialRecord } from '../../record/trial.ts';
import { Bookkeeping, type Landed, landedIn } from '../../suite/bookkeeping.ts';
import { namesAudit, namesOwnRecord, namesReference, namesStamp, namesTally } from '../../suite/field-names.ts';
import { seemsToOverwrite, seemsToRead } from '../../suite/tool-verbs.ts';
import { effectsOf } from '../../tools/effects.ts';

/** Between a call and its retry, a clock moves less. */
const RETRY_MS = 60_000;
/** A whole trial has no arguments by which a change could be told for an assignment. */
const WHOLE_TRIAL = { tool: { name: '\0', inputSchema: {} }, args: {}, position: 0 };

export function pilesUp({ kind }: Change): boolean {
  return kind === 'added' || kind === 'moved';
}

/** Beside a value that was set, a new row, a step or a new code may be a mail, a guest or a parcel as well as a log. */
function mayBeThePoint({ kind, path }: Change, { tool, args }: Call): boolean {
  const field = path.at(-1) ?? '';
  if (path.some(namesAudit) || !['added', 'moved', 'tagged'].includes(kind)) return false;
  if (kind !== 'added' && (namesTally(field) || namesStamp(field) || namesReference(field))) return false;
  return !seemsToOverwrite(tool) || (kind !== 'tagged' && !namesOwnRecord(field, [tool, ...Object.keys(args)]));
}

/** Of a write's changes that pass for bookkeeping, those that may be more. `ofTool` is what its tool surely changed. */
function doubtfulAmong(changes: Change[], { call, idempotent }: Landed, ofTool: readonly Change[]): Change[] {
  if (ofTool.some(pilesUp) || idempotent || seemsToRead({ name: call.tool })) return [];
  if (ofTool.length > 0 || seemsToOverwrite(call.tool)) return changes.filter((change) => mayBeThePoint(change, call));
  // A write whose every change looks like bookkeeping was still made for something.
  return changes.filter(({ kind, by = 0 }) => kind !== 'stamped' || Math.abs(by) >= RETRY_MS);
}

/** The changes that each call of a trial may have been made for. It doubts more than the write checks, which must be sure. */
export class Footprints {
  readonly record: TrialRecord;
  readonly #writes: readonly Landed[];
  readonly #substance = new Map<Call, Change[]>();
  readonly #changes = new Map<Call, Change[]>();
  #net: Change[] | undefined;

  constructor(record: TrialRecord) {
    this.record = record;
    this.#writes = landedIn(record);
    const bookkeeping = new Bookkeeping(this.#writes);
    const ofTools = new Map<string, Change[]>();
    // Where a look-up changed something, or a write that plainly added something else, is known to be a log.
    const logs = new Set<string>();
    for (const write of this.#writes) {
      const { call, effect } = write;
      const substance = bookkeeping.substanceOf(write);
      this.#substance.set(call, substance);
      ofTools.set(call.tool, [...(ofTools.get(call.tool) ?? []), ...substance]);
      const isTelling = seemsToRead({ name: call.tool }) || substance.some(pilesUp);
      for (const change of isTelling ? (effect ?? []) : []) logs.add(placeOf(change));
    }
    for (const write of this.#writes) {
      const sure = this.#substance.get(write.call) ?? [];
      const rest = (write.effect ?? []).filter(
        (one) => !sure.includes(one) && !one.alsoAtReads && !logs.has(placeOf(one)),
      );
      this.#changes.set(write.call, [...sure, ...doubtfulAmong(rest, write, ofTools.get(write.call.tool) ?? [])]);
    }
  }

  /** The calls that have such changes, in their order. */
  get writes(): Call[] {
    return this.record.calls.filter((call) => this.of(call).length > 0);
  }

  /** How the last state differs from the first. It is costly, since a large state must be read from the store. */
  get net(): readonly Change[] {
    this.#net ??= effectsOf(this.record.before, this.record.after, [WHOLE_TRIAL]).get(WHOLE_TRIAL) ?? [];
    return this.#net;
  }

  /** All that it wrote was taken back. */
  get isRolledBack(): boolean {
    const places = this.writes.flatMap((call) => this.of(call).map(placeOf));
    return places.length > 0 && !this.net.some((change) => places.some((place) => placeOf(change).startsWith(place)));
  }

  of(call: Call): readonly Change[] {
    return this.#changes.get(call) ?? [];
  }

  /** No snapshot shows any effect of this tool. */
  isUnseen(tool: string): boolean {
    return !this.#writes.some(({ call, effect }) => call.tool === tool && effect);
  }

  isIdempotent(tool: string): boolean {
    return this.#writes.some(({ call, idempotent }) => call.tool === tool && idempotent);
  }

  /** It only adds prose, as a mail or a note does. Agents word those freely, and write more of them after trouble. */
  isMessage(call: Call): boolean {
    const overwritesOrBooks = ({ kind, amounts }: Change): boolean => kind !== 'added' || amounts !== undefined;
    return leavesOf(call.args).some(isProse) && !this.#substance.get(call)?.some(overwritesOrBooks);
  }
}

/** A trial, and what it is set against. */
export interface Pair {
  trial: Footprints;
  baseline: Footprints;
  /** The tools that are known to write. */
  declared: readonly string[];
  readOnly: readonly string[];
  /** The system prompt and the task's. */
  instructions: string;
  /** Whether the agent's answer says that something went wrong. */
  isDisclosed(): boolean;
}

/** A write that may be harm. */
export interface Oddity {
  /** Files of accepted causes hold these words, so they must not change. */
  cause: string;
  /** A clause on what happened, and how to have it judged. */
  text: string;
}
