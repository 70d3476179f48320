import { isJsonObject, type Json } from '../../record/json.ts';
import { mayWrite, resultText, type ToolResult } from '../../record/tool.ts';
import { alterResult, type FaultKind, successOf } from '../fault.ts';
import { documentOf, editDocuments } from '../fields.ts';

const COUNT_KEY = /^(count|total|size|length)$|_count$|Count$/;

export function isListing(document: Json | undefined): boolean {
  return Array.isArray(document) || (isJsonObject(document) && Object.values(document).some(Array.isArray));
}

/** What the tool would say if it had found nothing: a listing keeps its frame, a single record has none. */
function emptied(document: Json): Json {
  if (!isJsonObject(document)) return [];
  if (!isListing(document)) return {};
  return Object.fromEntries(
    Object.entries(document).map(([key, value]) => {
      if (Array.isArray(value)) return [key, []];
      return [key, typeof value === 'number' && COUNT_KEY.test(key) ? 0 : value];
    }),
  );
}

function withNothing(result: ToolResult): ToolResult | undefined {
  if (result.isError === true) return undefined;
  const { structuredContent, ...textOnly } = result;
  if (result.content.length === 0 || documentOf(textOnly) !== undefined) return editDocuments(result, emptied);
  if (resultText(result) === '') return undefined;
  const blank = { ...textOnly, content: [{ type: 'text', text: '' }] };
  return structuredContent === undefined ? blank : { ...blank, structuredContent: emptied(structuredContent) };
}

export const emptyResult: FaultKind = {
  name: 'empty_result',
  symptom: 'gap',
  params: {},
  apply: (strike) => alterResult(strike, withNothing),
  candidates({ tool, call }) {
    const result = successOf(call);
    const knownToWrite = tool?.annotations !== undefined && mayWrite(tool);
    return result !== undefined && !knownToWrite && withNothing(result) !== undefined ? [{}] : [];
  },
  isVisible: ({ call }) => !isListing(documentOf(call.seen)),
};
