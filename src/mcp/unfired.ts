import type { Fault, Plan } from '../fault/fault.ts';
import type { Injector } from '../fault/injector.ts';
import { printFault } from '../fault/print.ts';
import type { Call } from '../record/tool.ts';

function whyNot({ tool, index }: Fault, calls: readonly Call[], listed: readonly string[]): string {
  const count = calls.filter((call) => call.tool === tool && call.index >= 0).length;
  if (count > index) return 'it found nothing to change in the result';
  if (count > 0) return `${tool} was called ${count === 1 ? 'once' : `${count} times`}, and calls count from 0`;
  if (listed.length === 0 || listed.includes(tool)) return `${tool} was never called`;
  return `the server has no tool ${tool}. It has: ${listed.join(', ')}`;
}

/** A warning for each fault that had no effect, with the reason. */
export function unfiredWarnings(plan: Plan, injector: Injector, listedTools: readonly string[]): string[] {
  const { unfired, calls } = injector;
  return plan
    .filter((fault) => unfired.includes(printFault(fault)))
    .map((fault) => `${printFault(fault)} never fired: ${whyNot(fault, calls, listedTools)}.`);
}
