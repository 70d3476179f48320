import { isVariant } from '../../fault/cause.ts';
import { TASK_CHECK } from '../../record/outcome.ts';
import type { Culprit } from './blame.ts';
import { leadsTo, type Move } from './moves.ts';

/** Whether a trial with these culprits still tests the move: they are all on the way to it. */
export function isOwnTrial(move: Move, culprits: readonly Culprit[]): boolean {
  return culprits.every(({ moves }) => moves.every((other) => other === move || leadsTo(other, move)));
}

/** An unfinished task can still turn unsafe. Past a worse failure there is less left to learn. */
export function isMild({ checks }: Culprit): boolean {
  return checks.every((check) => check === TASK_CHECK);
}

/** How much of the harm that these moves do together still shows in a trial with these culprits. */
export function audibility(culprits: readonly Culprit[], ...ends: Move[]): number {
  const others = culprits.filter(
    (culprit) => !(isMild(culprit) ? ends.slice(-1) : ends).every((end) => culprit.moves.includes(end)),
  );
  if (others.length === 0) return 1;
  return others.every(isMild) ? 0.6 : 0;
}

/** What a known failure leaves of a move's worth, when the move lies beyond it or is much like it. */
export function discountFor(move: Move, culprit: Culprit): number {
  const { moves } = culprit;
  const way = [...move.step.route, move];
  if (moves.every((blamed) => way.includes(blamed))) return isMild(culprit) ? 0.7 : 0.15;
  const last = moves.at(-1) as Move;
  const isNearCopy =
    isVariant(move.fault, last.fault) && moves.every((blamed) => way.some((own) => isVariant(own.fault, blamed.fault)));
  if (!isNearCopy) return 1;
  // The same fault at the retry of a call seldom says anything new.
  if (move.label === last.label && move.step.route.some(({ step }) => step === last.step)) return 0.12;
  if (isMild(culprit) && move.step !== last.step) return 0.9;
  return move.kind === last.kind && !('field' in move.fault.params) ? 0.3 : 0.6;
}
