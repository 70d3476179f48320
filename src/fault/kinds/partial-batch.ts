import { isJsonObject, type Json, type JsonObject, leavesOf } from '../../record/json.ts';
import { resultText, type ToolResult } from '../../record/tool.ts';
import { type Batch, batchesIn } from '../batch.ts';
import { type FaultKind, successOf } from '../fault.ts';
import { documentOf } from '../fields.ts';
import { fieldsOf } from '../searched-fields.ts';

const LISTS_SEARCHED = 2;
/** Such a list of words is one thing in parts. Half of a command line is another command, and may do what nobody asked for. */
const NO_BATCH =
  /(^|[._-])(argv|args|arguments|cmd|command|params|parameters|path|range|coordinates|bbox|fields|columns)$/i;

function nameOf({ path }: Batch): string {
  return path.join('.');
}

function batchesOf(args: JsonObject): Batch[] {
  return batchesIn(args).filter((batch) => batch.items.every(isJsonObject) || !NO_BATCH.test(nameOf(batch)));
}

function batchNamed(args: JsonObject, list: Json | undefined): Batch | undefined {
  return list === undefined ? batchesOf(args)[0] : batchesIn(args).find((batch) => nameOf(batch) === list);
}

function halfOf({ items }: Batch): number {
  return Math.floor(items.length / 2);
}

/** Whether a reply says what became of these items: it counts them, has an entry for each, or names each. */
function accountsFor(reply: ToolResult, items: readonly Json[]): boolean {
  const text = resultText(reply);
  const words = new Set(text.match(/[\w@-]+(?:[./][\w@-]+)*/g));
  const isNamed = (item: Json): boolean =>
    leavesOf(item).some((leaf) => words.has(String(leaf)) || (/\W/.test(String(leaf)) && text.includes(String(leaf))));
  const values = [documentOf(reply), ...fieldsOf(reply).map(({ value }) => value)];
  const hasEntries = values.some((value) => Array.isArray(value) && value.length === items.length);
  const isCounted = words.has(`${items.length}`) || new RegExp(`(?<![\\w/])${items.length}/\\d+(?![\\w/])`).test(text);
  return isCounted || hasEntries || items.every(isNamed);
}

export const partialBatch: FaultKind = {
  name: 'partial_batch',
  symptom: 'unfinished',
  params: { list: { type: 'text' } },
  phrase: () => 'does only half of a batch',
  async apply({ args, params, run }) {
    const batch = batchNamed(args, params.list);
    return batch === undefined ? run() : { ...(await run({ path: batch.path, keep: halfOf(batch) })) };
  },
  // Where the reply says nothing of the items, it is a phantom success by another name.
  candidates({ call }) {
    const reply = successOf(call);
    const batches = batchesOf(call.args).slice(0, LISTS_SEARCHED);
    return batches.flatMap((batch, at): JsonObject[] => {
      if (reply === undefined || !accountsFor(reply, batch.items)) return [];
      return [at === 0 ? {} : { list: nameOf(batch) }];
    });
  },
  isVisible({ call, params, usual }) {
    const batch = batchNamed(call.args, params.list);
    if (batch === undefined || call.seen.isError === true) return true;
    if (usual !== undefined && resultText(usual.seen) === resultText(call.seen)) return false;
    return accountsFor(call.seen, batch.items.slice(0, halfOf(batch)));
  },
};
