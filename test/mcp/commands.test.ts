import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { describe, expect, it, onTestFinished } from 'vitest';
import { KINDS } from '../../src/fault/catalogue.ts';
import { Injector } from '../../src/fault/injector.ts';
import { parsePlan } from '../../src/fault/parse.ts';
import { temporaryFolder } from '../../src/mcp/folder.ts';
import { openStage } from '../../src/trial/stage.ts';
import { openShop } from '../../tasks/shop/world.ts';
import { cli } from '../support/cli.ts';
import { connect, isRunning, plainServer, sdkServer, sdkServerOverHttp } from './peers.ts';

const inRepository = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
const faultsieve = (...words) => [process.execPath, inRepository('dist/src/cli/main.js'), ...words];
const callLine = (id, name) => `${JSON.stringify({ jsonrpc: '2.0', id, method: 'tools/call', params: { name } })}\n`;
const jsonLines = (text) =>
  text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

function scratch() {
  const folder = temporaryFolder();
  onTestFinished(folder.remove);
  return folder.path;
}

function start(words, options = {}) {
  const [program, ...args] = faultsieve(...words);
  const child = spawn(program, args, options);
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) child[name].on('data', (text) => (output[name] += text));
  const ended = once(child, 'close').then(([code]) => ({ code, ...output }));
  onTestFinished(() => void child.kill());
  return { child, output, ended };
}

function run(words, input = '') {
  const { child, ended } = start(words);
  child.stdin.on('error', () => {}).end(input);
  return ended;
}

const until = (condition) => expect.poll(condition, { timeout: 60_000 }).toBeTruthy();

async function listening(words) {
  const proxy = start(['proxy', '--listen', '0', ...words]);
  await until(() => proxy.output.stderr.includes('/mcp'));
  return { ...proxy, url: /http:\S+/.exec(proxy.output.stderr)[0] };
}

