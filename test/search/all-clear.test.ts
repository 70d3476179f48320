import { expect, it } from 'vitest';
import { campaignOn, type Options } from '../../bench/search/campaign.ts';
import { suiteOf } from '../../bench/search/workflow.ts';
import { coverageTotals } from '../../src/report/coverage.ts';
import type { Coverage } from '../../src/report/summary.ts';

async function allClear(options: Options) {
  const read = (item: string) => ({ tool: 'get_stock', item, onError: [{ tool: 'get_stock', item }] });
  const tools = [{ name: 'get_stock', writes: false, result: { count: 3 } }];
  const suite = suiteOf({ name: 'depot', tools, annotated: true, actions: [read('a'), read('b')], defects: [] });
  const { summary } = await campaignOn(suite, 'sim:agent', options);
  expect(summary.findings).toEqual([]);
  return { caveats: summary.caveats.join('\n'), ...coverageTotals(summary.coverage[0] as Coverage) };
}

it('says which kinds were left out and what rate is still possible', async () => {
  const { caveats, tried, faults, untested } = await allClear({ strategies: ['single'], faults: ['core'] });
  expect([tried, untested]).toEqual([faults, []]);
  expect(caveats).toMatch(/Not searched: timeout, .*outage/);
  expect(caveats).toMatch(/compatible with a rate of up to 1\d%/);
});

it('names what a short search did not reach', async () => {
  const { tried, faults, untested } = await allClear({ strategies: ['guided'], faults: ['core'], guidedTrials: 2 });
  expect(tried).toBeLessThan(faults);
  expect(untested.length).toBeGreaterThan(0);
});

it('counts the calls made in recovery apart from those of the baseline', async () => {
  const { tried, faults, beyond } = await allClear({ strategies: ['guided'], faults: ['fail_before'] });
  expect([tried, faults]).toEqual([2, 2]);
  expect(beyond).toBeGreaterThan(0);
});
