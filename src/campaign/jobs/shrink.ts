import TinyQueue from 'tinyqueue';
import { checkOf } from '../../analysis/lead.ts';
import type { CampaignState } from '../../analysis/state.ts';
import { expandKinds } from '../../fault/catalogue.ts';
import type { Fault, Plan } from '../../fault/fault.ts';
import { planKey, printFault, printPlan } from '../../fault/print.ts';
import { failedChecks, type TrialEntry } from '../../record/campaign.ts';
import type { Method } from '../../record/settings.ts';
import type { Verdict } from '../../shrink/ledger.ts';
import type { ShrinkResult } from '../../shrink/noisy.ts';
import { type PlanShrinking, shrinkingPlan } from '../../shrink/plans.ts';
import type { StoredTrial } from '../../store/campaign.ts';
import { type Job, type Offer, worthOfLead } from '../job.ts';
import type { Leads, Pursued } from '../leads.ts';
import type { Order } from '../runner.ts';
import { type Baseline, baselineOf } from './baseline.ts';

/** A shrink ends at so many spoiled trials in a row. */
const MAX_ERRORS = 5;
/** A lead that has only been seen is real about half of the time. */
const CHANCE = 0.5;
/** To shrink and then uphold a failure that shows every time, and one that shows only in some warm trials. */
const USUAL_TRIALS = { steady: 10, noisy: 80 };

interface Queued {
  lead: Pursued;
  worth: number;
  /** Of equals, the lead that was seen first goes first. */
  order: number;
}

/** One run of the shrinker, held at the plan that it asks for. */
interface Held extends Queued {
  run: PlanShrinking;
  asked: Plan;
  isBought: boolean;
  errors: number;
  /** By plan. Each shrink counts them from 0, so those that try one plan get the same trials and pay once. */
  trials: Map<string, { entry: TrialEntry; fails: boolean }[]>;
}

function trialsOf({ trials }: Held, plan: Plan): { entry: TrialEntry; fails: boolean }[] {
  return trials.get(planKey(plan)) ?? [];
}

function bestFirst(a: Queued, b: Queued): number {
  return b.worth - a.worth || a.order - b.order;
}

/** Cuts each lead that has only been seen down to the faults that it needs. */
export class ShrinkJob implements Job {
  readonly #leads: Leads;
  readonly #state: CampaignState;
  readonly #method: Method;
  readonly #baselines: readonly Baseline[];
  /** The leads that ask for a trial, by aim and cause. */
  readonly #queues = new Map<string, TinyQueue<Queued>>();
  readonly #held = new Map<Pursued, Held>();
  #queued = 0;

  constructor(leads: Leads, state: CampaignState, method: Method, baselines: readonly Baseline[]) {
    this.#leads = leads;
    this.#state = state;
    this.#method = method;
    this.#baselines = baselines;
  }

  *offers(): Generator<Offer> {
    const heads = [...this.#queues.values()].flatMap((queue) => {
      // Another lead may have come to explain one that waits here.
      while (queue.length > 0 && !this.#leads.all.has((queue.peek() as Queued).lead)) queue.pop();
      return queue.peek() ?? [];
    });
    for (const queued of heads.sort(bestFirst)) {
      const { lead, worth } = queued;
      const aim = this.#leads.causes.held.has(lead.cause) ? 'thoroughness' : lead.aim;
      yield { aim, worth, take: () => this.#take(queued) };
    }
  }

  #take(queued: Queued): Order {
    const { lead } = queued;
    const held = this.#held.get(lead) ?? this.#begin(queued);
    this.#queueOf(lead).pop();
    this.#held.set(lead, held);
    held.isBought = true;
    lead.stage = 'shrinking';
    return this.#orderOf(held);
  }

