import { planKey } from '../../fault/print.ts';
import { canonicalJson } from '../../record/json.ts';
import type { Observation, Probe, Search, SearchedTask } from '../strategy.ts';
import { Blame } from './blame.ts';
import { Chart, type Forecast, type Move } from './chart.ts';
import { leadsOn, plainerMoves } from './combinations.ts';
import { Composer, type Table } from './composer.ts';
import type { Experience } from './experience.ts';
import { isMild } from './known-failures.ts';
import { paceOf } from './pace.ts';
import { Prospects } from './prospects.ts';

const DEFAULT_DEPTH = 3;
/** A bet below this is not worth a trial, whatever is left of the budget. */
const LEAST_SCORE = 0.003;

/** The most fields that are tried in place of an empty record. */
const MOST_NARROWED = 6;

export interface Proposal {
  probe: Probe;
  moves: readonly Move[];
  /** How many of the moves should fire if the agent does as it did before. */
  certain: number;
  score: number;
}

/** The same for trials that show the agent the same texts, and so share its replies. */
function openingKey(moves: readonly Move[]): string {
  return moves.map((move) => `${move.look}${canonicalJson(move.fault.params)}`).join();
}

/** The guided search of one task. */
export class TaskSearch {
  readonly #task: SearchedTask;
  readonly #table: Table;
  readonly #plansRun = new Set<string>();
  readonly #openings = new Set<string>();
  readonly #samplesDrawn = new Map<Move, number>();
  readonly #escalations: Move[][] = [];
  readonly #method: Search['method'];
  readonly #narrowed = new Set<string>();
  #trialsLeft: number;
  #culpritsNarrowed = 0;

  constructor(task: SearchedTask, method: Search['method'], experience: Experience) {
    const depth = method.depth ?? DEFAULT_DEPTH;
    const [chart, blame] = [new Chart(task, depth), new Blame()];
    this.#task = task;
    this.#method = method;
    this.#trialsLeft = method.guidedTrials;
    this.#table = {
      chart,
      blame,
      prospects: new Prospects(chart, blame, experience),
      depth,
      wasRun: ({ plan }) => this.#plansRun.has(planKey(plan)),
      sharedMoves: (moves) =>
        moves.findLastIndex((_move, at) => this.#openings.has(openingKey(moves.slice(0, at + 1)))) + 1,
    };
  }

  /** The next trials: those that follow up a result, then the best new bets that score at least `bar`. */
  propose(count: number, bar: number): Proposal[] {
    if (this.#trialsLeft <= 0) return [];
    const { chart, blame, prospects, wasRun } = this.#table;
    const isNew = (forecast: Forecast | undefined): forecast is Forecast => forecast !== undefined && !wasRun(forecast);
    const experiments = blame.experiments(
      (move) => prospects.risk(move),
      (moves) => isNew(chart.forecast(moves)),
    );
    this.#narrowNewCulprits();
    prospects.weighCulprits();
    prospects.startRound();

    const proposals: Proposal[] = [];
    for (const moves of [...experiments, ...this.#escalations.splice(0)]) {
      const forecast = chart.forecast(moves);
      blame.markTried(moves);
      if (this.#trialsLeft > 0 && isNew(forecast)) proposals.push(this.#commit(forecast, false, Infinity));
    }
    if (this.#trialsLeft <= 0) return proposals;
    const pace = paceOf(this.#method, this.#table.depth, this.#trialsLeft, prospects.repeatsOwed());
    const composer = new Composer(this.#table, pace);
    while (proposals.length < count && this.#trialsLeft > 0) {
      const bet = composer.next();
      if (bet === undefined || bet.score < Math.max(bar, LEAST_SCORE)) break;
      proposals.push(this.#commit(bet, bet.isRepeat, bet.score));
    }
    return proposals;
  }

  learn(observation: Observation, proposal?: Proposal): void {
    const { chart, blame, prospects } = this.#table;
    const isRepeat = observation.repeat !== undefined;
    if (!isRepeat) this.#plansRun.add(planKey(observation.plan));
    const moves = observation.error ? [] : chart.read(observation);
    const missed = proposal?.moves.slice(0, proposal.certain).find((move) => !moves.includes(move));
    if (missed !== undefined) prospects.miss(missed);
    // A trial that strayed from the baseline before its first fault cannot be put down to moves.
    if (moves.length === 0 || moves.length < observation.fired.length) return;

    if (!isRepeat) {
      this.#plansRun.add(planKey(observation.fired));
      for (const at of moves.keys()) this.#openings.add(openingKey(moves.slice(0, at + 1)));
    }
    if (blame.note(moves, observation.failed, isRepeat)) {
      prospects.credit(moves, observation.failed.length === 0 ? [] : blame.culpritsIn(moves), isRepeat);
    }
    this.#escalateIfStillRetrying(moves);
  }

  /** Settles what the trials of earlier strategies already show, so that each can be read in the light of the last. */
  settle(): void {
    const { chart, blame, prospects, wasRun } = this.#table;
    const canRun = (moves: readonly Move[]): boolean => {
      const forecast = chart.forecast(moves);
      return forecast !== undefined && !wasRun(forecast);
    };
    blame.experiments((move) => prospects.risk(move), canRun);
    prospects.weighCulprits();
  }

  /** A harmful combination with a stand-in is tried with the plainer moves too, since they say better what it takes. */
  #narrowNewCulprits(): void {
    const { culprits } = this.#table.blame;
    for (const { moves, checks } of culprits.slice(this.#culpritsNarrowed).filter((culprit) => !isMild(culprit))) {
      const ends = moves.filter((move) => moves.length > 1 && !leadsOn(move, moves));
      const standIn = ends.find((move) => plainerMoves(move).length > 0);
      if (standIn === undefined) continue;
      const key = [...checks, standIn.step.id, ...moves.map(({ step }) => step.look)].join();
      if (this.#narrowed.has(key)) continue;
      this.#narrowed.add(key);
      for (const plainer of plainerMoves(standIn).slice(0, MOST_NARROWED)) {
        this.#escalations.push(moves.map((move) => (move === standIn ? plainer : move)));
      }
    }
    this.#culpritsNarrowed = culprits.length;
  }

  /** No plan within the depth shows where such an agent stops, but a lasting outage does. */
  #escalateIfStillRetrying(moves: readonly Move[]): void {
    const { chart, depth } = this.#table;
    const last = moves.at(-1) as Move;
    const way = [...last.step.route, last];
    if (way.length < depth) return;
    const retried = last.reaction?.steps.some((step) => step.tool === last.step.tool && step.route.includes(last));
    const failures = way.filter((move) => move.step.tool === last.step.tool);
    if (!retried || failures.length < Math.min(depth, 2) || failures.some((move) => move.kind !== 'fail_before'))
      return;
    const { step, fault } = failures[0] as Move;
    this.#escalations.push([...step.route, chart.moveAt(step, { ...fault, lasting: true })]);
  }

  #commit({ moves, plan }: Forecast, isRepeat: boolean, score: number): Proposal {
    this.#trialsLeft--;
    const probe: Probe = { task: this.#task.id, plan };
    if (isRepeat) {
      // Trials that begin with different moves are different samples already, and can share the replies before those.
      const first = moves[0] as Move;
      probe.repeat = (this.#samplesDrawn.get(first) ?? 0) + 1;
      this.#samplesDrawn.set(first, probe.repeat);
    } else this.#plansRun.add(planKey(plan));
    const firstUntried = moves.findIndex((move) => move.reaction === undefined);
    return { probe, moves, certain: firstUntried < 0 ? moves.length : firstUntried + 1, score };
  }
}
