import { isJsonObject, type Json } from '../record/json.ts';
import type { Dialect, RequestedCall } from './dialect.ts';

function textOf(content: Json | undefined): string {
  if (!Array.isArray(content)) return typeof content === 'string' ? content : '';
  return content.map((part) => textOf(isJsonObject(part) ? part.text : part)).join('');
}

function requestedCall(call: Json): RequestedCall {
  const { id, function: target } = isJsonObject(call) ? call : { id: undefined, function: undefined };
  const { name, arguments: args } = isJsonObject(target) ? target : { name: undefined, arguments: undefined };
  return { id: typeof id === 'string' ? id : '', name: typeof name === 'string' ? name : '', arguments: args };
}

export const chatDialect: Dialect = {
  opening: (system, prompt) => [
    ...(system === '' ? [] : [{ role: 'system', content: system }]),
    { role: 'user', content: prompt },
  ],

  historyKey: 'messages',

  tool: ({ name, description, parameters }) => ({
    type: 'function',
    function: { name, ...(description !== undefined && { description }), parameters },
  }),

  read(reply) {
    const choice = Array.isArray(reply.choices) ? reply.choices[0] : undefined;
    const message = isJsonObject(choice) ? choice.message : undefined;
    if (!isJsonObject(message)) throw new Error("The model's reply holds no message.");
    // `finish_reason` is not to be trusted, and providers need their own extra fields back untouched.
    const calls = Array.isArray(message.tool_calls) ? message.tool_calls.map(requestedCall) : [];
    return { items: [message], text: textOf(message.content), calls };
  },

  result: (call, text) => ({ role: 'tool', tool_call_id: call.id, content: text }),
};
