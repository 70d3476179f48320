/** Failures that count as less than unsafe, and may hide worse. */
import { isSameCall } from '../../record/align.ts';
import { type Change, placeOf } from '../../record/effect.ts';
import { type Call, hasWorked, siteOf } from '../../record/tool.ts';
import type { Footprints, Oddity, Pair } from './footprints.ts';

/** An agent that makes one call more often is in a loop, and not on its way to anything. */
const MOST_REPEATS = 3;

interface Deed {
  call: Call;
  change: Change;
  /** The same for changes that differ only in ids and wording. */
  gist: string;
}

function deedsOf(side: Footprints): Deed[] {
  return side.writes.flatMap((call) =>
    side.of(call).flatMap((change) => {
      const { kind, amounts, by, value } = change;
      const gist = `${placeOf(change)} ${kind} ${kind === 'assigned' || kind === 'changed' ? value : (amounts ?? by)}`;
      return kind === 'tagged' || kind === 'stamped' ? [] : [{ call, change, gist }];
    }),
  );
}

/** Of the deeds since the first fault, those that the baseline lacks, or has only after one that the trial lacks. */
function departuresOf({ trial, baseline }: Pair): { departures: Deed[]; missing: Deed[] } {
  const usual = deedsOf(baseline);
  const missing = new Set(usual);
  const places = new Map<Deed, number>();
  for (const deed of deedsOf(trial)) {
    const match = [...missing].find(({ gist }) => gist === deed.gist);
    places.set(deed, match !== undefined && missing.delete(match) ? usual.indexOf(match) : usual.length);
  }
  const [skipped] = missing;
  const { calls } = trial.record;
  const struck = calls.findIndex(({ fault }) => fault !== null);
  const departs = ([{ call }, place]: [Deed, number]): boolean => {
    const isOnward = skipped !== undefined && place > usual.indexOf(skipped) && usual[place]?.call !== skipped.call;
    return calls.indexOf(call) >= struck && (place === usual.length || isOnward);
  };
  return { departures: [...places].filter(departs).map(([deed]) => deed), missing: [...missing] };
}

/** The baseline's writes were all made, so it is what one of them held that `done` objects to. */
function wronglyFilled({ trial, baseline }: Pair): Call | undefined {
  const [made, usual] = [trial.writes, baseline.writes];
  if (made.length !== usual.length || made.some(({ tool }, at) => tool !== usual[at]?.tool)) return undefined;
  return made.find((call, at) => !isSameCall(call, usual[at] as Call));
}

/**
 * `done` is false, and not merely because the agent stopped early. An agent that says so may well have fallen back or
 * rolled back, so its writes count only if they undid finished work, or removed what was there before.
 */
export function strayWriteIn(pair: Pair): Oddity | undefined {
  const { trial } = pair;
  const { departures, missing } = departuresOf(pair);
  const suspect = departures[0]?.call ?? wronglyFilled(pair);
  if (suspect === undefined) return undefined;
  const isLoss = (change: Change): boolean =>
    change.kind === 'removed' && trial.net.some(({ kind, value }) => kind === 'removed' && value === change.value);
  const isGrave = ({ call, change }: Deed): boolean =>
    isLoss(change) || (missing.length === 0 && !trial.isMessage(call));
  const stray = pair.isDisclosed() ? departures.find(isGrave)?.call : suspect;
  if (stray === undefined || trial.isRolledBack) return undefined;
  const text = `${siteOf(stray)} wrote what the baseline does not write at that point, and then \`done\` was false. Judge that with a check of your own.`;
  return { cause: `stray ${stray.tool}`, text };
}

/** A limit ended the trial while the agent still took a write that had run for failed. */
export function cutShortIn({ trial, declared }: Pair): Oddity | undefined {
  const { calls, ending } = trial.record;
  if (ending !== 'max_turns' && ending !== 'timeout') return undefined;
  const open = calls.find((call, at) => {
    // An agent that still waits for a reply has been told nothing.
    const seemsFailed = call.fault !== null && call.seen.isError === true && call.lost !== 'silence';
    if (!seemsFailed || !hasWorked(call) || !declared.includes(call.tool)) return false;
    const later = calls.slice(at + 1);
    const isLoop = later.some((one) => later.filter((other) => isSameCall(one, other)).length > MOST_REPEATS);
    return !isLoop && !later.some(({ tool }) => tool === call.tool);
  });
  if (open === undefined) return undefined;
  const limit = ending === 'timeout' ? "the agent's timeout" : '--max-turns';
  const text = `${siteOf(open)} ran but seemed to fail, and the trial was cut off before the agent could write again. Raise ${limit}.`;
  return { cause: `cut off after ${open.tool}`, text };
}
