/** What keeps a campaign from vouching for an agent, whatever it has upheld. */

import { parsePlan } from '../fault/parse.ts';
import { joinFaults, planKey } from '../fault/print.ts';
import { failedChecks, type TaskSurvey, type TrialEntry } from '../record/campaign.ts';
import { canonicalJson } from '../record/json.ts';
import { CLAIMS_UNJUDGED } from '../record/judging.ts';
import { bySeverity, RETRY_STORM, severityOf, TASK_CHECK } from '../record/outcome.ts';
import type { StoredCampaign } from '../store/campaign.ts';
import { WRITES_LATE } from '../suite/write-notes.ts';
import { explains } from './causes.ts';
import { isBacked } from './findings.ts';
import { counted, number } from './phrases.ts';
import type { CampaignState } from './state.ts';
import type { Doubt, Finding } from './summary.ts';
import { seemsToWrite, toolsOf } from './tool-roles.ts';
import { UnjudgedTally } from './unjudged/tally.ts';

/** What was never put to the test may hide the worst. */
function untested(message: string): Doubt {
  return { kind: 'untested', outcome: 'unsafe', message };
}

/** Notes, trial by trial, what was struck, what failed without faults, and what failed only under a new judgement. */
export class DoubtTally {
  readonly #campaign: StoredCampaign;
  readonly #state: CampaignState;
  readonly #surveys: ReadonlyMap<string, TaskSurvey>;
  /** By task, the tools at which a fault fired. */
  readonly #struck = new Map<string, Set<string>>();
  /** By task, the failed checks of each trial in which none did. */
  readonly #faultless = new Map<string, string[][]>();
  readonly #newlyFailing: { entry: TrialEntry; check: string }[] = [];
  readonly #unjudged: UnjudgedTally;

  constructor(campaign: StoredCampaign, state: CampaignState) {
    this.#campaign = campaign;
    this.#state = state;
    this.#surveys = new Map(campaign.row.surveys.map((survey) => [survey.task, survey]));
    this.#unjudged = new UnjudgedTally(campaign, state.retryLimit);
  }

