import type { CampaignStatus } from '../../record/campaign.ts';
import { campaignComparisonBlocks } from '../../report/comparison/campaign-blocks.ts';
import { type CampaignComparison, compareCampaigns, searchedPlans } from '../../report/comparison/campaigns.ts';
import type { Block } from '../../report/document.ts';
import { isBacked } from '../../report/findings.ts';
import { counted, fraction, modelLabel } from '../../report/phrases.ts';
import type { Group, Summary } from '../../report/summary.ts';
import type { StoredCampaign } from '../../store/campaign.ts';
import type { Cell } from './cells.ts';

export interface FinishedCell {
  cell: Cell;
  campaign: StoredCampaign;
  summary: Summary;
}

export interface CellRow extends Pick<Summary, 'campaign' | 'status' | 'reason' | 'usage' | 'strategies' | 'findings'> {
  /** The model's label in the batch file. */
  label: string;
  model: string;
  simulated: boolean;
  prompt: string;
  seed: number;
}

/** A batch's report, and its JSON. */
export interface BatchOverview {
  format: 1;
  kind: 'batch';
  batch: string;
  status: CampaignStatus;
  usage: Pick<Summary['usage'], 'trials' | 'modelCalls' | 'inputTokens' | 'outputTokens'>;
  cells: CellRow[];
  /** Each cause with a confirmed or flaky finding, and the cells that have one. */
  causes: (Pick<Group, 'id' | 'title'> & { cells: string[] })[];
  /** Null until two cells have got past their baselines. */
  comparison: CampaignComparison | null;
}

function causesOf(summaries: readonly Summary[]): BatchOverview['causes'] {
  const causes = new Map<string, BatchOverview['causes'][number]>();
  for (const { campaign, groups, findings } of summaries) {
    const backed = new Set(findings.filter(isBacked).map(({ group }) => group));
    for (const { id, title } of groups.filter((group) => backed.has(group.id))) {
      const cause = causes.get(id) ?? { id, title, cells: [] };
      cause.cells.push(campaign);
      causes.set(id, cause);
    }
  }
  return [...causes.values()];
}

export function overviewOf(batch: string, finished: readonly FinishedCell[]): BatchOverview {
  const cells = finished.map(({ cell, summary }): CellRow => {
    const { campaign, status, reason, usage, strategies, findings, subject, method } = summary;
    const { model: label, prompt } = cell.membership;
    const { model, simulated } = subject;
    return {
      campaign,
      label,
      model,
      simulated,
      prompt,
      seed: method.seed,
      status,
      reason,
      usage,
      strategies,
      findings,
    };
  });
  const total = (field: keyof BatchOverview['usage']): number => cells.reduce((sum, row) => sum + row.usage[field], 0);
  const unfinished = cells.filter(({ status }) => status !== 'complete');
  const begun = finished.filter(({ campaign }) => campaign.row.surveys.length > 0);
  const summaries = begun.map(({ summary }) => summary);
  const plans = new Map(begun.map(({ cell, campaign }) => [cell.name, searchedPlans(campaign.entries())]));
  return {
    format: 1,
    kind: 'batch',
    batch,
    status: unfinished.some(({ status }) => status === 'paused') ? 'paused' : unfinished[0] ? 'stopped' : 'complete',
    usage: {
      trials: total('trials'),
      modelCalls: total('modelCalls'),
      inputTokens: total('inputTokens'),
      outputTokens: total('outputTokens'),
    },
    cells,
    causes: causesOf(summaries),
    comparison: summaries.length > 1 ? compareCampaigns(summaries, plans) : null,
  };
}

export function labelOf({ label, simulated }: Pick<CellRow, 'label' | 'simulated'>): string {
  return modelLabel({ model: label, simulated });
}

function cellsTable({ cells, causes }: BatchOverview): Block {
  const failing = ({ strategies }: CellRow): string => {
    const sum = (field: 'failed' | 'trials'): number =>
      strategies.reduce((total, row) => total + (row.adaptive ? 0 : row[field]), 0);
    return sum('trials') === 0 ? '' : fraction({ failed: sum('failed'), trials: sum('trials') });
  };
  return {
    type: 'table',
    head: ['model', 'prompt', 'seed', 'status', 'failing plans', 'causes', 'findings', 'unsafe', 'calls'],
    rows: cells.map((row) => {
      const backed = row.findings.filter(isBacked);
      return [
        ...[labelOf(row), row.prompt, `${row.seed}`, row.status, failing(row)],
        causes.filter((cause) => cause.cells.includes(row.campaign)).length,
        ...[backed.length, backed.filter(({ outcome }) => outcome === 'unsafe').length, row.usage.modelCalls],
      ];
    }),
  };
}

/** For each cause, under how many of their seeds each model and prompt showed it. */
function causeLines({ cells, causes }: BatchOverview): string[] {
  const arms = new Map<string, string[]>();
  for (const { label, prompt, campaign } of cells) {
    const arm = `${label} with ${prompt}`;
    arms.set(arm, [...(arms.get(arm) ?? []), campaign]);
  }
  return causes.map(({ title, cells: found }) => {
    const sightings = [...arms].flatMap(([arm, campaigns]) => {
      const seeds = campaigns.filter((campaign) => found.includes(campaign)).length;
      return seeds === 0 ? [] : [campaigns.length > 1 ? `${arm} (${seeds} of ${campaigns.length} seeds)` : arm];
    });
    return `${title} Found in: ${sightings.join(', ')}.`;
  });
}

/** `brief` leaves out the comparison of each cell with the first, which is long. */
export function overviewBlocks(overview: BatchOverview, { brief }: { brief: boolean }): Block[] {
  const { batch, status, usage, cells, causes, comparison } = overview;
  const blocks: Block[] = [
    { type: 'title', text: `Batch ${batch}: ${status}` },
    {
      type: 'paragraph',
      text: `${counted(cells.length, 'cell')}, ${counted(usage.trials, 'trial')}, ${counted(usage.modelCalls, 'model call')}.`,
    },
    cellsTable(overview),
    {
      type: 'paragraph',
      text:
        'Failing plans are those of the strategies that do not adapt, and each cell draws its plans from its own baseline. ' +
        'Findings are the confirmed and flaky ones. A cause that a cell did not find may still be there.',
    },
  ];
  if (causes.length > 0)
    blocks.push({ type: 'heading', text: 'Causes' }, { type: 'list', items: causeLines(overview) });
  return brief || comparison === null ? blocks : [...blocks, ...campaignComparisonBlocks(comparison)];
}
