import { randomBytes, randomUUID } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { findingsToPin, pinFinding } from '../../src/campaign/cases/pin.ts';
import { replayCase } from '../../src/campaign/cases/replay.ts';
import { simulatedProvider } from '../../src/model/simulated-provider.ts';
import { errorResult, textResult } from '../../src/record/tool.ts';
import { learnMasks } from '../../src/trial/learn-masks.ts';
import { notesSuite, SPEC, sourceOf, toolCall, trialOf } from '../agent/trial.ts';
import { campaignOn } from '../support/campaign.ts';

const hex = () => randomBytes(8).toString('hex');
const at = (ms) => new Date(Date.UTC(2030, 0, 1) + ms).toISOString();

/** The agent opens a ticket, reads it twice by its id, and answers with all that it saw. */
function desk(open, read = open, extra = {}) {
  const suite = notesSuite({
    world() {
      let id: unknown;
      const call = (name, args) => {
        if (name === 'read' && args.id !== id) return errorResult('No such ticket.');
        const result = name === 'open' ? open() : read();
        if (name === 'open') id = result.id;
        return textResult(JSON.stringify(result));
      };
      return { tools: ['open', 'read'].map((name) => ({ name, inputSchema: { properties: {} } })), call };
    },
    simulated: {
      m({ messages }) {
        const seen = messages.filter(({ role }) => role === 'tool').map(({ content }) => content);
        if (seen.length === 0) return { tool_calls: [toolCall('open', {})] };
        if (seen.length === 3 || !seen[0].endsWith('}')) return extra.answer ?? seen.join(' ');
        return { tool_calls: [toolCall('read', { id: JSON.parse(seen[0]).id })] };
      },
    },
    checks: extra.checks,
  });
  const source = sourceOf(simulatedProvider(suite, 'sim:m'));
  const run = async (spec = {}) => (await trialOf(suite, { key: hex(), masks: [], ...spec }, source)).record;
  const learn = async () => {
    const context = { loaded: { suite, folder: '.' }, replyOf: (key) => source.replies.get(key) };
    return learnMasks({ ...SPEC, masks: [] }, await run(), context);
  };
  return { suite, source, run, learn };
}

const shown = (record) => record.calls.map(({ seen }) => seen.content[0].text).join(' ');

describe('by default', () => {
  test("UUIDs and times are shared, and a reply quotes this trial's own", async () => {
    let ms = 0;
    const stamps = () => ({ at: at(++ms), date: new Date(1000 * ms).toUTCString() });
    const { run, source } = desk(() => ({ id: randomUUID(), ...stamps() }));
    const [, second] = [await run(), await run()];
    expect(second).toMatchObject({ sharedReplies: 4, answer: shown(second) });
    expect(JSON.stringify(source.asked.at(-1).request)).not.toContain('{trial:');
    expect((await run({ masks: undefined })).sharedReplies).toBe(1);
  });

  test('a request with nothing to mask keeps its key', async () => {
    const { run } = desk(() => ({ id: 7, day: '2030-01-01' }));
    expect((await run()).replies).toEqual((await run({ masks: undefined })).replies);
  });

  test('times that are equal by chance are shared, and times far apart are not', async () => {
    const times = [0, 0, 0, 5, 6, 7, 0, 0, 3_600_000];
    const { run } = desk(() => ({ id: 7, at: at(times.shift()) }));
    expect([await run(), await run(), await run()].map((record) => record.sharedReplies)).toEqual([0, 4, 3]);
  });

  test('an id that comes again is not taken for a new one', async () => {
    let next = randomUUID;
    const { run } = desk(() => ({ id: next() }));
    await run();
    const same = randomUUID();
    next = () => same;
    expect((await run()).sharedReplies).toBe(2);
  });

  test.each([
    [`read#1:corrupt_field(field=at,value="${at(9)}")`],
    [`read#1:corrupt_field(field=id,value="${randomUUID()}")`],
    ['read#1:stale_read'],
  ])('the model sees %s', async (plan) => {
    let ms = 100;
    const { run } = desk(() => ({ id: plan.includes('=id') ? randomUUID() : 7, at: at(++ms) }));
    await run();
    const [struck, again] = [await run({ plan }), await run({ plan })];
    expect(struck).toMatchObject({ sharedReplies: 3, answer: shown(struck) });
    expect(again).toMatchObject({ sharedReplies: 4, answer: shown(again) });
  });

  test('half of a UUID is shared too', async () => {
    const { run } = desk(() => ({ id: randomUUID() }));
    const [, second] = [await run({ plan: 'open#0:truncate' }), await run({ plan: 'open#0:truncate' })];
    expect(second).toMatchObject({ sharedReplies: 2, answer: shown(second) });
  });
});

