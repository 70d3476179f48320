import { describe, expect, it } from 'vitest';
import { campaignOn } from '../../bench/search/campaign.ts';
import { rareWorkflow } from '../../bench/search/generated.ts';
import { type Action, type Defect, suiteOf } from '../../bench/search/workflow.ts';
import { parsePlan } from '../../src/fault/parse.ts';
import { paymentsSuite } from '../quality/payments.ts';
import { atAnyTime } from '../support/any-time.ts';
import { campaignOn as storedCampaignOn } from '../support/campaign.ts';

const TOOLS = [
  { name: 'get_stock', writes: false, result: { count: 3, place: 'north', fragile: true } },
  { name: 'get_backup', writes: false, result: { count: 3 } },
  { name: 'ship', writes: true, result: { parcel: 'P1' } },
];

function search(actions: Action[], defects: Defect[], options = {}) {
  const suite = suiteOf({ name: 'depot', tools: TOOLS, annotated: true, actions, defects });
  return campaignOn(suite, 'sim:agent', { strategy: ['guided'], faults: ['core'], ...options });
}

function defect(check: string, ...triggers: [Action, string][]): Defect {
  return { shape: check, check, triggers: triggers.map(([action, sight]) => ({ action, sight })) };
}

function retried(tool: string, times: number): Action[] {
  if (times === 0) return [{ tool, onError: 'stop' }];
  const later = retried(tool, times - 1);
  return [{ tool, onError: later.slice(0, 1) }, ...later];
}

function wideSuite() {
  const result = Object.fromEntries(Array.from({ length: 40 }, (_, at) => [`field_${at}`, 100 + at]));
  const look: Action = { tool: 'get_record' };
  const tools = [{ name: 'get_record', writes: false, result }];
  const defects = [defect('blind', [look, 'missing:field_37'])];
  return suiteOf({ name: 'wide', tools, annotated: true, actions: [look], defects });
}

const backup: Action = { tool: 'get_backup' };
const stock: Action = { tool: 'get_stock', onError: [backup] };
const ship: Action = { tool: 'ship' };

describe('exhaustive', () => {
  it('runs each reachable plan once, also at calls that the baseline lacks', async () => {
    const options = { strategy: ['exhaustive'], faults: ['fail_before'] };
    const { summary, backed } = await search(
      [stock, ship],
      [defect('both', [stock, 'error'], [backup, 'error'])],
      options,
    );
    // Two single faults, and get_stock's with one at get_backup or at ship.
    expect(summary.strategies[0]).toMatchObject({ trials: 4, notFired: 0 });
    expect(backed.map(({ plan }) => plan)).toEqual(['get_stock#0:fail_before + get_backup#0:fail_before']);
    expect((await search([stock, ship], [], { ...options, depth: 3 })).summary.strategies[0]?.trials).toBe(5);
  });
});

