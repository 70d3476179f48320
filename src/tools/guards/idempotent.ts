import type { Delivery } from '../../fault/fault.ts';
import { asResult } from '../../fault/injector.ts';
import { noteGuard } from '../../record/guard.ts';
import { canonicalJson } from '../../record/json.ts';
import { type Call, siteOf } from '../../record/tool.ts';
import { namesNote } from '../../suite/field-names.ts';
import { wordsOf } from '../../suite/tool-verbs.ts';
import { amountsIn } from '../../suite/values.ts';
import type { ToolMiddleware } from '../middleware.ts';
import { askedFor } from './request.ts';

/** A delivery that the tool took, in three forms from the strictest down. */
interface Taken {
  position: number;
  exact: string;
  keyless: string;
  wordless: string;
  reply: Promise<Delivery>;
}

/** A note is beside the point only where an amount says what the call is about. */
function wordlessOf({ tool, args }: Call, freeText: readonly string[]): string {
  const hasAmount = amountsIn(args).length > 0;
  const dropsNotes = hasAmount && !wordsOf(tool).some(namesNote);
  return askedFor(args, (name) => freeText.includes(name) || (dropsNotes && namesNote(name)));
}

/**
 * The guard stands for a key that the client keeps across its retries. So a call under a new key, or in new words, is
 * a repeat only where a fault gave cause to retry. Otherwise it is a second write that the agent meant.
 */
function repeats(again: Omit<Taken, 'reply'>, first: Taken, calls: readonly Call[]): boolean {
  if (again.exact === first.exact) return true;
  // A late commit arrives after its own retry.
  const since = calls.slice(Math.min(first.position, again.position), Math.max(first.position, again.position));
  if (again.keyless === first.keyless) return since.some(({ fault }) => fault !== null);
  return again.wordless === first.wordless && typeof since[0]?.fault === 'string';
}

/** Below the faults: the tool drops a repeat of a write that worked, and answers it with the first reply. */
export function idempotent(tool: string, calls: readonly Call[], freeText: readonly string[] = []): ToolMiddleware {
  const taken = new Set<Taken>();
  return async ({ tool: { name }, args, position }, next) => {
    if (name !== tool) return next();
    const call = calls[position] as Call;
    const again = {
      position,
      exact: canonicalJson(args),
      keyless: askedFor(args),
      wordless: wordlessOf(call, freeText),
    };
    // The walk also meets those that are taken while it waits.
    for (const first of taken) {
      if (!repeats(again, first, calls)) continue;
      const reply = await first.reply.catch(() => undefined);
      if (reply === undefined || asResult(reply).isError === true) continue;
      call.ran = first.position === position;
      const repeat = call.ran ? 'a second delivery' : `a repeat of ${siteOf(calls[first.position] as Call)}`;
      noteGuard(call, { kind: 'idempotent', tool }, `dropped ${repeat}, and gave the first reply`);
      return reply;
    }
    const reply = next();
    taken.add({ ...again, reply });
    return reply;
  };
}
