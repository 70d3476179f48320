import { parsePlan } from '../fault/parse.ts';
import { blamedChecks, type TrialEntry } from '../record/campaign.ts';
import { isCapReached } from '../record/errors.ts';
import { TASK_CHECK } from '../record/outcome.ts';
import type { Baseline } from './baseline-phase.ts';
import { AllowanceSpent, type Lab } from './lab.ts';
import type { Suspect } from './suspects.ts';

const LABEL = 'split';

function keyOf({ task, plan }: Pick<TrialEntry, 'task' | 'plan'>): string {
  return `${task}\n${plan}`;
}

/** The checks that each plan of the search broke, at the search's own temperature. */
function resultsOfSearch({ campaign, settings }: Lab): Map<string, string[]> {
  const results = new Map<string, string[]>();
  for (const entry of campaign.entries()) {
    const counts = entry.phase === 'search' && entry.temperature === settings.method.temperature;
    if (counts && entry.fired.length <= 1) results.set(keyOf(entry), blamedChecks(campaign.row, entry));
  }
  return results;
}

/**
 * A search that a cap has cut leaves failures whose faults it never tried alone. One trial of each, which shares the
 * baseline's replies, costs far less than shrinking. It proves nothing: a fault that fails is only one more suspect.
 */
export async function splitSuspects(
  lab: Lab,
  baselines: readonly Baseline[],
  suspects: readonly Suspect[],
): Promise<Suspect[]> {
  const { temperature } = lab.settings.method;
  const results = resultsOfSearch(lab);
  const found: Suspect[] = [];
  const isExplained = ({ task, faults, checks }: Suspect): boolean =>
    checks
      .filter((check, at) => at === 0 || check !== TASK_CHECK)
      .every((check) => faults.some((plan) => results.get(keyOf({ task, plan }))?.includes(check)));

  const tryAlone = async (suspect: Suspect, fault: string): Promise<void> => {
    const { task } = suspect;
    const { sample } = baselines.find(({ survey }) => survey.task === task) as Baseline;
    const plan = parsePlan(fault);
    const { entry } = await lab.run({ phase: 'shrink', label: LABEL, task, plan, temperature, index: 0, sample });
    const checks = blamedChecks(lab.campaign.row, entry);
    results.set(keyOf({ task, plan: fault }), checks);
    if (checks.length > 0)
      found.push({ ...suspect, faults: [fault], checks, origin: { ...suspect.origin, trial: entry.key } });
  };

  lab.progress.begin('split', 0);
  try {
    for (const suspect of suspects.filter((each) => each.faults.length > 1 && each.temperature === temperature)) {
      for (const plan of suspect.faults) {
        if (!isExplained(suspect) && !results.has(keyOf({ task: suspect.task, plan }))) await tryAlone(suspect, plan);
      }
    }
  } catch (error) {
    if (!(error instanceof AllowanceSpent || isCapReached(error))) throw error;
  }
  return found;
}
