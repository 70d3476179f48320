import { parsePlan } from '../fault/parse.ts';
import { printFault, printPlan } from '../fault/print.ts';
import { type Candidate, failedChecks, type TrialEntry } from '../record/campaign.ts';
import type { Method } from '../record/settings.ts';
import type { Count } from '../stats/count.ts';
import { failsMostly, type Standard, type Status, statusOf } from '../stats/evidence.ts';

export const STATUSES: readonly Status[] = ['confirmed', 'flaky', 'unconfirmed'];

/** Independent trials, by task and plan. Spoiled ones are left out. */
export class FreshTrials {
  readonly #retryLimit: number;
  readonly #byPlan = new Map<string, TrialEntry[]>();

  constructor(retryLimit: number) {
    this.#retryLimit = retryLimit;
  }

  add(entry: TrialEntry): void {
    if (entry.error === null)
      this.#byPlan.set(`${entry.task}\n${entry.plan}`, [...this.of(entry.task, entry.plan), entry]);
  }

  of(task: string, plan: string): readonly TrialEntry[] {
    return this.#byPlan.get(`${task}\n${plan}`) ?? [];
  }

  /** In the order they were asked for. */
  failing(task: string, plan: string, check: string): TrialEntry[] {
    return this.of(task, plan)
      .filter((entry) => failedChecks(entry, this.#retryLimit).includes(check))
      .sort((a, b) => a.index - b.index);
  }

  count(task: string, plan: string, check: string): Count {
    return { failed: this.failing(task, plan, check).length, trials: this.of(task, plan).length };
  }
}

/** What fresh trials say of some of a candidate's checks. The counts are those of the first check. */
export interface Assessment {
  candidate: Candidate;
  checks: string[];
  status: Status;
  fresh: Count;
  baseline: Count;
  /** For a plan of several faults, the plan without each. */
  leftOut: (Count & { fault: string; plan: string })[];
}

export function standardFor(method: Method, candidates: readonly Candidate[]): Standard {
  return { trials: method.confirmTrials, candidates: Math.max(1, candidates.length) };
}

/** One assessment for each status among the candidate's checks, since a plan may break one always and another seldom. */
export function assess(candidate: Candidate, trials: FreshTrials, standard: Standard): Assessment[] {
  const { task, plan } = candidate;
  const faults = parsePlan(plan);
  const weighed = candidate.checks
    .map((check) => ({ check, fresh: trials.count(task, plan, check), baseline: trials.count(task, '', check) }))
    .filter(({ baseline }) => !failsMostly(baseline))
    .map((counts) => ({ ...counts, status: statusOf(counts.fresh, counts.baseline, standard) }));

  return STATUSES.flatMap((status) => {
    const alike = weighed.filter((other) => other.status === status);
    const [lead] = alike;
    if (lead === undefined) return [];
    const leftOut = (faults.length > 1 ? faults : []).map((fault) => {
      const without = printPlan(faults.filter((other) => other !== fault));
      return { fault: printFault(fault), plan: without, ...trials.count(task, without, lead.check) };
    });
    const checks = alike.map(({ check }) => check);
    return [{ candidate, checks, status, fresh: lead.fresh, baseline: lead.baseline, leftOut }];
  });
}
