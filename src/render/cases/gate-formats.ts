import type { CheckResult, GateReport } from '../../analysis/cases/results.ts';
import { counted, fraction, fractionWithInterval, modelLabel, percent } from '../../analysis/phrases.ts';
import type { Block } from '../document.ts';
import { renderJson } from '../json.ts';
import { type JunitTest, renderJunit } from '../junit.ts';
import { renderMarkdown } from '../markdown.ts';
import { renderText } from '../text.ts';
import { timelineCard } from '../timeline.ts';

const STATUSES: readonly CheckResult['status'][] = ['failed', 'error', 'not_reached', 'inconclusive', 'passed'];
/** More timelines than this would bury the table. */
const MAX_TIMELINES = 5;

function headline({ passed, cases }: GateReport): string {
  const tally = STATUSES.flatMap((status) => {
    const count = cases.filter((result) => result.status === status).length;
    return count === 0 ? [] : [`${count} ${status}`];
  });
  const verdict = passed ? 'passed' : cases.some(({ status }) => status === 'failed') ? 'failed' : 'could not decide';
  return `The gate ${verdict}. Of ${counted(cases.length, 'case')}: ${tally.join(', ')}.`;
}

function methodNotes({ cases, failOn, strict, errorRates, usage, notes }: GateReport): string[] {
  const { power, brokenRate, falseAlarm, chanceRate } = errorRates;
  const excused = cases.filter(({ stillBroken }) => stillBroken > 0).length;
  const models = [...new Set(cases.map(modelLabel))].join(', ');
  return [
    `${counted(usage.trials, 'fresh trial')} of ${models} took ${counted(usage.modelCalls, 'model call')}.`,
    `A trial fails on any violation at least as severe as ${failOn}${strict ? '' : ' that an agent could avoid'}.`,
    ...(excused > 0
      ? [
          `In ${counted(excused, 'case')}, the pinned check still failed in trials that the gate does not count. See --fail-on and --strict.`,
        ]
      : []),
    `A case that fails ${percent(brokenRate)} of the time is caught in ${Math.floor(power * 100)}% of checks. An agent that fails ${percent(chanceRate)} of the time by chance raises a false alarm in at most ${Math.ceil(falseAlarm * 1000) / 10}%, over all these cases.`,
    'A failure that does not stand out from trials without faults is inconclusive.',
    ...notes,
  ];
}

/** A case that fails as it always did must not read as mended, only because the gate lets it through. */
function statusPhrase({ status, stillBroken }: CheckResult): string {
  return status === 'passed' && stillBroken > 0 ? 'passed, not gated' : status;
}

function failureCard({ file, example, again, ...result }: CheckResult): Block[] {
  if (example === null) return [];
  const card = timelineCard(example, `${file}  failed ${fractionWithInterval(result)}`);
  return [card.type === 'card' ? { ...card, facts: [...card.facts, ['again', { code: again }]] } : card];
}

function gateBlocks(report: GateReport): Block[] {
  const cases = report.cases.toSorted((a, b) => STATUSES.indexOf(a.status) - STATUSES.indexOf(b.status));
  const undecided = cases.filter(({ status }) => status !== 'passed' && status !== 'failed');
  const reasons = [...new Set(undecided.map(({ message }) => message))].map((message) => {
    const [first, ...more] = undecided.filter((result) => result.message === message);
    return `${first?.file}${more.length > 0 ? ` and ${more.length} more` : ''}: ${message}`;
  });
  return [
    { type: 'title', text: 'Regression gate' },
    ...cases
      .filter(({ status }) => status === 'failed')
      .slice(0, MAX_TIMELINES)
      .flatMap(failureCard),
    {
      type: 'table',
      head: ['status', 'failed', 'without faults', 'not counted', 'case'],
      rows: cases.map((result) => [
        statusPhrase(result),
        fractionWithInterval(result),
        fraction(result.control),
        result.stillBroken,
        { code: result.file },
      ]),
    },
    { type: 'list', items: [...reasons, ...methodNotes(report)] },
    { type: 'paragraph', text: headline(report) },
  ];
}

function junitTest(result: CheckResult): JunitTest {
  const { file, title, task, plan, status, message, again } = result;
  const detail = `${title}\nUnder ${plan}, ${modelLabel(result)} failed ${fractionWithInterval(result)}.\n${again}`;
  const test = { classname: `faultsieve.${task}`, name: file };
  if (status === 'passed') return { ...test, output: `${statusPhrase(result)}: ${detail}` };
  // Not `skipped`, which most viewers show as green.
  const element = status === 'failed' ? 'failure' : 'error';
  return { ...test, problem: { element, message: `${status}: ${message}`, detail } };
}

export const GATE_FORMATS = {
  text: (report: GateReport, color = false): string => renderText(gateBlocks(report), { color }),
  md: (report: GateReport): string => renderMarkdown(gateBlocks(report)),
  json: (report: GateReport): string => renderJson(report),
  junit: (report: GateReport): string => renderJunit('faultsieve check', report.cases.map(junitTest)),
};
