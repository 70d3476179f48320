// What the conformance scenarios expect of a server, on the old-era SDK. As a program, it serves stdio.
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import * as mcp from '@modelcontextprotocol/sdk/types.js';

const BYTES = Buffer.from('not really media').toString('base64');
const text = (words) => ({ type: 'text', text: words });
const image = { type: 'image', data: BYTES, mimeType: 'image/png' };
const embedded = (uri) => ({ type: 'resource', resource: { uri, mimeType: 'text/plain', text: `Inside ${uri}` } });
const titled = (...values) => values.map((value) => ({ const: value, title: value.toUpperCase() }));

async function threeNotes({ sendNotification }, method, paramsAt) {
  for (const step of [0, 50, 100]) {
    await sendNotification({ method, params: paramsAt(step) });
    await sleep(50);
  }
  return [text('Done.')];
}

async function ask({ sendRequest }, method, params) {
  return [text(JSON.stringify(await sendRequest({ method, params }, mcp.ResultSchema)))];
}

const form = (extra, properties) =>
  ask(extra, 'elicitation/create', { message: 'Fill this in.', requestedSchema: { type: 'object', properties } });

const TOOLS = {
  test_simple_text: () => [text('Plain words.')],
  test_image_content: () => [image],
  test_audio_content: () => [{ type: 'audio', data: BYTES, mimeType: 'audio/wav' }],
  test_embedded_resource: () => [embedded('test://embedded-resource')],
  test_multiple_content_types: () => [text('Three kinds.'), image, embedded('test://mixed-content-resource')],
  test_error_handling: () => [text('This tool always fails.')],
  test_tool_with_logging: (extra) =>
    threeNotes(extra, 'notifications/message', (step) => ({ level: 'info', data: `At ${step}` })),
  test_tool_with_progress: (extra) =>
    threeNotes(extra, 'notifications/progress', (progress) => ({
      progressToken: extra._meta?.progressToken ?? 0,
      progress,
      total: 100,
    })),
  test_sampling: (extra) =>
    ask(extra, 'sampling/createMessage', { messages: [{ role: 'user', content: text('Hello?') }], maxTokens: 100 }),
  test_elicitation: (extra) => form(extra, { username: { type: 'string' }, email: { type: 'string' } }),
  test_elicitation_sep1034_defaults: (extra) =>
    form(extra, {
      name: { type: 'string', default: 'John Doe' },
      age: { type: 'integer', default: 30 },
      score: { type: 'number', default: 95.5 },
      status: { type: 'string', enum: ['active', 'inactive', 'pending'], default: 'active' },
      verified: { type: 'boolean', default: true },
    }),
  test_elicitation_sep1330_enums: (extra) =>
    form(extra, {
      untitledSingle: { type: 'string', enum: ['option1', 'option2', 'option3'] },
      titledSingle: { type: 'string', oneOf: titled('value1', 'value2') },
      legacyEnum: { type: 'string', enum: ['opt1', 'opt2'], enumNames: ['One', 'Two'] },
      untitledMulti: { type: 'array', items: { type: 'string', enum: ['option1', 'option2', 'option3'] } },
      titledMulti: { type: 'array', items: { anyOf: titled('value1', 'value2') } },
    }),
};

const PROMPTS = {
  test_simple_prompt: () => text('Say something.'),
  test_prompt_with_arguments: ({ arg1, arg2 }) => text(`Use ${arg1} and ${arg2}.`),
  test_prompt_with_embedded_resource: ({ resourceUri }) => embedded(resourceUri),
  test_prompt_with_image: () => image,
};

const described = (names) => names.map((name) => ({ name, description: `The scenario's ${name}` }));

export function scenarioServer() {
  const capabilities = { tools: {}, prompts: {}, resources: { subscribe: true }, logging: {}, completions: {} };
  const server = new Server({ name: 'scenarios', version: '1' }, { capabilities });
  const on = (schema, handler) => server.setRequestHandler(schema, ({ params }, extra) => handler(params, extra));
  on(mcp.ListToolsRequestSchema, () => ({
    tools: described(Object.keys(TOOLS)).map((tool) => ({ ...tool, inputSchema: { type: 'object' } })),
  }));
  on(mcp.CallToolRequestSchema, async ({ name }, extra) => ({
    content: await TOOLS[name](extra),
    isError: name === 'test_error_handling',
  }));
  on(mcp.ListPromptsRequestSchema, () => ({ prompts: described(Object.keys(PROMPTS)) }));
  on(mcp.GetPromptRequestSchema, ({ name, arguments: args }) => ({
    messages: [{ role: 'user', content: PROMPTS[name](args) }],
  }));
  on(mcp.ListResourcesRequestSchema, () => ({
    resources: described(['static-text', 'static-binary']).map((one) => ({ ...one, uri: `test://${one.name}` })),
  }));
  on(mcp.ReadResourceRequestSchema, ({ uri }) => ({
    contents: [uri.endsWith('binary') ? { uri, mimeType: 'image/png', blob: BYTES } : embedded(uri).resource],
  }));
  on(mcp.SubscribeRequestSchema, () => ({}));
  on(mcp.UnsubscribeRequestSchema, () => ({}));
  on(mcp.CompleteRequestSchema, () => ({ completion: { values: [] } }));
  return server;
}

if (process.argv[1] === fileURLToPath(import.meta.url)) await scenarioServer().connect(new StdioServerTransport());
