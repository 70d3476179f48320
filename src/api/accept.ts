import { acceptancesOf, uncovered } from '../analysis/accepted.ts';
import { summarize } from '../analysis/summarize.ts';
import type { Doubt, Finding, Summary } from '../analysis/summary.ts';
import { ACCEPTED_FILE, UNJUDGED_WRITE } from '../record/acceptance.ts';
import { UsageError } from '../record/errors.ts';
import type { AcceptResult } from '../render/accept-blocks.ts';
import type { StoredCampaign } from '../store/campaign.ts';
import type { Store } from '../store/store.ts';
import { readAccepted, recordAccepted } from './accepted-file.ts';
import type { Caller } from './caller.ts';
import { required, textOption, type Values } from './options/kinds.ts';
import { db, json } from './options/shared.ts';
import type { Outcome } from './outcome.ts';
import { withExistingStore } from './stores.ts';

function readReason(text: string): string {
  if (text.trim() === '') throw new UsageError('--reason is empty. Say why this failure is acceptable.');
  return text.trim();
}

export const acceptOptions = {
  reason: required(textOption('Why this failure is acceptable. Reports quote it', readReason)),
  campaign: textOption('The campaign that has the finding [default: the latest that has it]'),
  ...{ db, json },
};

type Accepted = Pick<AcceptResult, 'finding' | 'what' | 'when' | 'entries' | 'left'>;

function acceptCause(finding: Finding, summary: Summary, reason: string): Accepted {
  const entries = [...acceptancesOf(finding, summary, reason)].map(([entry, { plan, task }]) =>
    recordAccepted(entry, `As under ${plan} on ${task}`.replace(/\s+/g, ' ')),
  );
  const left = summary.findings
    .filter((other) => other.group === finding.group && other.accepted === undefined)
    .map((other) => ({ finding: other.id, checks: uncovered(other, entries) }))
    .filter(({ checks }) => checks.length > 0);
  return { finding: finding.id, what: finding.what, when: finding.when, entries, left };
}

function acceptWrite({ id = '', cause = '' }: Doubt, { subject }: Summary, reason: string): Accepted {
  const entry = { suite: subject.suite, check: UNJUDGED_WRITE, cause, avoidable: true, also: [], reason };
  const entries = [recordAccepted(entry, 'A write that no check could judge')];
  return {
    finding: id,
    what: 'The agent makes a write that no check can judge.',
    when: 'a tool misbehaves',
    entries,
    left: [],
  };
}

/** The id of a group stands for its first finding. */
function acceptIn(store: Store, id: string, reason: string, name?: string): [StoredCampaign, Accepted] {
  for (const each of name === undefined ? store.names('run').toReversed() : [name]) {
    const campaign = store.campaign(each);
    if (campaign.row.kind !== 'run') throw new UsageError(`${each} is a comparison, which has no findings to accept.`);
    const summary = summarize(campaign);
    const finding = summary.findings.find((one) => one.id === id || one.group === id);
    if (finding !== undefined) return [campaign, acceptCause(finding, summary, reason)];
    const doubt = summary.doubts.find((one) => one.id === id);
    if (doubt !== undefined) return [campaign, acceptWrite(doubt, summary, reason)];
  }
  const where = name === undefined ? `No campaign in ${store.path} has a` : `The campaign ${name} has no`;
  throw new UsageError(`${where} finding ${JSON.stringify(id)}. \`faultsieve report\` shows the ids.`);
}

export function acceptFinding(
  options: Values<typeof acceptOptions> & { finding: string },
  caller: Caller,
): Promise<Outcome<AcceptResult>> {
  return withExistingStore(options.db, caller, (store) => {
    const [campaign, accepted] = acceptIn(store, options.finding.trim(), options.reason, options.campaign);
    // So that its own report shows it too. One that is running belongs to another process.
    if (campaign.status !== 'running') {
      const { settings } = campaign.row;
      campaign.update({ settings: { ...settings, gate: { ...settings.gate, accepted: readAccepted() } } });
    }
    return { result: { format: 1, file: ACCEPTED_FILE, campaign: campaign.row.name, ...accepted }, ending: 'done' };
  });
}
