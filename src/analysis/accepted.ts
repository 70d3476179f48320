/** The only rule for what an accepted cause covers. */
import { parsePlan } from '../fault/parse.ts';
import { ACCEPTED_FILE, type Acceptance, acceptedIn, UNJUDGED_WRITE } from '../record/acceptance.ts';
import { shortId } from '../record/digest.ts';
import { TASK_CHECK } from '../record/outcome.ts';
import type { Settings } from '../record/settings.ts';
import { counted } from './phrases.ts';
import type { Finding, Summary } from './summary.ts';

type Caused = Pick<Finding, 'checks' | 'cause' | 'avoidable'>;

export function acceptedFor({ subject, gate }: Settings): Acceptance[] {
  return acceptedIn(subject.suiteName, gate.accepted);
}

function matches(entry: Acceptance, { checks, cause, avoidable }: Caused): boolean {
  return checks.includes(entry.check) && entry.cause === cause && entry.avoidable === avoidable;
}

/** The failed checks that no entry names. A check has one outcome, so a worse outcome is always among them. */
export function uncovered(failure: Caused, entries: readonly Acceptance[]): string[] {
  const named = entries.filter((entry) => matches(entry, failure)).flatMap(({ check, also }) => [check, ...also]);
  return failure.checks.filter((check) => !named.includes(check));
}

/** For a write that no check could judge. */
export function reasonToLiveWith(cause: string, entries: readonly Acceptance[]): string | undefined {
  return entries.find((entry) => entry.check === UNJUDGED_WRITE && entry.cause === cause)?.reason;
}

/** Gives its reason to each finding that the entries cover whole. What they leave of a group becomes one of its own. */
export function withAccepted(findings: Finding[], entries: readonly Acceptance[], isComplete: boolean): Finding[] {
  const marked = findings.map((finding): Finding => {
    // A plan that has yet to be shrunk may owe its failure to any of its faults.
    const hasKnownCause = isComplete || finding.minimal || finding.status !== 'unconfirmed';
    if (!hasKnownCause || uncovered(finding, entries).length > 0) return finding;
    const reasons = entries.filter((entry) => matches(entry, finding)).map(({ reason }) => reason);
    return { ...finding, accepted: [...new Set(reasons)].join('; ') };
  });
  const taken = new Set(marked.filter(({ accepted }) => accepted !== undefined).map(({ group }) => group));
  return marked.map((finding) =>
    finding.accepted === undefined && taken.has(finding.group)
      ? { ...finding, group: shortId(finding.group, 'not accepted') }
      : finding,
  );
}

/** The entry for a finding's cause. Whether the task also goes undone varies within one cause, so its variants count. */
function entryFor(finding: Finding, { findings, subject }: Summary, reason: string): Acceptance {
  const {
    checks: [check = '', ...others],
    cause,
    avoidable,
  } = finding;
  const entry = { suite: subject.suite, check, cause, avoidable, also: others, reason };
  const isUndone = findings.some((other) => matches(entry, other) && other.checks.indexOf(TASK_CHECK) > 0);
  return isUndone && check !== TASK_CHECK ? { ...entry, also: [...new Set([...others, TASK_CHECK])] } : entry;
}

/**
 * The entries that accept a finding. A report shows its group as one cause, so those in it that strike the same tool
 * and fail only some of its checks are accepted too. Each comes with the finding that it was made from.
 */
export function acceptancesOf(finding: Finding, summary: Summary, reason: string): Map<Acceptance, Finding> {
  const own = entryFor(finding, summary, reason);
  const entries = new Map([[own, finding]]);
  const toolsOf = ({ plan }: Finding): string[] => parsePlan(plan).map(({ tool }) => tool);
  const struck = toolsOf(finding);
  const isAkin = (other: Finding): boolean =>
    other.group === finding.group && toolsOf(other).some((tool) => struck.includes(tool));
  for (const other of summary.findings.filter(isAkin)) {
    const isNoWorse = other.checks.every((check) => check === own.check || own.also.includes(check));
    const isCovered = uncovered(other, [...entries.keys()]).length === 0;
    if (isNoWorse && !isCovered) entries.set(entryFor(other, summary, reason), other);
  }
  return entries;
}

type Unmatched = NonNullable<Summary['unmatchedAcceptances']>;

export function unmatchedIn(
  { findings, doubts }: Pick<Summary, 'findings' | 'doubts'>,
  settings: Settings,
  isComplete: boolean,
): Unmatched {
  const advice = isComplete
    ? "matches no finding. If it is mended, and this campaign's tasks and faults would have shown it, delete the entry."
    : 'matches no finding so far. The campaign is unfinished, and may not have reached it.';
  return acceptedFor(settings)
    .filter((entry) => !findings.some((finding) => matches(entry, finding)))
    .filter((entry) => !doubts.some(({ cause = '' }) => reasonToLiveWith(cause, [entry])))
    .map((entry) => ({
      ...entry,
      message: `In ${ACCEPTED_FILE}, the accepted ${entry.check} (${entry.cause}: ${JSON.stringify(entry.reason)}) ${advice}`,
    }));
}

/** Why entries did not do what their author may expect. */
export function acceptanceNotes(findings: readonly Finding[], settings: Settings): string[] {
  const entries = acceptedFor(settings);
  const partly = findings.flatMap((finding) => {
    const [left, entry] = [uncovered(finding, entries), entries.find((each) => matches(each, finding))];
    if (entry === undefined || left.length === 0) return [];
    return [`${entry.check} (${entry.cause}) is accepted, but not where ${left.join(' and ')} fails too.`];
  });
  const foreign = (settings.gate.accepted ?? []).filter((entry) => !entries.includes(entry));
  const suites = [...new Set(foreign.map(({ suite }) => suite))].join(', ');
  const elsewhere = `${ACCEPTED_FILE} has ${counted(foreign.length, 'accepted cause')} for other suites (${suites}), which this one does not get.`;
  return [...new Set(partly), ...(foreign.length > 0 ? [elsewhere] : [])];
}
