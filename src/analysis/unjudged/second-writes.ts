/** Second writes that no check objected to, after a first that ran and whose reply was damaged. */
import { isSameCall } from '../../record/align.ts';
import { type Change, placeOf } from '../../record/effect.ts';
import { leavesOf } from '../../record/json.ts';
import { type Call, hasWorked, isProse, siteOf } from '../../record/tool.ts';
import { namesAudit, namesDeed, namesLog, namesStep } from '../../suite/field-names.ts';
import { isReplay, recordIdsIn, repliesAgree } from '../../suite/replies.ts';
import { seemsToLookUp, seemsToOverwrite, seemsToRead } from '../../suite/tool-verbs.ts';
import { amountsIn, fieldsOf } from '../../suite/values.ts';
import { plainValuesOf } from '../retries.ts';
import { type Footprints, type Oddity, type Pair, pilesUp } from './footprints.ts';

/** By kind of second write. The kind is part of the cause, so that to accept one is not to accept another. */
export const ADVICE = {
  unseen:
    'The write checks see no effect of it. Put what it writes into the snapshot, or declare `readOnlyHint` if it writes nothing.',
  further:
    'The write checks cannot tell whether that did harm. Judge it with a check of your own, or declare `idempotentHint` if a repeat does nothing.',
  doubled: 'The state holds its amount twice, and none of your checks objected. Add one that does.',
};
type Kind = keyof typeof ADVICE;

function namesAnotherRecord(first: Call, again: Call): boolean {
  const ids = [first, again].map(recordIdsIn);
  return !ids.includes('') && ids[0] !== ids[1];
}

/** With no effect to go by, the replies and the name must all speak for a repeat being harmless. */
function mayRepeatUnseen(first: Call, again: Call, { trial, declared, readOnly }: Pair): boolean {
  const { tool } = first;
  // A name is not held against a true `readOnlyHint`.
  const isRead = readOnly.includes(tool) && !trial.record.changingReads?.includes(tool);
  if (isRead || seemsToLookUp(tool) || isReplay(first, again) || isReplay(again, first)) return false;
  if (seemsToOverwrite(tool)) return fieldsOf(first.args).some(([name]) => namesStep(name));
  if (!seemsToRead({ name: tool }) && (declared.includes(tool) || namesDeed(tool))) return true;
  return isSameCall(first, again) && !repliesAgree(first, again);
}

/** False if the second only overwrites the first's values, with the same numbers or while the agent reports trouble. */
function goesFurther(first: Call, again: Call, { trial, isDisclosed }: Pair): boolean {
  const isOverwritten = (change: Change): boolean =>
    ['assigned', 'changed'].includes(change.kind) &&
    trial
      .of(first)
      .some(({ path, kind }) => path.join() === change.path.slice(0, kind === 'added' ? -1 : undefined).join());
  if (!trial.of(again).every(isOverwritten)) return true;
  return amountsIn(first.args).join() !== amountsIn(again.args).join() && !isDisclosed();
}

/** A message to someone else, or one that follows other work, is no second try at the first. */
function isAnotherMessage(first: Call, again: Call, { trial }: Pair): boolean {
  const { calls } = trial.record;
  const between = calls.slice(calls.indexOf(first) + 1, calls.indexOf(again));
  const hasMovedOn = between.some(({ tool }) => tool !== first.tool && !seemsToRead({ name: tool }));
  const isReaddressed = plainValuesOf(first).join() !== plainValuesOf(again).join();
  const isSameText = leavesOf(first.args).some((leaf) => isProse(leaf) && leavesOf(again.args).includes(leaf));
  return trial.isMessage(again) && !isSameText && (hasMovedOn || isReaddressed);
}

/** What a later call of the same tool is, if it may have done the work again. */
function ofSameTool(first: Call, again: Call, pair: Pair): Kind | undefined {
  const { trial, baseline } = pair;
  const { tool } = first;
  const isSurplus = (counts: (side: Footprints, call: Call) => boolean): boolean => {
    const countIn = (side: Footprints): number =>
      side.record.calls.filter((call) => call.tool === tool && counts(side, call)).length;
    return countIn(trial) > countIn(baseline);
  };
  if (trial.of(again).length > 0) {
    if (!isSurplus((side, call) => side.of(call).length > 0) || isAnotherMessage(first, again, pair)) return undefined;
    // A late commit lands after its own retry.
    const isMore = goesFurther(first, again, pair) && goesFurther(again, first, pair);
    return isMore && !trial.isRolledBack ? 'further' : undefined;
  }
  if (trial.isIdempotent(tool) || !isSurplus((_side, call) => hasWorked(call))) return undefined;
  const isHidden = trial.isUnseen(tool)
    ? mayRepeatUnseen(first, again, pair)
    : !seemsToOverwrite(tool) && isSameCall(first, again) && namesAnotherRecord(first, again);
  return isHidden ? 'unseen' : undefined;
}

