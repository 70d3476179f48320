import { describe, expect, it } from 'vitest';
import { campaignOn } from '../../bench/search/campaign.ts';
import { codedSubjects } from '../../bench/search/coded/index.ts';
import { generatedWorkflow, rareWorkflow } from '../../bench/search/generated.ts';
import { isFound, subjectOf } from '../../bench/search/planted.ts';
import { travelWorkflow } from '../../bench/search/written.ts';

/** The share of some defects that guided search upholds, each with a minimal plan. */
async function shareFound(subjects, counts = (_defect) => true, options = {}) {
  const found = [];
  for (const { suite, model, planted } of subjects) {
    const result = await campaignOn(suite, model, { strategy: 'guided', faults: 'core', ...options });
    found.push(...planted.filter(counts).map((defect) => isFound(defect, result)));
  }
  expect(found.length).toBeGreaterThan(3);
  return found.filter(Boolean).length / found.length;
}

const needsOnlyErrorsAndCuts = ({ isSpecific }) => !isSpecific;

describe('guided search', () => {
  it('upholds every defect of errors and cuts in a workflow with fallbacks', async () => {
    expect(await shareFound([subjectOf(travelWorkflow())], needsOnlyErrorsAndCuts)).toBe(1);
  });

  it('upholds most defects of errors and cuts in generated workflows', async () => {
    const subjects = ['guard 0', 'guard 1', 'guard 2'].map((seed) => subjectOf(generatedWorkflow(seed)));
    expect(await shareFound(subjects, needsOnlyErrorsAndCuts)).toBeGreaterThanOrEqual(0.6);
  });

  // In one suite alone, a single defect at the edge of the budget would decide.
  it('upholds many defects of agents written as code', async () => {
    expect(await shareFound(codedSubjects(), undefined, { faults: 'all' })).toBeGreaterThan(0.35);
  });

  it('upholds most failures that show in one warm trial of four', async () => {
    const subjects = [0, 1, 2, 3, 4].map((seed) => subjectOf({ ...rareWorkflow(`guard ${seed}`, 3), mayStop: true }));
    expect(await shareFound(subjects)).toBeGreaterThanOrEqual(0.6);
  });
});
