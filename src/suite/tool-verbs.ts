import type { Tool } from '../record/tool.ts';

const READING =
  /^(get|list|read|search|find|fetch|look|lookup|query|show|view|describe|check|count|browse|inspect|status|info|details|history|balance)$/;
const OVERWRITING =
  /^(set|update|put|upsert|write|save|delete|remove|close|cancel|mark|enable|disable|assign|rename|replace|patch|edit|change|modify)$/;
const ADDING =
  /^(create|add|insert|append|send|post|pay|charge|issue|transfer|submit|place|make|run|exec|execute|in|out|and|or)$/;

export function wordsOf(name: string): string[] {
  return name
    .replace(/([a-z\d])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .split(/[^a-z\d]+/);
}

/** Without the server in a name such as `search__notify`, which says nothing of what the tool does. */
function ownWordsOf(tool: string): string[] {
  return wordsOf(tool.split('__').at(-1) || tool);
}

/** By its annotation or, without one, by a name such as `get_order` or `orders.list`, but not `get_or_create`. */
export function seemsToRead({ name, annotations }: Pick<Tool, 'name' | 'annotations'>): boolean {
  if (annotations?.readOnlyHint !== undefined) return annotations.readOnlyHint;
  const words = ownWordsOf(name);
  return words.some((word) => READING.test(word)) && !words.some((word) => ADDING.test(word) || OVERWRITING.test(word));
}

/** Its first word leaves no doubt, as the last of `debit_balance` and the only one of `query` do. */
export function seemsToLookUp(name: string): boolean {
  const [verb = '', ...rest] = ownWordsOf(name);
  return seemsToRead({ name }) && READING.test(verb) && (verb !== 'query' || rest.length > 0);
}

/** A second try finds nothing left, so its reply differs. */
export function seemsToRemove(name: string): boolean {
  return seemsToOverwrite(name) && ownWordsOf(name).some((word) => word === 'delete' || word === 'remove');
}

export function seemsToOverwrite(name: string): boolean {
  const words = ownWordsOf(name);
  return words.some((word) => OVERWRITING.test(word)) && !words.some((word) => ADDING.test(word));
}
