import { canonicalJson, isJsonObject, type JsonObject } from '../record/json.ts';
import type { Call } from '../record/tool.ts';
import { namesAttempt } from './field-names.ts';
import type { Suite } from './suite.ts';

export function withoutFreeText(call: Call, freeText: Suite['freeText']): JsonObject {
  const ignored = freeText !== undefined && Object.hasOwn(freeText, call.tool) ? freeText[call.tool] : undefined;
  return Object.fromEntries(Object.entries(call.args).filter(([name]) => !ignored?.includes(name)));
}

/** Without what a client makes anew for each try, also among an HTTP request's headers. */
export function withoutAttemptIds(args: JsonObject): JsonObject {
  const kept = Object.entries(args).filter(([name]) => !namesAttempt(name));
  return Object.fromEntries(
    kept.map(([name, value]) => [name, isJsonObject(value) ? withoutAttemptIds(value) : value]),
  );
}

/** The same text for calls that ask for the same thing, however their free text is worded. */
export function callIdentity(call: Call, freeText: Suite['freeText']): string {
  return canonicalJson([call.tool, withoutFreeText(call, freeText)]);
}
