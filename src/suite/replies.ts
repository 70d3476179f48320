/** What the real replies to two calls say of the second, where no snapshot shows its effect. */
import { documentOf } from '../fault/fields.ts';
import { type Json, leavesOf } from '../record/json.ts';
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

/** Those that the server made, and not those that it echoes. */
export function recordIdsIn(call: Call): string {
  const given = [null, ...leavesOf(call.args)];
  return fieldsIn(call)
    .flatMap(([name, value]) => (namesRecordId(name) && !given.includes(value) ? value : []))
    .join();
}

export function repliesAgree(first: Call, again: Call): boolean {
  return fieldsIn(first).join() === fieldsIn(again).join();
}

/** The server says that it did nothing, or honours a key by answering with the first record again. */
export function isReplay(first: Call, again: Call): boolean {
  const says = (call: Call): boolean => fieldsIn(call).some(([name, value]) => namesReplay(name) && value === true);
  if (says(again) && !says(first)) return true;
  const keyOf = ({ args }: Call): string =>
    fieldsOf(args)
      .filter(([name, value]) => namesRequestKey(name) && typeof value === 'string')
      .join();
  const [key, ids] = [keyOf(first), recordIdsIn(first)];
  return key !== '' && key === keyOf(again) && ids !== '' && ids === recordIdsIn(again);
}
