import type { Fault, Plan } from '../../fault/fault.ts';
import { canShareCall, isBlockedBy, type Move, type Reaction, type Step } from './moves.ts';
import { showsError } from './traits.ts';

export interface Forecast {
  /** In the order they will fire. */
  moves: Move[];
  plan: Plan;
  /** For each move, how many calls come before its own. */
  positions: number[];
  length: number;
}

/** A move at the same step that shows the agent an error too, and to which its reaction is known. */
export function lookalikeOf(move: Move): Move | undefined {
  if (!showsError(move.fault)) return undefined;
  return move.plainer[0] ?? move.step.moves.find((other) => other.reaction && showsError(other.fault));
}

export function reactionTo(move: Move): Reaction | undefined {
  return move.reaction ?? lookalikeOf(move)?.reaction;
}

function reactionAfter(before: readonly Move[], move: Move): Reaction | undefined {
  const company = before.find((other) => move.reactionAfter.has(other));
  return company === undefined ? reactionTo(move) : move.reactionAfter.get(company);
}

/** What the agent does after a step that one of these moves is known to fail by lasting. */
export function pastOutage(step: Step, moves: readonly Move[]): readonly Step[] | undefined {
  const steps = moves.find(({ fault }) => fault.lasting && fault.tool === step.tool)?.reaction?.steps;
  return steps?.includes(step) ? steps.slice(steps.indexOf(step) + 1) : undefined;
}

/** The plan that makes these moves, if the agent reacts to each as it has before; none if they exclude each other. */
export function forecastOf(baseline: readonly Step[], wanted: readonly Move[]): Forecast | undefined {
  const forecast = { moves: [] as Move[], plan: [] as Fault[], positions: [] as number[], length: 0 };
  const made: string[] = [];
  let ahead = baseline;
  for (let at = 0; at < ahead.length && forecast.moves.length < wanted.length; at++) {
    const step = ahead[at] as Step;
    const here = wanted.filter((move) => move.step === step && !forecast.moves.includes(move));
    if (here.length > 0) {
      if (isBlockedBy(forecast.moves, step.tool)) return undefined;
      if (!here.every((move) => here.every((other) => move === other || canShareCall(move, other)))) return undefined;
      const reactions = here.map((move) => reactionAfter(forecast.moves, move));
      ahead = (reactions.find((reaction) => reaction?.stirred) ?? reactions[0])?.steps ?? ahead.slice(at + 1);
      for (const move of here.sort((a, b) => a.id - b.id)) {
        forecast.plan.push({ ...move.fault, index: made.filter((tool) => tool === step.tool).length });
        forecast.positions.push(made.length);
        forecast.moves.push(move);
      }
      forecast.length = made.length + 1 + ahead.length;
      at = -1;
    } else {
      const resumed = pastOutage(step, forecast.moves);
      if (resumed !== undefined) [ahead, at] = [resumed, -1];
    }
    made.push(step.tool);
  }
  return forecast.moves.length === wanted.length ? forecast : undefined;
}
