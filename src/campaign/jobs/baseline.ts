import { rolesOf } from '../../analysis/tool-roles.ts';
import { searchedKindOf } from '../../fault/catalogue.ts';
import { successOf } from '../../fault/fault.ts';
import { canNameTool } from '../../fault/parse.ts';
import { hasUnsearchedFields } from '../../fault/searched-fields.ts';
import { FaultSpace } from '../../fault/space.ts';
import { volatileIn } from '../../model/masks/volatile.ts';
import { failedChecks, type TaskSurvey } from '../../record/campaign.ts';
import { UsageError } from '../../record/errors.ts';
import type { Method } from '../../record/settings.ts';
import { type Call, siteOf, type Tool } from '../../record/tool.ts';
import { strategyNamed } from '../../search/catalogue.ts';
import type { Search } from '../../search/strategy.ts';
import { failsMostly } from '../../stats/count.ts';
import { seededRandom } from '../../stats/random.ts';
import type { StoredTrial } from '../../store/campaign.ts';
import { hasUnlistedTools } from '../../suite/apis.ts';
import { fingerprintBesideChecks } from '../../suite/fingerprint.ts';
import { writeChecksOf } from '../../suite/judge.ts';
import type { LoadedSuite } from '../../suite/suite.ts';
import { taskNamed } from '../../suite/validate.ts';
import { learnMasks } from '../../trial/learn-masks.ts';
import { listTools } from '../../trial/stage.ts';
import { requireKeepableCap } from '../fault-free.ts';
import type { Order, TrialRunner } from '../runner.ts';
import { settleAll, times } from '../settle.ts';

/** A baseline that fails gets this many trials, to tell a broken task from bad luck. */
const TRIALS_WHEN_FAILING = 5;

export interface Baseline {
  survey: TaskSurvey;
  /** The trial that search builds on, and the sample whose replies it shares. */
  trial: StoredTrial;
  sample: string;
  space: FaultSpace;
}

export function baselineOf(baselines: readonly Baseline[], task: string): Baseline {
  return baselines.find(({ survey }) => survey.task === task) as Baseline;
}

/** The checks that a task fails with no fault, from those that each of its unspoiled baselines failed. */
export function failingAnyway(trials: readonly (readonly string[])[]): string[] {
  return [...new Set(trials.flat())].filter((check) =>
    failsMostly({ failed: trials.filter((checks) => checks.includes(check)).length, trials: trials.length }),
  );
}

function sampleNumbered(index: number): string {
  return `baseline:${index}`;
}

export function baselineOrder({ settings }: TrialRunner, task: string, index: number): Order {
  return {
    phase: 'baseline',
    task,
    plan: [],
    temperature: settings.method.temperature,
    index,
    sample: sampleNumbered(index),
  };
}

/** A suite whose tools cannot even be listed is broken, and no model call should be spent on it. */
export async function toolsOfTask(loaded: LoadedSuite, task: string): Promise<readonly Tool[]> {
  try {
    const tools = await listTools(loaded, taskNamed(loaded.suite, task));
    const odd = tools.find(({ name }) => !canNameTool(name));
    if (odd === undefined) return tools;
    throw new Error(`No plan can name the tool ${JSON.stringify(odd.name)}. Give it a name without spaces, # or +.`);
  } catch (error) {
    throw error instanceof Error ? new UsageError(error.message) : error;
  }
}

interface Measured {
  trial: StoredTrial;
  failing: string[];
}

async function measure(runner: TrialRunner, task: string): Promise<Measured> {
  const { retryLimit } = runner.settings.method;
  const run = (index: number): Promise<StoredTrial> => runner.run(baselineOrder(runner, task, index));
  const checksOf = ({ entry }: StoredTrial): string[] => failedChecks(entry, retryLimit);

  let first = await run(0);
  if (first.entry.error !== null) first = await run(1);
  if (first.entry.error !== null)
    throw new UsageError(`The baseline of the task ${task} cannot run. ${first.entry.error}`);
  if (checksOf(first).length === 0) return { trial: first, failing: [] };

  const trials = (await settleAll(times(TRIALS_WHEN_FAILING, run))).filter(({ entry }) => entry.error === null);
  const cleanest = trials.toSorted((a, b) => checksOf(a).length - checksOf(b).length)[0];
  return { trial: cleanest ?? first, failing: failingAnyway(trials.map(checksOf)) };
}

