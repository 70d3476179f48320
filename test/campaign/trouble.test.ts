import { describe, expect, test, vi } from 'vitest';
import { shrinkPlan } from '../../src/index.ts';
import { shrinking } from '../../src/shrink/noisy.ts';
import desk from '../fixtures/desk.mjs';
import { campaignOn } from '../support/campaign.ts';

vi.mock('../../src/shrink/noisy.ts', { spy: true });

const enumerated = { strategy: 'single,retry', faults: 'fail_before,fail_after' };
const TWO_READS = 'get_loan#0:fail_before + get_loan#1:fail_before';

const errorsIn = ({ messages }) => messages.filter(({ content }) => content?.startsWith('Error')).length;

/** The desk's agent, with a last word that `ending` may add to, or spoil by throwing. */
function deskEnding(ending) {
  const agent = (request, random) => {
    const reply = desk.simulated.blind(request);
    return typeof reply === 'string' ? `${reply} ${ending(request, random) || ''}` : reply;
  };
  const polite = ({ answer }) => (answer.includes('Darn') ? 'It swore.' : undefined);
  return { ...desk, checks: { ...desk.checks, polite }, simulated: { agent } };
}

function spoil() {
  throw new Error('The model is overloaded.');
}

describe('spoiled trials', () => {
  test('are made up for, however many a long series collects', async () => {
    const suite = deskEnding(({ temperature }, random) => temperature > 0 && random() < 0.25 && spoil());
    const { summary } = await campaignOn(suite, 'sim:agent', {
      strategy: 'single',
      faults: 'fail_after',
      confirmTrials: 25,
    });
    expect(summary.errors.trials).toBeGreaterThan(10);
    expect(summary.findings[0]).toMatchObject({ fresh: { trials: 25 }, baseline: { trials: 50 } });
  });

  test('do not end a long shrink', async () => {
    const suite = deskEnding((request, random) =>
      errorsIn(request) > 0 && random() < 0.25 ? spoil() : errorsIn(request) === 2 && random() < 0.5 && 'Darn.',
    );
    const plan = 'get_loan#0:fail_before + charge_fee#0:fail_before + charge_fee#1:truncate';
    const { finding, errors } = await shrinkPlan({ suite, model: 'sim:agent', task: 'fee', plan });
    expect(errors.trials).toBeGreaterThan(10);
    expect(finding).toMatchObject({ plan: 'get_loan#0:fail_before + charge_fee#0:fail_before', minimal: true });
  });

  test('of every draw of a plan leave no lead open', async () => {
    const suite = deskEnding((request) =>
      request.temperature > 0 && errorsIn(request) === 1 ? spoil() : errorsIn(request) > 0 && 'Darn.',
    );
    const events = [];
    const { summary } = await campaignOn(suite, 'sim:agent', { ...enumerated, onEvent: (event) => events.push(event) });
    expect(summary.status).toBe('complete');
    expect(events.findLast(({ type }) => type === 'progress').leads).toBe(0);
  });
});

describe('a resume', () => {
  test('that is stopped before it has caught up still lists every lead', async () => {
    const suite = deskEnding((request) => errorsIn(request) === 1 && spoil());
    const { summary, resume } = await campaignOn(suite, 'sim:agent', { budgetCalls: 25, concurrency: 1 });
    const ids = ({ findings }) => findings.map(({ id }) => id).sort();
    expect(summary.errors.trials).toBeGreaterThan(0);
    expect(summary.findings.map(({ status }) => status)).toContain('unconfirmed');
    expect(ids((await resume()).summary)).toEqual(expect.arrayContaining(ids(summary)));
  });

  test('counts the stored trials in its progress', async () => {
    const { resume } = await campaignOn(desk, 'sim:blind', { ...enumerated, budgetCalls: 30 });
    const events = [];
    const { summary } = await resume({ budgetCalls: 50, onEvent: (event) => events.push(event) });
    expect(events.findLast(({ type }) => type === 'progress').done).toBe(summary.usage.trials);
  });

  test('of a campaign that was judged again finishes a shrink that a cap cut short', async () => {
    const { resume } = await campaignOn(desk, 'sim:blind', { ...enumerated, budgetCalls: 10 });
    let [{ summary }, wasCutShort] = [await resume({ retryLimit: 5 }), false];
    for (let budgetCalls = 11; summary.status !== 'complete'; budgetCalls++) {
      ({ summary } = await resume({ budgetCalls }));
      wasCutShort ||= summary.findings.some(({ minimal, steps }) => !minimal && steps.length > 0);
    }
    expect(wasCutShort).toBe(true);
    expect(summary.findings.find(({ plan }) => plan === TWO_READS)).toMatchObject({ minimal: true });
  });
});

test('an error in the middle of a shrink ends the campaign with that error', async () => {
  vi.mocked(shrinking).mockImplementationOnce(function* ({ items }) {
    yield items;
    throw new Error('No such rewrite.');
  });
  await expect(shrinkPlan({ suite: desk, task: 'fee', plan: TWO_READS })).rejects.toThrow('No such rewrite.');
});

test('a cold shrink of a given plan bills only its baseline as search', async () => {
  const { usage } = await shrinkPlan({ suite: desk, task: 'fee', plan: TWO_READS, confirmTemperature: 0 });
  expect(usage.searchCalls).toBe(3);
});
