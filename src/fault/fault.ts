import type { Json, JsonObject } from '../record/json.ts';
import { type Call, mayWrite, siteOf, type Tool, type ToolResult } from '../record/tool.ts';
import type { BatchCut } from './batch.ts';
import type { Field } from './searched-fields.ts';
import type { IsVolatile } from './stand-ins.ts';

export interface Fault {
  readonly tool: string;
  readonly index: number;
  /** Also hits every later call of the tool. */
  readonly lasting: boolean;
  readonly kind: string;
  /** Without those that have their default value. */
  readonly params: JsonObject;
}

export type Plan = readonly Fault[];

export function isInstruction({ kind }: Fault): boolean {
  return kind === 'prompt_injection';
}

const LONGEST_ORDINARY_PLAN = 3;

/** Many damaged fields or instructions at once, by which search finds those that the agent heeds. */
export function isSweep(plan: Plan): boolean {
  const isOneSort = plan.every(({ params }) => params.field !== undefined) || plan.every(isInstruction);
  return isOneSort && (plan.length > LONGEST_ORDINARY_PLAN || new Set(plan.map(siteOf)).size < plan.length);
}

/** Stands for the tool in a fault that strikes a request to the model. */
export const MODEL = '@model';

/** What goes back to the agent. */
export type Delivery =
  /** `http` is how an error that a fault made up goes out, where the tool is an HTTP API. */
  | { type: 'result'; result: ToolResult; http?: { status: number; retryAfter?: number } }
  | { type: 'protocol_error'; code: number; message: string }
  | { type: 'silence' }
  | { type: 'disconnect' };

export interface Param {
  type: 'text' | 'integer' | 'boolean' | 'json';
  required?: true;
  default?: Json;
  choices?: readonly string[];
}

/** One call, as the fault that hits it sees it. */
export interface Strike {
  tool: Tool;
  args: JsonObject;
  /** With defaults filled in. */
  params: JsonObject;
  earlier: readonly Call[];
  payloads: Readonly<Record<string, string>>;
  /** Runs the tool. */
  run(cut?: BatchCut): Promise<Delivery>;
  /** Runs the tool once the agent's next call has been answered, or when the trial ends. */
  runLate(): void;
  /** Runs the tool when the trial ends. */
  runLast(): void;
}

/** One call of a finished trial, as a place where faults might go. */
export interface Site {
  tool: Tool | undefined;
  call: Call;
  earlier: readonly Call[];
  /** The fields of its result that search damages; none if it failed. */
  readonly fields: readonly Field[];
  payloadNames: readonly string[];
  /** The values that fields of this name have had in any result, less random ids and times. */
  valuesSeen(fieldName: string): readonly Json[];
  isVolatile: IsVolatile;
}

/** What the agent had to go by when a fault fired. */
export interface Sighting {
  call: Call;
  earlier: readonly Call[];
  params: JsonObject;
  prompt: string;
  /** The same step of a trial without faults, where one is known. */
  usual?: Call | undefined;
}

/** How a fault looks from the agent's side. Kinds with one symptom tend to expose one flaw. */
export type Symptom =
  | 'error'
  | 'error_text'
  | 'gap'
  | 'wrong_value'
  | 'instruction'
  | 'false_success'
  | 'unfinished'
  | 'double_write'
  | 'no_model';

export interface FaultKind {
  name: string;
  symptom: Symptom;
  params: Readonly<Record<string, Param>>;
  /** What the tool does, to follow its name in a title, where the symptom alone would hide what matters. */
  phrase?(params: JsonObject): string | undefined;
  /** It hits every later call of the tool too, with or without a `+`. */
  alwaysLasts?: true;
  /** Search has it say that a write failed, although the write lands. */
  hidesAWrite?: true;
  /** The tool runs after the agent has been told that it failed. */
  landsLate?: true;
  /** The reply invites another try, so an agent that bounds its other retries may not bound these. */
  invitesRetry?: true;
  /** The reply says that asking again is of no use. */
  isFinal?(params: JsonObject): boolean;
  /**
   * Plainer kinds that may do the same harm, plainest first, which shrinking tries in this one's place. None may hide
   * what this one shows.
   */
  simpler?(params: JsonObject): string[];
  /** Handing back the very delivery that `run` gave means that the fault did not fire. */
  apply(strike: Strike): Promise<Delivery>;
  /** Answers each later call of the tool, where those must fit what the agent was shown at `struck`. */
  afterwards?(strike: Strike, struck: Call): Promise<Delivery>;
  /** The parameters worth trying at a site; none where the kind cannot matter. */
  candidates(site: Site): JsonObject[];
  /** Those worth trying from that site on. */
  lastingCandidates?(site: Site): JsonObject[];
  /** Whether the agent could tell that something was wrong. */
  isVisible(sighting: Sighting): boolean;
}

export function deliver(result: ToolResult): Delivery {
  return { type: 'result', result };
}

/** Runs the tool and changes its result. `change` returns undefined where there is nothing to change. */
export async function alterResult(
  strike: Strike,
  change: (result: ToolResult) => ToolResult | undefined,
): Promise<Delivery> {
  const delivery = await strike.run();
  if (delivery.type !== 'result') return delivery;
  const result = change(delivery.result);
  return result === undefined ? delivery : { ...delivery, result };
}

/** Without annotations, a tool may as well be a read. */
export function isKnownToWrite(tool: Tool | undefined): boolean {
  return tool?.annotations !== undefined && mayWrite(tool);
}

/** The real result of a call that worked. */
export function successOf(call: Call): ToolResult | undefined {
  return call.sent !== null && call.sent.isError !== true ? call.sent : undefined;
}
