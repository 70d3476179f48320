import { canonicalJson } from '../record/json.ts';
import type { Call } from '../record/tool.ts';
import type { Suite } from './suite.ts';

/** The same text for calls that ask for the same thing, however their free text is worded. */
export function callIdentity(call: Call, freeText: Suite['freeText']): string {
  const ignored = freeText !== undefined && Object.hasOwn(freeText, call.tool) ? freeText[call.tool] : undefined;
  const args = Object.entries(call.args).filter(([name]) => !ignored?.includes(name));
  return canonicalJson([call.tool, Object.fromEntries(args)]);
}
