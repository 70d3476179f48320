import type { Blame } from './blame.ts';
import { type Chart, canShareCall, type Forecast, type Move } from './chart.ts';
import { combinationsIn, wayTo } from './combinations.ts';
import { audibility, isOwnTrial } from './known-failures.ts';
import { type Pace, weightBeside, weightInOpening } from './pace.ts';
import { isRepeated, type Prospects } from './prospects.ts';

/**
 * A trial costs its share of the trial budget beside its model calls; this is that share, in whole baselines. It rises
 * as trials run short, so the first are cheap and the last are full.
 */
const FIRST_TRIAL_COST = 0.8;
const LAST_TRIAL_COST = 3;
/** How many more trials it takes to find the culprit among several moves, and to tell a failed repeat from chance. */
const BLAME_COST = 0.6;
const CHANCE_COST = 0.5;
/** In the opening trials, faults that do not lead to each other count for less together. */
const OPENING_JOINT = 0.5;
/** Limits on the work that goes into one bet. */
const SEEDS = 3;
const SHORTLIST = 8;
const POOL = 80;

export interface Bet extends Forecast {
  isRepeat: boolean;
  /** Expected gain for each unit of cost. */
  score: number;
}

export interface Table {
  chart: Chart;
  blame: Blame;
  prospects: Prospects;
  depth: number;
  /** Whether this very trial has been run. */
  wasRun(forecast: Forecast): boolean;
  /** How many of the first moves an earlier trial began with too, so that their replies are already paid for. */
  sharedMoves(moves: readonly Move[]): number;
}

/** A move's prospects, fixed for one round. */
interface Card {
  move: Move;
  alone: number;
  again: number;
  risk: number;
  /** A trial of this round has it already. */
  taken: boolean;
}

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

function withMove(moves: readonly Move[], move: Move): Move[] {
  return [...new Set([...moves, ...move.step.route, move])];
}

function worthOf({ taken, alone, again }: Card): number {
  return taken ? 0 : alone + again;
}

/** Puts together the trials of one round, each from the moves that gain most for their cost. */
export class Composer {
  readonly #table: Table;
  readonly #cards: Card[];
  readonly #pool: Card[];
  readonly #pairs: Move[][];
  readonly #pace: Pace;