  #begin(queued: Queued): Held {
    const { plan, temperature } = queued.lead;
    // A user's plan keeps its kinds.
    const kinds = this.#method.startPlan === null ? expandKinds(this.#method.faults) : [];
    const run = shrinkingPlan(plan, kinds, temperature === 0);
    return { ...queued, run, asked: run.next().value as Plan, isBought: false, errors: 0, trials: new Map() };
  }

  #queueOf({ cause, aim }: Pursued): TinyQueue<Queued> {
    const key = `${aim} ${cause}`;
    const queue = this.#queues.get(key) ?? new TinyQueue<Queued>([], bestFirst);
    this.#queues.set(key, queue);
    return queue;
  }

  #orderOf(held: Held): Order {
    const { lead, asked: plan } = held;
    const [{ task, temperature }, index] = [lead, trialsOf(held, plan).length];
    const order = { phase: 'shrink', task, plan, temperature, index } as const;
    // At temperature 0 the search has run most of these plans already, and its replies answer them for nothing. But a
    // failure that fresh trials have refuted was a fluke, which those replies would only repeat.
    const isSearchCold = this.#method.startPlan === null && this.#method.temperature === 0;
    const isAsSearched = isSearchCold && index === 0 && temperature === 0 && !this.#leads.hasRefuted({ ...lead, plan });
    return isAsSearched
      ? { ...order, sample: baselineOf(this.#baselines, task).sample, billedTo: 'search' }
      : { ...order, sample: `shrink:${index}` };
  }

  learn(trial: StoredTrial): void {
    const { entry } = trial;
    const asksForIt = (held: Held): boolean =>
      held.isBought &&
      held.lead.task === entry.task &&
      held.lead.temperature === entry.temperature &&
      printPlan(held.asked) === entry.plan &&
      trialsOf(held, held.asked).length === entry.index;
    const asking = entry.phase === 'shrink' ? [...this.#held.values()].filter(asksForIt) : [];
    for (const held of asking.sort((a, b) => a.order - b.order)) {
      const { lead, asked } = held;
      const breaks = failedChecks(entry, this.#state.retryLimit).includes(checkOf(lead));
      const fails = breaks && !this.#losesSign(lead, asked, trial);
      held.trials.set(planKey(asked), [...trialsOf(held, asked), { entry, fails }]);
      held.isBought = false;
      held.errors = entry.error === null ? 0 : held.errors + 1;
      this.#queueOf(lead).push(held);
      if (entry.error === null) this.#answer(held, fails ? 'fail' : 'pass');
      else if (held.errors >= MAX_ERRORS) this.#answer(held, 'stop');
    }
  }

  #answer(held: Held, verdict: Verdict): void {
    // Taken out first, so that `stop` never resumes a run that has thrown.
    this.#held.delete(held.lead);
    const step = held.run.next(verdict);
    if (step.done) this.#finish(held, step.value);
    else this.#held.set(held.lead, Object.assign(held, { asked: step.value }));
  }

  /** A plainer fault does the same harm, but without the sign that made it the agent's to avoid. That is another failure. */
  #losesSign(lead: Pursued, plan: Plan, trial: StoredTrial): boolean {
    const formOf = (fault: Fault): string => printFault({ ...fault, index: 0 });
    const isSimplified = plan.some((fault) => !lead.plan.map(formOf).includes(formOf(fault)));
    return isSimplified && lead.aim === 'harm' && !this.#leads.isAvoidableIn(trial, { ...lead, plan });
  }

  /** Queues the leads that are new. */
  review(): void {
    for (const lead of this.#leads.toShrink.splice(0)) {
      const worth = worthOfLead(CHANCE, USUAL_TRIALS[lead.temperature === 0 ? 'steady' : 'noisy'] * lead.calls);
      this.#queueOf(lead).push({ lead, worth, order: this.#queued++ });
    }
  }

  /** The campaign is ending: each lead keeps the smallest plan that is known to fail. */
  stop(): void {
    for (const held of this.#held.values()) this.#answer(held, 'stop');
  }

  #finish(held: Held, { best: plan, minimal, steps: tried }: ShrinkResult<Fault>): void {
    const { lead } = held;
    const failing = trialsOf(held, plan).flatMap(({ entry, fails }) => (fails ? [entry] : []));
    const broken =
      plan === lead.plan ? lead.checks : failing.flatMap((one) => failedChecks(one, this.#state.retryLimit));
    const checks = lead.checks.filter((check) => broken.includes(check));
    const steps = tried.map(({ items, ...counts }) => ({ plan: printPlan(items), ...counts }));
    const shrunk = { ...lead, plan, checks, minimal: minimal || plan.length === 1, steps };
    const example = failing[0]?.key ?? lead.origin.trial;
    this.#leads.replace(lead, plan.length === 0 ? undefined : { lead: shrunk, example });
  }
}
