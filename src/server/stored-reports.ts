import { COMPARISON_FORMATS } from '../report/comparison/formats.ts';
import { summarizeComparison } from '../report/comparison/summarize.ts';
import type { ComparisonSummary } from '../report/comparison/summary.ts';
import { FORMATS } from '../report/formats.ts';
import { renderCampaignHtml } from '../report/html/campaign.ts';
import { renderComparisonHtml } from '../report/html/comparison.ts';
import type { Surroundings } from '../report/html/page.ts';
import { summarize } from '../report/summarize.ts';
import type { StoredCampaign } from '../store/campaign.ts';
import { Refusal } from './refusal.ts';

/** The formats that campaigns and comparisons both have, with their media types. */
export const DOWNLOADS: ReadonlyMap<string, string> = new Map([
  ['html', 'text/html'],
  ['md', 'text/markdown'],
  ['json', 'application/json'],
  ['csv', 'text/csv'],
]);

export function hasReport({ row }: StoredCampaign): boolean {
  return row.kind === 'run' || row.comparison !== null;
}

function comparisonOf(campaign: StoredCampaign): ComparisonSummary {
  if (!hasReport(campaign)) throw new Refusal(404, 'This comparison has no results yet.');
  return summarizeComparison(campaign);
}

export function reportPage(campaign: StoredCampaign, surroundings: Surroundings): string {
  return campaign.row.kind === 'compare'
    ? renderComparisonHtml(comparisonOf(campaign), surroundings)
    : renderCampaignHtml(summarize(campaign), campaign, surroundings);
}

export async function download(campaign: StoredCampaign, format: string): Promise<string> {
  const [ofCampaign, ofComparison] = DOWNLOADS.has(format) ? [FORMATS[format], COMPARISON_FORMATS[format]] : [];
  if (ofCampaign === undefined || ofComparison === undefined) {
    throw new Refusal(404, `There is no such format. Choose from: ${[...DOWNLOADS.keys()].join(', ')}.`);
  }
  return campaign.row.kind === 'compare'
    ? ofComparison.render(comparisonOf(campaign), { color: false })
    : ofCampaign.render(summarize(campaign), campaign, { color: false });
}