  constructor(table: Table, pace: Pace) {
    this.#table = table;
    this.#pace = pace;
    const { chart, blame, prospects, depth } = table;
    this.#cards = chart.moves.map((move) => ({
      move,
      alone: this.#worthAlone(move),
      again: pace.repeatWorth * prospects.again(move),
      risk: prospects.risk(move),
      taken: false,
    }));
    const free = this.#cards.filter(({ move }) => move.step.route.length < depth && !blame.isSuspect(move));
    const joiners = best(free, 2 * POOL, ({ move }) =>
      move.step.route.length + 1 < depth ? prospects.joint(move) : 0,
    );
    this.#pool = [...new Set([...best(free, POOL, worthOf), ...joiners])];
    const pairs = joiners.slice(0, POOL).flatMap((a, at) => joiners.slice(0, at).map((b): [Card, Card] => [a, b]));
    this.#pairs = best(pairs, POOL, ([a, b]) => this.#pairWorth(a, b) * (1 - a.risk) * (1 - b.risk)).map(([a, b]) =>
      withMove(wayTo(a.move), b.move),
    );
  }

  next(): Bet | undefined {
    const seeds = best(this.#pool, SEEDS, worthOf).map(({ move }) => withMove([], move));
    const bets = [...seeds, ...this.#bestPairs()].flatMap((seed) => this.#grow(seed) ?? []);
    const [bet] = best(bets, 1, ({ score }) => score);
    for (const move of bet?.moves ?? []) {
      // Its lookalikes wait a round, since its outcome says how to try them.
      const isNew = move.reaction === undefined;
      for (const other of move.step.moves) {
        if (other === move || (isNew && other.look === move.look)) this.#cardOf(other).taken = true;
      }
    }
    this.#table.prospects.claim(bet?.moves ?? []);
    for (const card of this.#pool) if (card.move.step.route.length > 0) card.alone = this.#worthAlone(card.move);
    return bet;
  }

  #worthAlone(move: Move): number {
    const worth = this.#table.prospects.alone(move);
    if (worth === 0) return 0;
    const { isOpening, repeatWorth } = this.#pace;
    return worth * (isOpening ? weightInOpening(move) : weightBeside(repeatWorth, move));
  }

  #cardOf(move: Move): Card {
    return this.#cards[move.id] as Card;
  }

  /** Of the two moves with the ways to them, unless one is on the way to the other or keeps the agent from it. */
  #pairWorth(a: Card, b: Card): number {
    const [here, there] = [a.move.step, b.move.step];
    if (here === there || here.route.length + there.route.length + 2 > Math.min(this.#table.depth, 3)) return 0;
    const inOrder = (here.progress - there.progress || here.route.length - there.route.length) < 0;
    const [first, second] = inOrder ? [a.move, b.move] : [b.move, a.move];
    const entry = (second.step.route[0] ?? second).step;
    if (this.#table.chart.reactionTo(first)?.steps.includes(entry) === false) return 0;
    if (entry.progress <= first.step.progress) return 0;
    return this.#jointWorth([...wayTo(first), ...wayTo(second)]);
  }

  #jointWorth(moves: readonly Move[]): number {
    const worth = this.#table.prospects.together(moves);
    const { isOpening, repeatWorth } = this.#pace;
    if (isOpening) return worth * OPENING_JOINT;
    // Urgent repeats are made in any case, so they had better be made in new company.
    return moves.every(isRepeated) ? worth * Math.max(1, repeatWorth) : worth;
  }

  #bestPairs(): Move[][] {
    const seeds: Move[][] = [];
    for (const moves of this.#pairs) {
      if (moves.some((move) => this.#cardOf(move).taken && move.reaction === undefined)) continue;
      const forecast = this.#table.chart.forecast(moves);
      if (forecast && this.#jointWorth(forecast.moves) > 0 && seeds.push(moves) === 2) break;
    }
    return seeds;
  }

  /** Adds moves for as long as that improves the bet. */
  #grow(seed: readonly Move[]): Bet | undefined {
    const { depth, chart } = this.#table;
    let bet = this.#appraise(chart.forecast(seed));
    for (let moves = seed; moves.length < depth; ) {
      const held = moves;
      const gainOf = (card: Card): number => {
        const { step } = card.move;
        let [gain, size] = [worthOf(card), held.length + step.route.length + 1];
        for (const other of held) {
          if (other.step === step && (other === card.move || !canShareCall(other, card.move))) return 0;
          if (step.route.includes(other)) size--;
        }
        if (size > depth) return 0;
        for (const other of held) gain += this.#pairWorth(this.#cardOf(other), card);
        return gain / (1 + 2 * card.risk);
      };
      const options: Bet[] = [];
      for (const { move } of best(this.#pool, 4 * SHORTLIST, gainOf)) {
        const option = this.#appraise(chart.forecast(withMove(held, move)));
        if (option !== undefined && options.push(option) === SHORTLIST) break;
      }
      const [grown] = best(options, 1, ({ score }) => score);
      if (grown === undefined || grown.score <= (bet?.score ?? 0)) break;
      bet = grown;
      moves = grown.moves;
    }
    return bet;
  }

  #appraise(forecast: Forecast | undefined): Bet | undefined {
    if (forecast === undefined) return undefined;
    const { chart, blame, prospects } = this.#table;
    const { moves, positions, length } = forecast;
    const culprits = blame.culpritsIn(moves);
    const blamed = culprits.flatMap((culprit) => culprit.moves);
    const cards = moves.map((move) => this.#cardOf(move));
    const safe = cards.reduce((chance, { risk }) => chance * (1 - risk), 1);
    const parts = combinationsIn(moves);
    let [gain, repeatGain, reach] = [0, 0, 1];
    for (const [at, card] of cards.entries()) {
      // A move teaches nothing in a trial that another one fails.
      const heard = card.taken ? 0 : (reach * safe) / (1 - card.risk);
      const isOwn = isOwnTrial(card.move, blamed);
      if (isOwn) gain += heard * card.alone;
      repeatGain += heard * card.again * (isOwn ? 1 : audibility(culprits));
      for (const part of parts) {
        if (part.at(-1) !== card.move || part.length === card.move.step.route.length + 1) continue;
        const audible = blamed.every((move) => part.includes(move)) ? 1 : audibility(culprits);
        gain += reach * safe * audible * this.#jointWorth(part);
      }
      if (cards[at + 1]?.move.step !== card.move.step) reach *= 1 - prospects.detour(card.move);
    }

    const isPacked = moves.length > (moves.at(-1) as Move).step.route.length + 1;
    const overhead = 1 + (isPacked ? BLAME_COST * (1 - safe) : 0);
    const trialCost = FIRST_TRIAL_COST + (LAST_TRIAL_COST - FIRST_TRIAL_COST) * this.#pace.spent;
    const costFrom = (position: number): number =>
      overhead * (trialCost + (length - position) / (chart.baseline.length + 1));
    const firstPaid = positions[this.#table.sharedMoves(moves)] ?? length;
    const plain = this.#table.wasRun(forecast) ? 0 : gain / costFrom(firstPaid);
    const repeated =
      repeatGain === 0
        ? 0
        : (gain + repeatGain) / ((costFrom(positions[0] ?? 0) + 0.1) * (1 + CHANCE_COST * (1 - safe)));
    return { ...forecast, isRepeat: repeated > plain, score: Math.max(plain, repeated) };
  }
}
