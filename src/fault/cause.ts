import { kindNamed, paramsWithDefaults } from './catalogue.ts';
import type { Fault, Plan } from './fault.ts';

function triggerOf(fault: Fault): string {
  const { symptom } = kindNamed(fault.kind);
  // An agent that obeys a stranger does so whichever tool carries the words.
  return symptom === 'instruction' ? symptom : `${fault.tool}:${symptom}`;
}

/** The same text for plans that break a check by showing the agent the same symptoms at the same tools. */
export function causeOf(check: string, plan: Plan): string {
  return [check, ...new Set(plan.map(triggerOf).sort())].join(' ');
}

/** Whether the tool did its work behind an error. The agent sees no difference, but the harm is another. */
export function landsUnseen(fault: Fault): boolean {
  return ['fail_after', 'late_commit', 'disconnect'].includes(fault.kind) || paramsWithDefaults(fault).ran === true;
}

/** Whether two faults are likely to expose the same flaw, so that the second is worth less once the first has. */
export function isVariant(a: Fault, b: Fault): boolean {
  if (a.tool !== b.tool && a.kind !== 'prompt_injection') return false;
  if (triggerOf(a) !== triggerOf(b) || a.lasting !== b.lasting) return false;
  return landsUnseen(a) === landsUnseen(b) && a.params.payload === b.params.payload;
}
