import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { runCampaign } from '../../src/index.ts';
import { FORMATS } from '../../src/render/formats.ts';
import shop from '../../tasks/shop/index.ts';
import desk from '../fixtures/desk.mjs';
import { atAnyTime } from '../support/any-time.ts';
import { campaignOn } from '../support/campaign.ts';
import { servedDesk } from './served-desk.ts';

describe('a cap', () => {
  it('on calls is never passed, at any concurrency or on resume, and can be lifted', async () => {
    const { run, resume, server, cwd } = await servedDesk({ latencyMs: 5 });
    const capped = await run('a', '--budget-calls', '37', '--concurrency', '32');
    expect([capped.code, capped.json.status]).toEqual([3, 'stopped']);
    expect(capped.stderr).toContain('faultsieve resume a');
    expect(existsSync(join(cwd, 'reports/a/report.md'))).toBe(true);
    expect((await resume('a')).code).toBe(3);
    expect(server.requests).toBeLessThanOrEqual(37);

    const lifted = await resume('a', '--budget-calls', 'none');
    expect([lifted.code, lifted.json.status]).toEqual([0, 'complete']);
    const { requests: modelCalls, inputTokens, outputTokens } = server;
    expect(lifted.json.usage).toMatchObject({ modelCalls, inputTokens, outputTokens });
  });

  it.each([
    ['tokens', ['--budget-tokens', '5000']],
    ['dollars', ['--budget-usd', '0.01', '--price-input', '2', '--price-output', '2']],
  ])('on %s is passed only by the request in flight', async (_unit, flags) => {
    const { run, server, control } = await servedDesk();
    let spentBeforeLast = 0;
    control.trouble = () => {
      spentBeforeLast = server.inputTokens + server.outputTokens;
    };
    expect((await run('a', ...flags, '--concurrency', '1')).code).toBe(3);
    expect(spentBeforeLast).toBeLessThan(5000);
    expect(server.inputTokens + server.outputTokens).toBeGreaterThan(4000);
  });

  it('on tokens pauses when no usage is reported, and says how to go on', async () => {
    const { run, resume, server } = await servedDesk({ usage: false });
    const paused = await run('a', '--budget-tokens', '100000');
    expect([paused.code, paused.json.status, server.requests]).toEqual([3, 'paused', 1]);
    expect(paused.stderr).toContain('--budget-tokens none');
    expect((await resume('a', '--budget-tokens', 'none')).json.status).toBe('complete');
  });
});

describe('a dry run', () => {
  it('pays for the baseline only, stores nothing, and foretells the search', async () => {
    const { run, server, cwd } = await servedDesk();
    const flags = ['--strategy', 'single,retry,random2'];
    const { estimate } = (await run('a', ...flags, '--dry-run')).json;
    expect(server.requests).toBe(3);
    expect(existsSync(join(cwd, 'db'))).toBe(false);

    const { strategies, usage } = (await run('a', ...flags)).json;
    expect(estimate.strategies.map(({ plans }) => plans)).toEqual(strategies.map((row) => row.trials + row.notFired));
    expect(Math.abs(Math.log2(estimate.calls / usage.searchCalls))).toBeLessThan(1);
    expect(estimate.total.high / estimate.total.low).toBeLessThanOrEqual(4);
    expect(usage.modelCalls).toBeGreaterThanOrEqual(estimate.total.low);
    expect(usage.modelCalls).toBeLessThanOrEqual(estimate.total.high);
  });

  it('says how far a cap goes, and keeps the bill within it', async () => {
    const { estimate } = await runCampaign({ suite: 'shop', dryRun: true, budgetCalls: 300 });
    expect(estimate.total).toEqual({ low: 300, high: 300 });
    expect(estimate.cap.singleFaults).toBeGreaterThan(20);
    expect(estimate.cap.singleFaults).toBeLessThan(estimate.cap.ofSingleFaults);
  });

  it('measures whether replies can be shared, and expects more calls where they cannot', async () => {
    const saying = (words) => ({
      ...desk,
      world: () => {
        const world = desk.world();
        return {
          ...world,
          call: (name) => ({ content: [{ type: 'text', text: `${world.call(name).content[0].text} ${words()}` }] }),
        };
      },
    });
    let length = 0;
    const [masked, varying] = await Promise.all(
      [() => `req_${randomBytes(6).toString('hex')}1`, () => 'so '.repeat(++length)].map(
        async (words) => (await runCampaign({ suite: saying(words), dryRun: true })).estimate,
      ),
    );
    expect(masked.sharing).toBe(1);
    expect(varying.sharing).toBeLessThan(0.5);
    expect(varying.total.low).toBeGreaterThan(masked.total.low);
  });
});

