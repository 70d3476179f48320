import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, it, onTestFinished, vi } from 'vitest';
import { rejudge } from '../../src/campaign/rejudge.ts';
import { pinCases, resumeCampaign, runBatch, runCampaign, tryPlan } from '../../src/index.ts';
import { inheritedEnvironment } from '../../src/record/secrets/environment.ts';
import { textResult } from '../../src/record/tool.ts';
import { Store } from '../../src/store/store.ts';
import { FIXTURES } from '../agent/trial.ts';
import desk from '../fixtures/desk.mjs';
import { coldCli, scratchFolder } from '../support/cli.ts';
import { startModelServer } from '../support/model-server.ts';

afterEach(() => void vi.unstubAllEnvs());

// Its agent must pass a token from one result to the next call, and retries a payment blindly.
const VAULT = `const token = process.env.VAULT_TOKEN;
const text = (text) => ({ content: [{ type: 'text', text }] });
const call = (name, args) => ({ tool_calls: [{ function: { name, arguments: JSON.stringify(args) } }] });
export default {
  name: 'vault',
  model: 'sim:blind',
  system: 'Your token is ' + token,
  tasks: [{ id: 'pay', prompt: 'Pay with ' + token, done: ({ after }) => after.paid.includes(token) }],
  checks: { once: ({ after }) => (after.paid.length > 1 ? 'Paid by ' + after.paid : undefined) },
  simulated: {
    blind({ messages }) {
      if (JSON.stringify(messages).includes('{secret:')) throw new Error('The model saw a mask.');
      const results = messages.filter(({ role }) => role === 'tool').map(({ content }) => content);
      if (results.length === 0) return call('log_in', {});
      const isDue = results.length === 1 || (results.length === 2 && results[1].startsWith('Error'));
      return isDue ? call('pay', { token: results[0] }) : 'Paid with ' + results[0];
    },
  },
  world() {
    const paid = [];
    return {
      tools: ['log_in', 'pay'].map((name) => ({ name, inputSchema: { type: 'object' } })),
      call: (name, args) => text(name === 'pay' ? 'Receipt ' + paid.push(args.token) + ' for ' + token : token),
      snapshot: () => ({ paid }),
    };
  },
};`;

it('keeps a secret out of a campaign and its cases, while the agent, the model and the checks have it', async () => {
  const token = 'Hx4Tn8Bq2Ls6Vd9Gk3Mw';
  vi.stubEnv('VAULT_TOKEN', token);
  const cwd = scratchFolder({ 'vault.mjs': VAULT });
  const [db, outDir, events] = [join(cwd, 'store.db'), join(cwd, 'out'), []];
  const common = { name: 'c', db, outDir, onEvent: (event) => events.push(event) };
  const faults = 'fail_after,truncate,phantom_success';
  await runCampaign({ ...common, suite: join(cwd, 'vault.mjs'), strategy: 'single', faults, budgetCalls: 6 });
  const result = await resumeCampaign({ ...common, budgetCalls: null });
  expect(result).toMatchObject({ status: 'complete', errors: { trials: 0 }, baseline: [{ failing: [] }] });
  expect(result.findings).toContainEqual(expect.objectContaining({ plan: 'pay#0:fail_after', checks: ['once'] }));
  const { cases } = await pinCases({ db, outDir: join(outDir, 'cases') });
  expect(cases.map(({ liveOnly }) => liveOnly)).toEqual(result.findings.map(() => null));

  const store = new Store(db, { create: false });
  onTestFinished(() => store.close());
  const campaign = store.campaign('c');
  const trials = [...campaign.entries()].map(({ key }) => campaign.trial(key));
  const replies = trials.flatMap(({ record }) => record.replies.map((key) => campaign.reply(key)));
  const files = readdirSync(outDir, { recursive: true }).filter((name) => name.includes('.'));
  const kept = [
    campaign.row,
    trials,
    replies,
    result,
    events,
    files.map((name) => readFileSync(join(outDir, name), 'utf8')),
  ];
  expect(JSON.stringify(kept)).not.toContain(token.slice(0, 6));
  expect(trials.map(({ entry }) => entry.plan).join()).toMatch(/phantom_success.*\{secret:VAULT_TOKEN\}/);
  expect(trials.every(({ entry }) => entry.allFired)).toBe(true);
  expect(trials.some(({ entry }) => entry.sharedReplies > 0)).toBe(true);
  expect(await rejudge(campaign, (await import(join(cwd, 'vault.mjs'))).default, {})).toBe(0);

  const replayed = await coldCli(['replay', 'out/cases', '--json'], {
    cwd,
    env: { VAULT_TOKEN: 'Pc5Ry1Fj7Ze3Ua8Nh2Sb' },
  });
  expect(replayed.json.cases.map(({ status }) => status)).toEqual(cases.map(() => 'reproduced'));
});

