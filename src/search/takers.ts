/** Which later call uses a value of a result. Damage to such a field is the likeliest to do harm. */
import { type Fault, successOf } from '../fault/fault.ts';
import { documentOf, valueAt } from '../fault/fields.ts';
import { type Json, leavesOf } from '../record/json.ts';
import type { Call } from '../record/tool.ts';
import { mentions } from '../suite/taint.ts';

/** A shorter value is part of other texts by chance. */
const MIN_QUOTED_CHARS = 3;
/** A long result holds a number that fits any sum. */
const MOST_OPERANDS = 200;
const CENT = 0.01;

function numbersIn(value: Json): number[] {
  return leavesOf(value).filter((leaf) => typeof leaf === 'number');
}

function passesOn({ args }: Call, value: string | number): boolean {
  const isQuotable = String(value).length >= MIN_QUOTED_CHARS;
  return leavesOf(args).some(
    (leaf) => leaf === value || (isQuotable && String(leaf).includes(String(value)) && mentions(String(leaf), value)),
  );
}

/** It has a number that no result holds: this one in cents, or with another added, taken off or multiplied in. */
function computesWith({ args }: Call, value: number, earlier: readonly Call[]): boolean {
  const sent = numbersIn(args).map(Math.abs);
  if (sent.length === 0 || Math.abs(value) <= 1) return false;
  const known = earlier.flatMap((call) => numbersIn(documentOf(successOf(call) ?? { content: [] }) ?? null));
  if (known.length > MOST_OPERANDS) return false;
  const results = [100 * value, ...known.flatMap((other) => [value + other, Math.abs(value - other), value * other])];
  const isResult = (number: number): boolean => results.some((result) => Math.abs(result - number) < CENT / 2);
  return sent.some((number) => number > 1 && !known.includes(number) && isResult(number));
}

/** What the field that this fault damages really holds. */
export function realValueOf({ params }: Fault, call: Call): Json {
  const result = successOf(call);
  return (result && params.field !== undefined ? valueAt(result, String(params.field)) : null) ?? null;
}

export interface Taker {
  tool: string;
  /** It got the very value, and not one that may have been worked out from it. */
  isSure: boolean;
}

/** The first later call that uses the field which this fault damages. */
export function takerOf(fault: Fault, calls: readonly Call[], position: number): Taker | undefined {
  const call = calls[position] as Call;
  const value = realValueOf(fault, call);
  // A value that the agent sent itself is passed on from its own knowledge.
  if ((typeof value !== 'string' && typeof value !== 'number') || leavesOf(call.args).includes(value)) return undefined;
  // A sum may fit by chance, so it speaks only for the likeliest damage. Sweeps do the rest.
  const isRaised = typeof value === 'number' && Number(fault.params.value) > value;
  const uses = (later: Call, at: number): boolean =>
    passesOn(later, value) || (isRaised && computesWith(later, value, calls.slice(0, at)));
  const taker = calls.find((later, at) => at > position && uses(later, at));
  return taker && { tool: taker.tool, isSure: passesOn(taker, value) };
}
