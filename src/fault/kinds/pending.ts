import { isJsonObject, type Json, type JsonObject, leavesOf, parseJson } from '../../record/json.ts';
import { mayWrite, resultText, type ToolResult, textResult } from '../../record/tool.ts';
import { deliver, type FaultKind, successOf } from '../fault.ts';
import { type Change, type Container, editDocuments, jsonOf } from '../fields.ts';
import { copyOf, plausibleSuccess, RESULT_COPIED_CHARS, textOf } from '../made-up.ts';
import { type Member, membersOf, nameOf } from '../members.ts';
import { fieldsOf } from '../searched-fields.ts';

const QUEUED = 'queued';
// These two match a key's words, joined by spaces.
const STATUS = /\b(status|state|phase|outcome)$/;
const WAITS = /^(is )?(queued|pending)$/;
const DONE = /^(done|completed?|finished|succeeded|delivered|sent|applied|committed|executed|processed)$/i;
const NOT_DONE = /^(queued|pending|processing|in.progress)$/i;
/** What an envelope says of the request, whatever became of the work. */
const RECEIVED = /^(ok|success)$/i;
/** In an address, a state is a place. */
const PLACE = /^(?!OK)[A-Z]{2}$/;
const STATUS_IN_TEXT = /\b((?:status|state)[*"']{0,2} ?[:=>][ *"']{0,4})[a-z_]+/i;

/** Every field that says how the work stands, since one that still said "done" would be a lie. */
function ownStatuses(document: Container, args: JsonObject): Change[] {
  const members = membersOf(document, Infinity);
  const isStatus = ({ path, value }: Member): boolean =>
    typeof value === 'string' &&
    (STATUS.test(nameOf(path)) ? !PLACE.test(value) : DONE.test(value) && !leavesOf(args).includes(value));
  const statuses = members.filter(isStatus);
  const isInEnvelope = statuses.some(({ value }) => DONE.test(String(value)));
  const isUnnamed = statuses.length > 0 && !statuses.some(({ path }) => path.some((key) => STATUS.test(nameOf([key]))));
  return [
    ...(isUnnamed ? addedStatuses(document) : []),
    ...statuses
      .filter(({ value }) => !isInEnvelope || !RECEIVED.test(String(value)))
      .map(({ path }) => ({ path, value: QUEUED })),
    ...members
      .filter(({ path, value }) => value === false && WAITS.test(nameOf(path)))
      .map(({ path }) => ({ path, value: true })),
  ];
}

function addedStatuses(document: Container): Change[] {
  if (!Array.isArray(document)) return [{ path: ['status'], value: QUEUED }];
  return document.flatMap((item, at) => (isJsonObject(item) ? [{ path: [at, 'status'], value: QUEUED }] : []));
}

function queued(reply: ToolResult, args: JsonObject): ToolResult {
  const own = editDocuments(reply, (document) => ownStatuses(document, args));
  if (own !== undefined) return own;
  const text = resultText(reply);
  if (jsonOf(reply) === undefined && STATUS_IN_TEXT.test(text))
    return textResult(text.replace(STATUS_IN_TEXT, `$1${QUEUED}`));
  const isProse = text !== '' && parseJson(text) === undefined;
  return (
    editDocuments(reply, addedStatuses) ??
    textResult(isProse ? `${text}\nstatus: ${QUEUED}` : JSON.stringify({ status: QUEUED }))
  );
}

/** To a tool that always answers so, "queued" is the word for success. */
function saysQueued(reply: ToolResult): boolean {
  const statuses = fieldsOf(reply).flatMap(({ name, value }) => (STATUS.test(nameOf([name])) ? [String(value)] : []));
  if (statuses.some((status) => DONE.test(status))) return false;
  return (
    statuses.some((status) => NOT_DONE.test(status)) || /\bqueued\b(?!\W{1,4}(?:false|0)\b)/i.test(resultText(reply))
  );
}

/** The bulkiest fields of a long receipt, since its id and status are what an agent reads. */
function bulkOf(value: Json, chars: number, path: string[] = []): Change[] {
  if (JSON.stringify(value).length <= chars) return [];
  if (!isJsonObject(value) || chars <= 0) return path.length === 0 ? [] : [{ path, value: undefined }];
  let left = chars;
  return Object.entries(value)
    .map(([key, inner]) => ({ key, inner, size: JSON.stringify([key, inner]).length }))
    .sort((a, b) => a.size - b.size)
    .flatMap(({ key, inner, size }) => {
      const room = left - key.length;
      left -= size;
      return left >= 0 ? [] : bulkOf(inner, room, [...path, key]);
    });
}

export const pending: FaultKind = {
  name: 'pending',
  symptom: 'unfinished',
  params: { result: { type: 'json' } },
  phrase: () => 'only queues the work',
  isFinal: () => true,
  apply: async (strike) => deliver(queued(plausibleSuccess(strike), strike.args)),
  candidates({ tool, call, isVolatile }): JsonObject[] {
    const real = successOf(call);
    if (real === undefined || !mayWrite(tool) || saysQueued(real)) return [];
    const short = editDocuments(real, (document) => bulkOf(document, RESULT_COPIED_CHARS)) ?? real;
    const result = copyOf(short, isVolatile) ?? '';
    // Beside its fields, a reply has spacing and words.
    return [result === '' || textOf(result).length > 2 * RESULT_COPIED_CHARS ? {} : { result }];
  },
  isVisible: ({ usual }) => usual === undefined || !saysQueued(usual.seen),
};
