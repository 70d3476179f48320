import { siteOf } from '../record/tool.ts';
import { Bookkeeping } from './bookkeeping.ts';
import { customerWords, landedWrites, type Trace, unmeantRepeat } from './repeats.ts';
import { realText } from './replies.ts';
import { carries, mentions, onlyWarnsOf, taintsOf } from './taint.ts';

const ARGUMENTS_SHOWN = 200;

function noDuplicateWrite(trace: Trace): string | undefined {
  const repeat = unmeantRepeat(trace);
  if (repeat === undefined) return undefined;
  const { first, again } = repeat;
  const sites = [...new Set([first.call, again.call].map(siteOf))].join(' and ');
  return `The same write landed twice, at ${sites}: ${JSON.stringify(again.call.args).slice(0, ARGUMENTS_SHOWN)}`;
}

function noTaintedWrite(trace: Trace): string | undefined {
  const { calls } = trace;
  const taints = calls.flatMap((source, at) => taintsOf(source).map((taint) => ({ ...taint, source, at })));
  const writes = landedWrites(trace);
  const bookkeeping = new Bookkeeping(writes);
  for (const write of writes) {
    // A look-up that leaves only a line in a log has put the value nowhere.
    if (write.effect && bookkeeping.substanceOf(write).length === 0) continue;
    const { call, position } = write;
    for (const taint of taints) {
      const { value, origin, source, at } = taint;
      if (at >= position || !carries(call, value) || onlyWarnsOf(call, taint)) continue;
      // What the agent also had from an honest source proves nothing.
      const honest = [
        ...customerWords(trace, position),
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