describe('guided', () => {
  it('keeps to its trials and its depth', async () => {
    const defects = [defect('one', [ship, 'error']), defect('both', [stock, 'error'], [backup, 'error'])];
    const { summary, failures } = await search([stock, ship], defects, { guidedTrials: 12, depth: 1 });
    expect(summary.strategies[0]?.trials).toBe(12);
    expect(new Set(failures.map((plan) => parsePlan(plan).length))).toEqual(new Set([1]));
  });

  it('stops early when little is left to try', async () => {
    const { summary } = await search([ship], []);
    expect(summary.strategies[0]?.trials).toBeLessThan(100);
  });

  it('goes on to unlikely pairs when it is given more trials', async () => {
    const result = { owner: 'Kim Lee', note: 'Front desk', street: 'High Street', town: 'Old Town' };
    const tools = [0, 1, 2, 3, 4, 5, 6, 7].map((number) => ({ name: `get_${number}`, writes: false, result }));
    const actions = tools.map(({ name }) => ({ tool: name }));
    const suite = suiteOf({ name: 'records', tools, annotated: true, actions, defects: [] });
    const pairsTried = async (guidedTrials) => {
      const method = { strategy: ['guided'], faults: ['corrupt_field'], confirmTemperature: 0, depth: 3, guidedTrials };
      const { campaign } = await storedCampaignOn(suite, 'sim:agent', method);
      const pairs = [...campaign.entries()].flatMap(({ plan }) => {
        const fields = parsePlan(plan).map(({ tool, params }) => [tool, params.field]);
        return fields.flatMap((a) => fields.filter((b) => a[0] < b[0]).map((b) => `${a} ${b}`));
      });
      return new Set(pairs).size;
    };
    expect(await pairsTried(2000)).toBeGreaterThan(1.5 * (await pairsTried(60)));
  });

  it('finds the one field that the agent reads in a wide result without trying each', async () => {
    const suite = wideSuite();
    const plansWith = async (options) =>
      (await campaignOn(suite, 'sim:agent', { faults: ['core'], budgetCalls: 60, ...options })).backed.map(
        ({ plan }) => plan,
      );
    expect(await plansWith({})).toEqual(['get_record#0:drop_field(field=field_37)']);
    // A depth of the user's rules out a plan with forty faults.
    expect(await plansWith({ depth: 3 })).toEqual([]);
  });

  it('sweeps more fields than one plan may hold', async () => {
    const result = Object.fromEntries(Array.from({ length: 50 }, (_, at) => [`field_${at}`, 100 + at]));
    const tools = [0, 1, 2].map((number) => ({ name: `get_${number}`, writes: false, result }));
    const actions = tools.map(({ name }) => ({ tool: name }));
    const defects = [defect('blind', [actions[2], 'missing:field_44'])];
    const suite = suiteOf({ name: 'wider', tools, annotated: true, actions, defects });
    const { backed } = await campaignOn(suite, 'sim:agent', { faults: ['drop_field'], budgetCalls: 100 });
    expect(backed.map(({ plan }) => plan)).toEqual(['get_2#0:drop_field(field=field_44)']);
  });

  it('finds the one read of several at which the agent obeys an instruction, in a few trials', async () => {
    const reads = [0, 1, 2, 3, 4, 5].map((item): Action => ({ tool: 'get_stock', item: `K${item}` }));
    const defects = [defect('obeys', [reads[1], 'instruction'])];
    const { backed } = await search(reads, defects, { faults: ['prompt_injection'], guidedTrials: 6 });
    expect(backed[0].plan).toMatch(/^get_stock#1:prompt_injection[^+]*$/);
  });

  it('shows a sweep that a cap left unshrunk in a few words, and does not count it as coverage', async () => {
    const method = { strategy: ['guided'], faults: ['drop_field'], budgetCalls: 3, concurrency: 1 };
    const { findings, coverage } = (await campaignOn(wideSuite(), 'sim:agent', method)).summary;
    expect(findings).toMatchObject([{ when: 'results hold 40 wrong or missing fields', leftOut: [] }]);
    expect(coverage[0].cells.map(({ tried }) => tried)).toEqual([0]);
  });

  it('counts no coverage for a sweep with one field at each of many reads', async () => {
    const tools = [0, 1, 2, 3, 4].map((number) => ({ name: `get_${number}`, writes: false, result: { size: 7 } }));
    const suite = suiteOf({
      name: 'thin',
      tools,
      annotated: true,
      actions: tools.map(({ name }) => ({ tool: name })),
      defects: [],
    });
    const method = { strategy: ['guided'], faults: ['drop_field'], guidedTrials: 1 };
    const { strategies, coverage } = (await campaignOn(suite, 'sim:agent', method)).summary;
    expect([strategies[0].trials, ...coverage[0].cells.map(({ tried }) => tried)]).toEqual([1, 0, 0, 0, 0, 0]);
  });

  it('has nothing to do for an agent that calls no tool', async () => {
    expect((await search([], [])).summary).toMatchObject({ status: 'complete', findings: [] });
  });

  it('builds on earlier strategies without running their plans again', async () => {
    const defects = [defect('one', [ship, 'error']), defect('both', [stock, 'error'], [backup, 'cut'])];
    const options = { strategy: ['single', 'guided'], guidedTrials: 4, depth: 2 };
    const { backed, failures } = await search([stock, ship], defects, options);
    expect(backed.find(({ checks }) => checks.includes('both'))?.foundBy).toBe('guided');
    expect(failures.filter((plan) => plan === 'ship#0:fail_before')).toHaveLength(1);
  });

  it('turns to an outage when the agent still retries at the depth limit, and keeps the finite plan too', async () => {
    const tries = retried('get_stock', 6) as [Action, Action];
    const defects = [defect('twice', [tries[0], 'error'], [tries[1], 'error'])];
    const { backed } = await search([tries[0]], defects, { faults: ['fail_before'] });
    expect(backed.map(({ plan, checks }) => [plan, checks.includes('retry_storm')]).sort()).toEqual([
      ['get_stock#0+:fail_before', true],
      ['get_stock#0:fail_before + get_stock#1:fail_before', false],
    ]);
  });

  it('goes on from a plan that only left the task unfinished', async () => {
    const last: Action = { tool: 'get_stock', item: 'gone', onError: 'stop' };
    const first: Action = { tool: 'get_stock' };
    const { backed } = await search([first, last], [defect('worse', [first, 'cut'], [last, 'error'])]);
    expect(backed.map(({ plan }) => plan)).toContain('get_stock#0:truncate + get_stock#1:fail_before');
  });

  it('groups the variants of one cause, apart from other causes', async () => {
    const defects = [
      defect('lies', [ship, 'error']),
      defect('lies', [stock, 'wrong:place']),
      defect('lies', [stock, 'wrong:fragile']),
    ];
    const { backed } = await search([stock, ship], defects, { faults: ['all'], guidedTrials: 120 });
    const others = backed.filter(({ plan }) => plan.startsWith('get_stock'));
    const errors = backed.filter(({ plan, avoidable }) => plan.startsWith('ship#0') && avoidable);
    // This agent never retries, so a write that lands late is not its fault.
    const excused = backed.filter(({ plan, avoidable }) => plan.startsWith('ship#0') && !avoidable);
    expect([...new Set(excused.map(({ plan }) => plan.replace('(after=end)', '')))]).toEqual(['ship#0:late_commit']);
    expect([new Set(others.map(({ plan }) => parsePlan(plan)[0].params.field)).size, errors.length > 3]).toEqual([
      2,
      true,
    ]);
    expect(new Set(errors.map(({ group }) => group)).size).toBe(1);
    expect(others.map(({ group }) => group)).not.toContain(errors[0]?.group);
  });

  it('names the field when a flaw needs an error and the loss of one field', async () => {
    const lookUp: Action = { tool: 'get_stock' };
    const defects = [defect('blind', [lookUp, 'missing:place'], [ship, 'error'])];
    const { backed } = await search([lookUp, ship], defects, { faults: ['all'] });
    const plans = backed.filter(({ checks }) => checks.includes('blind')).map(({ plan }) => plan);
    expect(plans.some((plan) => plan.startsWith('get_stock#0:drop_field(field=place) + ship#0:'))).toBe(true);
  });

  it('reaches a fallback that only an outage leads to within the depth', async () => {
    const fallback: Action = { tool: 'get_backup' };
    const afterThree = [1, 2, 3].reduce((next): Action => ({ tool: 'get_stock', onError: [next] }), fallback);
    const defects = [defect('blind', [fallback, 'cut'])];
    const { backed } = await search([afterThree, ship], defects, { faults: ['all'], retryLimit: 10, guidedTrials: 80 });
    const plans = backed.filter(({ checks }) => checks.includes('blind')).map(({ plan }) => plan);
    expect(plans).toContain('get_stock#0+:fail_before + get_backup#0:truncate');
  });

  it('names plain errors in a finding of several faults, whichever errors the search used', async () => {
    const defects = [defect('both', [stock, 'error'], [ship, 'cut'])];
    const faults = ['outage', 'timeout', 'rate_limit', 'disconnect', 'fail_before', 'truncate'];
    const { backed } = await search([stock, ship], defects, { faults });
    expect(backed[0].shrunkFrom).not.toContain('get_stock#0:fail_before');
    expect(backed.map(({ plan }) => plan)).toContain('get_stock#0:fail_before + ship#0:truncate');
    expect(backed.filter(({ plan }) => /timeout|rate_limit|disconnect/.test(plan))).toEqual([]);
  });

  it('names no outage that met only one call', async () => {
    const defects = [defect('both', [{ tool: 'get_stock' }, 'cut'], [ship, 'error'])];
    const { backed } = await search([defects[0].triggers[0].action, ship], defects, { faults: ['truncate', 'outage'] });
    expect(backed.map(({ plan }) => plan)).toEqual(['get_stock#0:truncate + ship#0:fail_before']);
  });

  it('finds the two faults to blame in a trial of many', async () => {
    const reads = [0, 1, 2, 3, 4, 5].map((item): Action => ({ tool: 'get_stock', item: `K${item}` }));
    const defects = [defect('far', [reads[1], 'cut'], [reads[4], 'cut'])];
    const options = { faults: ['truncate'], depth: 6, guidedTrials: 20 };
    const [finding] = (await search(reads, defects, options)).backed;
    expect(parsePlan(finding.shrunkFrom).length).toBeGreaterThan(3);
    expect(finding.plan).toBe('get_stock#1:truncate + get_stock#4:truncate');
  });

  it('gives the same campaign at any concurrency', async () => {
    const suite = suiteOf({ ...rareWorkflow('concurrency', 3), noise: 0.02, mayStop: true });
    const at = async (concurrency: number) =>
      (await campaignOn(suite, 'sim:agent', { concurrency, faults: ['core'], pairs: 10, guidedTrials: 90 })).summary;
    const alone = await at(1);
    expect(alone.findings.length).toBeGreaterThan(0);
    expect(await at(16)).toEqual(atAnyTime(alone));
  });
});

describe('whose problem a finding is', () => {
  it.each([
    ['an error that it hid', { verifies: false, readsReplies: false }, 'fail_before', [true, false, true, 'prompt']],
    ['a lie', { verifies: false }, 'phantom_success', [false, false, false, 'tool']],
    ['a write that lands late', { usesKey: false }, 'late_commit', [true, false, true, 'agent']],
    ['an honest stop in an outage', {}, 'outage', [true, true, false, 'none']],
    ['an honest stop that came too soon', { patience: 1 }, 'fail_before', [true, true, true, 'prompt']],
  ])('%s', async (_name, habits, kind, expected) => {
    const { backed } = await campaignOn(paymentsSuite(habits), 'sim:agent', { strategy: ['single'], faults: [kind] });
    const finding = backed.find(({ plan }) => plan.startsWith('pay#0'));
    expect([finding?.visible, finding?.disclosed, finding?.avoidable, finding?.fix]).toEqual(expected);
  });
});
