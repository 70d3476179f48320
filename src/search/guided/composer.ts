import { Appraiser, type Bet, type Card, type Table } from './appraiser.ts';
import { canShareCall, type Move, standsFor, wayTo, withMove } from './moves.ts';
import type { Pace } from './pace.ts';
import { canFollow, comesFirst } from './pairs.ts';

/** Each move on the way to another takes room that a third could have had. */
const ROUTE_COST = 0.2;
/** Limits on the work that goes into one bet. */
const SEEDS = 3;
const SHORTLIST = 8;
const POOL = 120;

function best<T>(items: readonly T[], count: number, worthOf: (item: T) => number): T[] {
  const top: { item: T; worth: number }[] = [];
  for (const item of items) {
    const worth = worthOf(item);
    if (worth <= (top[count - 1]?.worth ?? 0)) continue;
    top.splice(top.findLastIndex((other) => other.worth >= worth) + 1, 0, { item, worth });
    if (top.length > count) top.pop();
  }
  return top.map(({ item }) => item);
}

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
  readonly #pairs: [Card, Card][];

  constructor(table: Table, pace: Pace) {
    this.#table = table;
    this.#appraiser = new Appraiser(table, pace);
    const { blame, prospects, depth } = table;
    const free = this.#appraiser.cards.filter(({ move }) => move.step.route.length < depth && !blame.isSuspect(move));
    const joiners = best(free, 2 * POOL, ({ move }) => prospects.joint(move));
    this.#pool = [...new Set([...best(free, POOL, worthOf), ...joiners])];
    const pairs = joiners.slice(0, POOL).flatMap((a, at) => joiners.slice(0, at).map((b): [Card, Card] => [a, b]));
    this.#pairs = best(pairs, POOL, ([a, b]) => {
      const size = a.move.step.route.length + b.move.step.route.length + 2;
      return (this.#pairWorth(a.move, b.move) * (1 - a.risk) * (1 - b.risk)) / size;
    });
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

  #bestWays(): Move[][] {
    const worthOfWay = (card: Card): number => {
      const { route } = card.move.step;
      const withRoute = route.reduce((sum, needed) => sum + this.#appraiser.jointWorth(needed, card.move), 0);
      return card.taken ? 0 : (worthOf(card) + withRoute) / (1 + ROUTE_COST * route.length);
    };
    return this.#firstOpen(best(this.#pool, POOL, worthOfWay), ({ move }) => wayTo(move));
  }

  #bestPairs(): Move[][] {
    return this.#firstOpen(this.#pairs, ([a, b]) => {
      const isAwaited = [a, b].some(({ taken, move }) => taken && move.reaction === undefined);
      return isAwaited || this.#pairWorth(a.move, b.move) === 0 ? undefined : withMove(wayTo(a.move), b.move);
    });
  }

  /** The first few seeds that a trial can make, and has something to gain from. */
  #firstOpen<T>(items: readonly T[], seedOf: (item: T) => Move[] | undefined): Move[][] {
    const seeds: Move[][] = [];
    for (const item of items) {
      const seed = seedOf(item);
      if (seed && scoreOf(this.#appraiser.appraise(seed)) > 0 && seeds.push(seed) === SEEDS) break;
    }
    return seeds;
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
