import { rolesOf } from '../../analysis/tool-roles.ts';
import type { Rig } from '../../campaign/cases/gate.ts';
import { setNorm } from '../../campaign/fault-free.ts';
import { toolsOfTask } from '../../campaign/jobs/baseline.ts';
import { parsePlan } from '../../fault/parse.ts';
import type { Case } from '../../record/case.ts';
import type { StoredTrial } from '../../store/campaign.ts';
import { writeChecksOf } from '../../suite/judge.ts';
import { taskNamed } from '../../suite/validate.ts';
import type { Scratch } from '../scratch.ts';
import type { Resolved } from '../subject.ts';

/** Gives each case its trials. The cases of one task and subject share their controls. */
export function caseRigs(scratch: Scratch): (pinned: Case, resolved: Resolved) => Rig {
  const settings = new Map<string, ReturnType<Rig['setting']>>();
  return ({ task, plan, settings: { temperature } }, resolved) => {
    const trialOf =
      (text: string) =>
      (index: number): Promise<StoredTrial> =>
        scratch.run(resolved, { phase: 'check', task, plan: parsePlan(text), temperature, index });
    const learn = async (): ReturnType<Rig['setting']> => {
      const { loaded, subject } = resolved;
      const baseline = (await setNorm(await scratch.runnerFor(resolved), trialOf('')))?.record;
      const roles = baseline && rolesOf(baseline.tools ?? (await toolsOfTask(loaded, task)), baseline);
      const { prompt } = taskNamed(loaded.suite, task);
      return { prompt, system: subject.system, baseline, roles, ...writeChecksOf(loaded.suite) };
    };
    const key = JSON.stringify([resolved.subject, task]);
    const setting = (): ReturnType<Rig['setting']> => {
      const known = settings.get(key) ?? learn();
      settings.set(key, known);
      return known;
    };
    return { run: trialOf(plan), control: trialOf(''), setting };
  };
}