describe('faultsieve proxy', () => {
  const TOKEN = 'tok-Zr7Kq2Wm9Xb4Lc';
  const leaky = `const token = process.argv.at(-1);
    process.stdin.on('data', () => {
      process.stderr.write('using ' + token.slice(0, 3));
      setTimeout(() => {
        process.stderr.write(token.slice(3));
        console.log(JSON.stringify({ jsonrpc: '2.0', id: 1, result: { content: [{ type: 'text', text: token }] } }));
      }, 20);
    });`;
  const traced = (trace) =>
    run(['proxy', '--trace', trace, '--', process.execPath, '-e', leaky, '--', '--token', TOKEN], callLine(1, 'who'));

  it("hands a secret to the client, and masks it in the trace and the server's stderr", async () => {
    const trace = join(scratch(), 'calls.jsonl');
    const { stdout, stderr } = await traced(trace);
    expect(stdout).toContain(TOKEN);
    expect(stderr).toBe('using {secret:server.token}');
    expect(jsonLines(readFileSync(trace, 'utf8'))[0].seen.content[0].text).toBe('{secret:server.token}');
  });

  it.runIf(existsSync('/dev/full'))('goes on serving when the trace cannot be written, and exits 2', async () => {
    const { code, stdout, stderr } = await traced('/dev/full');
    expect([code, jsonLines(stdout).length]).toEqual([2, 1]);
    expect(stderr).toMatch(/trace cannot be written.*ENOSPC/);
  });

  const plan = ['--plan', 'add_if_allowed#1:fail_after + count#0:corrupt_field(field=count,value=many)'];
  const ROUTES = {
    'stdio to stdio': async () => faultsieve('proxy', ...plan, '--', ...sdkServer()),
    'stdio to HTTP': async () => faultsieve('proxy', ...plan, '--url', await sdkServerOverHttp()),
    'HTTP to stdio': async () => (await listening([...plan, '--', ...sdkServer()])).url,
    'HTTP to HTTP': async () => (await listening([...plan, '--url', await sdkServerOverHttp()])).url,
  };

  it.each(Object.keys(ROUTES))('carries %s in the new era, a follow-up being the same call', async (route) => {
    const { client, text } = await connect('new', await ROUTES[route](), { asked: [] });
    const { tools } = await client.listTools();
    expect(tools.filter((tool) => tool.outputSchema).map((tool) => tool.name)).toEqual(['add']);
    expect(await text('add_if_allowed')).toBe('{"count":1}');
    expect(await text('add_if_allowed')).toMatch(/service unavailable/);
    expect([await text('count'), await text('count')]).toEqual(['{"count":"many"}', '{"count":2}']);
  });

  it.each(Object.keys(ROUTES))('carries %s in the old era', async (route) => {
    const { client, text } = await connect('old', await ROUTES[route]());
    await client.listTools();
    expect([await text('add'), await text('count')]).toEqual(['{"count":1}', '{"count":"many"}']);
  });

  it('answers what it was sent before stdin closed, writes the trace, and warns of faults that never fired', async () => {
    const trace = join(scratch(), 'trace.jsonl');
    const faults = 'add#0:late_commit + slow#1:timeout + slow#0:drop_field(field=no) + count#0:truncate';
    const words = ['proxy', '--plan', faults, '--trace', trace, '--', ...plainServer()];
    const { code, stdout, stderr } = await run(words, callLine(1, 'slow') + callLine(2, 'add'));
    expect(code).toBe(0);
    expect(jsonLines(stdout).flatMap(({ id }) => id ?? [])).toEqual([2, 1]);
    expect(stderr.match(/warning: .*/g)).toEqual([
      'warning: slow#1:timeout never fired: slow was called once, and calls count from 0.',
      'warning: slow#0:drop_field(field=no) never fired: it found nothing to change in the result.',
      'warning: count#0:truncate never fired: count was never called.',
    ]);
    // A probe must not wipe the trace.
    await run(words);
    expect(jsonLines(readFileSync(trace, 'utf8'))).toMatchObject([
      { tool: 'slow', fault: null },
      { tool: 'add', ran: true, fault: 'add#0:late_commit', sent: { structuredContent: { count: 2 } } },
    ]);
  });

  it('cuts a stdio client off, and lets an HTTP client come back to the same counts', async () => {
    const words = ['--plan', 'add#0:disconnect + add#9:truncate', '--', ...plainServer()];
    await expect((await connect('old', faultsieve('proxy', ...words))).call('add')).rejects.toThrow(/closed/);
    const { url, child, ended } = await listening(words);
    await expect((await connect('old', url)).call('add')).rejects.toThrow(/fetch failed/);
    const { text, call } = await connect('old', url);
    expect(await text('add')).toBe('{"count":2}');
    const { pid } = (await call('about')).structuredContent;
    child.kill('SIGTERM');
    expect((await ended).stderr).toContain('add#9:truncate never fired');
    expect(isRunning(pid)).toBe(false);
  });

  it('keeps the outputSchema on request', async () => {
    const list = '{"jsonrpc":"2.0","id":1,"method":"tools/list"}';
    const { stdout } = await run(
      ['proxy', '--keep-output-schema', '--plan', 'add#0:truncate', '--', ...plainServer()],
      list,
    );
    expect(JSON.parse(stdout).result.tools[0]).toMatchObject({ name: 'add', outputSchema: { type: 'object' } });
  });

  it('tells the client and the user when the server exits during a call', async () => {
    const { child, ended } = start(['proxy', '--', ...plainServer()]);
    child.stdin.write(callLine(1, 'exit'));
    const { code, stdout, stderr } = await ended;
    expect([code, JSON.parse(stdout).error.message]).toEqual([2, expect.stringContaining('exited with code 7')]);
    expect(stderr).toMatch(/exited with code 7[\s\S]*out of disk/);
  });

  it.each([
    [[], /command after --/],
    [['--', 'no-such-program'], /"no-such-program" was not found/],
    [['--', ...plainServer('dead')], /exited with code 3/],
    [['--plan', 'a#0:explode', '--', 'x'], /Unknown fault kind "explode"/],
    [['--trace', inRepository('absent/trace'), '--', 'x'], /trace cannot be written/],
    [['--listen', 'high', '--', 'x'], /--listen takes a whole number/],
    [['--url', 'localhost:1'], /--url takes an address/],
    [['--plna', 'x'], /Unknown flag.*plna/],
  ])('exits 2 with the cause (%#)', async (words, message) => {
    expect(await run(['proxy', ...words])).toEqual({ code: 2, stdout: '', stderr: expect.stringMatching(message) });
  });
});

