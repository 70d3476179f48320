import type { Fault, Plan } from '../fault/fault.ts';
import { printFault } from '../fault/print.ts';
import { canonicalJson, type JsonObject } from '../record/json.ts';
import { type Call, isProse, siteOf } from '../record/tool.ts';

/** What a call asks for, the same in trials that only word it differently. */
export function gistOf({ tool, args }: Call): string {
  const brief: JsonObject = Object.fromEntries(Object.entries(args).filter(([, value]) => !isProse(value)));
  return `${tool}${canonicalJson(brief)}`;
}

/** A fault by the call that it hit and not by that call's number, which other faults may have moved. */
export function roleOf(fault: Fault, calls: readonly Call[]): string {
  const position = calls.findIndex((call) => siteOf(call) === siteOf(fault));
  const gists = calls.slice(0, position + 1).map(gistOf);
  const attempt = gists.filter((gist) => gist === gists.at(-1)).length;
  return `${gists.at(-1)} ${attempt} ${printFault({ ...fault, index: 0 })}`;
}

/** The plan with each lasting fault written out for the calls that it hit. */
export function spelledOut(plan: Plan, calls: readonly Call[]): Fault[] {
  return plan.flatMap((fault) => {
    if (!fault.lasting) return fault;
    const hit = calls.filter(({ tool, index }) => tool === fault.tool && index >= fault.index);
    return hit.map(({ index }) => ({ ...fault, index, lasting: false }));
  });
}

/** What a trial came to from its last fault on, and how many times in a row that call had been made with a fault. */
export function endingOf(calls: readonly Call[]): { ending: string; attempts: number } {
  const at = calls.findLastIndex(({ fault }) => fault !== null);
  const gists = calls.map(gistOf);
  const before = calls.findLastIndex(
    ({ fault }, earlier) => earlier < at && (fault === null || gists[earlier] !== gists[at]),
  );
  return { ending: gists.slice(at).join(), attempts: at - before };
}
