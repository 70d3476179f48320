import { landsUnseen } from '../../fault/cause.ts';
import type { Move, Reaction, Step } from './moves.ts';
import { isPlainError, showsError } from './traits.ts';

const MOST_BLOCKED = 3;

function goesAlike(a: Reaction, b: Reaction): boolean {
  return a.steps.length === b.steps.length && a.steps.every((step, at) => step.tool === b.steps[at]?.tool);
}

/** The plain error that leaves the same state behind, for another way to fail a call of the baseline. */
export function plainErrorFor({ step, fault, kind }: Move): Move | undefined {
  // A write that lands late leaves the agent's next look another state.
  if (kind === 'late_commit') return undefined;
  if (step.route.length > 0 || isPlainError(fault) || !(showsError(fault) || kind === 'soft_error')) return undefined;
  const errors = step.moves.filter((move) => isPlainError(move.fault));
  return errors.find((move) => landsUnseen(move.fault) === landsUnseen(fault)) ?? errors[0];
}

/**
 * The plainer moves that this one stands in for, as long as the agent reacts to it no differently: a timeout for the
 * plain error, and an empty record for the loss of each field.
 */
function plainerMoves(move: Move): Move[] {
  const { step, fault, reaction, kind } = move;
  if (kind === 'empty_result') {
    return reaction?.stirred || step.isListing ? [] : step.moves.filter((other) => other.kind === 'drop_field');
  }
  const plain = plainErrorFor(move);
  if (plain?.reaction === undefined) return [];
  // An error that is not marked as one passes for an error only once the agent has been seen to act on it.
  if (!showsError(fault) && !reaction?.stirred) return [];
  return reaction === undefined || goesAlike(reaction, plain.reaction) ? [plain] : [];
}

/** Until an outage has been tried, the agent's reaction to one error shows the first call that it would fail. */
function stepsBlockedBy({ step, reaction }: Move): Step[] {
  const known = reaction ?? step.moves.find((other) => other.reaction && showsError(other.fault))?.reaction;
  return known?.steps.filter(({ tool }) => tool === step.tool).slice(0, reaction ? MOST_BLOCKED : 1) ?? [];
}

/** What a move stands in for changes with what is known of the agent's reactions at its step. */
export function updateStandIns({ moves }: Step): void {
  for (const move of moves) {
    const [plainer, blocks] = [plainerMoves(move), move.fault.lasting ? stepsBlockedBy(move) : []];
    if (plainer.length !== move.plainer.length) move.plainer = plainer;
    if (blocks.length !== move.blocks.length) move.blocks = blocks;
  }
}
