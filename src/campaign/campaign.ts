import { type Candidate, isFollowUp } from '../record/campaign.ts';
import { Halt, type HaltReason, isCapReached, messageOf } from '../record/errors.ts';
import { TASK_CHECK } from '../record/outcome.ts';
import type { Phase } from '../record/trial.ts';
import type { Assessment } from '../report/assessment.ts';
import { runBaselines } from './baseline-phase.ts';
import { ConfirmPhase, firstOfEachCause } from './confirm-phase.ts';
import { suspectsOfFreshTrials, withoutKnown } from './follow-ups.ts';
import { Lab, type LabOptions } from './lab.ts';
import { runSearch } from './search-phase.ts';
import { candidateKey, shrinkSuspects } from './shrink-phase.ts';
import { splitSuspects } from './splitting.ts';
import { Standings } from './standings.ts';
import { type Suspect, suspectsOfPlan, suspectsOfSearch } from './suspects.ts';

// The parts of what is left of a budget that search and then shrinking may use, what they keep back included.
const SEARCH_SHARE = 0.9;
const SHRINK_SHARE = 0.6;
/** With less of the budget left than this, another pass could find failures but not confirm them. */
const LEAST_WORTH_A_PASS = 0.1;

function allowanceFor(lab: Lab, share: number): number {
  const { usedShare } = lab.budget;
  return usedShare + (1 - usedShare) * share;
}

function enter(lab: Lab, phase: Phase, share?: number): void {
  lab.enter(phase);
  const allowance = share === undefined ? Number.POSITIVE_INFINITY : allowanceFor(lab, share);
  lab.allowance = () => allowance;
}

/** Confirms some of the candidates, and then any other harm that their fresh trials showed. */
async function confirmAndFollowUp(
  lab: Lab,
  standings: Standings,
  chosen: readonly Candidate[],
  all: readonly Candidate[],
): Promise<Assessment[]> {
  const phase = new ConfirmPhase(lab);
  enter(lab, 'confirm');
  // What showed before a cap was reached is still listed, as unconfirmed.
  const capReached = await phase.confirm(chosen).catch((error: unknown) => {
    if (isCapReached(error)) return error;
    throw error;
  });
  const followed: Suspect[] = [];
  const followUps: Candidate[] = [];
  while (lab.settings.method.startPlan === null) {
    const known = [...all, ...followUps];
    const suspects = suspectsOfFreshTrials(lab, phase.fresh, phase.assess(known), followed);
    if (suspects.length === 0) break;
    followed.push(...suspects);
    enter(lab, 'shrink', SHRINK_SHARE);
    followUps.push(...withoutKnown(await shrinkSuspects(lab, suspects, new Set()), known));
    standings.update([...all, ...followUps]);
    if (capReached) break;
    enter(lab, 'confirm');
    await phase.confirm([...chosen, ...followUps]);
  }
  if (capReached) throw capReached;
  return phase.assess([...chosen, ...followUps]);
}

/** False when the budget left a plan unshrunk. */
async function shrinkAndConfirm(
  lab: Lab,
  standings: Standings,
  suspects: readonly Suspect[],
  { withVariants }: { withVariants: boolean },
): Promise<boolean> {
  const refuted = new Set<string>();
  let finished = true;
  for (const isLastRound of [false, true]) {
    enter(lab, 'shrink', SHRINK_SHARE);
    const refusedBefore = lab.refusals;
    const candidates = await shrinkSuspects(lab, suspects, refuted);
    standings.update(candidates);

    // On a tight budget, harm is settled before undone tasks, and every cause before its variants.
    const leads = firstOfEachCause(candidates);
    if (lab.refusals > 0) {
      const harmful = leads.filter(({ checks }) => checks[0] !== TASK_CHECK);
      if (harmful.length > 0) await confirmAndFollowUp(lab, standings, harmful, candidates);
      if (withVariants) await confirmAndFollowUp(lab, standings, leads, candidates);
    }
    const assessments = await confirmAndFollowUp(lab, standings, withVariants ? candidates : leads, candidates);
    for (const { candidate, checks, status } of assessments) {
      if (status !== 'unconfirmed' || isLastRound || isFollowUp(candidate)) continue;
      for (const check of checks) refuted.add(candidateKey(candidate.task, candidate.plan, check));
    }
    finished = lab.refusals === refusedBefore;
    if (refuted.size === 0) break;
  }
  return finished;
}

/** Trials that a pass has run are stored, so the next one repeats them for free and carries on where it was cut. */
async function runPhases(lab: Lab): Promise<void> {
  const { startPlan, tasks } = lab.settings.method;
  enter(lab, 'baseline');
  const baselines = await runBaselines(lab);
  const given = startPlan === null ? undefined : await suspectsOfPlan(lab, tasks[0] ?? '', startPlan);
  const standings = new Standings(lab.campaign);
  // A capped campaign that was stopped while confirming finishes that before it buys more search.
  for (let isCatchingUp = lab.budget.isCapped && lab.campaign.row.candidates.length > 0; ; isCatchingUp = false) {
    const usedBefore = lab.budget.usedShare;
    enter(lab, 'search');
    const allowance = isCatchingUp ? 0 : allowanceFor(lab, SEARCH_SHARE);
    const searched = given !== undefined || (await runSearch(lab, baselines, allowance));
    let suspects = given ?? suspectsOfSearch(lab);
    if (!searched) {
      enter(lab, 'shrink', SHRINK_SHARE);
      suspects = [...(await splitSuspects(lab, baselines, suspects)), ...suspects];
    }
    // While there is more to search, a new cause is worth more than a variant of a known one.
    const shrunk = await shrinkAndConfirm(lab, standings, suspects, { withVariants: searched });
    if (searched && shrunk) {
      standings.complete();
      return lab.dropAbandonedErrors();
    }
    const { usedShare } = lab.budget;
    if (1 - usedShare < LEAST_WORTH_A_PASS || (usedShare === usedBefore && !isCatchingUp)) {
      if (!searched) await shrinkAndConfirm(lab, standings, suspects, { withVariants: true });
      throw new Halt(
        'budget',
        'The budget ended the search early, with enough kept back to confirm what it had found. To search on, a tenth of the cap must be free.',
      );
    }
  }
}

/** Holds the campaign while `work` runs, and records how that ended. Resolves to why it halted, if it did. */
export async function conduct(options: LabOptions, work: (lab: Lab) => Promise<void>): Promise<HaltReason | undefined> {
  const { campaign } = options;
  const release = campaign.lock();
  try {
    campaign.update({ status: 'running', reason: null });
    const lab = new Lab(options);
    await work(lab).finally(() => lab.close());
    campaign.update({ status: 'complete', phase: null });
    return undefined;
  } catch (error) {
    const isPause = error instanceof Halt && (error.reason === 'quota' || error.reason === 'errors');
    campaign.update({ status: isPause ? 'paused' : 'stopped', reason: messageOf(error) });
    if (error instanceof Halt) return error.reason;
    throw error;
  } finally {
    release();
  }
}

/** Runs a campaign, or what is left of it. */
export function runCampaign(options: LabOptions): Promise<HaltReason | undefined> {
  return conduct(options, runPhases);
}
