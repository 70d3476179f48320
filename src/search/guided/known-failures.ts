import { isVariant } from '../../fault/cause.ts';
import { TASK_CHECK } from '../../record/outcome.ts';
import type { Culprit } from './blame.ts';
import type { Move } from './chart.ts';

/** Whether a trial with these blamed moves still tests the move: they are all needed to reach it. */
export function isOwnTrial(move: Move, blamed: readonly Move[]): boolean {
  return blamed.every((other) => other === move || move.step.route.includes(other));
}

/** An unfinished task can still turn unsafe. Past a worse failure there is less left to learn. */
export function isMild({ checks }: Culprit): boolean {
  return checks.every((check) => check === TASK_CHECK);
}

/** How much of another move's harm still shows in a trial with these culprits. */
export function audibility(culprits: readonly Culprit[]): number {
  if (culprits.length === 0) return 1;
  return culprits.every(isMild) ? 0.6 : 0;
}

/** What a known failure leaves of a move's worth, when the move lies beyond it or is much like it. */
export function discountFor(move: Move, culprit: Culprit): number {
  const { moves } = culprit;
  const way = [...move.step.route, move];
  if (moves.every((blamed) => way.includes(blamed))) return isMild(culprit) ? 0.7 : 0.25;
  const last = moves.at(-1) as Move;
  const isNearCopy =
    isVariant(move.fault, last.fault) && moves.every((blamed) => way.some((own) => isVariant(own.fault, blamed.fault)));
  if (!isNearCopy) return 1;
  // The same fault at the retry of a call seldom says anything new.
  if (move.label === last.label && move.step.route.some(({ step }) => step === last.step)) return 0.12;
  if (isMild(culprit) && move.step !== last.step) return 0.9;
  return move.kind === last.kind && !('field' in move.fault.params) ? 0.3 : 0.6;
}