describe('learned masks', () => {
  test('catch ids, counters and epoch times, at no cost', async () => {
    let count = 5000;
    const { run, learn, source } = desk(
      () => ({ id: hex(), note: `Logged as req_${hex()}.`, total: 1200 }),
      () => ({ seq: ++count, at: Date.now(), tags: [hex(), hex()], status: 'open' }),
    );
    const masks = await learn();
    expect(masks).toEqual(['"at": <number>', '"id": <id>', '"seq": <number>', '"tags": <id>', 'req_*']);
    expect(source.replies.size).toBe(4);
    const [, second] = [await run({ masks }), await run({ masks })];
    expect(second.sharedReplies).toBe(4);
    expect(second.answer.replace(/"at":\d+/g, '')).toBe(shown(second).replace(/"at":\d+/g, ''));
  });

  test.each([
    [
      'a code of letters alone',
      (count) => [...'QXJTDK'].map((_, at) => String.fromCharCode(65 + ((count * (at + 1)) % 26))).join(''),
    ],
    ['base64', (count) => `${'k+9/'.repeat(count % 3)}${btoa(`token number ${count}`)}`],
  ])('catch %s', async (_, make) => {
    let count = 100;
    const { run, learn } = desk(() => ({ id: make(++count) }));
    const masks = await learn();
    const [, second] = [await run({ masks }), await run({ masks })];
    expect(second).toMatchObject({ sharedReplies: 4, answer: shown(second) });
  });

  test('a short counter is shared until a reply quotes it', async () => {
    let count = 10;
    const { run, learn } = desk(() => ({ id: 'T', seq: ++count }));
    const masks = await learn();
    const [, second] = [await run({ masks }), await run({ masks })];
    expect(second).toMatchObject({ sharedReplies: 3, answer: shown(second) });
  });

  test('leave alone a status, and a value that decides the verdict', async () => {
    let count = 0;
    expect(await desk(() => ({ id: 7, status: ++count > 3 ? 'pending' : 'settled' })).learn()).toEqual([]);
    expect(await desk(() => ({ id: 7, status: ['OPEN', 'PAID', 'VOID', 'LATE'][count++ % 4] })).learn()).toEqual([]);
    const checks = { first: ({ calls }) => (calls[0].seen.content[0].text.includes('1001') ? undefined : 'Late.') };
    count = 1000;
    expect(await desk(() => ({ id: 7, place: ++count }), undefined, { checks }).learn()).toEqual([]);
  });
});

test('a finding among random ids is pinned with its masks, and replays', async () => {
  let isRandom = false;
  const checks = { sound: ({ calls }) => (calls.some(({ fault }) => fault !== null) ? 'Struck.' : undefined) };
  const { suite, source, run } = desk(
    () => (isRandom ? { id: `t_${hex()}`, by: randomUUID() } : { id: 7 }),
    undefined,
    {
      checks,
    },
  );
  const { campaign, summary } = await campaignOn(suite, 'sim:m', { strategy: 'single', faults: 'fail_before' });
  const [finding] = findingsToPin(summary, { minimal: true });
  isRandom = true;
  const { subject } = campaign.row.settings;
  const spec = { plan: finding.plan, model: 'sim:m', temperature: finding.fresh.temperature, masks: ['t_*'] };
  const record = await run(spec);
  const stored = { trial: () => ({ record, judgement: {} }), reply: (key) => ({ body: source.replies.get(key) }) };
  const options = {
    loaded: { suite, folder: '/suite' },
    subject,
    references: { suite: 's', system: null },
  };
  const { pinned } = await pinFinding(finding, summary, { ...options, campaign: stored });
  expect(pinned.settings.masks).toEqual(['t_*']);
  expect((await replayCase(pinned, options)).status).toBe('reproduced');
});
