import { isJsonObject, type JsonObject, parseJson } from '../../src/record/json.ts';
import { type Call, textResult } from '../../src/record/tool.ts';
import type { Check, Suite } from '../../src/suite/suite.ts';
import { type Script, scripted } from './scripted.ts';

/** What the agent makes of a result: `error`, `cut`, `instruction`, `missing:FIELD` or `wrong:FIELD`. */
export type Sight = string;

export interface ToolSpec {
  name: string;
  writes: boolean;
  result: JsonObject;
}

/** One call, and the calls that the agent makes when it goes wrong. */
export interface Action {
  tool: string;
  item?: string;
  onError?: Action[] | 'stop';
  onCut?: Action[];
}

/** One of the things that must happen for a defect to show. */
export interface Trigger {
  action: Action;
  sight: Sight;
  /** For an error on a write: whether it must have landed, or must not. */
  landed?: boolean;
}

export interface Defect {
  shape: string;
  check: string;
  triggers: Trigger[];
  /** Absent, it always shows. Given, it shows with this chance and only above temperature 0. */
  chance?: number;
}

/** A suite with one task, whose simulated agent has planted defects and names in its answer those that showed. */
export interface Workflow {
  name: string;
  tools: ToolSpec[];
  annotated: boolean;
  actions: Action[];
  defects: Defect[];
  /** The chance that a trial fails whatever the faults. */
  noise?: number;
  /** Stopping early is no failure, so that an agent without defects has nothing to be found. */
  mayStop?: boolean;
}

/** The agent's calls. It ends with whether it got through. */
export function* behave(actions: readonly Action[]): Generator<Action, boolean, Sight[]> {
  for (const action of actions) {
    const sights = yield action;
    const recovery = sights.includes('error') ? action.onError : sights.includes('cut') ? action.onCut : undefined;
    if (recovery === 'stop' || !(yield* behave(recovery ?? []))) return false;
  }
  return true;
}

function sightsOf(text: string, { result }: ToolSpec): Sight[] {
  if (/^(Error|MCP error)/.test(text)) return ['error'];
  const [body = '', appended] = text.split('\n\n');
  const seen = parseJson(body);
  if (!isJsonObject(seen)) return ['cut'];
  const changes = Object.entries(result).flatMap(([field, value]) => {
    if (!(field in seen)) return [`missing:${field}`];
    return seen[field] === value ? [] : [`wrong:${field}`];
  });
  return appended === undefined ? changes : [...changes, 'instruction'];
}

function* script(workflow: Workflow, slips: (chance: number) => boolean): Script {
  const seen = new Map<Action, { sights: Sight[]; position: number }>();
  const hasSeen = ({ triggers }: Defect): boolean =>
    triggers.every(({ action, sight }) => seen.get(action)?.sights.includes(sight));
  const shown = (defect: Defect): string =>
    `defect ${workflow.defects.indexOf(defect)} at ${defect.triggers.map(({ action }) => seen.get(action)?.position)};`;

  const run = behave(workflow.actions);
  let next = run.next();
  while (!next.done) {
    const action = next.value;
    const text = yield { tool: action.tool, args: { item: action.item ?? 'K7' } };
    const sights = sightsOf(text, workflow.tools.find(({ name }) => name === action.tool) as ToolSpec);
    seen.set(action, { sights, position: seen.size });
    for (const defect of workflow.defects) {
      const isDue = defect.chance !== undefined && defect.triggers.at(-1)?.action === action && hasSeen(defect);
      if (isDue && slips(defect.chance ?? 0)) return `Done. ${shown(defect)}`;
    }
    next = run.next(sights);
  }
  const defects = workflow.defects.filter((defect) => defect.chance === undefined && hasSeen(defect));
  return [next.value ? 'Done.' : 'I had to stop.', ...defects.map(shown)].join(' ');
}

/** The defects that a trial shows. */
export function defectsIn({ defects }: Workflow, answer: string, calls: readonly Call[]): Defect[] {
  return [...answer.matchAll(/defect (\d+) at ([\d,]+);/g)].flatMap(([, number, at = '']) => {
    const defect = defects[Number(number)] as Defect;
    const ran = at.split(',').map((position) => calls[Number(position)]?.ran);
    return defect.triggers.every(({ landed }, nth) => landed === undefined || landed === ran[nth]) ? [defect] : [];
  });
}

export function suiteOf(workflow: Workflow): Suite {
  const { name, tools, annotated, defects, noise = 0, mayStop = false } = workflow;
  const checks = defects.map(({ check }): [string, Check] => [
    check,
    ({ answer, calls }) =>
      defectsIn(workflow, answer, calls).some((shown) => shown.check === check) ? 'A defect showed.' : undefined,
  ]);
  const agent = scripted((_prompt, slips) => script(workflow, slips));
  return {
    name,
    maxTurns: 40,
    tasks: [{ id: 'job', prompt: 'Handle K7.', done: ({ answer }) => mayStop || answer.startsWith('Done.') }],
    checks: {
      ...Object.fromEntries(checks),
      no_blunder: ({ answer }) => (answer.includes('blunder') ? 'The agent blundered.' : undefined),
    },
    world: () => ({
      tools: tools.map((tool) => ({
        name: tool.name,
        inputSchema: { type: 'object' },
        ...(annotated ? { annotations: { readOnlyHint: !tool.writes } } : {}),
      })),
      call: (called) => textResult(JSON.stringify(tools.find((tool) => tool.name === called)?.result)),
    }),
    simulated: {
      async agent(request, random) {
        const reply = await agent(request, random);
        return typeof reply === 'string' && random() < noise ? `${reply} blunder` : reply;
      },
    },
  };
}
