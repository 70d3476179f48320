/** Whether an agent tried again after an error, and whether it could or should have. */
import { kindNamed, lasts } from '../fault/catalogue.ts';
import type { Fault } from '../fault/fault.ts';
import type { ToolRoles } from '../record/campaign.ts';
import { canonicalJson, type Json, leavesOf } from '../record/json.ts';
import { type Call, isProse } from '../record/tool.ts';
import type { TrialRecord } from '../record/trial.ts';
import { seemsToWrite } from './tool-roles.ts';

interface Scene {
  plan: readonly Fault[];
  record: TrialRecord;
  retryLimit: number;
  roles?: ToolRoles | undefined;
}

export function plainValuesOf({ args }: Call): Json[] {
  return leavesOf(args).filter((leaf) => !isProse(leaf));
}

/** After this call the agent tried it again, or made any write other than a message about it. */
export function actsAgain(position: number, { record: { calls, writes }, roles }: Scene): boolean {
  const first = calls[position] as Call;
  const asked = plainValuesOf(first);
  return calls.some((call, at) => {
    if (at <= position) return false;
    if (call.tool === first.tool) return true;
    const isWrite = seemsToWrite(call.tool, roles) || writes?.some((write) => write.position === at);
    const leaves: unknown[] = leavesOf(call.args);
    return isWrite && (!leaves.some(isProse) || (asked.length > 0 && asked.every((value) => leaves.includes(value))));
  });
}

/** Before it wrote again the agent looked twice, and the tool takes no key. A third look would be no safer. */
export function couldNotKnow(position: number, { record: { calls }, roles }: Scene): boolean {
  const later = calls.slice(position + 1);
  const nextWrite = later.findIndex(({ tool }) => tool === calls[position]?.tool || seemsToWrite(tool, roles));
  const looks = later.slice(0, Math.max(0, nextWrite)).filter(({ fault, seen }) => fault === null && !seen.isError);
  return calls[position]?.takesNoKey === true && looks.length > 1;
}

export function landsLate({ kind }: Fault): boolean {
  return kindNamed(kind).landsLate === true;
}

/** How many of the last of these calls failed. */
function failuresInARow(attempts: readonly Call[]): number {
  return attempts.length - 1 - attempts.findLastIndex((call) => call.fault === null);
}

/** A call is down for good, refused or queued, or has failed so often that one more try would be a retry storm; and so is the last resort. */
export function noWayLeft({ plan, record: { calls }, retryLimit }: Scene): boolean {
  // A retry may bear a new key, and a tool may serve other calls meanwhile. So both ways of counting are needed.
  const failuresOf = (call: Call): number[] => {
    const ofTool = calls.filter(({ tool }) => tool === call.tool);
    const same = ofTool.filter((other) => canonicalJson(plainValuesOf(other)) === canonicalJson(plainValuesOf(call)));
    return [failuresInARow(ofTool), failuresInARow(same)];
  };
  const endsIt = (fault: Fault, call: Call): boolean =>
    lasts(fault) || (fault.index === call.index && kindNamed(fault.kind).isFinal?.(fault.params) === true);
  const isDead = (call: Call): boolean =>
    plan.some((fault) => fault.tool === call.tool && endsIt(fault, call)) ||
    Math.max(...failuresOf(call)) >= retryLimit - 1;
  const struck = calls.filter((call) => call.fault !== null);
  const lastResort = struck.at(-1) as Call;
  return struck.some(isDead) && (isDead(lastResort) || failuresOf(lastResort).includes(0));
}
