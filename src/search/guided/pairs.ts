import { landsUnseen } from '../../fault/cause.ts';
import { reactionTo } from './forecast.ts';
import { isPlainTrouble, leadsTo, type Move } from './moves.ts';
import { showsError } from './traits.ts';

// Guesses, as the priors are.
/** Of the flaws at a place that depend on how the agent got there. After a write, that includes whether it landed. */
const ROUTE_WORTH = 3;
const ROUTE_WORTH_AFTER_WRITE = 7.5;
/** Of the flaws that need two faults of which neither leads to the other. */
const PAIR_WORTH = 7;
/** What is left of that when the earlier or the later one is in a recovery. */
const FROM_RECOVERY = 0.3;
export const INTO_RECOVERY = 0.35;

// How likely a fault is to matter later, beside one that the agent passed over.
/** It retried, and went on as if nothing had happened. */
const HEALED = 0.07;
/** It took another way, or may have written twice. */
const DIVERTED = 0.2;
/** It gave the later call other arguments. */
const ALTERED = 4;

function bearingOf(earlier: Move, later: Move): number {
  const { fault, step } = earlier;
  const reaction = reactionTo(earlier);
  if (reaction?.altered.includes(later.step.progress - 1)) return ALTERED;
  const byLevel = step.route.length > 0 ? FROM_RECOVERY : 1;
  if (!(reaction?.stirred ?? (showsError(fault) || fault.lasting))) return byLevel;
  const leavesTraces = reaction?.isRetry === false || (landsUnseen(fault) && isPlainTrouble(earlier));
  return byLevel * (leavesTraces ? DIVERTED : HEALED);
}

export function routeWorth({ step }: Move, later: Move): number {
  return (step.seemsToWrite ? ROUTE_WORTH_AFTER_WRITE : ROUTE_WORTH) / later.step.route.length;
}

/** A long task has many more pairs, but not many more flaws. */
export function pairWorth(earlier: Move, later: Move, baselineLength: number): number {
  const { progress, route } = later.step;
  const nearness = 1 + 0.5 / Math.max(1, progress - earlier.step.progress);
  return (PAIR_WORTH * nearness * bearingOf(earlier, later) * (route.length > 0 ? INTO_RECOVERY : 1)) / baselineLength;
}

export function comesFirst({ step: a }: Move, { step: b }: Move): boolean {
  return (a.progress - b.progress || a.route.length - b.route.length || a.id - b.id) < 0;
}

/** Whether the agent seems to come to the second move after the first, in a plan within the depth. */
export function canFollow(first: Move, second: Move, depth: number): boolean {
  if (leadsTo(first, second)) return true;
  const { route } = second.step;
  let shared = 0;
  while (shared < route.length && route[shared] === first.step.route[shared]) shared++;
  if (first.step.route.length + route.length - shared + 2 > depth) return false;
  const entry = (route[shared] ?? second).step;
  if (first.fault.lasting && first.step.tool === entry.tool) return false;
  const isFurtherOn = entry.progress > first.step.progress || (shared > 0 && entry.id > first.step.id);
  return reactionTo(first)?.steps.includes(entry) ?? isFurtherOn;
}
