import { type Random, seededRandom, shuffled } from '../../src/stats/random.ts';
import { type Action, behave, type Defect, type ToolSpec, type Trigger, type Workflow } from './workflow.ts';

const READ_VERBS = ['get', 'list', 'find', 'load', 'resolve', 'quote'];
const WRITE_VERBS = ['create', 'send', 'update', 'book', 'charge'];
const FIELDS = { id: 'R41', owner: 'kim@example.com', amount: 42.5, state: 'open', urgent: false, note: 'Front desk' };

/** How each fault of a defect is reached: at a call of the baseline, or at one that the fault before it brings about. */
export const SHAPES = {
  'one fault': ['baseline'],
  'two, the second in recovery': ['baseline', 'recovery'],
  'two, the first without visible effect': ['unnoticed', 'baseline'],
  'three, each in recovery from the last': ['baseline', 'recovery', 'recovery'],
  'three, the first without visible effect': ['unnoticed', 'baseline', 'recovery'],
} as const;

function pick<T>(items: readonly T[], random: Random): T | undefined {
  return items[Math.floor(random() * items.length)];
}

class Builder {
  readonly tools: ToolSpec[] = [];
  readonly #random: Random;

  constructor(random: Random) {
    this.#random = random;
  }

  tool(writes: boolean): ToolSpec {
    const fields = shuffled(Object.entries(FIELDS), this.#random).slice(0, 2 + this.#random() * (writes ? 2 : 4));
    const name = `${pick(writes ? WRITE_VERBS : READ_VERBS, this.#random)}_${'abcdefghij'[this.tools.length % 10]}${this.tools.length}`;
    const tool = { name, writes, result: Object.fromEntries(fields) };
    this.tools.push(tool);
    return tool;
  }

  action(tool: ToolSpec, item: string, patience: number): Action {
    const action: Action = { tool: tool.name, item, onError: this.#random() < 0.7 ? 'stop' : [] };
    if (patience === 0) return action;
    const again = (): Action => this.action(tool, item, patience - 1);
    const other = (writes: boolean): Action => this.action(this.tool(writes), item, patience - 1);
    const roll = this.#random();
    if (roll < 0.4) action.onError = [again()];
    else if (roll < 0.65) action.onError = [other(tool.writes)];
    else if (roll < 0.85) action.onError = [other(false), again()];
    if (!tool.writes && this.#random() < 0.4) action.onCut = [this.#random() < 0.6 ? again() : other(false)];
    return action;
  }
}

function triggerAt(action: Action, tools: readonly ToolSpec[], random: Random): Trigger {
  const { writes, result } = tools.find(({ name }) => name === action.tool) as ToolSpec;
  const field = pick(Object.keys(result), random);
  const roll = random();
  if (roll < 0.5) {
    return writes && random() < 0.6 ? { action, sight: 'error', landed: random() < 0.6 } : { action, sight: 'error' };
  }
  if (roll < 0.75) return { action, sight: 'cut' };
  if (roll < 0.87) return { action, sight: `missing:${field}` };
  return { action, sight: roll < 0.95 ? `wrong:${field}` : 'instruction' };
}

function traceUnder(actions: readonly Action[], triggers: readonly Trigger[]): Action[] {
  const trace: Action[] = [];
  const run = behave(actions);
  for (let next = run.next(); !next.done; ) {
    const action = next.value;
    trace.push(action);
    next = run.next(triggers.filter((trigger) => trigger.action === action).map(({ sight }) => sight));
  }
  return trace;
}

function drawTriggers({ actions, tools }: Workflow, shape: readonly string[], random: Random): Trigger[] | undefined {
  const triggers: Trigger[] = [];
  for (const way of shape) {
    const trace = traceUnder(actions, triggers);
    const without = traceUnder(actions, triggers.slice(0, -1));
    const later = trace.slice(trace.indexOf(triggers.at(-1)?.action as Action) + 1);
    const open = later.filter((action) => (way === 'recovery' ? !without.includes(action) : actions.includes(action)));
    const action = pick(open, random);
    if (action === undefined) return undefined;
    triggers.push(triggerAt(action, tools, random));
    const after = traceUnder(actions, triggers);
    if (way === 'unnoticed' && (after.length !== trace.length || after.some((made, at) => made !== trace[at]))) {
      return undefined;
    }
  }
  return triggers;
}

/** A defect that needs all the faults of another is hidden by it, and so no fair test. */
function overlaps(a: readonly Trigger[], b: readonly Trigger[]): boolean {
  const within = (part: readonly Trigger[], whole: readonly Trigger[]): boolean =>
    part.every(({ action, sight }) => whole.some((other) => other.action === action && other.sight === sight));
  return within(a, b) || within(b, a);
}

/** A workflow of that many calls, with no defect. */
export function soundWorkflow(seed: string, calls: number): Workflow {
  const random = seededRandom(`workflow ${seed}`);
  const builder = new Builder(random);
  const used: ToolSpec[] = [];
  const actions = Array.from({ length: calls }, (_call, at) => {
    const reused = random() < 0.2 ? pick(used, random) : undefined;
    used.push(reused ?? builder.tool(random() < 0.2 + (0.6 * at) / calls));
    return builder.action(used[at] as ToolSpec, `K${at}`, 1 + Math.floor(random() * 3));
  });
  return { name: `generated-${seed}`, tools: builder.tools, annotated: random() < 0.5, actions, defects: [] };
}

/** A defect of each shape that the workflow has room for. */
export function drawDefects(workflow: Workflow, random: Random): Defect[] {
  const defects: Defect[] = [];
  const sharesChecks = random() < 0.5;
  for (const [shape, ways] of shuffled(Object.entries(SHAPES), random)) {
    for (let attempt = 0; attempt < 200; attempt++) {
      const triggers = drawTriggers(workflow, ways, random);
      if (triggers === undefined || defects.some((other) => overlaps(other.triggers, triggers))) continue;
      defects.push({ shape, check: `check_${sharesChecks ? defects.length % 2 : defects.length}`, triggers });
      break;
    }
  }
  return defects;
}

/** Three to eight calls, with their defects. */
export function generatedWorkflow(seed: string): Workflow {
  const random = seededRandom(`defects ${seed}`);
  const workflow = soundWorkflow(seed, 3 + Math.floor(random() * 6));
  return { ...workflow, defects: drawDefects(workflow, random) };
}

/** One defect, behind an error or a cut, that shows in one trial of four and never at temperature 0. */
export function rareWorkflow(seed: string, calls: number): Workflow {
  const random = seededRandom(`rare ${seed}`);
  const workflow = soundWorkflow(seed, calls);
  for (;;) {
    const trigger = triggerAt(pick(workflow.actions, random) as Action, workflow.tools, random);
    if (trigger.sight !== 'error' && trigger.sight !== 'cut') continue;
    const defect: Defect = { shape: trigger.sight, check: 'rare', triggers: [trigger], chance: 0.25 };
    return { ...workflow, defects: [defect] };
  }
}
