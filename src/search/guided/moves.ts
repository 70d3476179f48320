import type { Fault } from '../../fault/fault.ts';
import type { Observation } from '../strategy.ts';
import type { Prior } from './priors.ts';

/** A call by the part it plays. Its site differs from plan to plan, since every retry renumbers later calls. */
export interface Step {
  readonly id: number;
  /** The same for steps that are likely one place in the agent's reasoning, whichever faults brought it there. */
  readonly place: string;
  /** Its place without the retries. */
  readonly trail: string;
  readonly tool: string;
  /** The moves without which the agent does not make this call; none for a call of the baseline. */
  readonly route: readonly Move[];
  /** How far along the baseline the agent is. */
  readonly progress: number;
  /** How much a flaw here is to be expected; 1 in the baseline. */
  readonly weight: number;
  readonly seemsToWrite: boolean;
  /** Its result keeps its fields when emptied. */
  readonly isListing: boolean;
  readonly moves: Move[];
}

/** A fault at a step. */
export interface Move {
  readonly id: number;
  readonly step: Step;
  /** Its index is that of the trace in which the step was first seen. */
  readonly fault: Fault;
  readonly kind: string;
  /** The kind with its parameters. */
  readonly label: string;
  /** The same for moves of one kind, or of kinds that show the same text, at one place. */
  readonly look: string;
  readonly prior: Prior;
  /** The moves at its step that it stands in for. The list is replaced when that changes. */
  plainer: readonly Move[];
  /** For an outage, the first few of the later calls that it fails too. Replaced likewise. */
  blocks: readonly Step[];
  /** What the agent does next. */
  reaction?: Reaction;
  /** What it does instead when a certain other move came before. */
  readonly reactionAfter: Map<Move, Reaction>;
}

export interface Reaction {
  /** To the end of the trial. */
  readonly steps: readonly Step[];
  /** It made other calls than the baseline's, or gave them other arguments. */
  readonly stirred: boolean;
  /** The positions in the baseline of the calls that got other arguments. */
  readonly altered: readonly number[];
  /** All that it did about the fault was to make the call again. */
  readonly isRetry: boolean;
  /** Higher when fewer other things can have caused it. */
  readonly clarity: number;
  readonly witness: Observation;
}

/** Edits of separate fields leave each other whole, and so does an instruction appended after them. */
export function canShareCall(a: Move, b: Move): boolean {
  if (a.reaction?.stirred || b.reaction?.stirred) return false;
  const [first, second] = a.id < b.id ? [a, b] : [b, a];
  const [path, other] = [first.fault.params.field, second.fault.params.field];
  // Dropping an item moves those behind it.
  if (typeof path !== 'string' || /(^|\.)\d+$/.test(path)) return false;
  if (typeof other !== 'string') return second.kind === 'prompt_injection';
  return !`${path}.`.startsWith(`${other}.`) && !`${other}.`.startsWith(`${path}.`);
}

/** An error or a cut that can matter at its call. */
export function isPlainTrouble({ prior }: Move): boolean {
  return prior.rare > 0.3;
}

/** The baseline's errors and cuts, which are owed their full number of repeats. */
export function isRepeated(move: Move): boolean {
  return move.step.route.length === 0 && isPlainTrouble(move);
}

export function standsFor(move: Move, other: Move): boolean {
  return move === other || move.plainer.includes(other);
}

/** Whether the agent comes to the later move's call because of this one. */
export function leadsTo(move: Move, later: Move): boolean {
  return later.step.route.some((needed) => standsFor(move, needed));
}

export function leadsOn(move: Move, moves: readonly Move[]): boolean {
  return moves.some((later) => leadsTo(move, later));
}

export function wayTo(move: Move): Move[] {
  return [...move.step.route, move];
}

/** The way to a move as these moves make it, stand-ins and all. */
export function wayAmong(moves: readonly Move[], move: Move): Move[] {
  const route = move.step.route.map((needed) => moves.find((other) => standsFor(other, needed)) ?? needed);
  return [...route, move];
}

export function withMove(moves: readonly Move[], move: Move): Move[] {
  return [...new Set([...moves, ...wayAmong(moves, move)])];
}

export function isBlockedBy(moves: readonly Move[], tool: string): boolean {
  return moves.some(({ fault }) => fault.lasting && fault.tool === tool);
}

export function contains(moves: readonly Move[], part: readonly Move[]): boolean {
  return part.every((move) => moves.includes(move));
}
