import { kindNamed } from '../fault/catalogue.ts';
import { landsUnseen } from '../fault/cause.ts';
import type { Fault, Plan } from '../fault/fault.ts';
import { parsePlan } from '../fault/parse.ts';
import { joinFaults, planKey, printFault } from '../fault/print.ts';
import { blamedChecks } from '../record/campaign.ts';
import { guided } from '../search/guided.ts';
import type { StoredCampaign } from '../store/campaign.ts';
import { isOutOfBudget, type Lab } from './lab.ts';
import type { Suspect } from './suspects.ts';

/** Above temperature 0. A one-in-four failure shows within as many trials 9 times in 10. */
const WARM_TRIALS = 8;

/** The plan with the plain error that leaves the same state behind in place of each other error that search placed. */
export function plainFormOf(campaign: StoredCampaign, task: string, plan: Plan): Fault[] {
  const sites = campaign.row.surveys.find((survey) => survey.task === task)?.sites ?? [];
  return plan.map((fault) => {
    const isError = kindNamed(fault.kind).symptom.startsWith('error');
    if (!isError || fault.lasting || fault.kind === 'late_commit') return fault;
    const offered = sites.find(({ site }) => site.startsWith(`${fault.tool}#`))?.faults ?? {};
    const kinds = landsUnseen(fault) ? ['fail_after', 'fail_before'] : ['fail_before'];
    const kind = kinds.find((plain) => plain in offered);
    return kind === undefined || kinds.includes(fault.kind) ? fault : { ...fault, kind, params: {} };
  });
}

/**
 * Guided search lets a timeout do a plain error's work. Where plain errors fail alike, the suspect takes those, and so
 * shrinks to the same plan as its variants. A trial that fails here is the shrinker's first too, and is paid for once.
 */
export async function withPlainErrors(lab: Lab, suspect: Suspect): Promise<Suspect> {
  const { task, faults, checks, temperature, origin } = suspect;
  if (origin.strategy !== guided.name || (faults.length === 1 && temperature === lab.settings.method.temperature))
    return suspect;
  const given = parsePlan(joinFaults(faults));
  const plan = plainFormOf(lab.campaign, task, given);
  if (planKey(plan) === planKey(given)) return suspect;
  try {
    for (let index = 0; index < (temperature === 0 ? 1 : WARM_TRIALS); index++) {
      const { entry } = await lab.run({ phase: 'shrink', task, plan, temperature, index });
      const failed = blamedChecks(lab.campaign.row, entry);
      const failsAlike = entry.allFired && checks.every((check) => failed.includes(check));
      if (failsAlike) return { ...suspect, faults: plan.map(printFault) };
    }
  } catch (error) {
    if (!isOutOfBudget(error)) throw error;
  }
  return suspect;
}
