import { best } from './best.ts';
import type { Move } from './moves.ts';

/** How many moves a round holds against all the others, and how many partners each keeps. */
const SCANS = 24;
const KEPT = 8;
/** What the best pair of a move is taken to be worth, beside its share, until it has been looked for. */
const FIRST_HOPE = 0.3;

export type Pair = [Move, Move];

export interface Matching {
  /** How likely the move is to be one of two that a flaw needs. */
  shareOf(move: Move): number;
  /** What a trial of both would gain. */
  worthOf(a: Move, b: Move): number;
}

/**
 * Finds the untried pairs that are worth most, without weighing all pairs in each round. A pair mostly loses worth as
 * trials go by, so what a move's best pair was worth when last seen says whether another look could be of use.
 */
export class Partners {
  readonly #lastBest = new Map<Move, number>();

  bestPairs(moves: readonly Move[], { shareOf, worthOf }: Matching): Pair[] {
    const open = moves.filter((move) => shareOf(move) > 0);
    const hopeOf = (move: Move): number => this.#lastBest.get(move) ?? shareOf(move) * FIRST_HOPE;
    return best(open, SCANS, hopeOf).flatMap((move) => {
      const partners = best(open, KEPT, (other) => worthOf(move, other));
      this.#lastBest.set(move, partners[0] === undefined ? 0 : worthOf(move, partners[0]));
      return partners.map((partner): Pair => [move, partner]);
    });
  }
}
