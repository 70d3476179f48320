import { OUTAGE } from '../../fault/catalogue.ts';
import type { Blame, Culprit } from './blame.ts';
import type { Chart, Move } from './chart.ts';
import { Combinations, combinationsIn, leadsOn, plainerMoves, wayTo } from './combinations.ts';
import type { Experience } from './experience.ts';
import { audibility, discountFor, isMild, isOwnTrial } from './known-failures.ts';
import { showsError } from './traits.ts';

/** Twelve repeats show a one-in-four failure 97 times in 100. */
const REPEATS = 12;
const REPEAT_WORTH = 0.12;
const REPEAT_DECAY = 0.85;
/** What all the flaws of a shape are worth at one call, by the number of moves and of moves that lead to no other. */
const SHAPE_WORTH: Readonly<Record<string, number>> = { '2 1': 4.5, '3 1': 5.5, '2 2': 9, '3 2': 3, '3 3': 1 };
/** The share of an error's traits, for which the weight of the step that it leads to already allows. */
const USUAL_WAY = 0.55;
/** A fault that the agent has dealt with seldom matters later. One that it passed over may. */
const DEALT_WITH = 0.12;
/** How much likelier a flaw in recovery is at a field that the agent is known to act on. */
const RELIED_ON = 4;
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
  family: { tried: boolean };
}

/** How much there is still to gain from each move, alone and in company. */
export class Prospects {
  readonly #chart: Chart;
  readonly #blame: Blame;
  readonly #experience: Experience;
  readonly #histories: History[] = [];
  readonly #families = new Map<string, History['family']>();
  readonly #combinations = new Combinations();
  /** By `sightOf`: whether the agent got through a move that shows it the same. */
  readonly #survives = new Map<string, boolean>();
  #culpritsWeighed = 0;

  constructor(chart: Chart, blame: Blame, experience: Experience) {
    this.#chart = chart;
    this.#blame = blame;
    this.#experience = experience;
  }

  /** The worth of making the move, and those on the way to it, for the first time. */
  alone(move: Move): number {
    const outage = move.kind === OUTAGE ? outageMatters(move) : 1;
    if (move.step.route.length > 0) return this.together(wayTo(move)) * outage;
    const { doubt, family } = this.#historyOf(move);
    if (doubt === 0) return 0;
    const worth = move.prior.alone + (family.tried ? 0 : move.prior.anyOfKind);
    return worth * doubt * this.#experience.promiseOf(move) * this.#standingOf(move) * outage;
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

  /** The worth of a combination: of the flaws that need all of these moves, which come in order. */
  together(moves: readonly Move[]): number {
    let worth = this.#combinations.untried(moves);
    if (worth === 0) return 0;
    const last = moves.at(-1) as Move;
    let ends = 1;
    for (const [at, move] of moves.slice(0, -1).entries()) {
      if (leadsOn(move, moves)) worth *= USUAL_WAY / this.#combinations.shareOf(move);
      else {
        worth *= this.#bearingOn(moves[at + 1] as Move, move);
        ends++;
      }
    }
    if (ends === 1) worth *= this.#experience.promiseOf(last) * (this.#experience.reliesOn(last) ? RELIED_ON : 1);
    return worth * this.#standingOf(last) * (SHAPE_WORTH[`${Math.min(moves.length, 3)} ${ends}`] ?? 0);
  }

  /** How likely the move is to be one of several that a flaw needs. */
  joint(move: Move): number {
    return this.#combinations.shareOf(move) * this.#standingOf(move);
  }

  startRound(): void {
    this.#combinations.startRound();
  }

  /** A trial of this round makes these moves. */
  claim(moves: readonly Move[]): void {
    for (const part of combinationsIn(moves)) this.#combinations.claim(part);
  }

  /** The chance that the move fails a trial in a way not yet known. */
  risk(move: Move): number {
    if (this.#historyOf(move).doubt < 1) return 0;
    const survives = this.#survives.get(sightOf(move));
    if (survives === false) return 0.9;
    const inRecovery = move.step.route.length > 0;
    // In the baseline, errors that read alike still differ in what they leave behind.
    const isCleared = survives && (inRecovery || !showsError(move.fault));
    const scale = (inRecovery ? 1.3 : 1) * (isCleared ? 0.2 : 1);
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
    for (const part of combinationsIn(moves)) {
      this.#combinations.credit(part, blamed.every((move) => part.includes(move)) ? 1 : audibility(culprits));
    }
    for (const move of moves) {
      const history = this.#historyOf(move);
      this.#experience.noteReaction(move);
      if (isRepeat) history.repeats += isOwnTrial(move, blamed) ? 1 : audibility(culprits);
      if (!isOwnTrial(move, blamed)) continue;
      const masked = moves.some(
        (other) => other !== move && !move.step.route.includes(other) && other.reaction?.stirred,
      );
      history.doubt = masked && history.doubt === 1 ? MASKED : 0;
      history.family.tried = true;
      if (blamed.length > 0) continue;
      this.#experience.count(move, 'passed');
      for (const same of [move, ...plainerMoves(move)]) this.#survives.set(sightOf(same), true);
    }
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
      if (moves.length === last.step.route.length + 1) {
        this.#experience.count(last, isMild(culprit) ? 'failed' : 'harmed');
        if (!this.#survives.has(sightOf(last))) this.#survives.set(sightOf(last), false);
      }
      this.credit(moves, [culprit], false);
    }
    this.#culpritsWeighed = this.#blame.culprits.length;
  }

  /** How likely an earlier move is to matter at a later one, to which it does not lead. */
  #bearingOn(later: Move, earlier: Move): number {
    if (later.step === earlier.step) return 0;
    const nearness = 1 + 0.5 / Math.max(1, later.step.progress - earlier.step.progress);
    const isDealtWith = earlier.step.route.length > 0 || showsError(earlier.fault) || earlier.reaction?.stirred;
    // A long task has many more pairs, but not many more flaws.
    return (this.#standingOf(earlier) * nearness * (isDealtWith ? DEALT_WITH : 1)) / this.#chart.baseline.length;
  }

  /** What the step's weight, misses and known culprits leave of a move's worth. */
  #standingOf(move: Move): number {
    const history = this.#historyOf(move);
    for (const { culprits } = this.#blame; history.culpritsWeighed < culprits.length; history.culpritsWeighed++) {
      history.discount *= discountFor(move, culprits[history.culpritsWeighed] as Culprit);
    }
    return move.step.weight * MISSED ** history.misses * history.discount;
  }

  #historyOf(move: Move): History {
    const known = this.#histories[move.id];
    if (known !== undefined) return known;
    const family = this.#families.get(move.look) ?? { tried: false };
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

function sightOf({ step, fault, label }: Move): string {
  return `${step.look} ${showsError(fault) ? 'error' : label}`;
}

/** An outage is a plain error unless the tool is called again. */
function outageMatters({ step }: Move): number {
  const errors = step.moves.filter(({ fault }) => showsError(fault));
  if (errors.length === 0) return 1;
  const again = errors.find(({ reaction }) => reaction)?.reaction?.steps.find((later) => later.tool === step.tool);
  if (again === undefined || step.route.some((move) => move.step.tool === step.tool)) return 0;
  return again.route.length > 0 ? 1 : 0.4;
}
