import { OUTAGE } from '../../fault/catalogue.ts';
import type { Blame, Culprit } from './blame.ts';
import type { Chart } from './chart.ts';
import type { Experience } from './experience.ts';
import { lookalikeOf } from './forecast.ts';
import { audibility, discountFor, isMild, isOwnTrial } from './known-failures.ts';
import { Marks } from './marks.ts';
import { isPlainTrouble, isRepeated, leadsOn, leadsTo, type Move, wayTo } from './moves.ts';
import { INTO_RECOVERY, pairWorth, routeWorth } from './pairs.ts';
import { showsError } from './traits.ts';

/** Twelve repeats show a one-in-four failure 97 times in 100. */
const REPEATS = 12;
const REPEAT_WORTH = 0.12;
const REPEAT_DECAY = 0.85;
/** Of all the flaws at one place in a recovery, and of learning where an error or a cut leads from there. */
const PLACE_WORTH = 4;
const LEAD_WORTH = 0.2;
/** How much likelier a flaw in recovery is at a field that the agent is known to act on. */
const RELIED_ON = 4;

// What is left of a move's worth when it was survived in company.
/** Next to a recovery, which may have undone its harm. */
const MASKED = 0.06;
/** With a fault in its own recovery, so that this never ran to its end. */
const INTERRUPTED = 0.2;
/** In a result that the agent turned down, perhaps for another edit. */
const DROWNED = 0.7;

/** What is left of it each time that it fails to fire. */
const MISSED = 0.45;
/** A move that has been in many trials has few pairs left, and makes room for others. */
const FATIGUE = 0.3;

interface History {
  /** 1 until it has been survived. */
  doubt: number;
  trials: number;
  misses: number;
  /** What the first `culpritsWeighed` culprits leave of its worth. */
  discount: number;
  culpritsWeighed: number;
  /** Shared by the moves that look alike. */
  family: { tried: boolean };
  /** Shared by the moves that are the same fault at the same place, by whichever route. */
  repeats: { count: number };
}

/** How much there is still to gain from each move, alone and in company. */
export class Prospects {
  readonly #chart: Chart;
  readonly #blame: Blame;
  readonly #experience: Experience;
  readonly #histories: History[] = [];
  readonly #families = new Map<string, History['family']>();
  readonly #repeats = new Map<string, History['repeats']>();
  readonly #marks = new Marks();
  /** By `outlookOf`: whether the agent got through a move that shows it the same. */
  readonly #survives = new Map<string, boolean>();
  #culpritsWeighed = 0;

  constructor(chart: Chart, blame: Blame, experience: Experience) {
    this.#chart = chart;
    this.#blame = blame;
    this.#experience = experience;
  }

