import { Appraiser, type Bet, type Card, type Table } from './appraiser.ts';
import { best } from './best.ts';
import { canShareCall, type Move, standsFor, wayTo, withMove } from './moves.ts';
import type { Pace } from './pace.ts';
import { canFollow, comesFirst } from './pairs.ts';
import type { Pair } from './partners.ts';

/** Each move on the way to another takes room that a third could have had. */
const ROUTE_COST = 0.2;
/** Limits on the work that goes into one bet. */
const SEEDS = 3;
const SEEDS_APPRAISED = 16;
const ALL_PAIRS_OF = 30;
const SHORTLIST = 8;
const POOL = 120;

function worthOf({ taken, alone, again }: Card): number {
  return taken ? 0 : alone + again;
}

function scoreOf(bet: Bet | undefined): number {
  return bet?.score ?? 0;
}

/** Puts together the trials of one round, each from the moves that gain most for their cost. */
export class Composer {
  readonly #table: Table;
  readonly #appraiser: Appraiser;
  readonly #pool: Card[];
  readonly #pairs: Pair[];

  constructor(table: Table, pace: Pace) {
    this.#table = table;
    this.#appraiser = new Appraiser(table, pace);
    const { blame, prospects, partners, depth } = table;
    const free = this.#appraiser.cards.filter(({ move }) => move.step.route.length < depth && !blame.isSuspect(move));
    const moves = free.map(({ move }) => move);
    const shareOf = (move: Move): number => prospects.joint(move);
    const joiners = best(moves, 2 * POOL, shareOf);
    const found = partners.bestPairs(moves, { shareOf, worthOf: (a, b) => this.#worthAsSeed(a, b) });
    const likely = joiners.slice(0, ALL_PAIRS_OF).flatMap((a, at) => joiners.slice(0, at).map((b): Pair => [a, b]));
    const paired = [...joiners, ...found.flat()].map((move) => this.#appraiser.cardOf(move));
    this.#pool = [...new Set([...best(free, POOL, worthOf), ...paired])];
    this.#pairs = best([...likely, ...found], POOL, ([a, b]) => this.#worthAsSeed(a, b));
  }

  next(): Bet | undefined {
    const grown = [...this.#bestWays(), ...this.#bestPairs()].flatMap((seed) => this.#grow(seed) ?? []);
    const bets = grown.map((bet) => this.#withStandIns(bet));
    const [bet] = best(bets, 1, scoreOf);
    if (bet !== undefined) this.#take(bet.moves);
    return bet;
  }

  #take(moves: readonly Move[]): void {
    for (const move of moves) {
      // Its lookalikes wait a round, since its outcome says how to try them.
      const isNew = move.reaction === undefined;
      for (const other of move.step.moves) {
        if (other === move || (isNew && other.look === move.look)) this.#appraiser.cardOf(other).taken = true;
      }
    }
    this.#table.prospects.claim(moves);
    for (const card of this.#pool) {
      if (card.move.step.route.length > 0) card.alone = this.#appraiser.worthAlone(card.move);
    }
  }

  /** Of two moves in either order; none if one trial cannot make both. */
  #pairWorth(a: Move, b: Move): number {
    if (a.step === b.step) return 0;
    const [first, second] = comesFirst(a, b) ? [a, b] : [b, a];
    return canFollow(first, second, this.#table.depth) ? this.#appraiser.jointWorth(first, second) : 0;
  }

  #worthAsSeed(a: Move, b: Move): number {
    const safe = (1 - this.#appraiser.cardOf(a).risk) * (1 - this.#appraiser.cardOf(b).risk);
    return (this.#pairWorth(a, b) * safe) / (a.step.route.length + b.step.route.length + 2);
  }

  #bestWays(): Move[][] {
    const worthOfWay = (card: Card): number => {
      const { route } = card.move.step;
      const withRoute = route.reduce((sum, needed) => sum + this.#appraiser.jointWorth(needed, card.move), 0);
      return card.taken ? 0 : (worthOf(card) + withRoute) / (1 + ROUTE_COST * route.length);
    };
    return this.#bestOpen(best(this.#pool, POOL, worthOfWay), ({ move }) => wayTo(move));
  }

  #bestPairs(): Move[][] {
    return this.#bestOpen(this.#pairs, ([a, b]) => {
      const isAwaited = [a, b].some((move) => this.#appraiser.cardOf(move).taken && move.reaction === undefined);
      return isAwaited || this.#pairWorth(a, b) === 0 ? undefined : withMove(wayTo(a), b);
    });
  }

  /** The best of the first few seeds that a trial can make. The first may promise much, and yet gain little. */
  #bestOpen<T>(items: readonly T[], seedOf: (item: T) => Move[] | undefined): Move[][] {
    const seeds: Bet[] = [];
    for (const item of items) {
      const seed = seedOf(item);
      const bet = seed && this.#appraiser.appraise(seed);
      if (bet && bet.score > 0 && seeds.push(bet) === SEEDS_APPRAISED) break;
    }
    return best(seeds, SEEDS, scoreOf).map(({ moves }) => moves);
  }

  /** Adds moves for as long as that improves the bet. */
  #grow(seed: readonly Move[]): Bet | undefined {
    const held = [...seed];
    const gainOf = this.#gainBeside(held);
    let bet = this.#appraiser.appraise(seed);
    while (held.length < this.#table.depth) {
      const options: Bet[] = [];
      for (const { move } of best(this.#pool, 4 * SHORTLIST, gainOf)) {
        const option = this.#appraiser.appraise(withMove(held, move));
        if (option !== undefined && options.push(option) === SHORTLIST) break;
      }
      const [grown] = best(options, 1, scoreOf);
      if (grown === undefined || grown.score <= scoreOf(bet)) break;
      bet = grown;
      held.push(...grown.moves.filter((move) => !held.includes(move)));
    }
    return bet;
  }

  /** A quick guess at what a move adds to those held. That list may grow, and each of its pairs is weighed once. */
  #gainBeside(held: readonly Move[]): (card: Card) => number {
    const sums = new Map<Move, { worth: number; counted: number }>();
    const inCompany = (move: Move): number => {
      const sum = sums.get(move) ?? { worth: 0, counted: 0 };
      for (; sum.counted < held.length; sum.counted++) {
        const other = held[sum.counted] as Move;
        const excludes = other.step === move.step && (other === move || !canShareCall(other, move));
        sum.worth += excludes ? -Infinity : this.#pairWorth(other, move);
      }
      sums.set(move, sum);
      return sum.worth;
    };
    return (card) => {
      const { move, risk } = card;
      const lacking = move.step.route.filter((needed) => !held.some((other) => standsFor(other, needed)));
      if (held.length + lacking.length >= this.#table.depth) return 0;
      let gain = worthOf(card) + inCompany(move);
      for (const needed of lacking) gain += inCompany(needed) + this.#appraiser.jointWorth(needed, move);
      return gain / (1 + 2 * risk) / (1 + ROUTE_COST * lacking.length);
    };
  }

  /** A timeout that has yet to be tried can do a plain error's work, and so needs no trial of its own. */
  #withStandIns(grown: Bet): Bet {
    let bet = grown;
    for (const plain of grown.moves.filter((move) => move.reaction !== undefined)) {
      const standIns = plain.step.moves.filter((move) => move.plainer.includes(plain));
      for (const standIn of best(standIns, 1, (move) => worthOf(this.#appraiser.cardOf(move)))) {
        const option = this.#appraiser.appraise(bet.moves.map((move) => (move === plain ? standIn : move)));
        if (option !== undefined && option.score > bet.score) bet = option;
      }
    }
    return bet;
  }
}
