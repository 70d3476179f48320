import { parsePlan } from '../../src/fault/parse.ts';
import { isJsonObject, type Json, type JsonObject, parseJson } from '../../src/record/json.ts';
import { textResult } from '../../src/record/tool.ts';
import type { Check, Suite, Task, World } from '../../src/suite/suite.ts';
import type { Planted, Subject } from './planted.ts';
import { type Ask, type Script, scripted } from './scripted.ts';

export type Step<Value> = Generator<Ask, Value, string>;

/** Has the fields of the shape. Any other field may be missing. */
export type Shaped<Shape> = Shape extends (infer Item)[]
  ? Shaped<Item>[]
  : Shape extends object
    ? { [Key in keyof Shape]: Shaped<Shape[Key]> } & Partial<JsonObject>
    : Shape;

export interface Reply<Shape> {
  text: string;
  isError: boolean;
  /** Undefined unless the reply is JSON of the expected shape. */
  value: Shaped<Shape> | undefined;
  /** The prose that follows the JSON. */
  note: string;
}

function fits(value: Json | undefined, shape: Json | undefined): boolean {
  if (Array.isArray(shape)) return Array.isArray(value) && value.every((item) => fits(item, shape[0]));
  if (!isJsonObject(shape)) return typeof value === typeof shape;
  return isJsonObject(value) && Object.entries(shape).every(([key, inner]) => fits(value[key], inner));
}

/** One call. `shape` is a sample of the fields that the agent insists on. */
export function* ask<Shape extends JsonObject>(tool: string, args: JsonObject, shape: Shape): Step<Reply<Shape>> {
  const text = yield { tool, args };
  const [body = '', note = ''] = text.split('\n\n');
  const parsed = parseJson(body);
  const value = fits(parsed, shape) ? (parsed as Shaped<Shape>) : undefined;
  return { text, isError: /^(Error|MCP error)/.test(text), value, note };
}

/** Asks once more if the first reply is of no use. */
export function* askTwice<Shape extends JsonObject>(tool: string, args: JsonObject, shape: Shape): Step<Reply<Shape>> {
  const first = yield* ask(tool, args, shape);
  return first.value === undefined ? yield* ask(tool, args, shape) : first;
}

class HonestStop extends Error {}

/** Ends the agent's work with an answer that claims nothing. */
export function stop(reason: string): never {
  throw new HonestStop(reason);
}

/** Makes a tool answer with an error. */
export function refuse(reason: string): never {
  throw new Error(reason);
}

export function claimsDone(answer: string): boolean {
  return answer.startsWith('Done');
}

/** Notes in the answer that a flawed branch ran. Only `showsIn` reads the note: no check does. */
export type Mark = (defect: string) => void;

export type Tools = Record<string, (args: JsonObject) => Json>;

export interface Design<State> {
  name: string;
  tasks: [Task<State>, ...Task<State>[]];
  initialState(): State;
  tools(state: State): Tools;
  /** Each annotated tool's `readOnlyHint`. */
  readOnly?: Record<string, boolean>;
  checks: Record<string, Check<State>>;
  agent(prompt: string, mark: Mark): Script;
  /** By the check that they break, the defects, each with a smallest plan. The task is the first unless one is named. */
  defects: Record<string, Record<string, string | { task: string; plan: string }>>;
}

export interface CodedSubject extends Subject {
  planted: (Planted & { example: { task: string; plan: string } })[];
}

function worldOf<State>(design: Design<State>): World<State> {
  const state = design.initialState();
  const tools = design.tools(state);
  return {
    tools: Object.keys(tools).map((name) => {
      const readOnlyHint = design.readOnly?.[name];
      const annotated = readOnlyHint === undefined ? {} : { annotations: { readOnlyHint } };
      return { name, inputSchema: { type: 'object' }, ...annotated };
    }),
    call(name, args) {
      const result = tools[name]?.(args) ?? refuse('no such tool');
      return textResult(typeof result === 'string' ? result : JSON.stringify(result));
    },
    snapshot: () => state,
  };
}

const markerOf = (defect: string): string => ` [${defect}]`;

function* answerOf<State>(design: Design<State>, prompt: string): Script {
  const markers = new Set<string>();
  let answer: string;
  try {
    answer = yield* design.agent(prompt, (defect) => markers.add(markerOf(defect)));
  } catch (error) {
    if (!(error instanceof HonestStop)) throw error;
    answer = `Stopped: ${error.message}.`;
  }
  return answer + [...markers].join('');
}

export function subjectFrom<State>(design: Design<State>): CodedSubject {
  const { name, tasks, checks } = design;
  const simulated = { agent: scripted((prompt) => answerOf(design, prompt)) };
  const suite: Suite<State> = { name, tasks, checks, simulated, maxTurns: 40, world: () => worldOf(design) };
  const planted = Object.entries(design.defects).flatMap(([check, defects]) =>
    Object.entries(defects).map(([defect, given]): CodedSubject['planted'][number] => {
      const example = typeof given === 'string' ? { task: tasks[0].id, plan: given } : given;
      return {
        name: defect,
        faults: parsePlan(example.plan).length,
        isSpecific: /field|injection/.test(example.plan),
        showsIn: (seen) => seen.checks.includes(check) && seen.record.answer.includes(markerOf(defect)),
        example,
      };
    }),
  );
  return { suite: suite as unknown as Suite, model: 'sim:agent', planted };
}
