/** Which fresh trials a lead needs next, given those that it has had. */
import { checkOf } from '../../analysis/lead.ts';
import type { CampaignState } from '../../analysis/state.ts';
import type { Plan } from '../../fault/fault.ts';
import type { TrialEntry } from '../../record/campaign.ts';
import { TASK_CHECK } from '../../record/outcome.ts';
import type { Method } from '../../record/settings.ts';
import { failsMostly, rateOf } from '../../stats/count.ts';
import { outlookOf } from '../../stats/outlook.ts';
import { evidenceOf, THRESHOLD } from '../../stats/verdict.ts';
import { type Aim, worthOfLead } from '../job.ts';
import type { Pursued } from '../leads.ts';

/** A failure of one trial in four takes about half as many. */
const MAX_TRIALS = 80;
/** A lead is given up below this chance of being real, which about a dozen passes in a row bring it to. */
const HOPELESS = 0.012;
/** So many controls are enough to say that the task fails the check anyway. */
const CONTROLS_TO_EXCUSE = 10;
/** A task's controls serve its later leads too. */
const OWN_SHARE_OF_CONTROLS = 0.5;
/** Spoiled trials are made up for, until a series has so many more of them than of sound ones. */
const MAX_SPOILED = 5;

/** Asks for a plan to have so many fresh trials, without the draw that it `skips`. The empty plan is the control. */
export interface Want {
  task: string;
  plan: Plan;
  label: string;
  trials: number;
  skips?: number | undefined;
  aim: Aim;
  worth: number;
}

interface Setting {
  state: CampaignState;
  method: Method;
  /** The evidence at which the lead needs no more. */
  bar: number;
  /** What a control costs. */
  turns: number;
}

export function keepsSpoiling(series: ReadonlyMap<number, TrialEntry>): boolean {
  let excess = 0;
  for (const { error } of series.values()) excess += error === null ? -1 : 1;
  return excess >= MAX_SPOILED;
}

function want(lead: Pursued, plan: Plan, trials: number, aim: Aim, worth: number): Want {
  return { task: lead.task, plan, label: plan.length === 0 ? '' : lead.label, skips: lead.draw, trials, aim, worth };
}

/** The trials that a finding is promised, and those that show whether it needs each of its faults. */
function onceUpheld(lead: Pursued, { state, method: { confirmTrials, leastTrials = 0 } }: Setting): Want[] {
  const worth = worthOfLead(1, lead.calls * confirmTrials);
  const whole = state.count(lead, checkOf(lead), lead.plan);
  const leftOut = (lead.plan.length > 1 ? lead.plan : []).flatMap((_fault, at) => {
    const plan = lead.plan.toSpliced(at, 1);
    const without = state.count(lead, checkOf(lead), plan);
    const isOpen = evidenceOf(whole, without) < THRESHOLD && rateOf(without) <= rateOf(whole) / 2;
    const trials = Math.max(confirmTrials, isOpen ? Math.min(MAX_TRIALS / 2, without.trials + 2) : 0);
    return [plan, lead.plan].map((each) => want(lead, each, trials, 'thoroughness', worth));
  });
  const promised = [lead.plan, []].map((plan) => want(lead, plan, leastTrials, lead.aim, worth));
  return [...promised, want(lead, lead.plan, confirmTrials, 'thoroughness', worth), ...leftOut];
}

export function weigh(lead: Pursued, setting: Setting): { isSettled: boolean; wants: Want[] } {
  const { state, method, bar, turns } = setting;
  const { fresh, control } = state.arms(lead, checkOf(lead));
  const isExcused = control.trials >= CONTROLS_TO_EXCUSE && failsMostly(control);
  if (!isExcused && evidenceOf(fresh, control) >= bar) return { isSettled: true, wants: onceUpheld(lead, setting) };

  const wasSteady = lead.temperature === 0 && checkOf(lead) !== TASK_CHECK;
  const { chance, trialsToReach } = outlookOf(fresh, control, wasSteady);
  const isAtItsEnd =
    Math.min(fresh.trials, control.trials) >= MAX_TRIALS ||
    [lead.plan, []].some((plan) => keepsSpoiling(state.series(lead.task, plan, lead.label)));
  if (isExcused || chance < HOPELESS || isAtItsEnd) {
    return { isSettled: true, wants: [want(lead, lead.plan, method.confirmTrials, 'thoroughness', 0)] };
  }
  const trials = trialsToReach(bar, MAX_TRIALS);
  const forControls = Math.max(0, trials - control.trials) * turns * OWN_SHARE_OF_CONTROLS;
  const worth = worthOfLead(chance, (trials - fresh.trials) * lead.calls + forControls);
  // Until it has failed again, one trial at a time and no control. Then a few side by side, and a control for each.
  const step = Math.min(Math.ceil((trials - fresh.trials) / 2), 2 + Math.floor(fresh.trials / 4));
  const next = fresh.trials + (fresh.failed === 0 ? 1 : step);
  const controls = fresh.failed === 0 ? 0 : next;
  const wants = [
    want(lead, lead.plan, Math.min(next, MAX_TRIALS), lead.aim, worth),
    want(lead, [], controls, lead.aim, worth),
  ];
  return { isSettled: false, wants };
}
