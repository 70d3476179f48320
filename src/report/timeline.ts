import { type Outcome, outcomeAt, violationsAt } from '../record/outcome.ts';
import { type Call, resultText, siteOf } from '../record/tool.ts';
import type { Trial, Violation } from '../record/trial.ts';
import { type Block, type Cell, clipped } from './document.ts';

const TEXT_CHARS = 400;

/** One trial as `try --json` gives it. */
export interface TrialView {
  outcome: Outcome;
  violations: Violation[];
  fired: string[];
  answer: string;
  metrics: Record<string, boolean>;
  calls: Call[];
  before: unknown;
  after: unknown;
  error?: string;
}

export function viewOf({ record, judgement }: Trial, retryLimit: number): TrialView {
  const { fired, answer, calls, before, after } = record;
  const { metrics, error } = judgement;
  const verdict = { outcome: outcomeAt(judgement, retryLimit), violations: violationsAt(judgement, retryLimit) };
  return { ...verdict, fired, answer, metrics, calls, before, after, ...(error !== undefined && { error }) };
}

function callFacts(call: Call, position: number): [string, Cell][] {
  const code = (text: string): Cell => ({ code: clipped(text, TEXT_CHARS) });
  const request = `${call.index < 0 ? call.tool : siteOf(call)} ${JSON.stringify(call.args)}`;
  const facts: [string, Cell][] = [[`call ${position + 1}`, code(request)]];
  if (call.fault !== null) {
    facts.push(['  fault', code(call.fault)]);
    facts.push(['  sent', call.sent === null ? 'nothing: the tool did not run' : code(resultText(call.sent))]);
  }
  const isUnanswered = call.lost === 'silence' && call.fault === null;
  return [...facts, ['  seen', isUnanswered ? 'nothing: no reply came' : code(resultText(call.seen))]];
}

/** A trial's calls in order, with what the tool sent beside what the agent saw wherever a fault fired. */
export function timelineCard(view: TrialView, title: string): Block {
  const metrics = Object.entries(view.metrics).map(([name, value]) => `${name} ${value ? 'yes' : 'no'}`);
  return {
    type: 'card',
    outcome: view.outcome,
    title,
    lines: [
      ...(view.error?.split('\n') ?? []),
      ...view.violations.flatMap(({ check, message }) => `${check}: ${message}`.split('\n')),
    ],
    facts: [
      ...view.calls.flatMap(callFacts),
      ['answer', view.answer === '' ? '(none)' : clipped(view.answer, 4 * TEXT_CHARS)],
      ...(metrics.length > 0 ? [['metrics', metrics.join(', ')] as const] : []),
    ],
  };
}
