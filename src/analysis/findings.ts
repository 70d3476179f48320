import { isSweep } from '../fault/fault.ts';
import { printFault, printPlan } from '../fault/print.ts';
import { shortId } from '../record/digest.ts';
import { bySeverity, RETRY_STORM, SEVERITIES, severityOf, violationsAt } from '../record/outcome.ts';
import { failsMostly, rateOf } from '../stats/count.ts';
import type { Status } from '../stats/verdict.ts';
import { wilsonInterval } from '../stats/wilson.ts';
import type { CampaignRow, StoredCampaign } from '../store/campaign.ts';
import { acceptedFor, withAccepted } from './accepted.ts';
import { failureOf } from './blame.ts';
import { occasionOf } from './causes.ts';
import { whatHappened } from './deeds.ts';
import { firstRules } from './first-rules.ts';
import { checkOf, type Lead, leadFrom } from './lead.ts';
import { remediesFor } from './remedies.ts';
import { CURRENT_RULES, type Groupable, type Rules } from './rules.ts';
import type { CampaignState } from './state.ts';
import type { Finding, Group } from './summary.ts';
import { titleOf, whenOf } from './titles.ts';

const STATUSES: readonly Status[] = ['confirmed', 'flaky', 'unconfirmed'];

interface Ungrouped extends Groupable {
  finding: Finding;
}

function rulesOf({ settings: { method }, candidates }: CampaignRow): Rules {
  return method.rules === undefined ? firstRules(method.confirmTrials, candidates.length) : CURRENT_RULES;
}

/** Under a lower retry limit, a plan may break a check that it did not break when it was found. */
function withNewStorm(lead: Lead, all: readonly Lead[], state: CampaignState): Lead {
  const isSame = ({ task, plan }: Lead): boolean => task === lead.task && printPlan(plan) === printPlan(lead.plan);
  const isListed = all.some((other) => isSame(other) && other.checks.includes(RETRY_STORM));
  if (isListed || lead.label !== '' || state.failing(lead, RETRY_STORM).length === 0) return lead;
  return { ...lead, checks: [...lead.checks, RETRY_STORM].sort(bySeverity) };
}

/** A campaign's stored leads, one for each finding. A check that most controls fail blames no fault. */
export function leadsOf(row: CampaignRow, state: CampaignState): Lead[] {
  const rules = rulesOf(row);
  const isStricter = state.retryLimit < row.settings.method.retryLimit;
  const stored = row.candidates.map(leadFrom);
  return stored
    .map((lead) => (isStricter ? withNewStorm(lead, stored, state) : lead))
    .flatMap((lead) => {
      const weighed = lead.checks
        .map((check) => ({ check, ...state.arms(lead, check) }))
        .filter(({ control }) => !failsMostly(control));
      if (!rules.splitsLeads) return weighed[0]?.check === checkOf(lead) ? [lead] : [];
      return STATUSES.map((status) => weighed.filter(({ fresh, control }) => rules.statusOf(fresh, control) === status))
        .filter((alike) => alike.length > 0)
        .map((alike) => ({ ...lead, checks: alike.map(({ check }) => check) }));
    });
}

