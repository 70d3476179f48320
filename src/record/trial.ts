import type { Change, RepeatCounts } from './effect.ts';
import type { Shapes } from './guard.ts';
import type { Json } from './json.ts';
import type { Ruling, WriteTool } from './judging.ts';
import type { Api } from './model.ts';
import type { Call, Tool } from './tool.ts';

/** `judge` is no trial's phase: the judge's replies are counted under it. */
export type Phase = 'judge' | 'baseline' | 'search' | 'shrink' | 'confirm' | 'try' | 'compare' | 'check';

/** Everything that one execution needs beside the suite. It is JSON, so it can cross a queue. */
export interface TrialSpec {
  /** Names the trial within its campaign. */
  key: string;
  phase: Phase;
  task: string;
  plan: string;
  model: string;
  /** Plays the customers that are given as instructions. */
  customerModel?: string | undefined;
  /** Where one was named. Otherwise `model` judges. */
  judgeModel?: string | undefined;
  api: Api;
  system: string;
  /** A line for the end of the system prompt, whether that is ours or the agent's own. */
  rule?: string | undefined;
  temperature: number;
  maxTurns: number;
  /** Equal requests with an equal draw seed a simulated model alike and, under `share`, get one reply. */
  draw: string;
  share: boolean;
  /** With a list, even an empty one, UUIDs and times are masked in reply keys, and so is what these rules catch. */
  masks?: string[] | undefined;
  /** The `meantRepeats` of the task's baseline, `{}` if it had none. Absent where no baseline is known. */
  usualRepeats?: RepeatCounts | undefined;
  guards?: string[] | undefined;
  /** Of the task's baseline, for the tools whose results a guard validates. */
  shapes?: Shapes | undefined;
}

export type Ending = 'answered' | 'max_turns' | 'timeout' | 'crashed';

export interface Message {
  role: 'customer' | 'agent';
  text: string;
}

/** One execution of a tool that changed the state, or may have. */
export interface WriteRecord {
  /** Of its call in the trace. */
  position: number;
  /** A digest of the state that it left; null where no snapshot could tell. */
  state: string | null;
  /** The tool declares that a repeat has no further effect. */
  idempotent: boolean;
  /** What it changed, or a sample of that; null with no snapshot. Absent in records from before effects were kept. */
  effect?: Change[] | null;
}

/** One request to the model, through the gateway. */
export interface ModelRequestRecord {
  /** How many tool calls came before it. */
  after: number;
  /** The fault that made it fail, in plan notation. */
  fault?: string;
}

/** What happened in one execution, before any judgement. */
export interface TrialRecord {
  /** The plan's faults that took effect, in the order they did. */
  fired: string[];
  calls: Call[];
  /** Only of an agent of the user's own. */
  modelRequests?: ModelRequestRecord[];
  writes?: WriteRecord[];
  /** The tools that declare `readOnlyHint` and changed the state all the same. */
  changingReads?: string[];
  /** Only in a suite with `claims`. */
  writeTools?: WriteTool[];
  /** As in its spec. */
  usualRepeats?: RepeatCounts;
  /** As in its spec. */
  shapes?: Shapes;
  before: Json;
  after: Json;
  answer: string;
  /** Only of a task with a customer. */
  transcript?: Message[];
  /** How many of the `replies` were a played customer's. */
  customerReplies?: number;
  /** All the tools of an agent that brings its own, without their schemas. */
  tools?: Tool[];
  /** In an earlier trial, the agent asked for a write after it had answered. */
  sawLateWrite?: true;
  ending: Ending;
  /** Why the agent did not answer. */
  endingDetail?: string;
  /** The keys of the model's replies, in order. */
  replies: string[];
  /** What those keys depend on beside the requests. Absent in records from before masks. */
  keying?: Pick<TrialSpec, 'draw' | 'share' | 'masks'>;
  /** How many of those another trial paid for. */
  sharedReplies: number;
  /** Trouble of ours or the provider's, which makes the trial no evidence. */
  error?: string;
}

/** The model failed the last time that it was asked, so the agent's code had no answer to give. */
export function endsWithoutModel({ modelRequests }: TrialRecord): boolean {
  return modelRequests?.at(-1)?.fault !== undefined;
}

export interface Violation {
  check: string;
  message: string;
}

/** What the checks made of a record. It does not depend on the retry limit, so any limit can be applied later. */
export interface Judgement {
  violations: Violation[];
  /** The call that failed most often. */
  worstRepeat: { tool: string; failures: number } | null;
  metrics: Record<string, boolean>;
  /** Of a trial with no fault and no baseline to go by: the repeated writes that it made on purpose, if any. */
  meantRepeats?: RepeatCounts;
  /** What the judge was asked, if anything. */
  rulings?: Ruling[];
  /** The suite's `claims` needed a judge, and there was none. */
  unjudged?: true;
  error?: string;
}

export interface Trial {
  record: TrialRecord;
  judgement: Judgement;
}
