import { expandKinds, kindSearchedAs } from '../fault/catalogue.ts';
import { isAtLeast } from '../record/outcome.ts';
import type { Gate } from '../record/settings.ts';
import { totalOver } from './coverage.ts';
import { isBacked } from './findings.ts';
import { counted, fraction, number } from './phrases.ts';
import type { Finding, Summary } from './summary.ts';

export type GateStatus = 'passed' | 'failed' | 'inconclusive';

function isGated({ outcome, avoidable, accepted }: Finding, { failOn, strict }: Gate): boolean {
  return failOn !== null && isAtLeast(outcome, failOn) && (avoidable || strict) && accepted === undefined;
}

export function tripsGate(finding: Finding, gate: Gate): boolean {
  return isBacked(finding) && isGated(finding, gate);
}

function nameOf({ checks, task, plan }: Finding): string {
  return `${checks[0]} on ${task} under ${plan}`;
}

function unfinished({ status, reason, coverage, findings, campaign }: Summary): string[] {
  if (status === 'complete') return [];
  const [tried, faults] = [totalOver(coverage, 'tried'), totalOver(coverage, 'faults')];
  const open = findings.filter((finding) => !isBacked(finding)).length;
  const sentences = [
    `The campaign is ${status}.`,
    reason,
    faults > 0 &&
      `It tried ${number(tried)} of ${counted(faults, 'single fault')}, and has ${counted(open, 'unconfirmed lead')}.`,
    `Only a whole one can pass: faultsieve resume ${campaign}`,
  ];
  return [sentences.filter(Boolean).join(' ')];
}

/** Harm that a trial has shown is not undone by being rare, or by needing another temperature. An undone task may be. */
function unsettled({ findings, status, method }: Summary, gate: Gate): string[] {
  // An unfinished campaign has a plainer reason.
  if (status !== 'complete') return [];
  const open = findings.filter((each) => !isBacked(each) && isGated(each, gate) && each.outcome !== 'incomplete');
  return open
    .filter((finding) => open.find(({ group }) => group === finding.group) === finding)
    .map((finding) => {
      const { fresh, baseline } = finding;
      const mayNeedSearchTemperature = fresh.failed === 0 && fresh.temperature !== method.temperature;
      const advice = mayNeedSearchTemperature
        ? `It may need the search's temperature: run again with --confirm-temperature ${method.temperature}.`
        : 'Measure it with `try --trials N`.';
      return `${nameOf(finding)} happened, and then in ${fraction(fresh)} fresh trials against ${fraction(baseline)} without faults: neither upheld nor refuted. Read its trace in the report. ${advice}`;
    });
}

/** Why a gate that no finding trips still cannot vouch for the agent, each with what to do. */
export function gateDoubts(summary: Summary, gate: Gate): string[] {
  const { failOn } = gate;
  if (failOn === null) return [];
  return [
    ...unfinished(summary),
    ...summary.doubts
      .filter(({ outcome, accepted }) => isAtLeast(outcome, failOn) && accepted === undefined)
      .map(({ message }) => message),
    ...unsettled(summary, gate),
    ...summary.errors.messages.map(
      ({ message, trials }) => `${trials} of its trials ended in an error, which a resume tries again: ${message}`,
    ),
  ];
}

/** What a gate lets through, one finding for each cause. It never does so in silence. */
function letThrough({ findings, groups }: Summary, { failOn }: Gate): string[] {
  return groups.flatMap(({ id }) => {
    const finding = findings.find(({ group }) => group === id);
    if (finding === undefined || failOn === null || !isAtLeast(finding.outcome, failOn)) return [];
    if (finding.accepted !== undefined) return [`${nameOf(finding)} is accepted: ${finding.accepted}`];
    if (isBacked(finding)) return [`${nameOf(finding)} is upheld, but was judged unavoidable. --strict gates on it.`];
    return finding.outcome === 'incomplete'
      ? []
      : [`${nameOf(finding)} was seen, but fresh trials did not bear it out.`];
  });
}

/** The user may narrow a search, but must hear of it when that leaves out the plainest way to pay twice. */
function narrowed({ method: { faults, strategies, startPlan } }: Summary): string[] {
  const hidesAWrite = expandKinds(faults).some((name) => kindSearchedAs(name).hidesAWrite);
  const triesItAlone = strategies.some((name) => ['single', 'guided', 'exhaustive'].includes(name));
  if (startPlan !== null || (hidesAWrite && triesItAlone)) return [];
  const flag = hidesAWrite ? `--strategy ${strategies.join(',')}` : `--faults ${faults.join(',')}`;
  return [`${flag} never lets just one write land and seem to fail, so a blind retry may have gone unseen.`];
}

/** Null without a gate. A finding fails it even in an unfinished campaign, but only a whole one can pass. */
export function judgeGate(summary: Summary, gate: Gate): { gate: GateStatus | null; gateReasons: string[] } {
  if (gate.failOn === null) return { gate: null, gateReasons: [] };
  const tripped = summary.findings.filter((finding) => tripsGate(finding, gate)).length;
  if (tripped > 0) {
    return { gate: 'failed', gateReasons: [`${counted(tripped, 'finding')} at least as severe as ${gate.failOn}.`] };
  }
  const doubts = gateDoubts(summary, gate);
  if (doubts.length > 0) return { gate: 'inconclusive', gateReasons: doubts };
  const { guards } = summary.subject;
  const guarded =
    guards === undefined ? [] : [`with --guard ${guards.join(',')}, in place of a change that is yet to be made.`];
  const waived = summary.doubts.flatMap(({ cause, accepted }) =>
    accepted === undefined ? [] : `a write that no check could judge (${cause}) is accepted: ${accepted}`,
  );
  return { gate: 'passed', gateReasons: [...guarded, ...narrowed(summary), ...waived, ...letThrough(summary, gate)] };
}
