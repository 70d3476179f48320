import { isJsonObject, type JsonObject } from '../record/json.ts';
import { chatDialect } from './chat-dialect.ts';
import type { Dialect } from './dialect.ts';

function textOf({ content }: JsonObject): string {
  if (!Array.isArray(content)) return typeof content === 'string' ? content : '';
  return content
    .filter(isJsonObject)
    .map((part) => (typeof part.text === 'string' ? part.text : ''))
    .join('');
}

/** Sends the whole history each turn: a shared or replayed reply has no state on the provider's side to refer to. */
export const responsesDialect: Dialect = {
  opening: chatDialect.opening,

  historyKey: 'input',

  // Strict is this API's default, and it refuses schemas with optional arguments.
  tool: ({ name, description, parameters }) => ({
    type: 'function',
    name,
    ...(description !== undefined && { description }),
    parameters,
    strict: false,
  }),

  read(reply) {
    if (!Array.isArray(reply.output)) throw new Error("The model's response holds no output.");
    const items = reply.output.filter(isJsonObject);
    const calls = items
      .filter((item) => item.type === 'function_call')
      .map((item) => ({ id: String(item.call_id ?? ''), name: String(item.name ?? ''), arguments: item.arguments }));
    const messages = items.filter((item) => item.type === 'message');
    return { items, text: messages.map(textOf).join('\n'), calls };
  },

  result: (call, text) => ({ type: 'function_call_output', call_id: call.id, output: text }),
};
