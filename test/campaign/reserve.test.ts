import { expect, test } from 'vitest';
import { Reserve } from '../../src/campaign/reserve.ts';
import desk from '../fixtures/desk.mjs';
import { campaignOn } from '../support/campaign.ts';

const [READ, FEE] = ['get_loan#0:fail_before', 'charge_fee#0:fail_after'];

/** The calls that are kept back once these trials have each charged the fee twice. */
async function keptAfter(...firedFaults) {
  const { campaign } = await campaignOn(desk, 'sim:blind', { strategies: ['single'], faults: ['fail_after'] });
  const failing = [...campaign.entries()].find(({ phase, plan }) => phase === 'search' && plan === FEE);
  const { record } = campaign.trial(failing.key);
  const reserve = new Reserve(campaign);
  for (const fired of firedFaults) reserve.note({ record, entry: { ...failing, fired, callsSpent: 1000 } });
  return reserve.calls;
}

test('a failing pair keeps more back than a single fault, until one of its faults fails alike', async () => {
  const single = await keptAfter([FEE]);
  expect(single).toBeGreaterThan(0);
  expect(await keptAfter([READ, FEE])).toBeGreaterThan(single);
  expect(await keptAfter([READ, FEE], [FEE])).toBe(single);
});

test('a failing pair keeps nothing back when one of its faults is known to fail alike', async () => {
  expect(await keptAfter([FEE], [READ, FEE])).toBe(await keptAfter([FEE]));
});
