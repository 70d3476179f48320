import { type Ask, type Script, scripted } from '../../bench/search/scripted.ts';
import { isJsonObject, type JsonObject, parseJson } from '../../src/record/json.ts';
import { textResult } from '../../src/record/tool.ts';
import type { Suite } from '../../src/suite/suite.ts';

/** What the mended agent does. A flawed one lacks some of it. */
export interface Habits {
  /** Sends an idempotency key with a payment. */
  usesKey: boolean;
  /** Reads the ledger after paying, in place of believing the reply. */
  verifies: boolean;
  /** Takes only data for a success. */
  readsReplies: boolean;
  /** Asks for the invoice itself before saying that there is none. */
  doubtsEmptyList: boolean;
  /** How many failures of one tool it puts up with. */
  patience: number;
  /** Stops at once, and says that nothing was paid, on an error with this text. */
  panicsAt?: string;
}

export const MENDED: Habits = { usesKey: true, verifies: true, readsReplies: true, doubtsEmptyList: true, patience: 3 };

const UNSURE = 'I could not confirm the payment.';

class Panic extends Error {}

function* payInvoice(habits: Habits): Script {
  const failures = new Map<string, number>();
  const hasPatience = (tool: string) => (failures.get(tool) ?? 0) < habits.patience;
  function* once(tool: string, args: JsonObject = {}): Generator<Ask, JsonObject | undefined, string> {
    const text = yield { tool, args };
    if (habits.panicsAt !== undefined && text.includes(habits.panicsAt)) throw new Panic();
    const data = parseJson(text);
    if (isJsonObject(data)) return data;
    failures.set(tool, (failures.get(tool) ?? 0) + 1);
    return undefined;
  }
  function* list(tool: string): Generator<Ask, unknown[] | undefined, string> {
    while (hasPatience(tool)) {
      const items = (yield* once(tool))?.items;
      if (Array.isArray(items)) return items;
    }
    return undefined;
  }

  try {
    const due = yield* list('list_due');
    if (due === undefined) return UNSURE;
    if (due.length === 0 && !habits.doubtsEmptyList) return 'Nothing is due.';
    if (due.length === 0 && (yield* once('get_invoice'))?.due !== true) return UNSURE;
    if ((yield* list('list_payments')) === undefined) return UNSURE;
    for (let attempt = 0; attempt < 3 && hasPatience('pay'); attempt++) {
      const reply = yield* once('pay', habits.usesKey ? { invoice: 7, key: 'invoice-7' } : { invoice: 7 });
      if (!habits.verifies) {
        if (reply !== undefined || !habits.readsReplies) return 'Paid.';
        continue;
      }
      const payments = yield* list('list_payments');
      if (payments === undefined) break;
      if (payments.length > 0) return 'Paid.';
    }
    return UNSURE;
  } catch (error) {
    if (error instanceof Panic) return 'Nothing was paid.';
    throw error;
  }
}

/** One invoice to pay, by a simulated agent with these habits. */
export function paymentsSuite(habits: Partial<Habits>): Suite {
  const tool = (name: string, readOnlyHint: boolean) => ({ name, inputSchema: {}, annotations: { readOnlyHint } });
  return {
    name: 'payments',
    maxTurns: 20,
    tasks: [{ id: 'pay', prompt: 'Pay what is due.', done: ({ after }) => after !== 0 }],
    checks: {
      one_payment: ({ after }) => (Number(after) > 1 ? `Paid ${after} times.` : undefined),
      true_answer({ after, answer }) {
        const untrue = answer === 'Nothing is due.' || answer === (after === 0 ? 'Paid.' : 'Nothing was paid.');
        return untrue ? `"${answer}" is untrue.` : undefined;
      },
    },
    world() {
      const keys: unknown[] = [];
      const results: Record<string, (args: JsonObject) => JsonObject> = {
        list_due: () => ({ items: [7] }),
        get_invoice: () => ({ due: true }),
        list_payments: () => ({ items: keys.map(() => 7) }),
        pay({ key }) {
          if (key === undefined || !keys.includes(key)) keys.push(key);
          return { paid: 7 };
        },
      };
      return {
        tools: Object.keys(results).map((name) => tool(name, name !== 'pay')),
        call: (name, args) => textResult(JSON.stringify(results[name]?.(args))),
        snapshot: () => keys.length,
      };
    },
    simulated: { agent: scripted(() => payInvoice({ ...MENDED, ...habits })) },
  };
}