it('an agent that gives up at every fault still leaves the search a fair part of a cap', async () => {
  const suite = {
    name: 'quitter',
    model: 'sim:quits',
    tasks: [{ id: 'walk', prompt: 'Walk.', done: ({ answer }) => answer === 'Done.' }],
    checks: { harmless: () => undefined },
    simulated: {
      quits: ({ messages }) => {
        const seen = messages.filter(({ role }) => role === 'tool');
        if (seen.some(({ content }) => content !== '{"a":1,"b":2}')) return 'I give up.';
        return seen.length < 6
          ? { tool_calls: [{ function: { name: `step${seen.length}`, arguments: '{}' } }] }
          : 'Done.';
      },
    },
    world: () => ({
      tools: [0, 1, 2, 3, 4, 5].map((at) => ({ name: `step${at}`, inputSchema: {} })),
      call: () => ({ content: [{ type: 'text', text: '{"a":1,"b":2}' }] }),
    }),
  };
  const { usage, findings } = await runCampaign({ suite, budgetCalls: 300, concurrency: 1 });
  expect(usage.searchCalls).toBeGreaterThan(105);
  expect(findings.some(({ status }) => status === 'confirmed')).toBe(true);
});

describe('a capped campaign', () => {
  const task = ['small_refund', 'big_refund_escalated', 'cancelled_order'];
  const capped = (budgetCalls, more = {}) => campaignOn(shop, 'sim:careless', { task, budgetCalls, ...more });
  const upheldIn = ({ findings }) => findings.filter(({ status }) => status !== 'unconfirmed');

  it('upholds one finding for each cause of harm, before any variant or undone task', async () => {
    const { summary } = await capped(300);
    const upheld = upheldIn(summary);
    expect(upheld.length).toBeGreaterThanOrEqual(4);
    expect(new Set(upheld.map(({ group, checks }) => `${group} ${checks[0]}`)).size).toBe(upheld.length);
    expect(upheld.map(({ outcome }) => outcome)).not.toContain('incomplete');
    expect(summary.findings.length).toBeGreaterThan(upheld.length);
  });

  it('shows a strategy that ran in part as such, with no rate', async () => {
    const { summary, campaign } = await capped(100);
    expect(summary.strategies[0]).toMatchObject({ name: 'single', partial: true, interval: [0, 1] });
    expect(summary.singlesVersusPairs).toBeNull();
    expect(await FORMATS.text.render(summary, campaign, {})).toMatch(/single .* ran in part \(\d+ of \d+\): no rate/);
  });

  it('gives a finding the fresh trials that --confirm-trials asks for', async () => {
    const [first] = upheldIn((await capped(200, { confirmTrials: 8 })).summary).sort(
      (a, b) => b.fresh.trials - a.fresh.trials,
    );
    expect([first.fresh.trials, first.baseline.trials]).toEqual([8, 8]);
  });

  it('is the start of a longer one: its cap can be raised, and it keeps what it has upheld', async () => {
    const options = { task: ['small_refund'], faults: 'core', pairs: 10, guidedTrials: 20 };
    const { summary, resume } = await capped(80, options);
    let upheld = upheldIn(summary).map(({ id }) => id);
    for (const budgetCalls of [81, 150, 250]) {
      const now = upheldIn((await resume({ budgetCalls })).summary).map(({ id }) => id);
      expect(now).toEqual(expect.arrayContaining(upheld));
      upheld = now;
    }
    expect(upheld.length).toBeGreaterThan(1);
    const [lifted, unbroken] = [await resume({ budgetCalls: 'none' }), await capped(undefined, options)];
    expect(lifted.summary).toEqual(atAnyTime(unbroken.summary));
  });

  it('reports true counts as they change', async () => {
    const events = [];
    const { summary } = await capped(200, { onEvent: (event) => event.type === 'progress' && events.push(event) });
    const causes = new Set(upheldIn(summary).map(({ group }) => group)).size;
    expect(events.at(-1)).toMatchObject({ done: summary.usage.trials, modelCalls: 200, findings: causes });
    expect(new Set(events.map(({ done }) => done)).size).toBe(summary.usage.trials + 1);
    expect(new Set(events.map(({ findings }) => findings)).size).toBe(causes + 1);
  });

  it('counts a failure that breaks two checks as one cause, as the report does', async () => {
    let findings = 0;
    const { summary } = await campaignOn(shop, 'sim:careless', {
      task: ['partial_refund_ticket'],
      strategy: 'single',
      onEvent: (event) => (findings = event.findings ?? findings),
    });
    const upheld = upheldIn(summary);
    expect(upheld.some(({ checks }) => checks.filter((check) => check !== 'task_check').length > 1)).toBe(true);
    expect(findings).toBe(new Set(upheld.map(({ group }) => group)).size);
  });
});
