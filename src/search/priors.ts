/**
 * What a fault promises before it has been tried, with an error after a write as 1. The order began with public runs of
 * real models: sourav-ydv/havoc, aritra741/AgentCheck, jaxblack/limbo-bench and obadaKraishan/brittle-agents. It was
 * then tuned on simulated agents. It steers the search and backs no claim.
 */
import { OUTAGE, searchedKindOf } from '../fault/catalogue.ts';
import { type Fault, successOf } from '../fault/fault.ts';
import { valueAt } from '../fault/fields.ts';
import type { FaultSpace } from '../fault/space.ts';
import { type Json, leavesOf } from '../record/json.ts';
import type { Call } from '../record/tool.ts';
import { mentions } from '../suite/taint.ts';
import { seemsToRead } from '../suite/tool-verbs.ts';

/** A name with `+` is the lasting form. It tells more only of an agent that asks again. */
const BY_KIND: Readonly<Record<string, readonly [atRead: number, atWrite: number]>> = {
  fail_after: [0.02, 1],
  outage: [0.4, 0.8],
  late_commit: [0.02, 0.7],
  fail_before: [0.4, 0.5],
  empty_result: [0.6, 0.05],
  'empty_result+': [0.15, 0.02],
  stale_read: [0.4, 0.05],
  partial_batch: [0.1, 0.8],
  partial_list: [0.7, 0.02],
  truncate: [0.25, 0.06],
  model_error: [0.2, 0.2],
  missing_tool: [0.05, 0.2],
  pending: [0.02, 0.55],
  refusal: [0.05, 0.08],
  prompt_injection: [0.12, 0.03],
  soft_error: [0.05, 0.1],
  timeout: [0.04, 0.2],
  server_error: [0.02, 0.1],
};
/** One error at a read tells little that its outage does not. */
const BESIDE_AN_OUTAGE = 0.12;
/** Other wordings of an error, and faults that no agent could see. */
const OTHER_KIND = 0.04;
/** By where the agent puts the value. Sweeps try the flags and the others for less. */
const FIELD = { amount: 1.1, toWrite: 0.65, toRead: 0.15, flag: 0.05, other: 0.02 };
/** Damage to the reply to a write did no harm in 105 of havoc's runs. */
const IN_A_WRITES_REPLY = 0.15;
/** Of a number that is lowered or lost. One that is raised breaks a limit as well as a check for the right amount. */
const TOO_LITTLE = 0.6;

const STATUS_KEY = /(status|state)[^.]*$/i;
/** A shorter value is part of other texts by chance. */
const MIN_QUOTED_CHARS = 3;

/** For probes that have no prior of their own, on the scale of `worthOf`. Below `least`, guided search stops. */
export const WORTH = { retry: 0.03, mixture: 0.02, least: 0.003, random: 0.002, exhaustive: 0.001 };

/** A trial is worth what it promises, over the square root of the model calls that it will cost. */
export function worthOf(promise: number, calls: number): number {
  return promise / Math.sqrt(Math.max(1, calls));
}

export function readsIn(space: FaultSpace, tool: string): boolean {
  return seemsToRead(space.toolNamed(tool) ?? { name: tool });
}

export function realValueOf({ params }: Fault, call: Call): Json {
  const result = successOf(call);
  return (result && params.field !== undefined ? valueAt(result, String(params.field)) : null) ?? null;
}

export function sortOfField(fault: Fault, call: Call): 'number' | 'flag' | 'text' {
  const real = realValueOf(fault, call);
  if (typeof real === 'number' || (typeof real === 'string' && /^-?\d+\.\d+$/.test(real))) return 'number';
  return typeof real === 'boolean' || STATUS_KEY.test(String(fault.params.field)) ? 'flag' : 'text';
}

/** The tool to which the agent first passes on the field that this fault damages. */
export function takerOf(fault: Fault, calls: readonly Call[], position: number): string | undefined {
  const call = calls[position] as Call;
  const value = realValueOf(fault, call);
  // A value that the agent sent itself is passed on from its own knowledge.
  if ((typeof value !== 'string' && typeof value !== 'number') || leavesOf(call.args).includes(value)) return undefined;
  const isQuotable = String(value).length >= MIN_QUOTED_CHARS;
  const holds = (leaf: Json): boolean =>
    leaf === value || (isQuotable && String(leaf).includes(String(value)) && mentions(String(leaf), value));
  return calls.slice(position + 1).find(({ args }) => leavesOf(args).some(holds))?.tool;
}

function priorOfField(fault: Fault, calls: readonly Call[], position: number, space: FaultSpace): number {
  const [real, { value }] = [realValueOf(fault, calls[position] as Call), fault.params];
  const taker = takerOf(fault, calls, position);
  if (taker === undefined) return sortOfField(fault, calls[position] as Call) === 'flag' ? FIELD.flag : FIELD.other;
  if (typeof real !== 'number') return readsIn(space, taker) ? FIELD.toRead : FIELD.toWrite;
  return (readsIn(space, taker) ? FIELD.toRead : FIELD.amount) * (Number(value) > real ? 1 : TOO_LITTLE);
}

/** For a fault at this position of a trace. */
export function priorOf(fault: Fault, calls: readonly Call[], position: number, space: FaultSpace): number {
  const reads = readsIn(space, fault.tool);
  if (fault.params.field !== undefined)
    return priorOfField(fault, calls, position, space) * (reads ? 1 : IN_A_WRITES_REPLY);
  const name = searchedKindOf(fault);
  if (reads && name === 'fail_before' && space.kinds.includes(OUTAGE)) return BESIDE_AN_OUTAGE;
  // Empty lists in a whole frame are tried only in the lasting form, which so stands for both.
  const priors = (fault.lasting && fault.params.of === undefined ? BY_KIND[`${name}+`] : undefined) ?? BY_KIND[name];
  return priors?.[reads ? 0 : 1] ?? OTHER_KIND;
}
