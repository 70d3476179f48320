import { counted, fraction } from '../analysis/phrases.ts';
import { type Cause, causesOf, STANDINGS, type Standing } from '../analysis/ranking.ts';
import type { Finding, Summary } from '../analysis/summary.ts';
import { parsePlan } from '../fault/parse.ts';
import { clipped } from '../record/text.ts';
import { remedyFacts } from './advice.ts';
import { alsoPhrase, checkPhrase, freshPhrase, nextCommand, SECTIONS } from './cause-words.ts';
import { type RunSetup, reproduceCommand } from './commands.ts';
import type { Block, Cell } from './document.ts';
import { fixPlace } from './fix-place.ts';

const BRIEF_CARDS: Readonly<Record<Standing, number>> = { agent: 5, tool: 3, excused: 0, suspected: 0, accepted: 0 };
/** A longer plan, such as a sweep that a cap left whole, is told in words. The JSON and the CSV hold it. */
const ROW_PLAN_CHARS = 400;
const BRIEF_ROWS = 8;
const BRIEF_CHARS = 60;

export interface Layout extends Partial<RunSetup> {
  /** For the end of a run: the worst causes get a card, and the rest a row. */
  brief: boolean;
}

type Fact = [label: string, value: Cell];

function evidenceFacts(finding: Finding): Fact[] {
  const { plan, shrunkFrom, leftOut, minimal, compound } = finding;
  const facts: Fact[] = [['plan', { code: plan }]];
  const fromSize = parsePlan(shrunkFrom).length;
  if (fromSize > parsePlan(plan).length) facts.push(['shrunk', `from ${counted(fromSize, 'fault')}`]);
  if (!minimal) facts.push(['minimal', 'unproven: a smaller plan may fail too']);
  facts.push(['fresh', freshPhrase(finding)]);
  if (leftOut.length > 0) {
    const verdict = compound ? 'compound: every fault is needed' : 'not shown to need every fault';
    const counts = leftOut.some(({ trials }) => trials > 0) ? `${leftOut.map(fraction).join(', ')}; ` : '';
    facts.push(['left out', `${counts}${verdict}`]);
  }
  return facts;
}

export function blame(finding: Finding, summary: Pick<Summary, 'fixes'>): string {
  const { visible, disclosed, avoidable, outcome, minimal, leftOut } = finding;
  const sign =
    leftOut.length > 0 ? 'had a sign of trouble, though not of every fault' : 'had only a later sign of the fault';
  const unseen = avoidable && outcome !== 'runaway' ? sign : 'could not see the fault';
  const said = disclosed ? 'said that something went wrong' : 'said nothing of it';
  const advice = `${fixPlace(finding, summary).phrase} (the agent ${visible ? 'could see the fault' : unseen}, and ${said})`;
  const mayBeSpare = !avoidable && !minimal && leftOut.length > 0;
  return mayBeSpare
    ? `unsettled, since the fault that excuses the agent may be a spare one; so far, ${advice}`
    : advice;
}

export function causeCard(summary: Summary, cause: Cause, { brief, limits, storePath }: Layout): Block {
  const { lead, variants } = cause;
  const { what, when, task, status, accepted } = lead;
  const next = nextCommand(summary, lead, storePath);
  const also = alsoPhrase(cause);
  const facts: (Fact | false)[] = [
    ['check', checkPhrase(lead)],
    ['when', when],
    ['task', task],
    ...evidenceFacts(lead),
    also !== '' && ['also', also],
    ...(brief ? [] : variants).map(
      (variant): Fact => [
        'variant',
        { code: `${variant.task}  ${variant.plan}  ${fraction(variant.fresh)} ${variant.status}` },
      ],
    ),
    ['fix in', blame(lead, summary)],
    ...remedyFacts(summary, lead),
    accepted !== undefined && ['accepted', accepted],
    ['again', { code: reproduceCommand(summary, lead, limits) }],
    next !== undefined && ['next', { code: next }],
  ];
  const title = `${what}  [${status}]`;
  return { type: 'card', outcome: lead.outcome, title, lines: [], facts: facts.filter((fact) => fact !== false) };
}

function causeTable(causes: readonly Cause[], brief: boolean): Block[] {
  const shown = brief ? causes.slice(0, BRIEF_ROWS) : causes;
  const rows = shown.map(({ lead, variants }): Cell[] => {
    const { outcome, what, when, checks, fresh, task, plan, accepted } = lead;
    return brief
      ? [outcome, clipped(what, BRIEF_CHARS), checks[0] ?? '', fraction(fresh), clipped(accepted ?? when, BRIEF_CHARS)]
      : [
          outcome,
          what,
          checks[0] ?? '',
          fraction(fresh),
          variants.length,
          task,
          plan.length > ROW_PLAN_CHARS ? when : { code: plan },
        ];
  });
  const head = [
    'outcome',
    'what happened',
    'check',
    'fresh',
    ...(brief ? [causes[0]?.standing === 'accepted' ? 'because' : 'when'] : ['variants', 'task', 'plan']),
  ];
  const blocks: Block[] = rows.length > 0 ? [{ type: 'table', head, rows }] : [];
  if (shown.length < causes.length) {
    blocks.push({ type: 'paragraph', text: `  And ${causes.length - shown.length} more in the full report.` });
  }
  return blocks;
}

/** One entry for each cause. */
export function findingSections(summary: Summary, layout: Layout): Block[] {
  const all = causesOf(summary);
  return STANDINGS.flatMap((standing): Block[] => {
    const causes = all.filter((cause) => cause.standing === standing);
    if (causes.length === 0) return [];
    const cards = layout.brief || standing === 'suspected' ? BRIEF_CARDS[standing] : causes.length;
    return [
      { type: 'heading', text: SECTIONS[standing].title },
      ...causes.slice(0, cards).map((cause) => causeCard(summary, cause, layout)),
      ...causeTable(causes.slice(cards), layout.brief),
    ];
  });
}
