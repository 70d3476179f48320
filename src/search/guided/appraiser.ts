import type { Blame, Culprit } from './blame.ts';
import type { Chart } from './chart.ts';
import type { Forecast } from './forecast.ts';
import { audibility, isOwnTrial } from './known-failures.ts';
import { isRepeated, leadsTo, type Move, wayTo } from './moves.ts';
import { type Pace, weightBeside, weightInOpening } from './pace.ts';
import type { Partners } from './partners.ts';
import type { Prospects } from './prospects.ts';

/**
 * A trial costs its share of the trial budget beside its model calls; this is that share, in whole baselines. It rises
 * as trials run short, so the first are cheap and the last are full.
 */
const FIRST_TRIAL_COST = 0.8;
const LAST_TRIAL_COST = 3;
/** How many more trials it takes to find the culprit among several moves, and to tell a failed repeat from chance. */
const BLAME_COST = 0.6;
const CHANCE_COST = 0.5;
/** In the opening trials, two faults count for less together: a finding with one is cheaper to confirm. */
const OPENING_JOINT = 0.6;
const OPENING_ROUTE = 0.2;

export interface Bet extends Forecast {
  isRepeat: boolean;
  /** Expected gain for each unit of cost. */
  score: number;
}

export interface Table {
  chart: Chart;
  blame: Blame;
  prospects: Prospects;
  partners: Partners;
  depth: number;
  /** Whether this very trial has been run. */
  wasRun(forecast: Forecast): boolean;
  /** How many of the first moves an earlier trial began with too, so that their replies are already paid for. */
  sharedMoves(moves: readonly Move[]): number;
}

/** A move's prospects, fixed for one round. */
export interface Card {
  move: Move;
  alone: number;
  again: number;
  risk: number;
  /** A trial of this round has it already. */
  taken: boolean;
}

/** Says what a trial of this round would gain for its cost. */
export class Appraiser {
  readonly cards: readonly Card[];
  readonly #table: Table;
  readonly #pace: Pace;
  readonly #culpritsOnTheWay: Culprit[][] = [];

  constructor(table: Table, pace: Pace) {
    this.#table = table;
    this.#pace = pace;
    const { chart, prospects } = table;
    this.cards = chart.moves.map((move) => ({
      move,
      alone: this.worthAlone(move),
      again: pace.repeatWorth * prospects.again(move),
      risk: prospects.risk(move),
      taken: false,
    }));
  }

  cardOf(move: Move): Card {
    return this.cards[move.id] as Card;
  }

  worthAlone(move: Move): number {
    const worth = this.#table.prospects.alone(move);
    if (worth === 0) return 0;
    const { isOpening, repeatWorth } = this.#pace;
    return worth * (isOpening ? weightInOpening(move) : weightBeside(repeatWorth, move));
  }

  jointWorth(earlier: Move, later: Move, heard = this.#audibilityOf(earlier, later)): number {
    const worth = this.#table.prospects.together(earlier, later, heard);
    const { isOpening, repeatWorth } = this.#pace;
    if (isOpening) return worth * (leadsTo(earlier, later) ? OPENING_ROUTE : OPENING_JOINT);
    // Urgent repeats are made in any case, so they had better be made in new company.
    return repeatWorth > 1 && isRepeated(earlier) && isRepeated(later) ? worth * repeatWorth : worth;
  }

  /** What the known failures on the way to either move leave to be seen of the pair. */
  #audibilityOf(earlier: Move, later: Move): number {
    const [first, second] = [this.#culpritsOnTheWayTo(earlier), this.#culpritsOnTheWayTo(later)];
    return first.length + second.length === 0 ? 1 : audibility([...first, ...second], earlier, later);
  }

  #culpritsOnTheWayTo(move: Move): Culprit[] {
    this.#culpritsOnTheWay[move.id] ??= this.#table.blame.culpritsIn(wayTo(move));
    return this.#culpritsOnTheWay[move.id] as Culprit[];
  }

  /** Undefined if the moves exclude each other. */
  appraise(wanted: readonly Move[]): Bet | undefined {
    const { chart, blame, prospects } = this.#table;
    const forecast = chart.forecast(wanted);
    if (forecast === undefined) return undefined;
    const { moves, positions, length } = forecast;
    const culprits = blame.culpritsIn(moves);
    const cards = moves.map((move) => this.cardOf(move));
    const safe = cards.reduce((chance, { risk }) => chance * (1 - risk), 1);
    let [gain, repeatGain, reach] = [0, 0, 1];
    for (const [at, card] of cards.entries()) {
      // A move teaches nothing in a trial that another one fails.
      const heard = card.taken ? 0 : (reach * safe) / (1 - card.risk);
      if (isOwnTrial(card.move, culprits)) gain += heard * card.alone;
      repeatGain += heard * card.again * audibility(culprits, card.move);
      for (const { move: earlier } of cards.slice(0, at)) {
        const audible = culprits.length === 0 ? 1 : audibility(culprits, earlier, card.move);
        // A flaw that depends on the route is one way for the move itself to fail.
        const clear = leadsTo(earlier, card.move) ? safe / (1 - card.risk) : safe;
        gain += reach * clear * this.jointWorth(earlier, card.move, audible);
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
