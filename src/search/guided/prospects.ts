import { OUTAGE } from '../../fault/catalogue.ts';
import type { Blame, Culprit } from './blame.ts';
import type { Chart, Move } from './chart.ts';
import type { Experience } from './experience.ts';
import { audibility, discountFor, isMild, isOwnTrial } from './known-failures.ts';

/** Twelve repeats show a one-in-four failure 97 times in 100. */
const REPEATS = 12;
const REPEAT_WORTH = 0.07;
const REPEAT_DECAY = 0.85;
/** Shared out over the baseline's calls, since a long task has many more pairs but not many more flaws. */
const PAIR_WORTH = 0.35;
const TRIPLE_WORTH = 0.1;
/** What is left of a move's worth when it was survived next to a recovery, which may have undone its harm. */
const MASKED = 0.06;
/** What is left of it each time that it fails to fire. */
const MISSED = 0.6;

interface History {
  /** 1 until it has been survived. */
  doubt: number;
  repeats: number;
  misses: number;
  /** What the first `culpritsWeighed` culprits leave of its worth. */
  discount: number;
  culpritsWeighed: number;
  /** Shared by the moves that look alike. */
  family: { id: number; tried: boolean };
}

/** How much there is still to gain from each move, alone and in company. */
export class Prospects {
  readonly #chart: Chart;
  readonly #blame: Blame;
  readonly #experience: Experience;
  readonly #histories: History[] = [];
  readonly #families = new Map<string, History['family']>();
  readonly #familyPairs = new Set<number>();
  readonly #movePairs = new Set<number>();
  readonly #triples = new Set<string>();
  #culpritsWeighed = 0;

  constructor(chart: Chart, blame: Blame, experience: Experience) {
    this.#chart = chart;
    this.#blame = blame;
    this.#experience = experience;
  }

  /** The worth of making the move for the first time. */
  alone(move: Move): number {
    const { doubt, family } = this.#historyOf(move);
    if (doubt === 0) return 0;
    const { alone, anyOfKind, joint, rare } = move.prior;
    // The further into a recovery, the likelier that a flaw is set off by plain trouble and not by one special fault.
    const level = move.step.route.length;
    const special = level === 0 ? 1 : (rare > 0 ? 0.8 : 0.3) * (0.28 + 0.42 * joint) ** (level - 1);
    const general = family.tried ? 0 : anyOfKind * (0.2 + 0.8 * joint) ** level;
    const worth = (alone * special + general) * doubt * this.#experience.promiseOf(move) * this.#standingOf(move);
    return move.kind === OUTAGE ? worth * outageMatters(move) : worth;
  }

