import { causeOf } from '../fault/cause.ts';
import { parsePlan } from '../fault/parse.ts';
import { joinFaults } from '../fault/print.ts';
import { failedChecks, type TrialEntry } from '../record/campaign.ts';
import { TASK_CHECK } from '../record/outcome.ts';
import type { Phase } from '../record/trial.ts';
import type { StoredCampaign, StoredTrial } from '../store/campaign.ts';

/** A plan of several faults is shrunk, and then tried without each fault. */
const ROUNDS_TO_SHRINK = 2;
/** A finding is held against the fresh baseline of its task. */
const ROUNDS_A_BASELINE = 2;
/** The most that undone tasks may hold back, as a share of what has been spent. */
const UNDONE_SHARE = 0.5;

/**
 * The model calls that it will take to confirm one plan of each cause that the search has found. Keeping as much back
 * for every variant of a cause would leave little to search with. A round is `--confirm-trials` trials.
 */
export class Reserve {
  #toShrink = 0;
  #toConfirm = 0;
  /** For causes that only leave the task undone. A weak agent has so many that they could end the search at once. */
  #forUndone = 0;
  #searched = 0;
  readonly #campaign: StoredCampaign;
  /** Tasks, causes, and the checks that single faults break. */
  readonly #known = new Set<string>();
  /** The campaign's calls when it last confirmed. What was found before then has had its turn. */
  #settledAt = -1;

  constructor(campaign: StoredCampaign) {
    this.#campaign = campaign;
    for (const { phase, callsSpent } of campaign.entries()) {
      if (phase === 'confirm') this.#settledAt = Math.max(this.#settledAt, callsSpent);
    }
  }

  get calls(): number {
    return this.#toShrink + this.#toConfirm + Math.min(this.#forUndone, UNDONE_SHARE * this.#searched);
  }

  /** Hands a phase what was kept for it. */
  releaseFor(phase: Phase): void {
    if (phase === 'shrink' || phase === 'confirm') this.#toShrink = 0;
    if (phase === 'confirm') [this.#toConfirm, this.#forUndone] = [0, 0];
  }

  note({ entry, record }: StoredTrial): void {
    if (entry.phase !== 'search') return;
    this.#searched = Math.max(this.#searched, entry.callsSpent);
    const check = this.#newsIn(entry);
    if (check === undefined) return;
    const isFirstOfTask = this.#learn(entry.task);
    if (entry.callsSpent <= this.#settledAt) return;
    const { confirmTrials } = this.#campaign.row.settings.method;
    const round = confirmTrials * record.replies.length;
    const toShrink = entry.fired.length > 1 ? round * ROUNDS_TO_SHRINK : 0;
    if (isFirstOfTask) this.#toConfirm += confirmTrials * this.#baselineCalls(entry.task) * ROUNDS_A_BASELINE;
    if (check === TASK_CHECK) this.#forUndone += round + toShrink;
    else {
      this.#toConfirm += round;
      this.#toShrink += toShrink;
    }
  }

  #baselineCalls(task: string): number {
    const key = this.#campaign.row.surveys.find((survey) => survey.task === task)?.trial;
    return this.#campaign.trial(key ?? '')?.record.replies.length ?? 0;
  }

  #learn(...parts: string[]): boolean {
    const { size } = this.#known;
    return this.#known.add(parts.join('\n')).size > size;
  }

  /** The trial's gravest check, if it shows a new cause. */
  #newsIn(entry: TrialEntry): string | undefined {
    const { task, fired, error } = entry;
    const { surveys, settings } = this.#campaign.row;
    const excused = surveys.find((survey) => survey.task === task)?.failing ?? [];
    const failed = failedChecks(entry, settings.method.retryLimit).filter((check) => !excused.includes(check));
    const checks = failed.length > 1 ? failed.filter((check) => check !== TASK_CHECK) : failed;
    const isExplained = (check: string): boolean =>
      fired.some((fault) => this.#known.has(`${task}\n${fault}\n${check}`));
    if (error !== null || fired.length === 0 || checks.every(isExplained)) return undefined;
    if (fired.length === 1) for (const check of failed) this.#learn(task, ...fired, check);
    const [lead = ''] = checks;
    return this.#learn(causeOf(lead, parsePlan(joinFaults(fired)))) ? lead : undefined;
  }
}
