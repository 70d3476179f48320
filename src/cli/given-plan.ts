import { toolsOfTask } from '../campaign/baseline-phase.ts';
import type { Plan } from '../fault/fault.ts';
import { parsePlan } from '../fault/parse.ts';
import { validatePlan } from '../fault/validate.ts';
import { UsageError } from '../record/errors.ts';
import type { LoadedSuite } from '../suite/suite.ts';
import { taskNamed } from '../suite/validate.ts';
import { textFlag } from './flags/values.ts';

export const planFlags = {
  task: textFlag('The task; may be left out when the suite has one only'),
  // The empty plan is the baseline, so this flag may have an empty value.
  plan: {
    ...textFlag('The faults, as in "tool#0:fail_before + tool#1:truncate"'),
    requiresArg: false,
    demandOption: true as const,
  },
};

/** The task and the plan of `try` and `shrink`, checked against the suite's real tools. */
export async function givenPlan(
  args: { task: string | undefined; plan: string },
  loaded: LoadedSuite,
): Promise<{ task: string; plan: Plan }> {
  const { tasks, payloads } = loaded.suite;
  if (args.task === undefined && tasks.length > 1) {
    throw new UsageError(`Name a task with --task. Choose from: ${tasks.map(({ id }) => id).join(', ')}.`);
  }
  const { id: task } = taskNamed(loaded.suite, args.task ?? tasks[0]?.id ?? '');
  const plan = parsePlan(args.plan);
  validatePlan(plan, await toolsOfTask(loaded, task), payloads);
  return { task, plan };
}
