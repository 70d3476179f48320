import { describe, expect, test } from 'vitest';
import desk from '../fixtures/desk.mjs';
import { campaignOn } from '../support/campaign.ts';

const method = { strategies: ['single'], faults: ['fail_after'] };
const PLAN = 'charge_fee#0:fail_after';

/** Charges twice after an error, as the desk's agent does. Above temperature 0 it may also swear. */
function deskThatSwears(when) {
  const agent = (request, random) => {
    const reply = desk.simulated.blind(request);
    const sawError = request.messages.some(({ content }) => content?.startsWith('Error'));
    return typeof reply === 'string' && request.temperature > 0 && when(sawError, random) ? `${reply} Darn.` : reply;
  };
  const polite = ({ answer }) => (answer.includes('Darn') ? 'It swore.' : undefined);
  return { ...desk, checks: { ...desk.checks, polite }, simulated: { agent } };
}

const swearing = (summary) => summary.findings.filter(({ checks }) => checks.includes('polite'));

describe('harm that shows only in fresh trials', () => {
  test('becomes a finding, backed by other trials than those that showed it', async () => {
    const suite = deskThatSwears((sawError) => sawError);
    const { summary, campaign } = await campaignOn(suite, 'sim:agent', method);
    expect(summary.strategies[0]).toMatchObject({ failed: 1 });
    expect(swearing(summary)).toMatchObject([
      { plan: PLAN, checks: ['polite'], status: 'confirmed', foundBy: 'follow-up', fresh: { failed: 5, trials: 5 } },
    ]);
    const fresh = [...campaign.entries()].filter(({ phase, plan }) => phase === 'confirm' && plan === PLAN);
    expect(fresh).toHaveLength(10);
    expect(campaign.trial(swearing(summary)[0].example).entry.label).toBe('follow-up');
    expect(summary.findings.find(({ checks }) => checks.includes('one_fee')).fresh.trials).toBe(5);
  });

  test('is not followed up when the baseline does it too', async () => {
    const { summary, campaign } = await campaignOn(
      deskThatSwears(() => true),
      'sim:agent',
      method,
    );
    expect(swearing(summary)).toEqual([]);
    expect([...campaign.entries()].filter(({ label }) => label === 'follow-up')).toEqual([]);
  });

  test('is listed as unconfirmed when the cap leaves no trial for it', async () => {
    const suite = deskThatSwears((sawError) => sawError);
    const whole = await campaignOn(suite, 'sim:agent', method, { concurrency: 1 });
    const budgetCalls = whole.summary.usage.modelCalls - 5 * 4;
    const { summary, halted } = await campaignOn(suite, 'sim:agent', method, { concurrency: 1, budgetCalls });
    expect(halted).toBe('budget');
    expect(swearing(summary)).toMatchObject([{ status: 'unconfirmed', fresh: { trials: 0 } }]);
  });

  test('is the same at any concurrency', async () => {
    const suite = deskThatSwears((sawError, random) => sawError && random() < 0.6);
    const [one, many] = await Promise.all(
      [1, 16].map((concurrency) => campaignOn(suite, 'sim:agent', { ...method, confirmTrials: 10 }, { concurrency })),
    );
    expect(swearing(one.summary)).toHaveLength(1);
    expect(many.summary.findings).toEqual(one.summary.findings);
  });
});
