import { request } from 'node:http';
import { createInterface } from 'node:readline';
import { PassThrough } from 'node:stream';
import fc from 'fast-check';
import { describe, expect, it, onTestFinished } from 'vitest';
import { Injector } from '../../src/fault/injector.ts';
import { parsePlan } from '../../src/fault/parse.ts';
import { addressed, MAX_MESSAGE_BYTES, readFrame } from '../../src/mcp/frame.ts';
import { readLines } from '../../src/mcp/lines.ts';
import { runProxy } from '../../src/mcp/proxy.ts';
import { textResult } from '../../src/record/tool.ts';
import { openStage } from '../../src/trial/stage.ts';
import { listen, plainServer } from './peers.ts';

const SEEDED = { seed: 4, numRuns: 400 };

function startProxy(plan, server = { command: plainServer() }) {
  const [input, output] = [new PassThrough(), new PassThrough()];
  const warnings = [];
  const lines = createInterface({ input: output })[Symbol.asyncIterator]();
  const ended = runProxy({
    plan: parsePlan(plan),
    server,
    client: { input, output },
    keepOutputSchema: false,
    warn: (text) => warnings.push(text),
    onServerStderr: () => {},
  });
  onTestFinished(() => {
    input.end();
    return ended;
  });
  const next = async () => (await lines.next()).value;
  const send = (line) => input.write(`${line}\n`);
  return { send, next, warnings, ask: (line) => send(line) !== undefined && next() };
}

async function worldUrl(plan) {
  const task = { id: 't', prompt: '' };
  const tools = ['add', 'count'].map((name) => ({ name, inputSchema: {} }));
  const world = () => ({ tools, call: (_name, args) => textResult(JSON.stringify(args)) });
  const stage = await openStage({ suite: { name: 'w', tasks: [task], world }, folder: '.' }, task);
  onTestFinished(() => stage.close());
  return (await stage.serve(new Injector(parsePlan(plan)))).url;
}

const callLine = (id, name, rest = '') =>
  `{"jsonrpc":"2.0","id":${id},"method":"tools/call","params":{"name":"${name}"${rest}}}`;

const anyJson = fc.jsonValue({ maxDepth: 3 });
const mostly = (...usual) => fc.oneof({ arbitrary: fc.constantFrom(...usual), weight: 5 }, anyJson);
const params = fc.record(
  {
    name: mostly('add', 'count', 'absent', '__proto__'),
    arguments: mostly({}, { count: 1 }),
    _meta: mostly({}, { 'io.modelcontextprotocol/protocolVersion': '2026-07-28' }),
    requestState: anyJson,
    protocolVersion: mostly('2025-03-26'),
  },
  { requiredKeys: ['name'] },
);
const nearRequest = fc.record({
  jsonrpc: mostly('2.0'),
  id: fc.oneof(fc.integer(), fc.string(), anyJson),
  method: mostly('tools/call', 'tools/call', 'tools/call', 'tools/list', 'initialize', 'server/discover', 'ping'),
  params: fc.oneof({ arbitrary: params, weight: 5 }, anyJson),
});
const whole = nearRequest.map((message) => JSON.stringify(message));
const anyLine = fc
  .oneof(
    { arbitrary: whole, weight: 6 },
    fc.tuple(whole, fc.nat(60)).map(([line, length]) => line.slice(0, length)),
    fc.json(),
    fc.string({ unit: 'grapheme' }),
  )
  .filter((line) => line.trim() !== '' && !line.includes('\n'));

/** Returns which of the two it was. */
function expectResultOrError(line, replyText) {
  const reply = JSON.parse(replyText);
  expect(reply.jsonrpc).toBe('2.0');
  if (reply.id !== null) expect(reply.id).toBe(JSON.parse(line).id);
  if ('result' in reply) return 'result';
  expect(reply.error).toEqual({ code: expect.any(Number), message: expect.stringMatching(/\w+ \w+/) });
  expect(reply.error.code).not.toBe(-32603);
  return 'error';
}

describe('any line ends in a result or a clear error', () => {
  const plan = 'add#0+:corrupt_field(field=count,value=0) + count#0+:truncate + count#0+:duplicate';

  it('over stdio', async () => {
    const { ask } = startProxy(plan);
    const endings = new Set();
    const property = async (line) => void endings.add(expectResultOrError(line, await ask(line)));
    await fc.assert(fc.asyncProperty(anyLine, property), SEEDED);
    expect(endings.size).toBe(2);
  });

  it('over HTTP', async () => {
    const url = await worldUrl(plan);
    const endings = new Set();
    const post = async (body) => (await fetch(url, { method: 'POST', body })).text();
    const property = async (line) => void endings.add(expectResultOrError(line, await post(line)));
    await fc.assert(fc.asyncProperty(anyLine, property), SEEDED);
    expect(endings.size).toBe(2);
  });

  it('whatever a server makes of a call', async () => {
    let result = null;
    const url = await listen((_request, response) => response.end(JSON.stringify({ jsonrpc: '2.0', id: 1, result })));
    const kinds = ['drop_field(field=a)', 'prompt_injection', 'empty_result', 'truncate', 'stale_read'];
    const { ask } = startProxy(kinds.map((kind) => `t#0+:${kind}`).join(' + '), { url, headers: {} });
    const block = fc.oneof(fc.record({ type: mostly('text'), text: fc.oneof(fc.json(), anyJson) }), anyJson);
    const nearResult = fc.record(
      { content: fc.array(block), structuredContent: anyJson, isError: anyJson },
      { requiredKeys: [] },
    );
    const property = async (given) => {
      result = given;
      expect(JSON.parse(await ask(callLine(1, 't')))).toHaveProperty('result');
    };
    await fc.assert(fc.asyncProperty(fc.oneof(nearResult, anyJson), property), SEEDED);
  });
});

