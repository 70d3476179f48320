import { seededRandom } from '../../src/stats/random.ts';
import type { Cover } from './cover.ts';
import { drawDefects } from './generated.ts';
import { type Action, behave, type Sight, type Trigger, type Workflow } from './workflow.ts';

/** A fault, by all that a workflow's agent and defects can tell of it. */
interface Strike {
  action: Action;
  sights: Sight[];
  landed?: boolean;
  lasting?: boolean;
}

/** Defects by their triggers, in the order of their calls. */
interface Branch {
  defect?: number;
  next: Map<Action, Map<string, Branch>>;
}

function keyOf({ sight, landed }: Pick<Trigger, 'sight' | 'landed'>): string {
  return landed === undefined ? sight : `${sight} ${landed}`;
}

/** In the plan's favour, one fault loses all the fields at any call, and other edits still show beside it. */
function editsAt(action: Action, { tools }: Workflow): Strike[] {
  const fields = Object.keys(tools.find(({ name }) => name === action.tool)?.result ?? {});
  const edits = [
    fields.map((field) => `missing:${field}`),
    ...fields.map((field) => [`wrong:${field}`]),
    ['instruction'],
  ];
  return edits.map((sights) => ({ action, sights }));
}

function troublesAt(action: Action): Strike[] {
  return [
    { action, sights: ['error'], landed: true },
    { action, sights: ['error'], landed: false },
    { action, sights: ['error'], landed: false, lasting: true },
    { action, sights: ['cut'] },
  ];
}

/** Each call of the trial, with what the plan made of it. */
function trialOf({ actions }: Workflow, plan: readonly Strike[]): Strike[] {
  const trial: Strike[] = [];
  const run = behave(actions);
  for (let next = run.next(); !next.done; next = run.next(trial.at(-1)?.sights ?? [])) {
    const action = next.value;
    const outage = trial.find((call) => call.lasting && call.action.tool === action.tool);
    const here = outage ? [outage] : plan.filter((strike) => strike.action === action);
    trial.push({ ...here[0], action, sights: here.flatMap(({ sights }) => sights) });
  }
  return trial;
}

/** The trials of every plan that starts so, and has up to `room` more faults that all fire. */
function* trialsFrom(workflow: Workflow, plan: readonly Strike[], room: number): Generator<Strike[]> {
  const trial = trialOf(workflow, plan);
  yield trial;
  if (room === 0) return;
  const last = plan.at(-1);
  const edits = last === undefined ? [] : editsAt(last.action, workflow);
  const lastEdit = edits.findIndex(({ sights }) => sights[0] === last?.sights[0]);
  const later = trial.slice(trial.findIndex(({ action }) => action === last?.action) + 1);
  for (const strike of [
    ...(lastEdit < 0 ? [] : edits.slice(lastEdit + 1)),
    ...later.flatMap(({ action, lasting }) => (lasting ? [] : [...troublesAt(action), ...editsAt(action, workflow)])),
  ]) {
    yield* trialsFrom(workflow, [...plan, strike], room - 1);
  }
}

function branchFor(root: Branch, triggers: readonly Trigger[]): Branch {
  return triggers.reduce(({ next }, trigger) => {
    const atCall = next.get(trigger.action) ?? new Map<string, Branch>();
    const branch = atCall.get(keyOf(trigger)) ?? { next: new Map() };
    next.set(trigger.action, atCall.set(keyOf(trigger), branch));
    return branch;
  }, root);
}

function defectsShown({ defect, next }: Branch, trial: readonly Strike[]): number[] {
  const deeper = trial.flatMap(({ action, sights, landed }) => {
    const keys = new Set(sights.flatMap((sight) => [sight, keyOf({ sight, landed })]));
    return [...keys].flatMap((key) => next.get(action)?.get(key) ?? []);
  });
  return [...(defect === undefined ? [] : [defect]), ...deeper.flatMap((branch) => defectsShown(branch, trial))];
}

/**
 * The defects that the generator plants in a workflow over many draws, each weighted by how often, and for every plan
 * within the depth those that it shows.
 */
export function coverOf(workflow: Workflow, depth: number, draws: number): Cover {
  const random = seededRandom(`draws ${workflow.name}`);
  const root: Branch = { next: new Map() };
  const weights: number[] = [];
  for (let draw = 0; draw < draws; draw++) {
    for (const { triggers } of drawDefects(workflow, random)) {
      const branch = branchFor(root, triggers);
      branch.defect ??= weights.push(0) - 1;
      weights[branch.defect] = (weights[branch.defect] as number) + 1 / draws;
    }
  }
  const sets = new Map<string, number[]>();
  for (const trial of trialsFrom(workflow, [], depth)) {
    const shown = defectsShown(root, trial);
    sets.set(shown.join(), shown);
  }
  return { weights, sets: [...sets.values()] };
}
