import { modelJudge } from '../model/model-judge.ts';
import type { Provider } from '../model/provider.ts';
import { failedChecks, type TaskSurvey } from '../record/campaign.ts';
import { UsageError } from '../record/errors.ts';
import { CLAIMS_UNJUDGED } from '../record/judging.ts';
import { RETRY_STORM } from '../record/outcome.ts';
import type { Subject } from '../record/settings.ts';
import type { StoredCampaign } from '../store/campaign.ts';
import { fingerprintBesideChecks, fingerprintOf } from '../suite/fingerprint.ts';
import { judgesWrites } from '../suite/judge.ts';
import type { Suite } from '../suite/suite.ts';
import { taskNamed } from '../suite/validate.ts';
import { judgeAgain } from '../trial/judge-again.ts';
import { Budget } from './budget.ts';
import { failingAnyway } from './jobs/baseline.ts';
import { Ledger } from './ledger.ts';
import { verdictColumns } from './runner.ts';

/** The survey, with the checks that its baselines fail as they are now judged. */
function refreshed(campaign: StoredCampaign, survey: TaskSurvey, newlyFailed: Iterable<string>): TaskSurvey {
  const { retryLimit } = campaign.row.settings.method;
  const trials: string[][] = [];
  for (const entry of campaign.entries()) {
    if (entry.phase === 'baseline' && entry.task === survey.task && entry.error === null) {
      trials.push(failedChecks(entry, retryLimit));
    }
  }
  const failing = failingAnyway(trials);
  const excusedNoMore = survey.failing.filter((check) => !failing.includes(check));
  return { ...survey, failing, rejudged: [...new Set([...(survey.rejudged ?? []), ...newlyFailed, ...excusedNoMore])] };
}

/** Whether the suite would give the campaign's trials again. Unknown for one that was stored without the means to tell. */
export function differsInChecksOnly({ row }: StoredCampaign, suite: Suite): boolean | undefined {
  if (fingerprintOf(suite) === row.settings.subject.suiteDigest) return true;
  const stored = row.surveys[0]?.setup;
  return stored === undefined ? undefined : stored === fingerprintBesideChecks(suite);
}

/** Makes the suite the campaign's own, so that a resume takes it. */
export function adopt(campaign: StoredCampaign, suite: Suite): void {
  const { settings } = campaign.row;
  campaign.update({ settings: { ...settings, subject: { ...settings.subject, suiteDigest: fingerprintOf(suite) } } });
}

/** Writes are recorded only while the write checks are on. Without the records, those would pass every trial. */
function requireRecordedWrites({ row }: StoredCampaign, suite: Suite): void {
  const { name, surveys } = row;
  if (judgesWrites(suite) && surveys.some(({ recordsWrites }) => recordsWrites === false)) {
    throw new UsageError(
      `${name} ran without the write checks, so it recorded no writes for them. Start a new campaign.`,
    );
  }
}

export interface Rejudging {
  /** For the questions that the judge has not answered yet. They count within the campaign's caps. */
  provider: Provider;
  /** Of a comparison. */
  arm?: { name: string; subject: Subject } | undefined;
  signal?: AbortSignal | undefined;
}

function noteUnjudged(campaign: StoredCampaign, isUnjudged: boolean): void {
  if (isUnjudged) campaign.addNotes([CLAIMS_UNJUDGED]);
  // Another arm of a comparison may still be.
  else if (campaign.row.kind === 'run') {
    campaign.update({ notes: campaign.row.notes.filter((note) => note !== CLAIMS_UNJUDGED) });
  }
}

/** Judges the stored trials, or one arm's, by the suite's checks as they are today. Resolves to how many changed. */
export async function rejudge(
  campaign: StoredCampaign,
  suite: Suite,
  { provider, arm, signal }: Rejudging,
): Promise<number> {
  requireRecordedWrites(campaign, suite);
  const release = campaign.lock();
  const { subject, limits } = campaign.row.settings;
  const ledger = new Ledger(campaign, provider, new Budget(limits, campaign.spending()), signal);
  let isUnjudged = false;
  let changed = 0;
  const newlyFailed = new Map<string, Set<string>>();
  try {
    for (const key of Array.from(campaign.entries(), (entry) => entry.key)) {
      const stored = campaign.trial(key);
      if (stored === undefined || (arm !== undefined && stored.entry.label !== arm.name)) continue;
      const { record } = stored;
      if (suite.claims === true && record.writeTools === undefined && record.error === undefined) {
        throw new UsageError(
          `${campaign.row.name} ran without \`claims\`, so it kept no list of tools for \`claims: true\`. Name each, as in claims: { issue_refund: 'a refund has been made' }, or start a new campaign.`,
        );
      }
      const judge = modelJudge({ ...(arm?.subject ?? subject), key }, suite, ledger, signal);
      const judgement = await judgeAgain(suite, stored.entry.task, record, judge);
      isUnjudged ||= judgement.unjudged === true;
      if (JSON.stringify(judgement) === JSON.stringify(stored.judgement)) continue;
      const entry = { ...stored.entry, ...verdictColumns(judgement) };
      const gained = entry.checks.filter((check) => !stored.entry.checks.includes(check));
      if (entry.repeats > stored.entry.repeats) gained.push(RETRY_STORM);
      newlyFailed.set(entry.task, new Set([...(newlyFailed.get(entry.task) ?? []), ...gained]));
      campaign.saveTrial({ entry, record, judgement });
      changed++;
    }
    noteUnjudged(campaign, isUnjudged);
    if (campaign.row.kind !== 'run') return changed;
    if (differsInChecksOnly(campaign, suite)) adopt(campaign, suite);
    const hasDone = (task: string): boolean => taskNamed(suite, task).done !== undefined;
    campaign.update({ surveys: campaign.row.surveys.map((survey) => ({ ...survey, hasDone: hasDone(survey.task) })) });
    return changed;
  } finally {
    // Also after an error, since the verdicts so far are stored and would not change a second time.
    try {
      if (changed > 0 && campaign.row.kind === 'run') markRejudged(campaign, (task) => newlyFailed.get(task) ?? []);
    } finally {
      release();
    }
  }
}

function markRejudged(campaign: StoredCampaign, newlyFailed: (task: string) => Iterable<string>): void {
  const surveys = campaign.row.surveys.map((survey) => refreshed(campaign, survey, newlyFailed(survey.task)));
  campaign.update({ surveys, settings: { ...campaign.row.settings, inherits: true } });
}

export function setRetryLimit(campaign: StoredCampaign, retryLimit: number): void {
  const { settings } = campaign.row;
  if (retryLimit === settings.method.retryLimit) return;
  campaign.update({ settings: { ...settings, method: { ...settings.method, retryLimit } } });
  markRejudged(campaign, () => [RETRY_STORM]);
}

/** A campaign whose trials have come to fail anew has work left, though it was complete. */
export function reopenIfRejudged(campaign: StoredCampaign): void {
  const { surveys, settings, status } = campaign.row;
  if (!surveys.some(({ rejudged = [] }) => rejudged.length > 0)) return;
  campaign.update({
    settings: { ...settings, inherits: true },
    ...(status === 'complete' && { status: 'stopped', reason: 'Its trials were judged again.' }),
  });
}
