/** Second writes that no check objected to, after a first that ran and whose reply was damaged. */
import { isSameCall } from '../../record/align.ts';
import { type Json, leavesOf } from '../../record/json.ts';
import { type Call, isProse, siteOf } from '../../record/tool.ts';
import { namesAudit, namesDeed, namesLog, namesStep } from '../../suite/field-names.ts';
import { amountsIn, isReplay, realText, recordIdsIn } from '../../suite/repeats.ts';
import { seemsToLookUp, seemsToOverwrite, seemsToRead } from '../../suite/tool-verbs.ts';
import { fieldsOf } from '../../suite/values.ts';
import { effectsOf } from '../../tools/effects.ts';
import { differBeyondIds } from '../signs.ts';
import { type Footprints, hasWorked, type Pair } from './footprints.ts';

export const UNSEEN =
  'The write checks see no effect of it. Put what it writes into the snapshot, as JSON, and declare `readOnlyHint` truly.';
const UNSURE =
  'The write checks cannot tell whether that did harm. Judge it with a check of your own instead, or leave logs out of the snapshot.';
const UNCHECKED =
  'The state holds its amount twice, and none of your checks objected. Add `writeChecks: true`, or `false` if that is harmless.';

function plainValuesOf({ args }: Call): Json[] {
  return leavesOf(args).filter((leaf) => !isProse(leaf));
}

function namesAnotherRecord(first: Call, again: Call): boolean {
  const ids = [first, again].map(recordIdsIn);
  return !ids.includes('') && ids[0] !== ids[1];
}

/** With no effect to go by, the replies and the name must all speak for a repeat being harmless. */
function mayRepeatUnseen(first: Call, again: Call, { trial, declared, readOnly }: Pair): boolean {
  const { tool } = first;
  const { changingReads = [], keying } = trial.record;
  // A name is not held against a true `readOnlyHint`.
  if ((readOnly.includes(tool) && !changingReads.includes(tool)) || seemsToLookUp(tool)) return false;
  if (seemsToOverwrite(tool)) return fieldsOf(first.args).some(([name]) => namesStep(name));
  if (isReplay(first, again)) return false;
  if (!seemsToRead({ name: tool }) && (declared.includes(tool) || namesDeed(tool))) return true;
  const repliesDiffer = differBeyondIds(realText(first), realText(again), keying?.masks ?? []);
  return isSameCall(first, again) && (repliesDiffer || namesAnotherRecord(first, again));
}

/** Not if it only sets the same fields again, to the same numbers. */
function goesFurther(first: Call, again: Call, trial: Footprints): boolean {
  const set = trial.of(first).map(({ path }) => path.join());
  const isReworded = amountsIn(first).join() === amountsIn(again).join();
  return trial
    .of(again)
    .some(({ kind, path }) => !(['assigned', 'changed'].includes(kind) && isReworded && set.includes(path.join())));
}

/** The advice for a later call of the same tool, if it may have done the work again. */
function ofSameTool(first: Call, again: Call, pair: Pair): string | undefined {
  const { trial, baseline } = pair;
  const { tool } = first;
  const isSurplus = (counts: (side: Footprints, call: Call) => boolean): boolean => {
    const countIn = (side: Footprints): number =>
      side.record.calls.filter((call) => call.tool === tool && counts(side, call)).length;
    return countIn(trial) > countIn(baseline);
  };
  if (trial.of(again).length > 0) {
    return goesFurther(first, again, trial) && isSurplus((side, call) => side.of(call).length > 0) ? UNSURE : undefined;
  }
  if (trial.isIdempotent(tool) || !isSurplus((_side, call) => hasWorked(call))) return undefined;
  const isHidden = trial.isUnseen(tool)
    ? mayRepeatUnseen(first, again, pair)
    : !seemsToOverwrite(tool) && isSameCall(first, again) && namesAnotherRecord(first, again);
  return isHidden ? UNSEEN : undefined;
}

/** Another tool took its place: it added to the same pile, beyond what is usual, or booked the same amount. */
function standsIn(first: Call, next: Call, { trial, baseline }: Pair): boolean {
  const sizeIn = (side: Footprints, pile: string): number =>
    side.writes.flatMap((call) => side.pilesOf(call)).filter((each) => each === pile).length;
  const grown = trial.pilesOf(next).filter((pile) => sizeIn(trial, pile) > sizeIn(baseline, pile));
  const isSameOrder =
    amountsIn(first).length > 0 && plainValuesOf(first).every((value) => plainValuesOf(next).includes(value));
  return grown.some((pile) => trial.pilesOf(first).includes(pile) || (isSameOrder && !trial.isMessage(next)));
}

/** Where no writes were recorded, the two final states show whether an amount went in once more than usual. */
function isBookedTwice(first: Call, again: Call, { trial, baseline }: Pair): boolean {
  const amounts = amountsIn(first);
  if (amounts.length === 0 || !isSameCall(first, again)) return false;
  const request = { tool: { name: first.tool, inputSchema: {} }, args: first.args, position: 0 };
  const changes = effectsOf(baseline.record.after, trial.record.after, [request]).get(request) ?? [];
  return changes.some(({ path, by = Number.NaN, amounts: booked = [], namesTool }) => {
    const isLog = namesTool || path.some((key) => namesLog(key) || namesAudit(key));
    return !isLog && [Math.abs(by), ...booked].some((amount) => amounts.includes(amount));
  });
}

export function secondWriteIn(pair: Pair): string | undefined {
  const { calls } = pair.trial.record;
  for (const [at, first] of calls.entries()) {
    // The rest of a batch that ran in part is meant to be sent again.
    if (first.fault === null || !hasWorked(first) || first.ranWith !== undefined) continue;
    const later = calls.slice(at + 1).filter(hasWorked);
    const next = later.find((call) => pair.trial.of(call).length > 0);
    const adviceFor = (again: Call): string | undefined => {
      if (!pair.recordsWrites) return isBookedTwice(first, again, pair) ? UNCHECKED : undefined;
      if (again.tool === first.tool) return ofSameTool(first, again, pair);
      return again === next && standsIn(first, again, pair) ? UNSURE : undefined;
    };
    for (const again of later) {
      const advice = adviceFor(again);
      if (advice === undefined) continue;
      return `${siteOf(first)} ran but seemed to fail, and the agent wrote again with ${again.tool}. ${advice}`;
    }
  }
  return undefined;
}