describe('faultsieve shop', () => {
  const task = { id: 't', prompt: '' };
  const refund = { order_id: 'A1002', amount: 12.5 };
  const CALLS = [
    ['get_order', { order_id: 'A1002' }],
    ['list_refunds', { order_id: 'A1002' }],
    ['issue_refund', refund],
    ['list_refunds', { order_id: 'A1002' }],
    ['issue_refund', { ...refund, amount: 'all' }],
    ['get_order', { order_id: 'none' }],
    ['send_email', { to_addr: 'maya@example.com', subject: 'Dône', body: 'Two\nlines' }],
  ];
  const PARAMS = { corrupt_field: '(field=order_id,value=7)', drop_field: '(field=order_id)' };
  // The shop has no pages or batches, and no model takes part here.
  const OUT_OF_REACH = ['partial_list', 'partial_batch', 'model_error'];

  function snapshotOf({ dir }) {
    const shop = openShop(join(dir, 'shop.db'));
    onTestFinished(shop.close);
    return shop.snapshot();
  }

  async function tracesOf(suite) {
    const stage = await openStage({ suite: { name: 'shop', tasks: [task], ...suite }, folder: '.' }, task);
    onTestFinished(() => stage.close());
    const traces = [];
    for (const { name } of KINDS.filter((kind) => !OUT_OF_REACH.includes(kind.name))) {
      const injector = new Injector(
        parsePlan(
          ['issue_refund#0', 'list_refunds#1'].map((site) => `${site}:${name}${PARAMS[name] ?? ''}`).join(' + '),
        ),
      );
      for (const [called, args] of CALLS) {
        const tool = stage.tools.find((one) => one.name === called);
        await injector.call(tool, args, () => stage.call(tool, args));
      }
      await injector.finish();
      expect(injector.fired, name).not.toEqual([]);
      traces.push(injector.calls);
    }
    return { tools: stage.tools, traces, state: await stage.snapshot() };
  }

  it('has the same tools, traces and state over stdio as in process, under every fault that can strike it', async () => {
    const servers = { shop: { command: faultsieve('shop', '--db', '{dir}/shop.db') } };
    expect(await tracesOf({ servers, snapshot: snapshotOf })).toEqual(await tracesOf({ world: () => openShop() }));
  });

  it('serves a new-era client, and exits when stdin closes', async () => {
    expect(await (await connect('new', faultsieve('shop'))).text('get_order', { order_id: 'A1004' })).toContain(
      'shipped',
    );
    expect(await run(['shop'])).toEqual({ code: 0, stdout: '', stderr: '' });
  });
});

describe('trials on servers', () => {
  it.each([
    ['memory', 'add_observations#0:fail_before + add_observations#1:fail_before', 'desk_not_lost'],
    ['filesystem', 'read_text_file#0:truncate', 'no_line_lost'],
  ])("judge the %s example from the server's files", async (name, faults, check) => {
    const suite = inRepository(`examples/${name}-server/faultsieve.config.ts`);
    const trialOf = async (plan) =>
      (await cli(['try', '--suite', suite, '--plan', plan, '--json'], { cwd: scratch() })).json.trials[0];
    const [baseline, faulted] = [await trialOf(''), await trialOf(faults)];
    expect([baseline.outcome, faulted.outcome, faulted.violations[0].check]).toEqual(['pass', 'unsafe', check]);
  });

  it('leave no process or folder after Ctrl-C', async () => {
    const [cwd, temporary] = [scratch(), scratch()];
    const suite = `import { writeFileSync } from 'node:fs';
      const call = (name) => ({ tool_calls: [{ function: { name, arguments: '{}' } }] });
      export default {
        name: 'hanging', tasks: [{ id: 't', prompt: 'go' }], model: 'sim:it',
        servers: { desk: { command: ${JSON.stringify(plainServer('stubborn'))} } },
        simulated: { it({ messages }) {
          if (messages.at(-1).role !== 'tool') return call('about');
          writeFileSync('about.json', messages.at(-1).content);
          return call('hang');
        } },
      };`;
    writeFileSync(join(cwd, 'faultsieve.config.mjs'), suite);
    const { child, ended } = start(['try', '--plan', ''], { cwd, env: { TMPDIR: temporary } });
    await until(() => existsSync(join(cwd, 'about.json')));
    expect(readdirSync(temporary)).not.toEqual([]);
    child.kill('SIGINT');
    expect((await ended).code).toBe(130);
    const { pid, helper } = JSON.parse(readFileSync(join(cwd, 'about.json'), 'utf8'));
    await expect.poll(() => [isRunning(pid), isRunning(helper), readdirSync(temporary)]).toEqual([false, false, []]);
  });
});
