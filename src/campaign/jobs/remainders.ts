import { acceptedFor } from '../../analysis/accepted.ts';
import { causeKey, explains } from '../../analysis/causes.ts';
import { checkOf } from '../../analysis/lead.ts';
import type { CampaignState } from '../../analysis/state.ts';
import type { Fault, Plan } from '../../fault/fault.ts';
import { parsePlan } from '../../fault/parse.ts';
import { joinFaults, planKey } from '../../fault/print.ts';
import type { TrialEntry } from '../../record/campaign.ts';
import type { Method, Settings } from '../../record/settings.ts';
import { siteOf } from '../../record/tool.ts';
import type { StoredTrial } from '../../store/campaign.ts';
import type { Job, Offer } from '../job.ts';
import type { Leads } from '../leads.ts';
import type { Order } from '../runner.ts';
import type { Baseline } from './baseline.ts';
import { drawOf, searchOrder } from './search.ts';

const LABEL = 'remainder';
/** Below the likeliest single faults, which often try a remainder anyway. */
const WORTH = 0.1;

/** A sweep has many faults at one call. */
function placeOf(fault: Fault): string {
  return `${siteOf(fault)} ${fault.params.field}`;
}

function keyOf({ task, index }: Pick<TrialEntry, 'task' | 'index'>, plan: Plan): string {
  return `${task}\n${planKey(plan)}\n${index}`;
}

/**
 * A failing plan that holds an accepted cause shrinks to that cause, and the gate then lets it through. Its other faults
 * may break the same check by themselves, so they are tried without it.
 */
export class RemainderJob implements Job {
  readonly #leads: Leads;
  readonly #state: CampaignState;
  readonly #baselines: readonly Baseline[];
  readonly #method: Method;
  readonly #accepted: ReadonlySet<string>;
  readonly #tried = new Set<string>();
  readonly #wanted = new Map<string, Order>();
  /** The failing trials of several faults that no accepted lead has explained yet. */
  readonly #open = new Set<{ entry: TrialEntry; fired: Plan; checks: string[] }>();

  constructor(leads: Leads, state: CampaignState, settings: Settings, baselines: readonly Baseline[]) {
    this.#leads = leads;
    this.#state = state;
    this.#baselines = baselines;
    this.#method = settings.method;
    this.#accepted = new Set(acceptedFor(settings).map(causeKey));
  }

  *offers(): Generator<Offer> {
    const [next] = this.#wanted;
    if (next === undefined) return;
    const [key, order] = next;
    const take = (): Order => {
      this.#markTried(key);
      return order;
    };
    yield { aim: 'search', worth: WORTH, take };
  }

  learn({ entry }: StoredTrial): void {
    if (this.#accepted.size === 0) return;
    if (entry.phase === 'search' && entry.error === null) {
      const [fired, checks] = [parsePlan(joinFaults(entry.fired)), this.#state.blamed(entry)];
      this.#markTried(keyOf(entry, fired));
      if (fired.length > 1 && checks.length > 0) this.#open.add({ entry, fired, checks });
    }
    for (const lead of this.#leads.shrunk) {
      if (!lead.minimal || !this.#accepted.has(lead.acceptedAs)) continue;
      for (const failing of this.#open) {
        const { entry: seen, fired, checks } = failing;
        if (seen.task !== lead.task || !checks.includes(checkOf(lead)) || !explains(lead.plan, fired)) continue;
        this.#open.delete(failing);
        this.#want(
          seen,
          fired.filter((fault) => !lead.plan.map(placeOf).includes(placeOf(fault))),
        );
      }
    }
  }

  #markTried(key: string): void {
    this.#tried.add(key);
    this.#wanted.delete(key);
  }

  /** On the opening of the trial that it comes from, whose replies it shares. */
  #want(from: TrialEntry, plan: Plan): void {
    const [key, draw] = [keyOf(from, plan), drawOf(from)];
    if (plan.length === 0 || this.#tried.has(key)) return;
    const probe = { task: from.task, plan, ...(draw !== undefined && { draw }) };
    this.#wanted.set(key, searchOrder(LABEL, probe, this.#baselines, this.#method));
  }
}
