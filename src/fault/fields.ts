import { isJsonObject, type Json, type JsonObject, parseJson } from '../record/json.ts';
import { isTextBlock, type ToolResult } from '../record/tool.ts';

/** Search looks this far into a list, since later items seldom teach more. A plan may name any item. */
const ITEMS_SEARCHED = 3;
const FIELDS_SEARCHED = 60;
const DEPTH_SEARCHED = 8;

export interface Field {
  path: string;
  /** The last key of the path that is not a list position. */
  name: string;
  value: Json;
}

type Container = Json[] | JsonObject;

function isContainer(value: Json | undefined): value is Container {
  return typeof value === 'object' && value !== null;
}

/** The JSON that a result carries. The text comes first, since that is what models are shown. */
export function documentOf(result: ToolResult): Container | undefined {
  const documents = result.content.filter(isTextBlock).map((block) => parseJson(block.text));
  return [...documents, result.structuredContent].find(isContainer);
}

/** The fields of a result, shallow ones first. */
export function fieldsOf(result: ToolResult): Field[] {
  const fields: Field[] = [];
  let level: Field[] = [{ path: '', name: '', value: documentOf(result) ?? null }];
  for (let depth = 0; depth < DEPTH_SEARCHED && fields.length < FIELDS_SEARCHED; depth++) {
    level = level.flatMap(childrenOf);
    fields.push(...level.slice(0, FIELDS_SEARCHED - fields.length));
  }
  return fields;
}

function childrenOf({ path, name, value }: Field): Field[] {
  if (!isContainer(value)) return [];
  const isList = Array.isArray(value);
  return Object.entries(isList ? value.slice(0, ITEMS_SEARCHED) : value)
    .filter(([key]) => key !== '' && !key.includes('.'))
    .map(([key, inner]) => ({ path: path === '' ? key : `${path}.${key}`, name: isList ? name : key, value: inner }));
}

export function valueAt(document: Json | undefined, path: string): Json | undefined {
  return path.split('.').reduce(childAt, document);
}

function childAt(parent: Json | undefined, key: string): Json | undefined {
  if (Array.isArray(parent)) return /^\d+$/.test(key) ? parent[Number(key)] : undefined;
  return isJsonObject(parent) && Object.hasOwn(parent, key) ? parent[key] : undefined;
}

/** A copy with the field replaced, or removed for `undefined`; undefined when the document has no such field. */
export function withField(document: Json, path: string, value: Json | undefined): Json | undefined {
  const [key = '', ...rest] = path.split('.');
  const child = childAt(document, key);
  if (child === undefined || !isContainer(document)) return undefined;
  const replacement = rest.length === 0 ? value : withField(child, rest.join('.'), value);
  if (rest.length > 0 && replacement === undefined) return undefined;
  if (Array.isArray(document)) {
    return replacement === undefined ? document.toSpliced(Number(key), 1) : document.with(Number(key), replacement);
  }
  if (replacement !== undefined) return { ...document, [key]: replacement };
  return Object.fromEntries(Object.entries(document).filter(([other]) => other !== key));
}

/**
 * Edits the JSON of a result, in its text and in `structuredContent`: clients differ in which they read.
 * Undefined when the edit changed neither.
 */
export function editDocuments(result: ToolResult, edit: (document: Json) => Json | undefined): ToolResult | undefined {
  let changed = false;
  const tryEdit = (document: Json | undefined): Json | undefined => {
    const edited = isContainer(document) ? edit(document) : undefined;
    if (edited === undefined || JSON.stringify(edited) === JSON.stringify(document)) return undefined;
    changed = true;
    return edited;
  };
  const editText = (text: string): string => {
    const edited = tryEdit(parseJson(text));
    return edited === undefined ? text : JSON.stringify(edited, null, text.trim().includes('\n') ? 2 : undefined);
  };
  // Servers wrap a list or a text in an object of one key, since `structuredContent` must be an object.
  const editWrapped = (wrapper: Json): Json => {
    const [only, ...others] = isJsonObject(wrapper) ? Object.entries(wrapper) : [];
    if (only === undefined || others.length > 0) return wrapper;
    const [key, inner] = only;
    return { [key]: typeof inner === 'string' ? editText(inner) : (tryEdit(inner) ?? inner) };
  };

  const content = result.content.map((block) =>
    isTextBlock(block) ? { ...block, text: editText(block.text) } : block,
  );
  const edited: ToolResult = { ...result, content };
  if (result.structuredContent !== undefined) {
    edited.structuredContent = tryEdit(result.structuredContent) ?? editWrapped(result.structuredContent);
  }
  return changed ? edited : undefined;
}