function sitesOf(calls: readonly Call[], space: FaultSpace): TaskSurvey['sites'] {
  const atTools = calls.flatMap((call, position) => {
    const faults: Record<string, number> = {};
    for (const kind of space.faultsAt(calls, position).map(searchedKindOf)) faults[kind] = (faults[kind] ?? 0) + 1;
    return call.index < 0 ? [] : [{ site: siteOf(call), faults }];
  });
  const atModel = new Map<string, Record<string, number>>();
  for (const fault of space.faultsAtModel(calls)) {
    atModel.set(siteOf(fault), { [fault.kind]: (atModel.get(siteOf(fault))?.[fault.kind] ?? 0) + 1 });
  }
  return [...atTools, ...[...atModel].map(([site, faults]) => ({ site, faults }))];
}

function partlySearchedIn(calls: readonly Call[]): string[] {
  const long = calls.filter((call) => hasUnsearchedFields(successOf(call) ?? { content: [] }));
  return [...new Set(long.map(({ tool }) => tool))];
}

/** What a strategy is told of a campaign. */
export function searchFor(strategy: string, baselines: readonly Baseline[], method: Method): Search {
  const tasks = baselines.map(({ survey, trial, space }) => ({ id: survey.task, calls: trial.record.calls, space }));
  return { tasks, method, random: seededRandom(`${method.seed}:${strategy}`) };
}

/** Measures the tasks, and masks from then on whatever varies between two executions of one. */
async function measureAndMask(runner: TrialRunner, tasks: readonly string[], learns: boolean): Promise<Measured[]> {
  const { campaign, loaded, signal } = runner;
  const measured = await settleAll(tasks.map((task) => measure(runner, task)));
  for (const { entry, record } of learns ? measured.map(({ trial }) => trial) : []) {
    const spec = runner.specOf(baselineOrder(runner, entry.task, entry.index));
    runner.masks = await learnMasks(spec, record, { loaded, signal, replyOf: (key) => campaign.reply(key)?.body });
  }
  return measured;
}

/** So that a report can tell a strategy that ran in full from one that a cap cut short. */
function countPlans(baselines: readonly Baseline[], method: Method): void {
  const surveys = new Map(baselines.map(({ survey }) => [survey.task, survey]));
  for (const name of method.strategies) {
    for (const { task } of strategyNamed(name).probes?.(searchFor(name, baselines, method)) ?? []) {
      const plans = surveys.get(task)?.plans ?? {};
      plans[name] = (plans[name] ?? 0) + 1;
    }
  }
}

/** Runs each task without faults, and derives from its calls where faults can go. */
export async function runBaselines(runner: TrialRunner): Promise<Baseline[]> {
  const { loaded, campaign } = runner;
  const { method, inherits } = campaign.row.settings;
  const { tasks, faults } = method;
  const tools = new Map<string, readonly Tool[]>();
  for (const task of tasks) tools.set(task, await toolsOfTask(loaded, task));

  campaign.update({ phase: 'baseline' });
  runner.progress.begin('baseline', tasks.length);
  // Masks are part of every reply's key, so a campaign that has got past its baselines keeps those that it has.
  const learns = campaign.row.surveys.length === 0 && !inherits;
  if (learns) runner.masks = [];
  // A baseline's replies are of no use once the masks change. So one task goes first, and teaches most of them.
  const first = await measureAndMask(runner, tasks.slice(0, 1), learns);
  const measured = [...first, ...(await measureAndMask(runner, tasks.slice(1), learns))];
  requireKeepableCap(
    runner,
    measured.map(({ trial }) => trial),
  );

  const { masks } = runner;
  const shared = {
    ...{ faults, samples: measured.flatMap(({ trial }) => trial.record.calls), ownPayloads: loaded.suite.payloads },
    isFirstSpace: method.space === undefined,
    volatileIn: masks && ((result: string) => volatileIn(result, masks)),
  };
  const baselines = measured.map(({ trial, failing }): Baseline => {
    const { task, key, index } = trial.entry;
    runner.takeAsNorm(trial);
    const known = trial.record.tools ?? tools.get(task) ?? [];
    const space = new FaultSpace({ ...shared, tools: known, modelRequests: trial.record.modelRequests });
    const { prompt, done } = taskNamed(loaded.suite, task);
    const survey = {
      ...{ task, prompt, trial: key, failing, sites: sitesOf(trial.record.calls, space), plans: {} },
      ...{ roles: rolesOf(known, trial.record), hasDone: done !== undefined },
      ...(hasUnlistedTools(loaded.suite) && { hasUnlisted: true as const }),
      partlySearched: partlySearchedIn(trial.record.calls),
      ...writeChecksOf(loaded.suite),
      setup: fingerprintBesideChecks(loaded.suite),
    };
    return { survey, trial, sample: sampleNumbered(index), space };
  });
  countPlans(baselines, method);
  const settings = { ...campaign.row.settings, ...(masks && { masks }) };
  campaign.update({ surveys: baselines.map(({ survey }) => survey), settings });
  return baselines;
}
