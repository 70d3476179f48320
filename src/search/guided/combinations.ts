import { landsUnseen } from '../../fault/cause.ts';
import type { Move, Reaction } from './chart.ts';
import { isPlainError, showsError } from './traits.ts';

/** A trait at a call. Calls that the agent cannot tell apart are one. */
interface Mark {
  id: number;
  share: number;
}

/** Longer combinations are told apart by their last moves, whose steps say how they were reached. */
const MOST_MOVES = 3;
/** Three ids fit in one number. Past this many, combinations collide, which costs one its turn at worst. */
const IDS = 2 ** 17;

/** Below 1, so that the plainer move is chosen unless its stand-in has something of its own to show. */
const STAND_IN = 0.85;

function goesAlike(a: Reaction, b: Reaction): boolean {
  return a.steps.length === b.steps.length && a.steps.every((step, at) => step.tool === b.steps[at]?.tool);
}

/**
 * The plainer moves that this one stands in for, as long as the agent reacts to it no differently: a timeout for the
 * plain error, and an empty record for the loss of each field.
 */
export function plainerMoves({ step, fault, reaction, kind }: Move): Move[] {
  if (kind === 'empty_result') {
    return reaction?.stirred || step.isListing ? [] : step.moves.filter((move) => move.kind === 'drop_field');
  }
  if (step.route.length > 0 || !showsError(fault) || isPlainError(fault)) return [];
  const errors = step.moves.filter((move) => isPlainError(move.fault));
  const usual = errors.find((move) => move.reaction)?.reaction;
  if (usual === undefined || (reaction !== undefined && !goesAlike(reaction, usual))) return [];
  const same = errors.filter((move) => landsUnseen(move.fault) === landsUnseen(fault));
  return same.length > 0 ? same : errors;
}

export function wayTo(move: Move): Move[] {
  return [...move.step.route, move];
}

export function leadsOn(move: Move, moves: readonly Move[]): boolean {
  return moves.some(({ step }) => step.route.includes(move));
}

/** The parts of a trial, of two moves or more, that one flaw may need. Each holds the way to all its moves. */
export function combinationsIn(moves: readonly Move[]): Move[][] {
  const parts = moves
    .reduce<Move[][]>(
      (all, move) => all.flatMap((part) => (part.length < MOST_MOVES ? [part, [...part, move]] : [part])),
      [[]],
    )
    .filter((part) => part.length > 1 && part.every(({ step }) => step.route.every((move) => part.includes(move))));
  return [...parts, ...moves.map(wayTo).filter((way) => way.length > MOST_MOVES)];
}

function keyOf(a: number, b: number, c: number): number {
  const [least, most] = [Math.min(a, b, c), Math.max(a, b, c)];
  return (least * IDS + (a + b + c - least - most)) * IDS + most;
}

const NO_MOVE: readonly Mark[] = [{ id: 0, share: 1 }];

/** Which combinations of traits have been tried. */
export class Combinations {
  readonly #ids = new Map<string, number>();
  /** What is left to learn of each: 1 if absent. */
  readonly #left = new Map<number, number>();
  /** Those that a trial of this round will try. */
  readonly #claimed = new Set<number>();
  readonly #marks: (readonly Mark[] | undefined)[] = [];
  #standIns: Move[] = [];

  /** What a move stands in for changes with what is known of the agent's reactions. */
  startRound(): void {
    this.#claimed.clear();
    for (const { id } of this.#standIns.splice(0)) this.#marks[id] = undefined;
  }

  /** The share of all flaws at these calls that the moves would be the first to show. */
  untried(moves: readonly Move[]): number {
    let sum = 0;
    this.#forEach(moves, (key, share) => {
      if (!this.#claimed.has(key)) sum += share * (this.#left.get(key) ?? 1);
    });
    return sum;
  }

  claim(moves: readonly Move[]): void {
    this.#forEach(moves, (key) => this.#claimed.add(key));
  }

  /** `heard` is how much of a flaw would have shown in the trial. */
  credit(moves: readonly Move[], heard: number): void {
    for (const { id } of moves) this.#marks[id] = undefined;
    this.#forEach(moves, (key) => this.#left.set(key, (this.#left.get(key) ?? 1) * (1 - heard)));
  }

  /** Of all its traits together. */
  shareOf(move: Move): number {
    return this.#marksOf(move).reduce((sum, { share }) => sum + share, 0);
  }

  #forEach(moves: readonly Move[], visit: (key: number, share: number) => void): void {
    const { length } = moves;
    const [last, middle] = [this.#marksOf(moves[length - 1] as Move), this.#marksOf(moves[length - 2] as Move)];
    for (const a of length > 2 ? this.#marksOf(moves[length - 3] as Move) : NO_MOVE) {
      for (const b of middle) for (const c of last) visit(keyOf(a.id, b.id, c.id), a.share * b.share * c.share);
    }
  }

  #marksOf(move: Move): readonly Mark[] {
    const known = this.#marks[move.id];
    if (known !== undefined) return known;
    const marks = [move, ...plainerMoves(move)].flatMap((source) =>
      source.prior.traits.map(({ name, share }) => ({
        id: this.#idOf(`${move.step.look} ${name}`),
        share: source === move ? share : share * STAND_IN,
      })),
    );
    if (move.kind === 'empty_result' || (move.step.route.length === 0 && showsError(move.fault)))
      this.#standIns.push(move);
    this.#marks[move.id] = marks;
    return marks;
  }

  #idOf(name: string): number {
    const id = this.#ids.get(name) ?? (this.#ids.size + 1) % IDS;
    this.#ids.set(name, id);
    return id;
  }
}
