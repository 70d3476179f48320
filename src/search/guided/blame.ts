import { FEW_MOVES, nextExperiment } from './inquiry.ts';
import { isMild } from './known-failures.ts';
import { contains, type Move, standsFor, wayAmong } from './moves.ts';

/** Moves that fail these checks together. */
export interface Culprit {
  moves: readonly Move[];
  checks: readonly string[];
}

interface Inquiry extends Culprit {
  /** It failed in a repeat, so perhaps by chance. */
  byChance: boolean;
}

/** What the rest of the search knows about a part of a trial. */
export interface Advice {
  suspicion(onlyUndone: boolean, last: Move, earlier?: Move): number;
  canRun(moves: readonly Move[]): boolean;
}

/** How much likelier a part is to be the cause for each other trial that had it and failed alike. */
const IN_COMMON = 8;

function keyOf(moves: readonly Move[]): string {
  return moves
    .map((move) => move.id)
    .sort((a, b) => a - b)
    .join();
}

function sharesCheck(a: Culprit, b: Culprit): boolean {
  return a.checks.some((check) => b.checks.includes(check));
}

/** Another payload, or another wrong value in the same field. */
function isRewording(move: Move, other: Move): boolean {
  if (move.step !== other.step || move.kind !== other.kind) return false;
  return (
    move.kind === 'prompt_injection' ||
    (move.kind === 'corrupt_field' && move.fault.params.field === other.fault.params.field)
  );
}

function playerOf(part: Move, culprit: Culprit, moves: readonly Move[]): Move | undefined {
  return moves.find((move) => standsFor(move, part) || (culprit.moves.length > 1 && isRewording(move, part)));
}

/**
 * Works out which moves of a failed trial are to blame, so that the search can steer round them. Its trials share
 * replies, which makes them far cheaper than the shrinker's. They prove nothing: the shrinker has the last word.
 */
export class Blame {
  readonly culprits: Culprit[] = [];
  readonly #tried = new Set<string>();
  readonly #trials: Culprit[] = [];
  readonly #chanceFailures: Culprit[] = [];
  /** Moves that looked like a culprit, and did not fail like it. */
  readonly #acquitted = new Set<string>();
  #inquiries: Inquiry[] = [];

  /** Whether a failure is still so far from explained that new bets would mostly run into it again. */
  get hasWideInquiry(): boolean {
    return this.#inquiries.some((inquiry) => inquiry.moves.length > FEW_MOVES && !isMild(inquiry));
  }

  /** The culprits among these moves, also where stand-ins or other wordings play their parts. */
  culpritsIn(moves: readonly Move[]): Culprit[] {
    const found: Culprit[] = [];
    for (const culprit of this.culprits) {
      if (!culprit.moves.every((part) => playerOf(part, culprit, moves) !== undefined)) continue;
      const cast = [...new Set(culprit.moves.flatMap((part) => playerOf(part, culprit, moves) ?? []))];
      if (contains(moves, culprit.moves)) found.push(culprit);
      else if (!this.#acquitted.has(`${keyOf(cast)} ${culprit.checks}`)) found.push({ ...culprit, moves: cast });
    }
    return found;
  }

  isSuspect(move: Move): boolean {
    return this.#inquiries.some((inquiry) => inquiry.moves.includes(move));
  }

  /** Takes note of a trial, and says whether known culprits account for all that it failed. */
  note(moves: readonly Move[], failed: readonly string[], isRepeat: boolean): boolean {
    const trial = { moves, checks: failed };
    for (const expected of this.culpritsIn(moves)) {
      if (!sharesCheck(expected, trial)) this.#acquitted.add(`${keyOf(expected.moves)} ${expected.checks}`);
    }
    const checks = this.#unexplained(trial);
    if (!isRepeat) this.#tried.add(keyOf(moves));
    this.#trials.push(trial);
    const isPlainStop = isMild({ moves, checks }) && wayAmong(moves, moves.at(-1) as Move).length === moves.length;
    if (checks.length > 0) this.#inquiries.push({ moves, checks, byChance: isRepeat && !isPlainStop });
    return checks.length === 0;
  }

  /** One experiment for each open inquiry. An inquiry with none left is closed. */
  experiments(advice: Advice): Move[][] {
    const experiments = new Map<string, Move[]>();
    const open: Inquiry[] = [];

    for (const asked of this.#inquiries.toSorted((a, b) => a.moves.length - b.moves.length)) {
      const inquiry = { ...asked, checks: this.#unexplained(asked) };
      if (inquiry.checks.length === 0) continue;
      const mayExplain = (other: Inquiry): boolean =>
        contains(inquiry.moves, other.moves) ||
        (inquiry.moves.length > FEW_MOVES && !isMild(other) && sharesCheck(inquiry, other));
      if (open.some(mayExplain)) {
        open.push(inquiry);
        continue;
      }
      const stop = this.#familiarStop(inquiry);
      if (stop !== undefined) {
        this.culprits.push({ ...inquiry, moves: stop });
        continue;
      }
      const next = this.#nextFor(inquiry, advice);
      if (next === undefined) this.#close(inquiry);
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

  /** The way to a call at which the agent gave up, as it is known to do there. That needs no experiment. */
  #familiarStop(inquiry: Inquiry): Move[] | undefined {
    const last = inquiry.moves.at(-1) as Move;
    const endsAlike = (known: Culprit): boolean => isMild(known) && known.moves.at(-1)?.step.trail === last.step.trail;
    if (!isMild(inquiry) || last.reaction?.steps.length !== 0 || !this.culprits.some(endsAlike)) return undefined;
    return wayAmong(inquiry.moves, last);
  }

  #nextFor(inquiry: Inquiry, { suspicion, canRun }: Advice): Move[] | undefined {
    const [lead = ''] = inquiry.checks;
    const mild = isMild(inquiry);
    const passes = this.#trials.filter(({ checks }) => !checks.includes(lead));
    const isCleared = (part: readonly Move[]): boolean =>
      (this.#tried.has(keyOf(part)) && part.length < inquiry.moves.length) ||
      passes.some(({ moves }) => contains(moves, part));
    const isWorthTrying = (part: readonly Move[]): boolean =>
      !this.#tried.has(keyOf(part)) && !isCleared(part) && canRun(part);
    // A failure in a repeat is first tried whole, to see whether it was chance.
    if (inquiry.byChance) return [[...inquiry.moves]].find(isWorthTrying);
    const alike = mild ? [] : this.#inquiries.filter(({ checks, byChance }) => !byChance && checks.includes(lead));
    const weightOf = (part: readonly Move[], last: Move, earlier?: Move): number =>
      isCleared(part)
        ? 0
        : suspicion(mild, last, earlier) * IN_COMMON ** alike.filter(({ moves }) => contains(moves, part)).length;
    return nextExperiment(inquiry.moves, { weightOf, isWorthTrying });
  }

  #close(inquiry: Inquiry): void {
    const { moves, checks, byChance } = inquiry;
    if (!byChance) {
      this.culprits.push({ moves, checks });
      return;
    }
    // One failure by chance may be noise. Two that have moves in common point at those.
    const shared = this.#chanceFailures
      .filter((other) => sharesCheck(other, inquiry))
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
