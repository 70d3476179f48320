/** Which fresh trials a lead needs next, given those that it has had. */
import { checkOf } from '../../analysis/lead.ts';
import type { Arms, CampaignState } from '../../analysis/state.ts';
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
/** A task's controls serve its later leads too. So a lead bears only a part of their cost, and gets more of them. */
const OWN_SHARE_OF_CONTROLS = 0.5;
const CONTROLS_A_TRIAL = 1.5;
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

/** The fewest trials of each arm that could reach the bar, up to the limit. To be upheld it needs them all, so they run side by side. */
function fewestToReach(bar: number, { fresh, control }: Arms): Record<keyof Arms, number> {
  const couldReach = (trials: number, controls: number): boolean =>
    evidenceOf(
      { failed: fresh.failed + trials - fresh.trials, trials },
      { failed: control.failed, trials: Math.max(controls, control.trials) },
    ) >= bar;
  const controlsFor = (trials: number): number => Math.min(MAX_TRIALS, Math.floor(CONTROLS_A_TRIAL * trials));
  let { trials } = fresh;
  while (trials < MAX_TRIALS && !couldReach(trials, controlsFor(trials))) trials++;
  let controls = controlsFor(trials);
  while (controls > control.trials && couldReach(trials, controls - 1)) controls--;
  return { fresh: trials, control: controls };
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
  // Until it has failed again, one trial at a time and no control.
  const next = fresh.failed === 0 ? { fresh: fresh.trials + 1, control: 0 } : fewestToReach(bar, { fresh, control });
  const wants = [want(lead, lead.plan, next.fresh, lead.aim, worth), want(lead, [], next.control, lead.aim, worth)];
  // Of two wants of equal worth the first is met first, so it is the arm that lags.
  return { isSettled: false, wants: control.trials < CONTROLS_A_TRIAL * fresh.trials ? wants.reverse() : wants };
}