  /** The worth of making the move, and those on the way to it, for the first time. */
  alone(move: Move): number {
    if (this.#historyOf(move).doubt === 0) return 0;
    const worth = move.step.route.length > 0 ? this.#inRecovery(move) : this.#inBaseline(move);
    if (worth === 0) return 0;
    const outage = move.kind === OUTAGE ? outageMatters(move) : 1;
    return worth * this.#experience.promiseOf(move) * this.#standingOf(move) * outage;
  }

  /** The worth of making it once more at the confirm temperature. */
  again(made: Move): number {
    const move = repeatedBy(made);
    const { doubt, repeats, misses } = this.#historyOf(move);
    if (doubt === 1 || repeats.count >= repeatsFor(move) || move.prior.rare === 0) return 0;
    if (!this.#blame.culpritsIn([...move.step.route, move]).every(isMild)) return 0;
    const depthPenalty = move.step.route.length > 0 ? 0.1 : 1;
    return (
      REPEAT_WORTH *
      move.prior.rare *
      REPEAT_DECAY ** repeats.count *
      depthPenalty *
      move.step.weight *
      MISSED ** misses
    );
  }

  /** How many repeats of the baseline's errors and cuts are still to be made. */
  repeatsOwed(): number {
    const moves = this.#chart.baseline.flatMap((step) => step.moves).filter(isRepeated);
    const isUntried = (move: Move): boolean => this.#historyOf(move).doubt === 1 && this.alone(move) > 0;
    return moves
      .filter((move) => this.again(move) > 0 || isUntried(move))
      .reduce((sum, move) => sum + repeatsFor(move) - this.#historyOf(move).repeats.count, 0);
  }

  /** The worth of the flaws that need both moves, which come in this order, in a trial where so much is `heard`. */
  together(earlier: Move, later: Move, heard = 1): number {
    if (earlier.step === later.step) return 0;
    const untried = this.#marks.untried(heard, earlier, later);
    if (untried === 0) return 0;
    const worth = leadsTo(earlier, later)
      ? routeWorth(earlier, later)
      : pairWorth(earlier, later, this.#chart.baseline.length) * this.#standingOf(earlier);
    return worth * untried * this.#standingOf(later);
  }

  /** How likely it is that a trial failed for this move, with the way to it and with the earlier move if one is given. */
  suspicion(onlyUndone: boolean, move: Move, earlier?: Move): number {
    if (earlier !== undefined) return this.together(earlier, move);
    const withRoute = move.step.route.reduce((sum, needed) => sum + this.together(needed, move), 0);
    // Most of a move's risk is that the agent gives up.
    return this.risk(move) * (onlyUndone ? 10 : 0.1) + this.alone(move) + withRoute;
  }

  /** How likely the move is to be one of two that a flaw needs, and that have not been tried yet. */
  joint(move: Move): number {
    if (move.kind === OUTAGE && move.blocks.length === 0) return 0;
    const worth = this.#marks.shareOf(move) * this.#standingOf(move) * (move.step.route.length > 0 ? INTO_RECOVERY : 1);
    return worth / (1 + FATIGUE * this.#historyOf(move).trials);
  }

  startRound(): void {
    this.#marks.startRound();
  }

  /** A trial of this round makes these moves. */
  claim(moves: readonly Move[]): void {
    for (const [at, move] of moves.entries()) {
      this.#marks.claim(move);
      for (const earlier of moves.slice(0, at)) this.#marks.claim(earlier, move);
    }
  }

  /** The chance that the move fails a trial in a way not yet known. */
  risk(move: Move): number {
    if (this.#historyOf(move).doubt < 1) return 0;
    const survives = this.#survives.get(outlookOf(move));
    if (survives === false) return this.#blame.culpritsIn(wayTo(move)).length > 0 ? 0.1 : 0.9;
    const inRecovery = move.step.route.length > 0;
    // In the baseline, errors that read alike still differ in what they leave behind.
    const isCleared = survives && (inRecovery || !showsError(move.fault));
    const scale = (inRecovery ? 1.3 : 1) * (isCleared ? 0.2 : 1);
    return Math.min(0.9, scale * this.#experience.riskOf(move));
  }

  /** The chance that the agent does not go on as forecast. */
  detour(move: Move): number {
    if (move.reaction !== undefined) return 0;
    return lookalikeOf(move) === undefined ? move.prior.detour : 0.15;
  }

  /** Credits a trial that showed nothing new. Its `culprits` fail anyway, and so hide other failures. */
  credit(moves: readonly Move[], culprits: readonly Culprit[], isRepeat: boolean): void {
    for (const [at, move] of moves.entries()) {
      const isOwn = isOwnTrial(move, culprits);
      if (isOwn && !isDrowned(move, moves)) this.#marks.credit(audibility(culprits, move), move);
      for (const earlier of moves.slice(0, at)) this.#marks.credit(audibility(culprits, earlier, move), earlier, move);
      const history = this.#historyOf(move);
      history.trials++;
      this.#experience.noteReaction(move);
      if (isRepeat) this.#historyOf(repeatedBy(move)).repeats.count += audibility(culprits, move);
      if (!isOwn) continue;
      history.doubt = history.doubt < 1 ? 0 : doubtAfter(move, moves);
      history.family.tried = true;
      if (culprits.length > 0) continue;
      this.#experience.count(move, 'passed');
      for (const same of [move, ...move.plainer]) this.#survives.set(outlookOf(same), true);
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
        if (!this.#survives.has(outlookOf(last))) this.#survives.set(outlookOf(last), false);
      }
      this.credit(moves, [culprit], false);
    }
    this.#culpritsWeighed = this.#blame.culprits.length;
  }

  #inBaseline(move: Move): number {
    const { doubt, family } = this.#historyOf(move);
    return (move.prior.alone + (family.tried ? 0 : move.prior.anyOfKind)) * doubt;
  }

  #inRecovery(move: Move): number {
    const { route, tool } = move.step;
    // On top of other harm, a flaw that is known from elsewhere would only be found again. Retries may yet run away.
    const isKnown = route.at(-1)?.step.tool !== tool && this.#experience.hasHarmed(move);
    if (isKnown && !this.#blame.culpritsIn(route).every(isMild)) return 0;
    const lead = isPlainTrouble(move) && !this.#historyOf(move).family.tried ? LEAD_WORTH : 0;
    return PLACE_WORTH * (this.#experience.reliesOn(move) ? RELIED_ON : 1) * this.#marks.untried(1, move) + lead;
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
    const family = entryOf(this.#families, move.look, { tried: false });
    const repeats = entryOf(this.#repeats, `${move.step.place}: ${move.label}`, { count: 0 });
    const history = { doubt: 1, trials: 0, misses: 0, discount: 1, culpritsWeighed: 0, family, repeats };
    this.#histories[move.id] = history;
    return history;
  }
}

function entryOf<Entry>(entries: Map<string, Entry>, key: string, first: Entry): Entry {
  if (!entries.has(key)) entries.set(key, first);
  return entries.get(key) as Entry;
}

/** A timeout or an outage shows the agent an error too, and so counts as a repeat of the plain one. */
function repeatedBy(move: Move): Move {
  if (move.fault.lasting) return move.step.moves.find(({ kind }) => kind === 'fail_before') ?? move;
  return showsError(move.fault) ? (move.plainer[0] ?? move) : move;
}

function isDrowned(move: Move, moves: readonly Move[]): boolean {
  const together = moves.filter(({ step }) => step === move.step);
  return together.length > 1 && together.some(({ reaction }) => reaction?.stirred);
}

function doubtAfter(move: Move, moves: readonly Move[]): number {
  if (isDrowned(move, moves)) return DROWNED;
  if (leadsOn(move, moves)) return INTERRUPTED;
  return moves.some((other) => other !== move && !leadsTo(other, move) && other.reaction?.stirred) ? MASKED : 0;
}

function repeatsFor({ prior }: Move): number {
  return Math.round(REPEATS * Math.sqrt(prior.rare));
}

function outlookOf({ step, fault, label }: Move): string {
  return `${step.place}: ${showsError(fault) ? 'error' : label}`;
}

/** An outage is a plain error unless the tool is called again. */
function outageMatters({ step, blocks: [next] }: Move): number {
  if (!step.moves.some(({ fault }) => showsError(fault))) return 1;
  if (next === undefined) return 0;
  return next.route.length > 0 ? 1 : 0.4;
}
