import type { ChatMessage, ChatRequest } from '../../src/suite/suite.ts';

type Text = string | { text?: string }[];

interface Item {
  type?: string;
  role?: string;
  content?: Text;
  call_id?: string;
  name?: string;
  arguments?: string;
  output?: Text;
}

export interface ResponsesRequest {
  model: string;
  instructions?: string;
  input: string | Item[];
  tools?: object[];
  temperature?: number;
}

function plain(text: Text = ''): string {
  return typeof text === 'string' ? text : text.map((part) => part.text ?? '').join('');
}

/** A Responses request as a simulated model takes it. */
export function asChatRequest({ model, instructions, input, tools = [], temperature }: ResponsesRequest): ChatRequest {
  const messages: ChatMessage[] = instructions ? [{ role: 'system', content: instructions }] : [];
  const items: Item[] = typeof input === 'string' ? [{ role: 'user', content: input }] : input;
  for (const item of items) {
    if (item.type === 'function_call') {
      if (messages.at(-1)?.role !== 'assistant') messages.push({ role: 'assistant', content: null });
      const last = messages.at(-1) as ChatMessage;
      const target = { name: item.name ?? '', arguments: item.arguments ?? '' };
      last.tool_calls = [...(last.tool_calls ?? []), { id: item.call_id, type: 'function', function: target }];
    } else if (item.type === 'function_call_output') {
      messages.push({ role: 'tool', tool_call_id: item.call_id, content: plain(item.output) });
    } else if (item.role !== undefined) {
      messages.push({ role: item.role, content: plain(item.content) });
    }
  }
  const offered = tools.map((tool) => ({ type: 'function', function: tool })) as ChatRequest['tools'];
  return { model, messages, tools: offered, temperature };
}

export function asResponse(message: ChatMessage, model: string, tokens?: { input: number; output: number }): object {
  const content = [{ type: 'output_text', text: message.content, annotations: [] }];
  const said = message.content ? [{ type: 'message', id: 'msg', role: 'assistant', status: 'completed', content }] : [];
  const calls = (message.tool_calls ?? []).map(({ id, function: target }) => ({
    type: 'function_call',
    id: `fc_${id}`,
    call_id: id,
    status: 'completed',
    ...target,
  }));
  return {
    id: 'resp_loopback',
    object: 'response',
    created_at: 0,
    status: 'completed',
    error: null,
    model,
    output: [...said, ...calls],
    ...(tokens && {
      usage: { input_tokens: tokens.input, output_tokens: tokens.output, total_tokens: tokens.input + tokens.output },
    }),
  };
}