it('masks a clipped stderr, and hands on only the provider keys that the suite names', async () => {
  const keys = {
    ANTHROPIC_API_KEY: 'ant-3Fq8Ld1Xv',
    GEMINI_API_KEY: 'gem-7Wk2Pn5Cz',
    AZURE_OPENAI_KEY: 'azu-9Tb4Hs6Rm',
  };
  for (const [name, key] of Object.entries(keys)) vi.stubEnv(name, key);
  const code = `import { connect } from ${JSON.stringify(join(FIXTURES, 'agent.mjs'))};
    await connect();
    console.log(${JSON.stringify(Object.keys(keys))}.filter((name) => ![undefined, 'faultsieve-dummy-key'].includes(process.env[name])).join());
    console.error(process.env.CRM + '.'.repeat(1985));
    process.exit(1);`;
  const env = { CRM: 'Dn6Ky3Qw8Js1Xe5Vt7Bz4Lf9', GEMINI_API_KEY: keys.GEMINI_API_KEY };
  const suite = { ...desk, agent: { command: [process.execPath, '--input-type=module', '-e', code], env } };
  const [trial] = (await tryPlan({ suite, plan: '' })).trials;
  expect(trial.answer).toBe('GEMINI_API_KEY');
  expect(JSON.stringify(trial)).toContain('agent.CRM}...');
  expect(JSON.stringify(trial)).not.toContain(env.CRM.slice(-6));
});

it('masks the error with which the library rejects', async () => {
  vi.stubEnv('DESK_PASSWORD', 'pw-2Gc9Yu');
  const world = () => Promise.reject(new Error('No login with pw-2Gc9Yu'));
  const error = await runCampaign({ suite: { ...desk, world } }).catch((thrown) => thrown);
  expect(error.message).toContain('No login with {secret:DESK_PASSWORD}');
  expect(error.stack).not.toContain('pw-2Gc9Yu');
});

it('takes a key from .env for a batch at an Azure address, and leaves the environment as it is', async () => {
  const server = await startModelServer(desk, { repeatable: true });
  onTestFinished(() => server.close());
  const url = `${server.url}?api-version=2024-10-21`;
  const cwd = scratchFolder({
    '.env': '\uFEFFexport FILE_KEY="file-6Mv2Qa"\nSET_KEY=stale-1Bd4Xo\nCRM_TOKEN=crm-8Ej5Wi # a comment\nREGION=north',
    'grid.yaml': `suite: ${join(import.meta.dirname, '../fixtures/desk.mjs')}\nstrategy: single\nfaults: fail_before\nmodels:
  - { name: a, model: blind, base-url: "${url}", key-env: FILE_KEY }
  - { name: b, model: blind, base-url: "${url}", key-env: SET_KEY }`,
  });
  const previous = process.cwd();
  process.chdir(cwd);
  try {
    vi.stubEnv('SET_KEY', 'set-4Nr7Ty');
    const before = { ...process.env };
    const { cells } = await runBatch({ file: 'grid.yaml' });
    expect(cells.map(({ status }) => status)).toEqual(['complete', 'complete']);
    expect(new Set(server.received.map(({ headers }) => headers['api-key']))).toEqual(
      new Set(['file-6Mv2Qa', 'set-4Nr7Ty']),
    );
    expect({ ...process.env }).toEqual(before);
    expect(readdirSync(cwd).sort()).toEqual(['.env', 'grid.yaml']);

    const world = () => ({ ...desk.world(), call: () => textResult('crm-8Ej5Wi north') });
    const { trials } = await tryPlan({ suite: { ...desk, world }, plan: '' });
    expect(trials[0].calls[0].seen).toEqual(textResult('{secret:CRM_TOKEN} north'));
    expect(inheritedEnvironment()).not.toHaveProperty('SET_KEY');
  } finally {
    process.chdir(previous);
  }
});
