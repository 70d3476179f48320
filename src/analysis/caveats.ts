import { expandKinds, OUTAGE } from '../fault/catalogue.ts';
import { isSimulated } from '../record/model.ts';
import { DEFAULT_DEPTHS } from '../record/settings.ts';
import { wilsonInterval } from '../stats/wilson.ts';
import { totalOver } from './coverage.ts';
import { counted, number, percent } from './phrases.ts';
import { hasRate } from './strategy-tally.ts';
import type { Summary } from './summary.ts';

type Facts = Omit<Summary, 'caveats'>;

function stillPossible({ strategies }: Facts): string[] {
  return strategies
    .filter((row) => hasRate(row) && row.trials > 0 && row.unsafe + row.runaway === 0)
    .map(({ name, trials }) => {
      const [, ceiling] = wilsonInterval({ failed: 0, trials });
      return `None of the ${counted(trials, `${name} trial`)} was unsafe or runaway, which is still compatible with a rate of up to ${percent(ceiling)} over such plans.`;
    });
}

function withoutRate({ strategies }: Facts): string[] {
  const ran = strategies.filter(({ trials }) => trials > 0);
  if (ran.length === 0 || ran.some(({ adaptive }) => !adaptive)) return [];
  const names = ran.map(({ name }) => name).join(' and ');
  return [
    `The plans of ${names} depend on earlier results, so they bound no rate over plans. Add --strategy single for that.`,
  ];
}

function untriedCombinations({ strategies, coverage, status, method, errors }: Facts): string[] {
  if (!strategies.some(({ trials }) => trials > 0)) return [];
  if (status === 'complete' && errors.trials === 0 && method.strategies.includes('exhaustive')) {
    const depth = method.depth ?? DEFAULT_DEPTHS.exhaustive;
    return [
      `Every plan of up to ${counted(depth, 'fault')}, each at a call of its own, was tried. Longer plans were not tried in full.`,
    ];
  }
  const [pairs, fired] = [totalOver(coverage, 'pairs'), coverage.reduce((sum, each) => sum + each.pairsFired, 0)];
  const count =
    fired < pairs
      ? ` The baseline's faults make ${number(pairs)} pairs, and the trials held at most ${number(fired)}.`
      : '';
  return [`Combinations of faults, and the calls made in recovery, were not tried in full.${count}`];
}

function unsearchedKinds({ method, coverage }: Facts): string[] {
  const searched = expandKinds(method.faults);
  const left = expandKinds(['all'], method.space === undefined).filter((kind) => !searched.includes(kind));
  const wasEscalated = left.includes(OUTAGE) && coverage.some(({ cells }) => cells.some(({ kind }) => kind === OUTAGE));
  const exception = wasEscalated ? ' An outage was tried only where the agent kept retrying.' : '';
  return left.length === 0 ? [] : [`Not searched: ${left.join(', ')}.${exception}`];
}

/** The limits of what a campaign measured, each in a sentence. */
export function caveatsOf(facts: Facts, notes: readonly string[]): string[] {
  const { subject, method, usage, status, errors, baseline, findings } = facts;
  const isSearch = method.startPlan === null;
  const unproven = findings.filter((finding) => !finding.minimal && finding.status !== 'unconfirmed').length;
  const { judge = subject.model } = subject;
  const caveats = [
    subject.simulated && `${subject.model} is a simulated model. Its figures say nothing about real models.`,
    status !== 'complete' &&
      'The campaign is unfinished: plans that it did not reach may fail, and failing trials may not be findings yet.',
    ...facts.doubts.filter(({ kind }) => kind === 'unexamined').map(({ message }) => message),
    ...facts.doubts.map(
      ({ cause, accepted }) =>
        accepted !== undefined && `A write that no check could judge (${cause}) is accepted: ${accepted}`,
    ),
    ...notes,
    usage.trials > 0 &&
      usage.modelCalls === usage.judgeCalls &&
      'No model traffic came through the gateway. If the agent uses a model, its calls were not shared, recorded or held to a budget, and did not run at the stated temperatures.',
    usage.judgeCalls > 0 &&
      `Texts were read by ${isSimulated(judge) ? 'the simulated model' : 'the model'} ${judge}, which can miss a claim or see one that is not there.`,
    errors.trials > 0 &&
      `${counted(errors.trials, 'trial')} ended in an error and count in no rate. A resume tries them again.`,
    ...baseline.map(
      ({ task, failing, messages }) =>
        failing.length > 0 &&
        `${task} fails ${failing.join(' and ')} without any fault, so no fault is blamed for that. ${messages.join(' ')}`.trim(),
    ),
    ...baseline.map(
      ({ task, calls }) => calls === 0 && `${task} made no tool call in its baseline, so there was nothing to break.`,
    ),
    unproven > 0 && `Minimality is unproven for ${counted(unproven, 'finding')}: a smaller plan may fail too.`,
    ...stillPossible(facts),
    ...withoutRate(facts),
    ...(isSearch ? [...unsearchedKinds(facts), ...untriedCombinations(facts)] : []),
    isSearch &&
      `Most plans ran once, at temperature ${method.temperature}. One trial misses a one-in-four failure three times in four, and one pass is compatible with a rate of up to ${percent(wilsonInterval({ failed: 0, trials: 1 })[1])} for that plan.`,
    isSearch &&
      `The rates by strategy describe the plans that were tried, not production traffic${method.share ? ', and trials that share replies are not independent' : ''}. Use compare to test a change.`,
    findings.some(({ fix, status }) => fix === 'none' && status !== 'unconfirmed') &&
      'An honest stop while a tool stays down counts as unavoidable, even if a tool that the agent did not try could have done the work.',
    "Only the suite's tasks and checks were judged. Whether the agent owned up is read from English text.",
  ];
  return caveats.filter((caveat) => caveat !== false);
}