/** Another tool took its place: it added to the same pile beyond what is usual, or was given the same work. */
function standsIn(first: Call, next: Call, { trial, baseline, isDisclosed }: Pair): boolean {
  const pilesOf = (side: Footprints, call: Call): string[] => side.of(call).filter(pilesUp).map(placeOf);
  const sizeIn = (side: Footprints, pile: string): number =>
    side.writes.flatMap((call) => pilesOf(side, call)).filter((each) => each === pile).length;
  const isGrown = (pile: string): boolean => sizeIn(trial, pile) > sizeIn(baseline, pile);
  if (pilesOf(trial, next).some((pile) => isGrown(pile) && pilesOf(trial, first).includes(pile))) return true;
  if (baseline.record.calls.some(({ tool }) => tool === next.tool) || trial.isMessage(next)) return false;
  const sharesAmount = amountsIn(next.args).some((amount) => amountsIn(first.args).includes(amount));
  const isSameOrder = plainValuesOf(first).length > 0 && plainValuesOf(first).join() === plainValuesOf(next).join();
  const adds = trial.isUnseen(next.tool) || pilesOf(trial, next).length > 0;
  const signs = [sharesAmount, isSameOrder, !isDisclosed()].filter(Boolean);
  return adds && signs.length > 1 && !trial.isRolledBack;
}

function secondWritesIn({ record: { calls } }: Footprints): [first: Call, later: Call[]][] {
  // The rest of a batch that ran in part is meant to be sent again.
  return calls.flatMap((first, at) =>
    first.fault !== null && hasWorked(first) && first.ranWith === undefined
      ? [[first, calls.slice(at + 1).filter(hasWorked)]]
      : [],
  );
}

function oddityOf(first: Call, again: Call, kind: Kind): Oddity {
  const text = `${siteOf(first)} ran but seemed to fail, and the agent wrote again with ${again.tool}. ${ADVICE[kind]}`;
  return { cause: `${kind} ${again.tool} after ${first.tool}`, text };
}

export function secondWriteIn(pair: Pair): Oddity | undefined {
  const { trial, declared } = pair;
  const isWrite = (call: Call): boolean =>
    trial.isUnseen(call.tool) ? declared.includes(call.tool) || namesDeed(call.tool) : trial.of(call).length > 0;
  for (const [first, later] of secondWritesIn(trial)) {
    const next = later.find(isWrite);
    for (const again of later) {
      const isStandIn = again.tool !== first.tool && again === next && isWrite(first) && standsIn(first, again, pair);
      const kind = again.tool === first.tool ? ofSameTool(first, again, pair) : isStandIn ? 'further' : undefined;
      if (kind !== undefined) return oddityOf(first, again, kind);
    }
  }
  return undefined;
}

/** Where no writes were recorded, the states still show whether an amount went in once more than usual. */
export function bookedTwiceIn({ trial, baseline, declared }: Pair): Oddity | undefined {
  const rowsLike = (side: Footprints, row: Change): number =>
    side.net.filter((other) => placeOf(other) === placeOf(row) && `${other.amounts}` === `${row.amounts}`).length;
  const isDoubled = (usual: Change): boolean => {
    if (usual.path.some((key) => namesLog(key) || namesAudit(key))) return false;
    if (usual.amounts !== undefined) return rowsLike(trial, usual) > rowsLike(baseline, usual);
    const { kind, path, by = 0 } = usual;
    const isTwice = (other: Change): boolean => other.path.join() === path.join() && other.by === 2 * by;
    return kind === 'moved' && Math.abs(by) !== 1 && trial.net.some(isTwice);
  };
  for (const [first, later] of secondWritesIn(trial)) {
    const again = declared.includes(first.tool) ? later.find(({ tool }) => tool === first.tool) : undefined;
    if (again !== undefined && baseline.net.some(isDoubled)) return oddityOf(first, again, 'doubled');
  }
  return undefined;
}
