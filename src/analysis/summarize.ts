import { failedChecks, type TrialEntry } from '../record/campaign.ts';
import { guardNotices } from '../record/guard.ts';
import { isSimulated } from '../record/model.ts';
import { violationsAt } from '../record/outcome.ts';
import type { Subject } from '../record/settings.ts';
import type { Call } from '../record/tool.ts';
import type { StoredCampaign } from '../store/campaign.ts';
import { acceptanceNotes, acceptedFor, unmatchedIn } from './accepted.ts';
import { baselineRow } from './baseline-rows.ts';
import { caveatsOf } from './caveats.ts';
import { CoverageTally } from './coverage.ts';
import { DoubtTally } from './doubts.ts';
import { findingsOf } from './findings.ts';
import { fixesOf } from './fixes.ts';
import { NotUpheldTally } from './not-upheld.ts';
import { CampaignState } from './state.ts';
import { StrategyTally } from './strategy-tally.ts';
import type { Summary, Usage } from './summary.ts';

const ERROR_MESSAGES_SHOWN = 5;

export function describeSubject({
  suiteName,
  suite,
  model,
  baseUrl,
  api,
  systemName,
  maxTurns,
  customerModel,
  judgeModel,
  judgeBaseUrl,
  guards,
}: Subject): Summary['subject'] {
  return {
    suite: suiteName,
    suiteFlag: suite,
    model,
    simulated: isSimulated(model),
    baseUrl,
    api,
    system: systemName,
    maxTurns,
    ...(customerModel !== undefined && { customerModel }),
    ...(judgeModel !== undefined && { judge: judgeModel }),
    ...(judgeBaseUrl !== undefined && { judgeBaseUrl }),
    ...(guards && { guards }),
  };
}

function usageOf(campaign: StoredCampaign, trials: number, sharedCalls: number): Usage {
  const { calls, inputTokens, outputTokens, callsByPhase } = campaign.spending();
  const { baseline = 0, search = 0, shrink = 0, confirm = 0, judge = 0 } = callsByPhase;
  const split = { searchCalls: baseline + search, shrinkCalls: shrink, confirmCalls: confirm, judgeCalls: judge };
  return { trials, modelCalls: calls, sharedCalls, inputTokens, outputTokens, ...split };
}

function errorsOf(counts: ReadonlyMap<string, number>): Summary['errors'] {
  const messages = [...counts]
    .map(([message, trials]) => ({ message, trials }))
    .sort((a, b) => b.trials - a.trials || a.message.localeCompare(b.message));
  return {
    trials: messages.reduce((sum, { trials }) => sum + trials, 0),
    messages: messages.slice(0, ERROR_MESSAGES_SHOWN),
  };
}

/** Reads a campaign's trials once and judges them at a retry limit. It calls no model and needs no suite. */
export function summarize(
  campaign: StoredCampaign,
  retryLimit: number = campaign.row.settings.method.retryLimit,
): Summary {
  const { name, reason, settings, surveys, notes } = campaign.row;
  const strategies = new StrategyTally(settings.method.strategies, surveys, retryLimit);
  const traceOf = (trial: string): Call[] =>
    campaign.trial(trial)?.record.calls.filter(({ index }) => index >= 0) ?? [];
  const searched = settings.method.startPlan === null ? surveys : [];
  const coverage = new Map(
    searched.map((survey) => [survey.task, new CoverageTally(survey, settings.method.faults, traceOf)]),
  );
  const state = new CampaignState(surveys, retryLimit);
  const doubts = new DoubtTally(campaign, state);
  const notUpheld = new NotUpheldTally(state);
  const faultless: TrialEntry[] = [];
  const errors = new Map<string, number>();
  let trials = 0;
  let sharedCalls = 0;

  for (const entry of campaign.entries()) {
    trials++;
    sharedCalls += entry.sharedReplies;
    state.add(entry);
    doubts.add(entry);
    notUpheld.add(entry);
    const failing = state.excused(entry.task);
    if (entry.phase === 'search') strategies.add(entry, failing);
    if (entry.error !== null) {
      errors.set(entry.error, (errors.get(entry.error) ?? 0) + 1);
      continue;
    }
    if (entry.plan === '') faultless.push(entry);
    if (entry.phase === 'search') {
      const failed = failedChecks(entry, retryLimit).some((check) => !failing.includes(check));
      coverage.get(entry.task)?.add(entry, failed);
    }
  }

  const found = findingsOf(campaign, state);
  const doubted = doubts.result(found.findings);
  const unmatched = unmatchedIn({ ...found, doubts: doubted }, settings, campaign.status === 'complete');
  const facts: Omit<Summary, 'caveats'> = {
    format: 1,
    campaign: name,
    status: campaign.status,
    reason,
    subject: describeSubject(settings.subject),
    method: { ...settings.method, retryLimit },
    usage: usageOf(campaign, trials, sharedCalls),
    baseline: surveys.map((survey) => {
      const judgement = campaign.trial(survey.trial)?.judgement;
      return baselineRow(survey, faultless, judgement ? violationsAt(judgement, retryLimit) : [], retryLimit);
    }),
    ...strategies.results(),
    ...found,
    fixes: fixesOf(campaign, found.findings),
    notUpheld: notUpheld.result(found.findings),
    coverage: [...coverage.values()].map((tally) => tally.result()),
    errors: errorsOf(errors),
    doubts: doubted,
    ...(acceptedFor(settings).length > 0 && { unmatchedAcceptances: unmatched }),
  };
  const rejudged =
    retryLimit === settings.method.retryLimit
      ? []
      : [
          `The trials were judged again at retry limit ${retryLimit}. Plans that fail only at this limit were not shrunk or confirmed.`,
        ];
  const ofAccepted = [...unmatched.map(({ message }) => message), ...acceptanceNotes(found.findings, settings)];
  return {
    ...facts,
    caveats: caveatsOf(facts, [...guardNotices(settings.subject.guards), ...ofAccepted, ...notes, ...rejudged]),
  };
}