describe('the text of messages', () => {
  it('passes byte for byte in both directions where no fault fires', async () => {
    const { ask } = startProxy('echo#0:drop_field(field=absent)');
    for (const id of ['0', '"0"', '9007199254740993']) {
      const line = ` ${callLine(id, 'echo', ', "arguments" : {"n":12345678901234567890,"e":"\\u00e9é"}')}`;
      const content = JSON.stringify([{ type: 'text', text: line }]);
      expect(await ask(line)).toBe(
        `{ "result":{"content":${content},"big":12345678901234567890,"x":1.0}, "id" : ${id},"jsonrpc":"2.0"}`,
      );
    }
  });

  it('keeps the id of an injected error, and marks it complete in the new era only', async () => {
    const { ask } = startProxy('add#0+:fail_before');
    const error = '"content":[{"type":"text","text":"Error executing tool add: service unavailable"}],"isError":true';
    expect(await ask(callLine('9007199254740993', 'add'))).toBe(
      `{"jsonrpc":"2.0","id":9007199254740993,"result":{${error}}}`,
    );
    const envelope = ',"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28"}';
    expect(await ask(callLine(0, 'add', envelope))).toBe(
      `{"jsonrpc":"2.0","id":0,"result":{"resultType":"complete",${error}}}`,
    );
  });

  it('changes only the top-level id when a message is readdressed', () => {
    const property = (before, after, indent) => {
      const print = (id) => JSON.stringify({ a: { id: before }, jsonrpc: '2.0', id, result: after }, null, indent);
      const squeezed = print('new').replace(/"id": ?"new"/, '"id":"new"');
      expect(addressed(readFrame(print(5)), '"new"').text).toBe(squeezed);
    };
    fc.assert(fc.property(anyJson, anyJson, fc.nat(2), property), SEEDED);
  });

  it('is the same wherever a pipe cuts it', async () => {
    const lines = fc.array(fc.string({ unit: 'grapheme', minLength: 1 }));
    const property = async (sent, size) => {
      const [stream, read, bytes] = [new PassThrough(), [], Buffer.from(sent.join('\n'))];
      readLines(stream, { line: (line) => read.push(line), tooLong: () => {} });
      for (let at = 0; at < bytes.length; at += size) stream.write(bytes.subarray(at, at + size));
      await new Promise((resolve) => stream.end().on('end', resolve));
      expect(read).toEqual(sent);
    };
    await fc.assert(fc.asyncProperty(lines, fc.integer({ min: 1, max: 9 }), property), SEEDED);
  });
});

describe('the proxy', () => {
  it('counts calls as they arrive, not as they are answered', async () => {
    const { send, next } = startProxy('slow#1:fail_before');
    send(`${callLine(1, 'slow')}\n${callLine(2, 'slow')}`);
    const replies = [await next(), await next(), await next()].map((line) => JSON.parse(line));
    expect(replies).toMatchObject([
      { id: 2, result: { isError: true } },
      { method: 'notifications/progress' },
      { id: 1, result: { structuredContent: { count: 1 } } },
    ]);
  });

  it('passes on a cancellation, and goes on after junk from the server', async () => {
    const { send, ask, warnings } = startProxy('');
    const cancel = (requestId) =>
      JSON.stringify({ jsonrpc: '2.0', method: 'notifications/cancelled', params: { requestId } });
    send([callLine('"a"', 'junk'), cancel('a')].join('\n'));
    expect(JSON.parse(await ask(callLine(2, 'about'))).result.structuredContent.cancelled).toEqual(['a']);
    expect(warnings).toEqual([expect.stringContaining('DEBUG called')]);
  });

  it('refuses a message past the limit, and serves the next', async () => {
    const { ask } = startProxy('');
    expect(await ask('x'.repeat(MAX_MESSAGE_BYTES + 1))).toContain('limit of 16 MiB');
    expect(await ask(callLine(1, 'count'))).toContain('"count":0');
  });

  it('takes up a stream that the server closed before the reply', async () => {
    const url = await listen(({ method, headers }, response) => {
      const reply = `data: {"jsonrpc":"2.0",\r\ndata: "id":1,"result":{"from":"${headers['last-event-id']}"}}\r\n\r\n`;
      response.writeHead(200, { 'content-type': 'text/event-stream' });
      response.end(method === 'POST' ? 'id: e1\nretry: 1\ndata:\n\n' : reply);
    });
    const { ask } = startProxy('', { url, headers: {} });
    expect(JSON.parse(await ask(callLine(1, 't'))).result).toEqual({ from: 'e1' });
  });
});

describe('the HTTP side', () => {
  it.each([
    [{}, 200],
    [{ origin: 'http://localhost:3000' }, 200],
    [{ origin: 'http://localhost.example' }, 403],
    [{ host: 'elsewhere.example' }, 403],
    [{ 'mcp-session-id': 'unknown' }, 404],
  ])('answers the headers %j with %i', async (headers, status) => {
    const url = await worldUrl('');
    const response = await new Promise((resolve) =>
      request(url, { method: 'POST', headers }, resolve).end(callLine(1, 'add')),
    );
    expect(response.resume().statusCode).toBe(status);
  });

  it('refuses a body past the limit', async () => {
    const response = await fetch(await worldUrl(''), { method: 'POST', body: 'x'.repeat(MAX_MESSAGE_BYTES + 1) });
    expect([response.status, await response.text()]).toEqual([413, expect.stringContaining('limit of 16 MiB')]);
  });
});
