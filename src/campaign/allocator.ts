import type { StoredTrial } from '../store/campaign.ts';
import type { Aim, Job, Offer } from './job.ts';
import type { Order, TrialRunner } from './runner.ts';

/**
 * What an offer's worth is multiplied by. A sure lead to new harm beats any search trial, and one that shows in a quarter
 * of its trials waits for the best of them. What only completes the picture comes when little is left to try.
 */
const STAKES: Readonly<Record<Aim, number>> = { harm: 140, unavoidable: 90, undone: 2, search: 1, thoroughness: 0.05 };

/**
 * How many trials may be chosen before the result of the first is known. Early on each result changes what is best, and
 * later a wide window keeps a slow model busy. It never depends on --concurrency or on a cap, so neither changes the order.
 */
function windowAfter(trials: number): number {
  return Math.min(256, 3 + Math.floor(trials / 24));
}

/** A result often brings a next offer of about its own worth. One worth less than this share of it waits to see. */
const WORTH_THE_WAIT = 0.5;

interface Bought {
  worth: number;
  order: Order;
  trial: Promise<StoredTrial>;
}

/**
 * The only spending policy: buy the offer that is worth most, unless a far better trial is under way. Results are learned
 * in the order of buying, so the same replies give the same campaign. A cap only ends it early, and a resume retraces its
 * steps through the store.
 */
export class Allocator {
  readonly #runner: TrialRunner;
  readonly #jobs: readonly Job[];
  readonly #learn: (trial: StoredTrial) => void;
  readonly #window: Bought[] = [];
  readonly #certain: Iterator<Order>;
  #learned = 0;
  #isStopped = false;

  constructor(runner: TrialRunner, jobs: readonly Job[], learn: (trial: StoredTrial) => void) {
    this.#runner = runner;
    this.#jobs = jobs;
    this.#learn = learn;
    this.#certain = certainOrders(runner.budget.isCapped ? [] : jobs);
  }

  /** Resolves when no job has an offer left. Rejects with what stopped the campaign, once the trials under way have ended. */
  async run(): Promise<void> {
    this.#isStopped = false;
    try {
      for (this.#fill(); this.#window.length > 0; this.#fill()) {
        this.#learn(await (this.#window[0] as Bought).trial);
        this.#window.shift();
        this.#learned++;
      }
    } catch (error) {
      this.#isStopped = true;
      // What was paid for still counts, though it ended out of turn.
      for (const ended of await Promise.allSettled(this.#window.slice(1).map(({ trial }) => trial))) {
        if (ended.status === 'fulfilled') this.#learn(ended.value);
      }
      throw error;
    }
  }

  #best(): { offer?: Offer; worth: number } {
    let best: { offer?: Offer; worth: number } = { worth: -1 };
    for (const job of this.#jobs) {
      for (const offer of job.offers()) {
        const worth = STAKES[offer.aim] * offer.worth;
        if (worth > best.worth) best = { offer, worth };
      }
    }
    return best;
  }

  #fill(): void {
    while (this.#window.length < windowAfter(this.#learned)) {
      const { offer, worth } = this.#best();
      if (offer === undefined || this.#window.some((bought) => worth < WORTH_THE_WAIT * bought.worth)) break;
      const order = offer.take();
      this.#window.push({ worth, order, trial: this.#start(order) });
    }
    this.#workAhead();
  }

  #start(order: Order): Promise<StoredTrial> {
    // Trials of two phases on one opening take turns, so that the bill's split by phase does not depend on timing.
    const rivals = this.#window.filter(
      ({ order: { task, sample, phase } }) => task === order.task && sample === order.sample && phase !== order.phase,
    );
    const run = (): Promise<StoredTrial> => this.#runner.run(order).then((ran) => this.#runner.campaign.lighten(ran));
    const trial = rivals.length === 0 ? run() : Promise.allSettled(rivals.map((rival) => rival.trial)).then(run);
    // A failure is met when the trial's turn comes.
    trial.then(() => this.#workAhead(), ignore);
    return trial;
  }

  /** Without a cap, idle slots run trials that will be asked for anyway. They wait in the store for their turn. */
  #workAhead(): void {
    while (!this.#isStopped && this.#runner.isIdle) {
      const next = this.#certain.next();
      if (next.done) return;
      if (!this.#runner.has(next.value)) this.#runner.run(next.value).then(() => this.#workAhead(), ignore);
    }
  }
}

function* certainOrders(jobs: readonly Job[]): Generator<Order> {
  for (const job of jobs) yield* job.certain?.() ?? [];
}

function ignore(): void {}
