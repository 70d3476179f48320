import { causeOf } from '../fault/cause.ts';
import { parsePlan } from '../fault/parse.ts';
import { joinFaults } from '../fault/print.ts';
import { blamedChecks, type TrialEntry } from '../record/campaign.ts';
import { TASK_CHECK } from '../record/outcome.ts';
import type { Phase } from '../record/trial.ts';
import type { StoredCampaign, StoredTrial } from '../store/campaign.ts';

/** A plan of several faults is shrunk, and then tried without each fault. */
const ROUNDS_TO_SHRINK = 2;
/** A finding is held against the fresh baseline of its task. */
const ROUNDS_A_BASELINE = 2;
/** The most that undone tasks may hold back, as a share of what has been spent. */
const UNDONE_SHARE = 0.5;

/** What is kept back for one failing trial. */
interface Claim {
  task: string;
  faults: readonly string[];
  checks: readonly string[];
  toShrink: number;
  toConfirm: number;
}

/** A weak agent leaves tasks undone in so many ways that they could end the search at once. */
function isUndone({ checks }: Claim): boolean {
  return checks[0] === TASK_CHECK;
}

/**
 * The model calls that it will take to confirm one plan of each cause that the search has found. Keeping as much back
 * for every variant of a cause would leave little to search with. A round is `--confirm-trials` trials.
 */
export class Reserve {
  #claims: Claim[] = [];
  #forBaselines = 0;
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
    let [forHarm, forUndone] = [this.#forBaselines, 0];
    for (const claim of this.#claims) {
      if (isUndone(claim)) forUndone += claim.toShrink + claim.toConfirm;
      else forHarm += claim.toShrink + claim.toConfirm;
    }
    return forHarm + Math.min(forUndone, UNDONE_SHARE * this.#searched);
  }

  /** Hands a phase what was kept for it. */
  releaseFor(phase: Phase): void {
    if (phase === 'shrink') for (const claim of this.#claims) if (!isUndone(claim)) claim.toShrink = 0;
    if (phase === 'confirm') [this.#claims, this.#forBaselines] = [[], 0];
  }

  note({ entry, record }: StoredTrial): void {
    if (entry.phase !== 'search') return;
    this.#searched = Math.max(this.#searched, entry.callsSpent);
    const { task, fired: faults } = entry;
    const failed = blamedChecks(this.#campaign.row, entry);
    if (failed.length === 0) return;
    this.#releaseExplained(task, faults, failed);
    const checks = failed.length > 1 ? failed.filter((check) => check !== TASK_CHECK) : failed;
    if (!this.#isNews(entry, checks, failed)) return;
    const isFirstOfTask = this.#learn(task);
    if (entry.callsSpent <= this.#settledAt) return;
    const { confirmTrials } = this.#campaign.row.settings.method;
    const round = confirmTrials * record.replies.length;
    if (isFirstOfTask) this.#forBaselines += confirmTrials * this.#baselineCalls(task) * ROUNDS_A_BASELINE;
    this.#claims.push({
      task,
      faults,
      checks,
      toConfirm: round,
      toShrink: faults.length > 1 ? round * ROUNDS_TO_SHRINK : 0,
    });
  }

  /** Guided search splits a failing trial itself. Once a part fails alike, the whole will not be shrunk or confirmed. */
  #releaseExplained(task: string, faults: readonly string[], failed: readonly string[]): void {
    this.#claims = this.#claims.filter(
      (claim) =>
        claim.task !== task ||
        claim.faults.length <= faults.length ||
        !faults.every((fault) => claim.faults.includes(fault)) ||
        !claim.checks.every((check) => failed.includes(check)),
    );
  }

  #baselineCalls(task: string): number {
    const key = this.#campaign.row.surveys.find((survey) => survey.task === task)?.trial;
    return this.#campaign.trial(key ?? '')?.record.replies.length ?? 0;
  }

  #learn(...parts: string[]): boolean {
    const { size } = this.#known;
    return this.#known.add(parts.join('\n')).size > size;
  }

  /** Whether the gravest of the checks shows a new cause. */
  #isNews({ task, fired }: TrialEntry, checks: readonly string[], failed: readonly string[]): boolean {
    const isExplained = (check: string): boolean =>
      fired.some((fault) => this.#known.has(`${task}\n${fault}\n${check}`));
    if (checks.every(isExplained)) return false;
    if (fired.length === 1) for (const check of failed) this.#learn(task, ...fired, check);
    return this.#learn(causeOf(checks[0] ?? '', parsePlan(joinFaults(fired))));
  }
}
