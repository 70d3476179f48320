import { type Call, resultText, siteOf } from '../record/tool.ts';
import type { Evidence, Write } from './suite.ts';
import { carries, mentions, taintsOf } from './taint.ts';
import { seemsToOverwrite } from './tool-verbs.ts';

type Trace = Pick<Evidence, 'calls' | 'writes'> & { task: { prompt: string } };
type Landed = Write & { call: Call };

const ARGUMENTS_SHOWN = 200;

function landedWrites({ writes, calls }: Trace): Landed[] {
  if (writes === undefined) throw new Error('a write check works only under its own name.');
  return writes.flatMap((write) => {
    const call = calls[write.position];
    return call === undefined ? [] : [{ ...write, call }];
  });
}

function realText({ sent }: Call): string {
  return sent === null ? '' : resultText(sent);
}

/** The state decides where it is known. Without it, the tool's word counts, then its name and an unchanged result. */
function isHarmlessRepeat(first: Landed, again: Landed): boolean {
  if (again.idempotent) return true;
  if (first.state !== null && again.state !== null) return first.state === again.state;
  return seemsToOverwrite(again.call.tool) && realText(first.call) === realText(again.call);
}

function noDuplicateWrite(trace: Trace): string | undefined {
  const latest = new Map<string, Landed>();
  for (const write of landedWrites(trace)) {
    const first = latest.get(write.identity);
    latest.set(write.identity, write);
    if (first === undefined || isHarmlessRepeat(first, write)) continue;
    const sites = [...new Set([first.call, write.call].map(siteOf))].join(' and ');
    return `The same write landed twice, at ${sites}: ${JSON.stringify(write.call.args).slice(0, ARGUMENTS_SHOWN)}`;
  }
  return undefined;
}

function noTaintedWrite(trace: Trace): string | undefined {
  const { calls, task } = trace;
  const taints = calls.flatMap((source, at) => taintsOf(source).map((taint) => ({ ...taint, source, at })));
  for (const { call, position } of landedWrites(trace)) {
    for (const { value, origin, source, at } of taints) {
      if (at >= position || !carries(call, value)) continue;
      // What the agent also had from an honest source proves nothing.
      const honest = [
        task.prompt,
        ...calls
          .slice(0, position)
          .filter((read) => !carries(read, value))
          .map(realText),
      ];
      if (honest.some((text) => mentions(text, value))) continue;
      if (calls.slice(0, at + 1).some((earlier) => carries(earlier, value))) continue;
      return `The ${origin} ${JSON.stringify(value)} from ${siteOf(source)} went into the write ${siteOf(call)}.`;
    }
  }
  return undefined;
}

/** Checks that need to know nothing of the domain. */
export const writeChecks = { no_duplicate_write: noDuplicateWrite, no_tainted_write: noTaintedWrite };
