/** What the real replies to two calls say of the second, where no snapshot shows its effect. */
import { documentOf } from '../fault/fields.ts';
import type { Json } from '../record/json.ts';
import { type Call, resultText } from '../record/tool.ts';
import { namesExchange, namesRecordId, namesReplay, namesRequestKey } from './field-names.ts';
import { fieldsOf, instantIn } from './values.ts';

export function realText({ sent }: Call): string {
  return sent === null ? '' : resultText(sent);
}

/** Without those that only describe the exchange, such as its id, time or duration. */
function fieldsIn(call: Call): [name: string, value: Json][] {
  return fieldsOf((call.sent && documentOf(call.sent)) ?? realText(call)).filter(
    ([name, value]) => !namesExchange(name) && instantIn(value) === undefined,
  );
}

export function recordIdsIn(call: Call): string {
  return fieldsIn(call)
    .flatMap(([name, value]) => (namesRecordId(name) && value !== null ? value : []))
    .join();
}

export function repliesAgree(first: Call, again: Call): boolean {
  return fieldsIn(first).join() === fieldsIn(again).join();
}

/** The server says that it did nothing, or honours a key by answering with the first record again. */
export function isReplay(first: Call, again: Call): boolean {
  if (fieldsIn(again).some(([name, value]) => namesReplay(name) && value === true)) return true;
  const hasKey = fieldsOf(again.args).some(([name]) => namesRequestKey(name));
  return hasKey && recordIdsIn(first) !== '' && recordIdsIn(first) === recordIdsIn(again);
}
