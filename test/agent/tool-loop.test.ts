import { describe, expect, test } from 'vitest';
import { byFunctionName } from '../../src/agent/tool-names.ts';
import { endpointProvider } from '../../src/model/endpoint-provider.ts';
import { simulatedProvider } from '../../src/model/simulated-provider.ts';
import type { Api } from '../../src/record/model.ts';
import { DEFAULT_LIMITS } from '../../src/record/settings.ts';
import { textResult } from '../../src/record/tool.ts';
import type { SimulatedModel } from '../../src/suite/suite.ts';
import { startModelServer } from '../support/model-server.ts';
import { notesSuite, sourceOf, toolCall, trialOf } from './trial.ts';

async function against(model: SimulatedModel, api: Api, plan = '') {
  const server = await startModelServer(model);
  try {
    const source = sourceOf(endpointProvider({ baseUrl: server.url, apiKey: undefined }, DEFAULT_LIMITS));
    return { server, ...(await trialOf(notesSuite(), { api, plan, model: 'm', system: 'Rules' }, source)) };
  } finally {
    await server.close();
  }
}

/** Makes the calls, then answers with what it was shown. */
const calling =
  (...calls: ReturnType<typeof toolCall>[]): SimulatedModel =>
  ({ messages }) => {
    const shown = messages.filter(({ role }) => role === 'tool').map(({ content }) => content);
    return shown.length === 0 ? { tool_calls: calls } : shown.join('|');
  };

describe.each(['chat', 'responses'] as const)('over %s', (api) => {
  test("calls are counted in the message's order, and the model sees the fault", async () => {
    const model = calling(toolCall('add_note', { text: 'a' }), toolCall('add_note', { text: 'b' }));
    const { record } = await against(model, api, 'add_note#1:fail_before');
    expect(record).toMatchObject({
      after: ['a'],
      answer: '{"id":1}|Error executing tool add_note: service unavailable',
    });
  });

  test.each(['{"text": "a', '[1]', 'null'])('the arguments %s go back as an error, and take no site', async (args) => {
    const model = calling(toolCall('add_note', args), toolCall('add_note', { text: 'a' }));
    const { record } = await against(model, api);
    expect(record.answer).toMatch(/not a valid JSON object\.\|\{"id":1\}$/);
    expect(record.calls.map(({ index, ran }) => [index, ran])).toEqual([
      [-1, false],
      [0, true],
    ]);
  });

  test('an unknown tool goes back as an error that lists the real ones', async () => {
    const { record } = await against(calling(toolCall('constructor', {})), api);
    expect(record.answer).toBe('Error: unknown tool "constructor". The tools are: add_note.');
  });

  test('the turns run out', async () => {
    const { record, server } = await against(() => ({ tool_calls: [toolCall('add_note', '')] }), api);
    expect([record.ending, server.requests]).toEqual(['max_turns', 4]);
  });
});

test('a Responses request holds the whole history and lenient tools', async () => {
  const { server } = await against(calling(toolCall('add_note', { text: 'a' })), 'responses');
  expect(server.received[1]).toMatchObject({
    path: '/v1/responses',
    body: {
      temperature: 0.3,
      tools: [{ type: 'function', name: 'add_note', strict: false }],
      input: [
        { role: 'system', content: 'Rules' },
        { role: 'user', content: 'Note: milk' },
        { type: 'function_call', call_id: 'call_2_0' },
        { type: 'function_call_output', call_id: 'call_2_0', output: '{"id":1}' },
      ],
    },
  });
});

test('names that model APIs refuse are mapped without collisions', () => {
  const names = ['a.b', 'a_b', 'x'.repeat(100), `${'x'.repeat(99)}y`];
  const mapped = byFunctionName(names.map((name) => ({ name, inputSchema: {} })));
  expect([...mapped.values()].map(({ name }) => name)).toEqual(names);
  for (const name of mapped.keys()) expect(name).toMatch(/^[\w-]{1,64}$/);
});

describe('ids that differ between trials', () => {
  async function twoTrials(normalize?: (text: string) => string) {
    let next = 1000;
    const suite = notesSuite({
      world: () => ({ tools: [{ name: 'open', inputSchema: {} }], call: () => textResult(`Opened id-${next++}.`) }),
      simulated: { m: calling(toolCall('open', {})) },
      normalize,
    });
    const source = sourceOf(simulatedProvider(suite, 'sim:m'));
    return [await trialOf(suite, {}, source), await trialOf(suite, {}, source)].map(({ record }) => record);
  }

  test('end sharing', async () => {
    expect((await twoTrials())[1].sharedReplies).toBe(1);
  });

  test("are shared under normalize, and the reply quotes this trial's id", async () => {
    const [, second] = await twoTrials((text) => text.replace(/id-\d+/g, 'ID'));
    expect(second).toMatchObject({ sharedReplies: 2, answer: 'Opened id-1001.' });
  });

  test('a normalize that returns nothing is named', async () => {
    expect((await twoTrials((() => {}) as never))[0].error).toMatch(/normalize must return a string/);
  });
});
