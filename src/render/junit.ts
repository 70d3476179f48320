import { isBacked } from '../analysis/findings.ts';
import { gateDoubts, tripsGate } from '../analysis/gate.ts';
import { agentLabel, fractionWithInterval } from '../analysis/phrases.ts';
import type { Finding, Summary } from '../analysis/summary.ts';
import type { Gate, Limits } from '../record/settings.ts';
import { printable } from '../record/text.ts';
import { reproduceCommand } from './commands.ts';

export interface JunitTest {
  classname: string;
  name: string;
  /** Absent when it passed. */
  problem?: { element: 'failure' | 'error' | 'skipped'; message: string; detail?: string };
  output?: string;
}

/** Some readers show NaN without a time. Tests share their trials, so none has one of its own. */
const TIME = 'time="0"';

/** XML 1.0 has no way to write lone surrogates and the two last code points, so they are spelled out like control codes. */
function escaped(text: string, { keepLines = false } = {}): string {
  return printable(text, { keepLines })
    .replace(/[\p{Cs}\ufffe\uffff]/gu, (char) => `\\u${char.charCodeAt(0).toString(16)}`)
    .replace(/[<>&"']/g, (char) => `&#${char.charCodeAt(0)};`);
}

function testLines({ classname, name, problem, output }: JunitTest): string[] {
  // GitLab shows the body and not the attribute, so the body begins with the message.
  const { message = '', detail = '' } = problem ?? {};
  const told = detail.startsWith(message) ? detail : `${message}\n${detail}`.trimEnd();
  const body = (text: string): string => escaped(text, { keepLines: true });
  const inner = [
    problem && `<${problem.element} message="${escaped(message)}">${body(told)}</${problem.element}>`,
    output && `<system-out>${body(output)}</system-out>`,
  ].filter(Boolean);
  const opening = `    <testcase classname="${escaped(classname)}" name="${escaped(name)}" ${TIME}`;
  if (inner.length === 0) return [`${opening}/>`];
  return [`${opening}>`, ...inner.map((line) => `      ${line}`), '    </testcase>'];
}

export function renderJunit(name: string, tests: readonly JunitTest[]): string {
  const count = (element: string): number => tests.filter(({ problem }) => problem?.element === element).length;
  const totals = `name="${escaped(name)}" tests="${tests.length}" failures="${count('failure')}" errors="${count('error')}" ${TIME}`;
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites ${totals}>`,
    `  <testsuite ${totals} skipped="${count('skipped')}">`,
    ...tests.flatMap(testLines),
    '  </testsuite>',
    '</testsuites>\n',
  ].join('\n');
}

function findingTest(summary: Summary, finding: Finding, fails: boolean, limits?: Limits): JunitTest {
  const { task, plan, checks, outcome, status, fresh, message, avoidable, accepted, what, when } = finding;
  const excuse = !isBacked(finding) ? 'Seen, but not upheld' : avoidable ? 'Below --fail-on' : 'Judged unavoidable';
  const evidence = fresh.trials === 0 ? 'no fresh trials yet' : `${fractionWithInterval(fresh)} fresh trials failed`;
  return {
    classname: `${summary.subject.suite}.${task}`,
    name: `${checks.join(', ')} under ${plan}`,
    problem: {
      element: fails ? 'failure' : 'skipped',
      message: `${fails ? outcome : accepted === undefined ? excuse : `Accepted (${accepted})`}: ${message}`,
      detail: `When ${when}: ${what}\n${status}: ${evidence}.\n${reproduceCommand(summary, finding, limits)}`,
    },
  };
}

/** A test for each finding, and for each task without one. A campaign without a gate fails on every avoidable finding. */
export function campaignJunit(summary: Summary, { failOn, strict }: Gate, limits?: Limits): string {
  const { campaign, subject, method, findings } = summary;
  const gate = { failOn: failOn ?? 'incomplete', strict };
  const clean = method.tasks.filter((task) => findings.every((finding) => finding.task !== task));
  const troubles = gateDoubts(summary, gate);
  const [message] = troubles;
  return renderJunit(`${campaign}: ${subject.suite} with ${agentLabel(subject)}`, [
    ...findings.map((finding) => findingTest(summary, finding, tripsGate(finding, gate), limits)),
    ...clean.map((task) => ({ classname: `${subject.suite}.${task}`, name: 'no finding' })),
    {
      classname: subject.suite,
      name: 'the campaign ran to its end, without errors',
      ...(message !== undefined && { problem: { element: 'error', message, detail: troubles.join('\n') } }),
    },
  ]);
}
