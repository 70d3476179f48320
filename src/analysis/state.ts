import type { Plan } from '../fault/fault.ts';
import { printPlan } from '../fault/print.ts';
import { failedChecks, type TaskSurvey, type TrialEntry } from '../record/campaign.ts';
import type { Count } from '../stats/count.ts';
import type { Lead } from './lead.ts';

/** Both sides of a verdict. */
export interface Arms {
  fresh: Count;
  control: Count;
}

/** Names the fresh trials that count together. */
export function seriesKey(task: string, plan: string, label: string): string {
  return `${task}\n${plan}\n${label}`;
}

/** What a campaign's trials have shown so far. The engine and the report both read it, so they cannot disagree. */
export class CampaignState {
  readonly retryLimit: number;
  readonly #excused: ReadonlyMap<string, readonly string[]>;
  /** The fresh trials of each plan by draw, spoiled ones too. */
  readonly #series = new Map<string, Map<number, TrialEntry>>();

  constructor(surveys: readonly TaskSurvey[], retryLimit: number) {
    this.retryLimit = retryLimit;
    this.#excused = new Map(surveys.map(({ task, failing }) => [task, failing]));
  }

  add(entry: TrialEntry): void {
    if (entry.phase !== 'confirm') return;
    const key = seriesKey(entry.task, entry.plan, entry.label);
    this.#series.set(key, (this.#series.get(key) ?? new Map()).set(entry.index, entry));
  }

  /** The checks that the task fails in most trials without any fault. */
  excused(task: string): readonly string[] {
    return this.#excused.get(task) ?? [];
  }

  /** The checks that a trial failed and that its faults may be to blame for, most severe first. */
  blamed(entry: TrialEntry): string[] {
    if (entry.error !== null || entry.fired.length === 0) return [];
    return failedChecks(entry, this.retryLimit).filter((check) => !this.excused(entry.task).includes(check));
  }

  /** The fresh trials that have ended, by draw. The empty plan is the task's control. */
  series(task: string, plan: Plan, label = ''): ReadonlyMap<number, TrialEntry> {
    return this.#series.get(seriesKey(task, printPlan(plan), plan.length === 0 ? '' : label)) ?? new Map();
  }

  /** The trials of a plan that count for a lead: no spoiled one, and none on the draw that suggested it. */
  #trialsFor(lead: Lead, plan: Plan): TrialEntry[] {
    const entries = [...this.series(lead.task, plan, lead.label).values()];
    return entries.filter(({ error, index }) => error === null && index !== lead.draw);
  }

  #breaking(check: string, entries: readonly TrialEntry[]): TrialEntry[] {
    return entries.filter((entry) => failedChecks(entry, this.retryLimit).includes(check));
  }

  /** In the order of their draws. */
  failing(lead: Lead, check: string): TrialEntry[] {
    return this.#breaking(check, this.#trialsFor(lead, lead.plan)).sort((a, b) => a.index - b.index);
  }

  count(lead: Lead, check: string, plan: Plan): Count {
    const entries = this.#trialsFor(lead, plan);
    return { failed: this.#breaking(check, entries).length, trials: entries.length };
  }

  arms(lead: Lead, check: string): Arms {
    return { fresh: this.count(lead, check, lead.plan), control: this.count(lead, check, []) };
  }
}
