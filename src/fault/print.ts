import { type Json, parseJson } from '../record/json.ts';
import { kindNamed } from './catalogue.ts';
import type { Fault, Param, Plan } from './fault.ts';

const SAFE_UNQUOTED = /^[\w@./:-]+( [\w@./:-]+)*$/;

function printValue(value: Json, param: Param | undefined): string {
  const readsBackAsText =
    typeof value === 'string' &&
    SAFE_UNQUOTED.test(value) &&
    (param?.type === 'text' || parseJson(value) === undefined);
  return readsBackAsText ? value : JSON.stringify(value);
}

const printed = new WeakMap<Fault, string>();

export function printFault(fault: Fault): string {
  const known = printed.get(fault);
  if (known !== undefined) return known;
  const { params } = kindNamed(fault.kind);
  const pairs = Object.entries(fault.params).map(([name, value]) => `${name}=${printValue(value, params[name])}`);
  const site = `${fault.tool}#${fault.index}${fault.lasting ? '+' : ''}`;
  const text = `${site}:${fault.kind}${pairs.length > 0 ? `(${pairs.join(',')})` : ''}`;
  printed.set(fault, text);
  return text;
}

export function joinFaults(faults: readonly string[]): string {
  return faults.join(' + ');
}

export function printPlan(plan: Plan): string {
  return joinFaults(plan.map(printFault));
}

/** The same text for plans with the same faults in any order. */
export function planKey(plan: Plan): string {
  return joinFaults(plan.map(printFault).sort());
}
