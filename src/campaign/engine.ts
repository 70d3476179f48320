import { leadsOf } from '../analysis/findings.ts';
import { checkOf, type Lead, leadFrom, storedLead } from '../analysis/lead.ts';
import { CampaignState } from '../analysis/state.ts';
import { planKey } from '../fault/print.ts';
import { Halt } from '../record/errors.ts';
import { RULES } from '../record/settings.ts';
import { verdictOf } from '../stats/verdict.ts';
import type { StoredCampaign, StoredTrial } from '../store/campaign.ts';
import { Allocator } from './allocator.ts';
import type { Job } from './job.ts';
import { type Baseline, runBaselines } from './jobs/baseline.ts';
import { ConfirmJob } from './jobs/confirm.ts';
import { reproduce } from './jobs/given-plan.ts';
import { RemainderJob } from './jobs/remainders.ts';
import { SearchJob } from './jobs/search.ts';
import { ShrinkJob } from './jobs/shrink.ts';
import { Leads } from './leads.ts';
import type { TrialRunner } from './runner.ts';

/** The leads are stored whole each time, so not more often than this. They only serve reports: a resume derives them. */
const SAVE_INTERVAL_MS = 1000;
/** Nor, however many they are, for more than this share of the time. */
const SAVING_SHARE = 0.02;

function storedState(campaign: StoredCampaign): CampaignState {
  const state = new CampaignState(campaign.row.surveys, campaign.row.settings.method.retryLimit);
  for (const entry of campaign.entries()) state.add(entry);
  return state;
}

/** A campaign begun under the first rules goes on under today's, with a lead for each finding that it had. */
function upgrade(campaign: StoredCampaign): void {
  const { settings } = campaign.row;
  campaign.update({
    candidates: leadsOf(campaign.row, storedState(campaign)).map(storedLead),
    settings: { ...settings, method: { ...settings.method, rules: RULES }, inherits: true },
  });
  campaign.addNotes([
    'It was begun under an earlier rule for verdicts. Since its resume, all findings are held to the current one.',
  ]);
}

/** Wires the state, the leads and the jobs to the allocator, and keeps the store and the progress up to date. */
class Engine {
  readonly #runner: TrialRunner;
  readonly #state: CampaignState;
  readonly #leads: Leads;
  readonly #shrink: ShrinkJob;
  readonly #confirm: ConfirmJob;
  readonly #jobs: readonly Job[];
  readonly #learned = new Set<string>();
  /** What earlier runs upheld stays in the report while a resume is still on its way back to it. */
  readonly #upheldBefore: readonly Lead[];
  #nextSaveMs = Date.now() + SAVE_INTERVAL_MS;

  constructor(runner: TrialRunner, baselines: readonly Baseline[]) {
    const { campaign } = runner;
    const { surveys, settings, candidates } = campaign.row;
    this.#runner = runner;
    this.#state = new CampaignState(surveys, settings.method.retryLimit);
    this.#leads = new Leads(campaign, this.#state);
    this.#shrink = new ShrinkJob(this.#leads, this.#state, settings.method, baselines);
    this.#confirm = new ConfirmJob(this.#leads, this.#state, settings.method, surveys);
    const remainders = new RemainderJob(this.#leads, this.#state, settings, baselines);
    this.#jobs = [this.#confirm, this.#shrink, new SearchJob(baselines, settings.method, this.#state), remainders];
    const before = candidates.length === 0 ? this.#state : storedState(campaign);
    this.#upheldBefore = candidates.map(leadFrom).filter((lead) => {
      const { fresh, control } = before.arms(lead, checkOf(lead));
      return verdictOf(fresh, control) !== 'unconfirmed';
    });
  }

  async run(): Promise<void> {
    const { campaign, progress } = this.#runner;
    const { method, inherits } = campaign.row.settings;
    const allocator = new Allocator(this.#runner, this.#jobs, (trial) => this.#learn(trial));
    if (inherits) this.#inherit();
    const given = method.startPlan === null ? undefined : await reproduce(this.#runner, this.#state, method.startPlan);
    if (given !== undefined) this.#leads.sight(given);
    progress.done = campaign.trialCount();
    progress.begin(method.startPlan === null ? 'search' : 'shrink', 0);
    try {
      this.#review();
      await allocator.run();
      // Once errors have healed, a resume may take another way. What the first way found must not be lost.
      if (this.#learnStored()) await allocator.run();
    } catch (error) {
      // A resume may be stopped before it has caught up, and its report must still hold every stored failure.
      if (error instanceof Halt) this.#learnStored();
      throw error;
    } finally {
      this.#shrink.stop();
      this.#save();
    }
    this.#runner.dropAbandonedErrors();
  }

  #inherit(): void {
    const { campaign } = this.#runner;
    for (const lead of campaign.row.candidates.map(leadFrom)) {
      const temperature = campaign.trial(lead.origin.trial)?.entry.temperature ?? 0;
      // Any other is sighted again in its own trial, and its shrink goes on from the stored trials.
      if (lead.minimal) this.#leads.addShrunk({ ...lead, temperature }, lead.origin.trial);
    }
    this.#learnStored();
  }

  /** Learns the stored trials that no job has asked for. False when there were none. */
  #learnStored(): boolean {
    const { campaign } = this.#runner;
    const keys: string[] = [];
    for (const { key, phase, error } of campaign.entries()) {
      if ((phase === 'search' || phase === 'confirm') && error === null && !this.#learned.has(key)) keys.push(key);
    }
    for (const key of keys) this.#learn(campaign.trial(key) as StoredTrial);
    return keys.length > 0;
  }

  #learn(trial: StoredTrial): void {
    const { campaign, progress } = this.#runner;
    const { key, phase } = trial.entry;
    this.#learned.add(key);
    this.#state.add(trial.entry);
    this.#leads.learn(trial);
    for (const job of this.#jobs) job.learn(trial);
    this.#review();
    progress.step = phase;
    if (Date.now() < this.#nextSaveMs) return;
    this.#save();
    if (campaign.row.phase !== phase) campaign.update({ phase });
  }

  #review(): void {
    this.#confirm.review();
    this.#shrink.review();
    this.#runner.progress.count(this.#leads.causes.upheld, this.#leads.suspected);
  }

  #save(): void {
    const startMs = Date.now();
    const keyOf = (lead: Lead): string => `${lead.task}\n${planKey(lead.plan)}\n${checkOf(lead)}`;
    const all = [...this.#leads.all];
    const current = new Set(all.map(keyOf));
    const leads = [...all, ...this.#upheldBefore.filter((lead) => !current.has(keyOf(lead)))];
    this.#runner.campaign.update({ candidates: leads.map(storedLead) });
    this.#nextSaveMs = Date.now() + Math.max(SAVE_INTERVAL_MS, (Date.now() - startMs) / SAVING_SHARE);
  }
}

/** Runs a campaign's baselines, and then whatever trial is worth most, until none is left or something stops it. */
export async function runEngine(runner: TrialRunner): Promise<void> {
  const { campaign } = runner;
  if (campaign.row.settings.method.rules === undefined) upgrade(campaign);
  const baselines = await runBaselines(runner);
  campaign.update({ phase: campaign.row.settings.method.startPlan === null ? 'search' : 'shrink' });
  await new Engine(runner, baselines).run();
}
