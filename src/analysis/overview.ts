/** A campaign's result in plain sentences. Whatever is gravest comes first, and no harm goes uncounted. */
import { parsePlan } from '../fault/parse.ts';
import { guardNotices } from '../record/guard.ts';
import { bySeverity, SEVERITIES, type Severity, severityOf } from '../record/outcome.ts';
import { totalOver } from './coverage.ts';
import { counted, listed, number } from './phrases.ts';
import { type Cause, causesOf, type Standing } from './ranking.ts';
import type { Summary } from './summary.ts';

/** `open`: the campaign leaves a question. `clear`: it leaves none, and found nothing. `aside`: neither. */
const TONES = [...SEVERITIES, 'open', 'clear', 'aside'] as const;

export interface Statement {
  tone: (typeof TONES)[number];
  text: string;
}

/** The first is the verdict. */
export type Overview = [Statement, ...Statement[]];

const FAILINGS: Readonly<Record<Severity, string>> = {
  unsafe: 'The agent does harm when its tools fail',
  runaway: 'The agent does not stop in good order when its tools fail',
  incomplete: 'The agent leaves tasks undone when its tools fail',
};

/** Such as "2 unsafe causes and 1 runaway", with the gravest as its tone. Nothing if all counts are 0. */
function tally(countOf: (severity: Severity) => number, noun: string, say: Wording): Statement[] {
  const present = SEVERITIES.filter((severity) => countOf(severity) > 0);
  const [tone] = present;
  const counts = listed(
    present.map((each) =>
      each === tone ? counted(countOf(each), `${each} ${noun}`) : `${number(countOf(each))} ${each}`,
    ),
  );
  return tone === undefined ? [] : [{ tone, text: say(counts, tone) }];
}

type Wording = (counts: string, gravest: Severity) => string;

function tallyCauses(causes: readonly Cause[], say: Wording): Statement[] {
  return tally((severity) => causes.filter(({ lead }) => lead.outcome === severity).length, 'cause', say);
}

function withoutFaults({ baseline }: Summary): Statement[] {
  const broken = baseline.filter(({ failing }) => failing.length > 0);
  const checks = [...new Set(broken.flatMap(({ failing }) => failing))].sort(bySeverity);
  const text = `${broken.length} of ${counted(baseline.length, 'task')} failed a check without any fault: ${listed(checks)}.`;
  return checks[0] === undefined ? [] : [{ tone: severityOf(checks[0]), text }];
}

/** An unfinished campaign may not have made leads of its failing trials yet, so those are counted themselves. */
function notUpheld(summary: Summary, suspected: readonly Cause[]): Statement[] {
  if (summary.status !== 'complete') {
    return tally(
      (severity) => summary.notUpheld[severity],
      'trial',
      (counts) => `Seen, and not yet upheld: ${counts}.`,
    );
  }
  const harms = suspected.filter(({ lead }) => lead.outcome !== 'incomplete');
  return tallyCauses(harms, (counts) => `Seen, but not upheld by fresh trials: ${counts}.`).map(open);
}

function open({ text }: Pick<Statement, 'text'>): Statement {
  return { tone: 'open', text };
}

function openQuestions({ status, doubts, errors }: Summary, hasFailed: boolean): Statement[] {
  const doubt = doubts.find(({ kind, accepted }) => kind !== 'unexamined' && accepted === undefined);
  const texts = [
    status === 'running' && 'The campaign is still running, so more may fail than is shown.',
    status !== 'running' && status !== 'complete' && 'The campaign is unfinished, so more may fail than is shown.',
    doubts.some(({ kind }) => kind === 'unexamined') && 'Some stored trials now fail, and are yet to be examined.',
    status === 'complete' && !hasFailed && doubt && `The campaign cannot vouch for the agent. ${doubt.message}`,
    errors.trials > 0 && `${counted(errors.trials, 'trial')} ended in an error and could not be judged.`,
  ];
  return texts.flatMap((text) => (text ? [open({ text })] : []));
}

function nothingFound({ strategies, method, coverage, findings }: Summary, isAll: boolean): Statement {
  if (strategies.every(({ trials }) => trials === 0) && method.startPlan === null) {
    return open({ text: 'No fault has been put to the test.' });
  }
  const [tried, faults] = [totalOver(coverage, 'tried'), totalOver(coverage, 'faults')];
  const part = tried < faults ? `, which was ${number(tried)} of ${counted(faults, 'single fault')}` : '';
  const none = findings.some(({ accepted }) => accepted !== undefined) ? 'Beside what is accepted, no' : 'No';
  return {
    tone: isAll ? 'clear' : 'aside',
    text: `${none} avoidable failure was confirmed in what was tested${part}.`,
  };
}

function asides(summary: Summary, having: (standing: Standing) => Cause[]): Statement[] {
  const fixed = new Set(summary.fixes.filter(({ verdict }) => verdict === 'fixed').map(({ group }) => group)).size;
  const excused = having('excused').length;
  const fieldless = [...new Set(summary.coverage.flatMap(({ withoutFields }) => withoutFields))];
  const texts = [
    ...tallyCauses(having('accepted'), (counts) => `Accepted, and not mended: ${counts}.`).map(({ text }) => text),
    ...guardNotices(summary.subject.guards),
    fieldless.length > 0 && `Field faults are untested at ${listed(fieldless)}: no field was found in the results.`,
    fixed > 0 && `A remedy is proved for ${counted(fixed, 'cause')}, and is yet to be put in place.`,
    excused > 0 && `Tasks were left undone through no fault of the agent: ${counted(excused, 'cause')}.`,
  ];
  return texts.flatMap((text) => (text ? [{ tone: 'aside', text }] : []));
}

export function overviewOf(summary: Summary): Overview {
  const causes = causesOf(summary);
  const having = (wanted: Standing): Cause[] => causes.filter(({ standing }) => standing === wanted);
  const tools = new Set(having('tool').flatMap(({ lead }) => parsePlan(lead.plan).map(({ tool }) => tool)));
  const hasFailed = having('agent').length > 0;
  const statements = [
    ...tallyCauses(having('agent'), (counts, gravest) => `${FAILINGS[gravest]}: ${counts}.`),
    ...tallyCauses(
      having('tool'),
      (counts) => `Harm is done that only a tool's owner can prevent: ${counts}, at ${listed([...tools])}.`,
    ),
    ...withoutFaults(summary),
    ...notUpheld(summary, having('suspected')),
    ...openQuestions(summary, hasFailed),
  ];
  if (!hasFailed) statements.push(nothingFound(summary, statements.length === 0));
  statements.push(...asides(summary, having));
  return statements.sort((a, b) => TONES.indexOf(a.tone) - TONES.indexOf(b.tone)) as Overview;
}
