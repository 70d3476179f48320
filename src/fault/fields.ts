/** The fields of a result, wherever a model would read them, and edits that change no other byte. */
import type { Json } from '../record/json.ts';
import type { ToolResult } from '../record/tool.ts';
import { copyIn } from './spans/copies.ts';
import { editMentions } from './spans/mentions.ts';
import { editParts, partsOf } from './spans/parts.ts';
import { type Place, placeOf } from './spans/paths.ts';
import { type Change, type Container, isContainer } from './spans/span.ts';

export type { Change, Container };

/** So many documents of a result are compared with each other, and searched. */
export const DOCUMENTS_SEARCHED = 20;

/** All that a result holds as data, in any format. A table is a list of records. */
export function documentsOf(result: ToolResult): Container[] {
  return partsOf(result).flatMap(({ documents }) => documents.map(({ value }) => value));
}

export function documentOf(result: ToolResult): Container | undefined {
  return documentsOf(result)[0];
}

/** The first block that is JSON and nothing else, or failing that `structuredContent`. */
export function jsonOf(result: ToolResult): Container | undefined {
  const [first] = partsOf(result)[0]?.documents ?? [];
  return first?.isJson ? first.value : undefined;
}

/** Servers wrap a list or a text in an object of one key, since `structuredContent` must be an object. */
function placeInData(data: Container, path: string): Place | undefined {
  const isWrapper = !Array.isArray(data) && Object.keys(data).length === 1;
  return placeOf(data, path) ?? (isWrapper ? placeOf(data, `@0.${path}`) : undefined);
}

export function valueAt(result: ToolResult, path: string): Json | undefined {
  for (const document of documentsOf(result)) {
    const place = (document === result.structuredContent ? placeInData : placeOf)(document, path);
    if (place !== undefined) return place.value;
  }
  return undefined;
}

/** Makes the changes that `edit` asks for in each document. Undefined when a model would see no difference. */
export function editDocuments(result: ToolResult, edit: (document: Container) => Change[]): ToolResult | undefined {
  return editParts(result, ({ documents }) => documents.flatMap((document) => document.splices(edit(document.value))));
}

/** Where `structuredContent` has a field, or the copy of one that only the text has by that path. */
function placesInData(data: Container, path: string, documents: readonly Container[]): Place[] {
  const own = placeInData(data, path);
  if (own !== undefined) return [own];
  const source = documents.find((document) => placeOf(document, path) !== undefined);
  const copy = source && copyIn(data, source, placeOf(source, path) as Place);
  if (source === undefined || copy !== undefined) return copy ? [copy] : [];
  // The text has each item of a list as a document of its own, and the path strikes them all.
  const [list] = Object.values(data);
  return Array.isArray(list) ? list.flatMap((_item, at) => placeOf(data, `@0.${at}.${path}`) ?? []) : [];
}

/**
 * Replaces a field, or removes it for `undefined`, in each document that has the path, and where the text and
 * `structuredContent` repeat each other. Undefined when a model would see no difference.
 */
export function withField(result: ToolResult, path: string, value: Json | undefined): ToolResult | undefined {
  const data = isContainer(result.structuredContent) ? result.structuredContent : undefined;
  const inData = data === undefined ? [] : placesInData(data, path, documentsOf(result));
  const [original] = inData;
  return editParts(result, ({ block, documents }) => {
    const places = documents.map((document, at): Place[] => {
      if (block === undefined) return inData;
      const isCompared = data !== undefined && original !== undefined && at < DOCUMENTS_SEARCHED;
      const place = placeOf(document.value, path) ?? (isCompared ? copyIn(document.value, data, original) : undefined);
      return place === undefined ? [] : [place];
    });
    const isUnstruckProse = block !== undefined && documents[0]?.isJson !== true && places.flat().length === 0;
    if (isUnstruckProse && data && original) return editMentions(block.text, data, original, value);
    return documents.flatMap((document, at) =>
      document.splices((places[at] ?? []).map(({ keys }) => ({ path: keys, value }))),
    );
  });
}