  /** The worth of making it once more at the confirm temperature. */
  again(move: Move): number {
    const { doubt, repeats, misses } = this.#historyOf(move);
    if (doubt === 1 || repeats >= repeatsFor(move) || move.prior.rare === 0) return 0;
    if (!this.#blame.culpritsIn([...move.step.route, move]).every(isMild)) return 0;
    const depthPenalty = move.step.route.length > 0 ? 0.1 : 1;
    return (
      REPEAT_WORTH * move.prior.rare * REPEAT_DECAY ** repeats * depthPenalty * move.step.weight * MISSED ** misses
    );
  }

  /** How many repeats of the baseline's errors and cuts are still to be made. */
  repeatsOwed(): number {
    const moves = this.#chart.baseline.flatMap((step) => step.moves).filter(isRepeated);
    return moves.reduce(
      (sum, move) => sum + (this.again(move) > 0 ? repeatsFor(move) - this.#historyOf(move).repeats : 0),
      0,
    );
  }

  /** The worth of making both in one trial, `first` first, for each unit of their `joint`. */
  together(first: Move, second: Move): number {
    if (second.step.route.includes(first) || this.#movePairs.has(pairKey(first.id, second.id))) return 0;
    const isNew = !this.#familyPairs.has(pairKey(this.#historyOf(first).family.id, this.#historyOf(second).family.id));
    const nearness = 1 + 1 / Math.max(1, second.step.progress - first.step.progress);
    // Another field is another guess at the flaw. Another error that reads the same is mostly the same guess.
    const novelty = isNew ? 1 : 'field' in first.fault.params || 'field' in second.fault.params ? 0.8 : 0.4;
    const worth = (PAIR_WORTH / this.#chart.baseline.length) * nearness * novelty;
    return worth * (first.reaction?.stirred ? 1.3 : 1);
  }

  /** The worth of making three moves in one trial, beyond that of their pairs. */
  allThree(moves: readonly Move[]): number {
    if (moves.some((move) => move.step.route.length > 0) || this.#triples.has(this.#tripleKey(moves))) return 0;
    const worth = TRIPLE_WORTH / this.#chart.baseline.length ** 2;
    return moves.reduce((product, move) => product * this.joint(move), worth);
  }

  /** How likely the move is to be one of several that a flaw needs. */
  joint(move: Move): number {
    const joint = move.reaction?.stirred && 'field' in move.fault.params ? 2 * move.prior.joint : move.prior.joint;
    return joint * this.#standingOf(move) * (move.step.route.length > 0 ? 0.4 : 1);
  }

  /** The chance that the move fails a trial in a way not yet known. */
  risk(move: Move): number {
    if (this.#historyOf(move).doubt < 1) return 0;
    const scale = move.step.route.length > 0 ? 1.3 : 1;
    return Math.min(0.9, scale * this.#experience.riskOf(move));
  }

  /** The chance that the agent does not go on as forecast. */
  detour(move: Move): number {
    if (move.reaction !== undefined) return 0;
    return this.#chart.lookalikeOf(move) === undefined ? move.prior.detour : 0.15;
  }

  /** Credits a trial that showed nothing new. Its `culprits` fail anyway, and so hide other failures. */
  credit(moves: readonly Move[], culprits: readonly Culprit[], isRepeat: boolean): void {
    const blamed = culprits.flatMap((culprit) => culprit.moves);
    for (const [at, move] of moves.entries()) {
      const history = this.#historyOf(move);
      for (const later of moves.slice(at + 1)) {
        this.#movePairs.add(pairKey(move.id, later.id));
        this.#familyPairs.add(pairKey(history.family.id, this.#historyOf(later).family.id));
      }
      if (isRepeat) history.repeats += isOwnTrial(move, blamed) ? 1 : audibility(culprits);
      if (!isOwnTrial(move, blamed)) continue;
      const masked = moves.some(
        (other) => other !== move && !move.step.route.includes(other) && other.reaction?.stirred,
      );
      history.doubt = masked && history.doubt === 1 ? MASKED : 0;
      history.family.tried = true;

      if (blamed.length === 0) this.#experience.count(move, 'passed');
    }
    if (moves.length === 3) this.#triples.add(this.#tripleKey(moves));
  }

  /** The move did not fire where it should have. */
  miss(move: Move): void {
    this.#historyOf(move).misses++;
    if (move.step.route.length > 0) for (const other of move.step.moves) this.#historyOf(other).misses++;
  }

  /** Takes in the culprits found since the last time. */
  weighCulprits(): void {
    for (const culprit of this.#blame.culprits.slice(this.#culpritsWeighed)) {
      const { moves } = culprit;
      const last = moves.at(-1) as Move;
      if (moves.length === last.step.route.length + 1)
        this.#experience.count(last, isMild(culprit) ? 'failed' : 'harmed');
      this.credit(moves, [culprit], false);
    }
    this.#culpritsWeighed = this.#blame.culprits.length;
  }

  /** What the step's weight, misses and known culprits leave of a move's worth. */
  #standingOf(move: Move): number {
    const history = this.#historyOf(move);
    for (const { culprits } = this.#blame; history.culpritsWeighed < culprits.length; history.culpritsWeighed++) {
      history.discount *= discountFor(move, culprits[history.culpritsWeighed] as Culprit);
    }
    return move.step.weight * MISSED ** history.misses * history.discount;
  }

  #tripleKey(moves: readonly Move[]): string {
    return moves.map((move) => this.#historyOf(move).family.id).join();
  }

  #historyOf(move: Move): History {
    const known = this.#histories[move.id];
    if (known !== undefined) return known;
    const family = this.#families.get(move.look) ?? { id: this.#families.size, tried: false };
    this.#families.set(move.look, family);
    const history = { doubt: 1, repeats: 0, misses: 0, discount: 1, culpritsWeighed: 0, family };
    this.#histories[move.id] = history;
    return history;
  }
}

/** An error or a cut that can matter at its call. */
export function isPlainTrouble({ prior }: Move): boolean {
  return prior.rare > 0.3;
}

/** The baseline's errors and cuts, which are owed their full number of repeats. */
export function isRepeated(move: Move): boolean {
  return move.step.route.length === 0 && isPlainTrouble(move);
}

function repeatsFor({ prior }: Move): number {
  return Math.round(REPEATS * Math.sqrt(prior.rare));
}

/** Small enough to be hashed as an integer. Past 32,768 moves pairs collide, which costs a pair its turn at worst. */
function pairKey(first: number, second: number): number {
  return first * 2 ** 15 + second;
}

/** An outage is a plain error unless the tool is called again. */
function outageMatters({ step }: Move): number {
  const error = step.moves.find((other) => other.kind === 'fail_before');
  if (error === undefined) return 1;
  const again = error.reaction?.steps.find((later) => later.tool === step.tool);
  if (again === undefined || step.route.some((move) => move.step.tool === step.tool)) return 0;
  return again.route.length > 0 ? 1 : 0.4;
}
