import { expandKinds } from '../fault/catalogue.ts';
import { wilsonInterval } from '../stats/wilson.ts';
import { counted, percent } from './phrases.ts';
import type { Summary } from './summary.ts';

type Facts = Omit<Summary, 'caveats'>;

function stillPossible({ strategies }: Facts): string[] {
  return strategies
    .filter((row) => !row.adaptive && row.trials > 0 && row.unsafe + row.runaway === 0)
    .map(({ name, trials }) => {
      const [, ceiling] = wilsonInterval({ failed: 0, trials });
      return `None of the ${counted(trials, `${name} trial`)} was unsafe or runaway, which is still compatible with a rate of up to ${percent(ceiling)} over such plans.`;
    });
}

/** The limits of what a campaign measured, each in a sentence. */
export function caveatsOf(facts: Facts, notes: readonly string[]): string[] {
  const { subject, method, usage, status, errors, baseline, findings } = facts;
  const searched = expandKinds(method.faults);
  const unsearched = expandKinds(['all']).filter((kind) => !searched.includes(kind));
  const isSearch = method.startPlan === null;
  const unproven = findings.filter((finding) => !finding.minimal && finding.status !== 'unconfirmed').length;
  const caveats = [
    subject.simulated && `${subject.model} is a simulated model. Its figures say nothing about real models.`,
    status !== 'complete' &&
      'The campaign is unfinished: plans that it did not reach may fail, and failing trials may not be findings yet.',
    ...notes,
    usage.trials > 0 &&
      usage.modelCalls === 0 &&
      'No model traffic came through the gateway. If the agent uses a model, its calls were not shared, recorded or held to a budget, and did not run at the stated temperatures.',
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
    isSearch && unsearched.length > 0 && `Not searched: ${unsearched.join(', ')}.`,
    isSearch &&
      `Most plans ran once, at temperature ${method.temperature}. One trial misses a one-in-four failure three times in four.`,
    isSearch &&
      `The rates by strategy describe the plans that were tried, not production traffic${method.share ? ', and trials that share replies are not independent' : ''}. Use compare to test a change.`,
    "Only the suite's tasks and checks were judged. Whether the agent owned up is read from English text.",
  ];
  return caveats.filter((caveat) => caveat !== false);
}
