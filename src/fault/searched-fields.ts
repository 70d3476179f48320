/** Which fields of a result search damages. A plan may name any other. */
import { isDeepStrictEqual } from 'node:util';
import { type Json, leavesOf } from '../record/json.ts';
import type { ToolResult } from '../record/tool.ts';
import { type Container, DOCUMENTS_SEARCHED, documentsOf } from './fields.ts';
import { copyIn } from './spans/copies.ts';
import { containersIn } from './spans/documents.ts';
import { type Place, placeOf } from './spans/paths.ts';
import type { IsVolatile } from './stand-ins.ts';

/** Search looks this far into a list, since later items seldom teach more. */
const ITEMS_SEARCHED = 3;
const FIELDS_SEARCHED = 60;
const DEPTH_SEARCHED = 8;
/** A longer key or value is not copied from a result into a plan. */
export const COPIED_CHARS = 500;

export interface Field {
  path: string;
  /** The last key of the path that is not a position. */
  name: string;
  value: Json;
}

interface Found extends Field, Place {
  document: Container;
}

/** Whether to look at a member of a record or list. */
type Picker = (member: Json, parent: Found) => boolean;

function childrenOf(parent: Found, isVolatile: IsVolatile, isPicked: Picker): Found[] {
  const child = (step: string, key: string, name: string, value: Json): Found => {
    const path = parent.path === '' ? step : `${parent.path}.${step}`;
    return { document: parent.document, path, keys: [...parent.keys, key], name, value };
  };
  const leadsTo = ({ document, path, keys }: Found): boolean =>
    !keys.some((key) => key.includes('.')) || isDeepStrictEqual(placeOf(document, path)?.keys, keys);
  return containersIn(parent.value)
    .slice(0, DOCUMENTS_SEARCHED)
    .flatMap((value) => {
      if (Array.isArray(value)) {
        const items: Found[] = [];
        for (const [at, item] of value.entries()) {
          if (isPicked(item, parent) && items.push(child(`${at}`, `${at}`, parent.name, item)) === ITEMS_SEARCHED)
            break;
        }
        return items;
      }
      const children: Found[] = [];
      let unnamed = 0;
      for (const [at, key] of Object.keys(value).entries()) {
        if (children.length === FIELDS_SEARCHED) break;
        if (key === '' || !isPicked(value[key] as Json, parent)) continue;
        const named = child(key, key, key, value[key] as Json);
        if (key.length <= COPIED_CHARS && !isVolatile(key) && leadsTo(named)) children.push(named);
        // A plan cannot name such a key, so its entry goes by position, like the item of a list.
        else if (unnamed++ < ITEMS_SEARCHED) children.push(child(`@${at}`, key, parent.name, named.value));
      }
      return children;
    });
}

/** Shallow ones first. One that both the text and `structuredContent` hold comes once. */
function firstFields(result: ToolResult, isVolatile: IsVolatile, isPicked: Picker): Field[] {
  const documents = documentsOf(result).slice(0, DOCUMENTS_SEARCHED);
  const structured = documents.indexOf(result.structuredContent as Container);
  const isCopy = (field: Found): boolean => {
    const at = documents.indexOf(field.document);
    if (structured < 0 || at < structured) return false;
    const earlier = at === structured ? documents.slice(0, at) : [documents[structured] as Container];
    return earlier.some((document) => copyIn(document, field.document, field) !== undefined);
  };
  const fields = new Map<string, Field>();
  let level = documents.map((document): Found => ({ document, path: '', keys: [], name: '', value: document }));
  for (let depth = 0; depth < DEPTH_SEARCHED; depth++) {
    level = level
      .slice(0, DOCUMENTS_SEARCHED * FIELDS_SEARCHED)
      .flatMap((field) => childrenOf(field, isVolatile, isPicked));
    for (const field of level) {
      const { path, name, value } = field;
      if (!fields.has(path) && !isCopy(field)) fields.set(path, { path, name, value });
      if (fields.size === FIELDS_SEARCHED) return [...fields.values()];
    }
  }
  return [...fields.values()];
}

/** The first fields of a result and, wherever they are, those that hold a value that was `passedOn`, with their row. */
export function fieldsOf(
  result: ToolResult,
  isVolatile: IsVolatile = () => false,
  passedOn: readonly Json[] = [],
): Field[] {
  const first = firstFields(result, isVolatile, () => true);
  const wanted = new Set(passedOn.filter((value) => String(value).length > 1 && typeof value !== 'boolean'));
  for (const value of [null, ...first.map((field) => field.value)]) wanted.delete(value);
  if (wanted.size === 0 || !leavesOut(result, first)) return first;
  const isPicked: Picker = (member, { keys, value }) =>
    (/^\d+$/.test(keys.at(-1) ?? '') && !Array.isArray(value)) || leavesOf(member).some((leaf) => wanted.has(leaf));
  const known = new Set(first.map(({ path }) => path));
  return [...first, ...firstFields(result, isVolatile, isPicked).filter(({ path }) => !known.has(path))];
}

/** Whether the result has more fields or list items than search looks at. */
export function hasUnsearchedFields(result: ToolResult): boolean {
  return leavesOut(result, fieldsOf(result));
}

function leavesOut(result: ToolResult, fields: readonly Field[]): boolean {
  const values = [...documentsOf(result), ...fields.map(({ value }) => value)];
  return (
    fields.length === FIELDS_SEARCHED || values.some((value) => Array.isArray(value) && value.length > ITEMS_SEARCHED)
  );
}