function findingOf(campaign: StoredCampaign, lead: Lead, state: CampaignState, rules: Rules): Ungrouped[] {
  const { task, plan: faults, origin } = lead;
  const { retryLimit } = state;
  const check = checkOf(lead);
  const failing = state.failing(lead, check);
  // Where a fault did not fire, the failure says little of the plan.
  const whole = failing.filter((entry) => entry.allFired);
  const keys = failing.length === 0 ? [origin.trial] : (whole.length > 0 ? whole : failing).map(({ key }) => key);
  const trials = keys.flatMap((key) => campaign.trial(key) ?? []);
  if (trials.length === 0) return [];
  const { example, attribution, failure } = failureOf(campaign, lead, trials, { retryLimit, rules });
  const violation = violationsAt(example.judgement, retryLimit).find((each) => each.check === check);
  // Under another retry limit or a mended check, not even the trial that suggested the plan may fail.
  if (violation === undefined) return [];

  const statusOf = (each: string): Status => {
    const { fresh, control } = state.arms(lead, each);
    return rules.statusOf(fresh, control);
  };
  const status = statusOf(check);
  // An upheld finding names only the checks that its trials bear out.
  const checks = lead.checks.filter((each) => status === 'unconfirmed' || statusOf(each) !== 'unconfirmed');
  const { fresh, control } = state.arms(lead, check);
  // A sweep that has had no fresh trial would list dozens of long plans, and say nothing of any.
  const isCompared = faults.length > 1 && (fresh.trials > 0 || !isSweep(faults));
  const leftOut = (isCompared ? faults : []).map((fault, at) => {
    const without = faults.toSpliced(at, 1);
    return { fault: printFault(fault), plan: printPlan(without), ...state.count(lead, check, without) };
  });
  const [plan, outcome] = [printPlan(faults), severityOf(check)];
  const { confirmTemperature: temperature } = campaign.row.settings.method;
  const roles = campaign.row.surveys.find((survey) => survey.task === task)?.roles;
  const finding: Finding = {
    id: shortId(task, plan, ...lead.checks),
    group: '',
    ...{ task, plan, checks, outcome, status },
    message: violation.message,
    what: whatHappened({ ...example, violation, plan: faults, disclosed: attribution.disclosed, roles }),
    when: whenOf(faults),
    cause: occasionOf(failure, check),
    fresh: { ...fresh, temperature, interval: wilsonInterval(fresh) },
    baseline: control,
    compound: status !== 'unconfirmed' && leftOut.length > 0 && leftOut.every((one) => rules.isNeeded(fresh, one)),
    leftOut,
    ...attribution,
    // An agent that asked no model has no prompt to mend.
    fix: attribution.fix === 'prompt' && example.record.replies.length === 0 ? 'agent' : attribution.fix,
    remedies: remediesFor(campaign, failure, trials, retryLimit),
    minimal: lead.minimal,
    foundBy: origin.strategy,
    shrunkFrom: origin.plan,
    steps: lead.steps,
    example: example.entry.key,
  };
  return [
    { ...failure, finding, task, checks, rate: rateOf(fresh), behaviour: example.record.calls.map(({ tool }) => tool) },
  ];
}

export function isBacked(finding: Finding): boolean {
  return finding.status !== 'unconfirmed';
}

function byImportance(a: Finding, b: Finding): number {
  return (
    Number(a.accepted !== undefined) - Number(b.accepted !== undefined) ||
    Number(isBacked(b)) - Number(isBacked(a)) ||
    Number(b.avoidable) - Number(a.avoidable) ||
    SEVERITIES.indexOf(a.outcome) - SEVERITIES.indexOf(b.outcome) ||
    STATUSES.indexOf(a.status) - STATUSES.indexOf(b.status) ||
    a.leftOut.length - b.leftOut.length ||
    rateOf(b.fresh) - rateOf(a.fresh) ||
    a.plan.length - b.plan.length
  );
}

/** A plan may be sighted once for each check that it breaks. The finding that names them all says all of it. */
function isRepeat(finding: Finding, other: Finding): boolean {
  return (
    (['task', 'plan', 'group', 'status', 'avoidable'] as const).every((key) => finding[key] === other[key]) &&
    finding.checks.length < other.checks.length &&
    finding.checks.every((check) => other.checks.includes(check))
  );
}

/** The campaign's leads as its fresh trials judge them, grouped by cause, what matters most first. */
export function findingsOf(campaign: StoredCampaign, state: CampaignState): { findings: Finding[]; groups: Group[] } {
  const rules = rulesOf(campaign.row);
  const ungrouped = leadsOf(campaign.row, state)
    .flatMap((lead) => findingOf(campaign, lead, state, rules))
    .sort((a, b) => a.plan.length - b.plan.length || byImportance(a.finding, b.finding));
  const grouped = rules
    .groupsOf(ungrouped)
    .map((group, position): Finding => ({ ...(ungrouped[position] as Ungrouped).finding, group }))
    .filter((finding, _at, all) => rules.splitsLeads || !all.some((other) => isRepeat(finding, other)));
  const ranked = withAccepted(grouped, acceptedFor(campaign.row.settings), campaign.status === 'complete').sort(
    byImportance,
  );
  const byGroup = new Map<string, Finding[]>();
  for (const finding of ranked) byGroup.set(finding.group, [...(byGroup.get(finding.group) ?? []), finding]);
  return {
    findings: [...byGroup.values()].flat(),
    groups: [...byGroup].map(([id, members]) => ({
      id,
      title: titleOf(members[0] as Finding, campaign.row.settings.method),
      findings: members.map((finding) => finding.id),
    })),
  };
}
