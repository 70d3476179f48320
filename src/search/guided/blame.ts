import type { Move } from './chart.ts';

/** Moves that fail these checks together. */
export interface Culprit {
  moves: readonly Move[];
  checks: readonly string[];
}

interface Inquiry extends Culprit {
  /** It failed in a repeat, so perhaps by chance. */
  byChance: boolean;
}

export function keyOf(moves: readonly Move[]): string {
  return moves
    .map((move) => move.id)
    .sort((a, b) => a - b)
    .join();
}

function contains(moves: readonly Move[], part: readonly Move[]): boolean {
  return part.every((move) => moves.includes(move));
}

/** Up to this many moves, every part is tried from the smallest up. More are cut down from the top. */
const FEW_MOVES = 4;

function isReachable(part: readonly Move[]): boolean {
  return part.length > 0 && part.every((move) => contains(part, move.step.route));
}

/** The moves without a half, then without a quarter, and so on down to each single move. */
function remaindersOf(moves: readonly Move[]): Move[][] {
  const remainders: Move[][] = [];
  for (let size = moves.length; size > 1; ) {
    size = Math.ceil(size / 2);
    for (let from = 0; from < moves.length; from += size) {
      const kept = moves.toSpliced(from, size);
      remainders.push(moves.filter((move) => kept.some((other) => other === move || other.step.route.includes(move))));
    }
  }
  return remainders.filter((part) => part.length < moves.length && isReachable(part));
}

/** The non-empty subsets that hold the route to each of their moves. */
function partsOf(moves: readonly Move[]): Move[][] {
  return moves
    .reduce<Move[][]>((parts, move) => parts.flatMap((part) => [part, [...part, move]]), [[]])
    .filter(isReachable);
}

/** What to try, in order. A failure in a repeat is first tried whole, to see whether it was chance. */
function suspectsOf({ moves, byChance }: Inquiry, riskOf: (move: Move) => number): Move[][] {
  if (byChance) return [[...moves]];
  if (moves.length > FEW_MOVES) return remaindersOf(moves);
  const total = (part: readonly Move[]): number => part.reduce((sum, move) => sum + riskOf(move), 0);
  return partsOf(moves).sort((a, b) => a.length - b.length || total(b) - total(a));
}

/**
 * Works out which moves of a failed trial are to blame, so that the search can steer round them. Its trials share
 * replies, which makes them far cheaper than the shrinker's. They prove nothing: the shrinker has the last word.
 */
export class Blame {
  readonly culprits: Culprit[] = [];
  readonly #tried = new Set<string>();
  readonly #survived: (readonly Move[])[] = [];
  readonly #chanceFailures: Culprit[] = [];
  #inquiries: Inquiry[] = [];

  culpritsIn(moves: readonly Move[]): Culprit[] {
    return this.culprits.filter((culprit) => contains(moves, culprit.moves));
  }

  isSuspect(move: Move): boolean {
    return this.#inquiries.some((inquiry) => inquiry.moves.includes(move));
  }

  /** Takes note of a trial, and says whether known culprits account for all that it failed. */
  note(moves: readonly Move[], failed: readonly string[], isRepeat: boolean): boolean {
    const checks = this.#unexplained({ moves, checks: failed });
    if (!isRepeat) this.#tried.add(keyOf(moves));
    if (checks.length > 0) this.#inquiries.push({ moves, checks, byChance: isRepeat });
    else if (failed.length === 0) this.#survived.push(moves);
    return checks.length === 0;
  }

  /** One experiment for each open inquiry. An inquiry with none left is closed. */
  experiments(riskOf: (move: Move) => number, canRun: (moves: readonly Move[]) => boolean): Move[][] {
    const experiments = new Map<string, Move[]>();
    const open: Inquiry[] = [];

    for (const inquiry of this.#inquiries.toSorted((a, b) => a.moves.length - b.moves.length)) {
      const checks = this.#unexplained(inquiry);
      if (checks.length === 0) continue;
      if (open.some((other) => contains(inquiry.moves, other.moves))) {
        open.push(inquiry);
        continue;
      }
      const next = suspectsOf(inquiry, riskOf).find((part) => this.#isUntested(part) && canRun(part));
      if (next === undefined) this.#close({ ...inquiry, checks });
      else {
        experiments.set(keyOf(next), next);
        open.push(inquiry);
      }
    }
    this.#inquiries = open;
    return [...experiments.values()];
  }

  /** An experiment is run once, even if the agent then goes another way. */
  markTried(moves: readonly Move[]): void {
    this.#tried.add(keyOf(moves));
  }

  #isUntested(part: readonly Move[]): boolean {
    return !this.#tried.has(keyOf(part)) && !this.#survived.some((moves) => contains(moves, part));
  }

  #close({ moves, checks, byChance }: Inquiry): void {
    if (!byChance) {
      this.culprits.push({ moves, checks });
      return;
    }
    // One failure by chance may be noise. Two that have moves in common point at those.
    const shared = this.#chanceFailures
      .filter((other) => other.checks.some((check) => checks.includes(check)))
      .map((other) => other.moves.filter((move) => moves.includes(move)))
      .find((common) => common.length > 0);
    if (shared === undefined) this.#chanceFailures.push({ moves, checks });
    else this.culprits.push({ moves: shared, checks });
  }

  #unexplained({ moves, checks }: Culprit): string[] {
    const known = this.culpritsIn(moves).flatMap((culprit) => culprit.checks);
    return checks.filter((check) => !known.includes(check));
  }
}
