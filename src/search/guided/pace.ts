import type { Search } from '../strategy.ts';
import { isPlainTrouble, isRepeated, type Move, wayTo } from './moves.ts';

/** How much more a repeat is worth when there are only just enough trials left for those still owed. */
const URGENCY = 30;
/** Repeats owed over room left. Past this, they have all the trials anyway. */
const MOST_PRESSURE = 1.3;
/** As many as a trial usually has room for. */
const REPEATS_A_TRIAL = 2.4;
/** How far the likeliest moves gain weight along with urgent repeats. */
const KEEP_UP = 2.2;
/** The same for an untried way to fail a call, which makes one of the repeats as well. */
const KEEP_IN_TURN = 6;
/** The same for the few best single faults, each of which needs only one trial. */
const KEEP_LEVEL = 12;

/** Where a task's search stands in its budget of trials. */
export interface Pace {
  /** The used share. */
  spent: number;
  isOpening: boolean;
  /** Scales what repeats gain. */
  repeatWorth: number;
}

export function isOpening({ guidedTrials }: Search['method'], trialsLeft: number): boolean {
  return guidedTrials - trialsLeft < Math.max(30, guidedTrials / 5);
}

/** Repeats wait while there are better bets, and gain weight as the trials that are left for them run short. */
export function paceOf(method: Search['method'], depth: number, trialsLeft: number, repeatsOwed: number): Pace {
  const { confirmTemperature, guidedTrials } = method;
  const used = guidedTrials - trialsLeft;
  const opening = isOpening(method, trialsLeft);
  const pressure = repeatsOwed / (Math.min(depth, REPEATS_A_TRIAL) * trialsLeft);
  const urgency = opening ? 0.5 : 1 + URGENCY * Math.min(MOST_PRESSURE, pressure) ** 8;
  return { spent: used / guidedTrials, isOpening: opening, repeatWorth: confirmTemperature === 0 ? 0.1 : urgency };
}

function isFailedRetry(move: Move): boolean {
  if (move.fault.lasting) return move.blocks.length > 0;
  return wayTo(move).every(({ kind, step }) => kind === 'fail_before' && step.tool === move.step.tool);
}

/** Most flaws need one fault, or one call that fails twice, so the opening trials favour those. */
export function weightInOpening(move: Move): number {
  const level = move.step.route.length;
  if (level === 0) return 4;
  return level === 1 && isFailedRetry(move) ? 1 : 0.4;
}

/** An outage, or a fault in a field that the agent passes on. */
function isFirstRate({ fault, prior }: Move): boolean {
  return fault.lasting || ('field' in fault.params && prior.alone > 0.6);
}

/** Urgent repeats must not crowd out the likeliest flaws of all, so these gain weight along with them. */
export function weightBeside(repeatWorth: number, move: Move): number {
  const upTo = (limit: number): number => Math.max(1, Math.min(repeatWorth, limit));
  if (isRepeated(move)) return upTo(Infinity);
  if (move.plainer.some(isRepeated)) return upTo(KEEP_IN_TURN);
  if (move.step.route.length === 0 && isFirstRate(move)) return upTo(KEEP_LEVEL);
  if (move.fault.lasting) return upTo(KEEP_UP) * upTo(2);
  if (move.step.route.length === 0) return upTo(KEEP_UP);
  if (!wayTo(move).every((made) => isPlainTrouble(made) || made.fault.lasting)) return 1;
  return upTo(KEEP_UP) * (isFailedRetry(move) ? upTo(2) : 1);
}
