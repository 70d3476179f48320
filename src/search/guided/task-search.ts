import { planKey } from '../../fault/print.ts';
import { canonicalJson } from '../../record/json.ts';
import { DEFAULT_DEPTHS, DEFAULT_METHOD } from '../../record/settings.ts';
import type { Observation, Probe, Search, SearchedTask } from '../strategy.ts';
import type { Table } from './appraiser.ts';
import { Blame } from './blame.ts';
import { Chart } from './chart.ts';
import { Composer } from './composer.ts';
import type { Experience } from './experience.ts';
import type { Forecast } from './forecast.ts';
import type { Move } from './moves.ts';
import { isOpening, paceOf } from './pace.ts';
import { Partners } from './partners.ts';
import { Prospects } from './prospects.ts';
import { Sequels } from './sequels.ts';

/** At the default budget, a bet below this is not worth a trial. Whoever gives more trials asks for longer odds. */
const LEAST_SCORE = 0.003;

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
  readonly #samplesDrawn = new Map<string, number>();
  readonly #sequels: Sequels;
  readonly #method: Search['method'];
  #trialsLeft: number;

  constructor(task: SearchedTask, method: Search['method'], experience: Experience) {
    const depth = method.depth ?? DEFAULT_DEPTHS.guided;
    const [chart, blame] = [new Chart(task, depth), new Blame()];
    this.#task = task;
    this.#sequels = new Sequels(chart, depth);
    this.#method = method;
    this.#trialsLeft = method.guidedTrials;
    this.#table = {
      chart,
      blame,
      prospects: new Prospects(chart, blame, experience),
      partners: new Partners(),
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
    const experiments = this.settle().flatMap((moves) => chart.forecast(moves) ?? []);
    const proposals: Proposal[] = [];
    for (const forecast of [
      ...experiments,
      ...this.#sequels.take(blame.culprits, isOpening(this.#method, this.#trialsLeft)),
    ]) {
      blame.markTried(forecast.moves);
      if (this.#trialsLeft > 0 && !wasRun(forecast)) proposals.push(this.#commit(forecast, false, Infinity));
    }
    if (this.#trialsLeft <= 0 || (proposals.length > 0 && blame.hasWideInquiry)) return proposals;
    const pace = paceOf(this.#method, this.#table.depth, this.#trialsLeft, prospects.repeatsOwed());
    const composer = new Composer(this.#table, pace);
    const least = LEAST_SCORE * Math.min(1, DEFAULT_METHOD.guidedTrials / this.#method.guidedTrials);
    while (proposals.length < count && this.#trialsLeft > 0) {
      const bet = composer.next();
      if (bet === undefined || bet.score < Math.max(bar, least)) break;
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
    this.#sequels.escalateIfStillRetrying(moves.at(-1) as Move);
  }

  /** Settles what the trials so far show of who is to blame, and says which trials would tell more. */
  settle(): Move[][] {
    const { chart, blame, prospects, wasRun } = this.#table;
    prospects.startRound();
    const experiments = blame.experiments({
      suspicion: (...asked) => prospects.suspicion(...asked),
      canRun: (moves) => {
        const forecast = chart.forecast(moves);
        return forecast !== undefined && !wasRun(forecast);
      },
    });
    prospects.weighCulprits();
    return experiments;
  }

  #commit({ moves, plan }: Forecast, isRepeat: boolean, score: number): Proposal {
    this.#trialsLeft--;
    const probe: Probe = { task: this.#task.id, plan };
    if (isRepeat) {
      // Trials whose first faults read differently are different samples already, and can share the replies before.
      const first = openingKey(moves.slice(0, 1));
      probe.repeat = (this.#samplesDrawn.get(first) ?? 0) + 1;
      this.#samplesDrawn.set(first, probe.repeat);
    } else this.#plansRun.add(planKey(plan));
    const firstUntried = moves.findIndex((move) => move.reaction === undefined);
    return { probe, moves, certain: firstUntried < 0 ? moves.length : firstUntried + 1, score };
  }
}