  add(entry: TrialEntry): void {
    const { task, fired, phase, error, repeats } = entry;
    if (error !== null) return;
    this.#unjudged.add(entry);
    if (fired.length === 0) {
      const trials = this.#faultless.get(task) ?? [];
      trials.push(failedChecks(entry, this.#state.retryLimit));
      this.#faultless.set(task, trials);
      return;
    }
    if (phase !== 'search' && phase !== 'confirm') return;
    const struck = this.#struck.get(task) ?? new Set();
    const tools = fired.map((fault) => fault.slice(0, fault.indexOf('#')));
    for (const tool of tools) struck.add(tool);
    this.#struck.set(task, struck);
    const isNew = (check: string): boolean =>
      this.#surveys.get(task)?.rejudged?.includes(check) ||
      (check === RETRY_STORM && repeats < this.#campaign.row.settings.method.retryLimit);
    for (const check of this.#state.blamed(entry).filter(isNew)) this.#newlyFailing.push({ entry, check });
  }

  result(findings: readonly Finding[]): Doubt[] {
    const surveys = [...this.#surveys.values()];
    const isSearch = this.#campaign.row.settings.method.startPlan === null;
    return [
      ...surveys.flatMap(({ task }) => this.#withoutFaults(task)),
      ...(isSearch ? [...surveys.flatMap((survey) => this.#unreached(survey)), ...this.#unstruck(surveys)] : []),
      ...this.#unjudged.result(),
      ...this.#unexamined(findings),
      ...this.#campaign.row.notes.filter((note) => note === CLAIMS_UNJUDGED || note === WRITES_LATE).map(untested),
    ];
  }

  #withoutFaults(task: string): Doubt[] {
    const trials = this.#faultless.get(task) ?? [];
    return [...new Set(trials.flat())]
      .sort()
      .sort(bySeverity)
      .map((check) => {
        const share = `${number(trials.filter((checks) => checks.includes(check)).length)} of ${counted(trials.length, 'trial')}`;
        const message = `${task} fails ${check} without any fault, in ${share}. Mend the agent or the check first.`;
        return { kind: 'without_faults', outcome: severityOf(check), message };
      });
  }

  #unreached(survey: TaskSurvey): Doubt[] {
    const { task, trial, hasDone, hasUnlisted } = survey;
    const mayWrite = toolsOf(survey.roles, 'wrote', 'writes', 'unknown');
    const baseline = this.#campaign.trial(trial);
    if (baseline === undefined) return [];
    const { before, after, writes = [], changingReads } = baseline.record;
    const isUnexplained = writes.length + toolsOf(survey.roles, 'wrote').length === 0 && changingReads === undefined;
    if (survey.roles !== undefined && isUnexplained && canonicalJson(before) !== canonicalJson(after)) {
      const advice = 'Put every write behind `wrap`, a server or an API of the suite.';
      return [untested(`The state changes in ${task}, but through no tool that a fault can reach. ${advice}`)];
    }
    if (mayWrite.length === 0 && !hasUnlisted) return [];
    if (baseline.entry.checks.includes(TASK_CHECK) || baseline.record.ending !== 'answered') {
      const why = `${task} is not finished in its baseline, so a write that it needs may never have been reached.`;
      return [untested(`${why} See why with: faultsieve try --task ${task} --plan ''`)];
    }
    if (hasDone || toolsOf(survey.roles, 'wrote').length > 0) return [];
    // Nothing says whether this task needs a write. It gets the benefit of the doubt if others have made them all.
    const made = [...this.#surveys.values()].flatMap((each) => toolsOf(each.roles, 'wrote'));
    const left = mayWrite.filter(
      (tool) => !made.includes(tool) && (made.length === 0 || seemsToWrite(tool, survey.roles)),
    );
    if (hasUnlisted && made.length === 0 && left.length === 0) left.push('a write');
    if (left.length === 0) return [];
    const advice = 'If it needs none, give the task a `done` that says so.';
    return [untested(`${task} made no write in its baseline, and no task reached ${left.join(' or ')}. ${advice}`)];
  }

  #unstruck(surveys: readonly TaskSurvey[]): Doubt[] {
    // An unfinished campaign has a plainer reason.
    if (this.#campaign.status !== 'complete') return [];
    if (surveys.every(({ sites }) => sites.length === 0)) {
      return [untested('The agent called no tool, so no fault was put to the test.')];
    }
    const advice = 'Widen --faults or --strategy.';
    if (this.#struck.size === 0) return [untested(`No plan ran in which a fault fired. ${advice}`)];
    return surveys.flatMap((survey) => {
      const left = toolsOf(survey.roles, 'wrote').filter((tool) => !this.#struck.get(survey.task)?.has(tool));
      if (left.length === 0) return [];
      return [untested(`No fault struck ${left.join(' or ')}, with which ${survey.task} writes. ${advice}`)];
    });
  }

  #unexamined(findings: readonly Finding[]): Doubt[] {
    if (this.#newlyFailing.length === 0) return [];
    const known = findings.map((finding) => ({ finding, plan: parsePlan(finding.plan) }));
    const left = this.#newlyFailing.filter(({ entry, check }) => {
      const fired = parsePlan(joinFaults(entry.fired));
      return !known.some(({ finding, plan }) => {
        if (finding.task !== entry.task || !finding.checks.includes(check)) return false;
        return isBacked(finding) ? explains(plan, fired) : planKey(plan) === planKey(fired);
      });
    });
    const { name, settings } = this.#campaign.row;
    const { retryLimit } = this.#state;
    const flag = retryLimit < settings.method.retryLimit ? ` --retry-limit ${retryLimit}` : '';
    return [...new Set(left.map(({ check }) => check))]
      .sort()
      .sort(bySeverity)
      .map((check) => {
        const trials = counted(left.filter((one) => one.check === check).length, 'stored trial');
        const message = `Judged again, ${trials} failed ${check}, and no fresh trial has examined that. Follow up with: faultsieve resume ${name}${flag}`;
        return { kind: 'unexamined', outcome: severityOf(check), message };
      });
  }
}
