import type { Blame } from './blame.ts';
import { type Chart, canShareCall, type Forecast, type Move } from './chart.ts';
import { audibility, isOwnTrial } from './known-failures.ts';
import { isPlainTrouble, isRepeated, type Prospects } from './prospects.ts';

/** A trial costs its share of the trial budget beside its model calls; this is that share, in whole baselines. */
const TRIAL_COST = 0.8;
/** How many more trials it takes to find the culprit among several moves. */
const BLAME_COST = 1.2;
/** How far the likeliest moves gain weight along with urgent repeats. */
const KEEP_UP = 2.2;
/** Once the opening trials are over, what errors and cuts gain for each level of recovery. Each needs a whole trial. */
const DEEPER = 2.4;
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
  joint: number;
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

/** Urgent repeats must not crowd out the likeliest flaws of all, so these gain weight along with them. */
function weightBeside(repeatWorth: number, move: Move): number {
  const { step, fault } = move;
  const upTo = (limit: number): number => Math.max(1, Math.min(repeatWorth, limit));
  if (isRepeated(move)) return upTo(Infinity);
  if (step.route.length === 0) return 'field' in fault.params ? upTo(KEEP_UP) : 1;
  const way = [...step.route, move];
  if (!way.every(isPlainTrouble)) return 1;
  const isRetries = way.every((other) => other.kind === 'fail_before' && other.step.tool === step.tool);
  const late = repeatWorth >= 1 ? DEEPER ** step.route.length : 1;
  return Math.max(late, upTo(KEEP_UP)) * (isRetries ? upTo(2) : 1);
}

function worthOf({ taken, alone, again }: Card): number {
  return taken ? 0 : alone + again;
}

/** Puts together the trials of one round, each from the moves that gain most for their cost. */
export class Composer {
  readonly #table: Table;
  readonly #cards: Card[];
  readonly #pool: Card[];
  readonly #pairs: [Card, Card][];

  /** `repeatWorth` scales what repeats gain. */
  constructor(table: Table, repeatWorth: number) {
    this.#table = table;
    const { chart, blame, prospects, depth } = table;

    this.#cards = chart.moves.map((move) => ({
      move,
      alone: prospects.alone(move) * weightBeside(repeatWorth, move),
      again: repeatWorth * prospects.again(move),
      joint: prospects.joint(move) * (isRepeated(move) ? weightBeside(repeatWorth, move) ** 0.25 : 1),
      risk: prospects.risk(move),
      taken: false,
    }));
    const free = this.#cards.filter(({ move }) => move.step.route.length < depth && !blame.isSuspect(move));
    const joiners = best(free, 2 * POOL, ({ move, joint }) => (move.step.route.length + 1 < depth ? joint : 0));
    this.#pool = [...new Set([...best(free, POOL, worthOf), ...joiners])];
    const pairs = joiners
      .slice(0, POOL)
      .flatMap((a, at) => joiners.slice(0, at).map((b): [Card, Card] => [a, b]))
      .filter(([a, b]) => a.move.step.route.length + b.move.step.route.length + 2 <= depth);
    this.#pairs = best(pairs, POOL, ([a, b]) => this.#pairWorth(a, b));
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
    return bet;
  }

  #cardOf(move: Move): Card {
    return this.#cards[move.id] as Card;
  }

  #pairWorth(a: Card, b: Card): number {
    const [here, there] = [a.move.step, b.move.step];
    if (here === there || (a.taken && b.taken)) return 0;
    const inOrder = (here.progress - there.progress || here.route.length - there.route.length) < 0;
    const { prospects } = this.#table;
    return a.joint * b.joint * (inOrder ? prospects.together(a.move, b.move) : prospects.together(b.move, a.move));
  }

  #bestPairs(): Move[][] {
    const seeds: Move[][] = [];
    for (const [a, b] of this.#pairs) {
      if (a.taken || b.taken) continue;
      const moves = withMove(withMove([], a.move), b.move);
      if (this.#table.chart.forecast(moves) !== undefined && seeds.push(moves) === 2) break;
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
    let [gain, repeatGain, reach] = [0, 0, 1];
    for (const [at, card] of cards.entries()) {
      // A move teaches nothing in a trial that another one fails.
      const heard = card.taken ? 0 : (reach * safe) / (1 - card.risk);
      const isOwn = isOwnTrial(card.move, blamed);
      if (isOwn) gain += heard * card.alone;
      repeatGain += heard * card.again * (isOwn ? 1 : audibility(culprits));
      for (const earlier of cards.slice(0, at)) gain += reach * safe * this.#pairWorth(earlier, card);
      if (cards[at + 1]?.move.step !== card.move.step) reach *= 1 - prospects.detour(card.move);
    }
    if (moves.length === 3) gain += safe * prospects.allThree(moves);

    const isPacked = moves.length > (moves.at(-1) as Move).step.route.length + 1;
    const overhead = 1 + (isPacked ? BLAME_COST * (1 - safe) : 0);
    const costFrom = (position: number): number =>
      overhead * (TRIAL_COST + (length - position) / (chart.baseline.length + 1));
    const firstPaid = positions[this.#table.sharedMoves(moves)] ?? length;
    const plain = this.#table.wasRun(forecast) ? 0 : gain / costFrom(firstPaid);
    const repeated = repeatGain === 0 ? 0 : (gain + repeatGain) / (costFrom(positions[0] ?? 0) + 0.1);
    return { ...forecast, isRepeat: repeated > plain, score: Math.max(plain, repeated) };
  }
}
