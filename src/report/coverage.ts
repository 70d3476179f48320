import { kindNamed, searchedKindOf } from '../fault/catalogue.ts';
import type { Fault } from '../fault/fault.ts';
import { parsePlan } from '../fault/parse.ts';
import type { TaskSurvey, TrialEntry } from '../record/campaign.ts';
import { siteOf } from '../record/tool.ts';
import type { Coverage, CoverageCell } from './summary.ts';

/** Counts, for each site and kind, the search's trials in which such a fault fired. */
export class CoverageTally {
  readonly #cellsByTask = new Map<string, Map<string, CoverageCell>>();
  readonly #faults = new Map<string, Fault | undefined>();
  readonly #tried = new Set<string>();

  constructor(surveys: readonly TaskSurvey[]) {
    for (const { task, sites } of surveys) {
      this.#cellsByTask.set(task, new Map());
      for (const { site, faults } of sites) {
        for (const [kind, count] of Object.entries(faults)) this.#cell(task, site, kind).faults = count;
      }
    }
  }

  #cell(task: string, site: string, kind: string): CoverageCell {
    const cells = this.#cellsByTask.get(task);
    const cell = cells?.get(`${site}:${kind}`) ?? {
      site,
      kind,
      faults: null,
      tried: 0,
      trials: 0,
      failedAlone: 0,
      failed: 0,
    };
    cells?.set(`${site}:${kind}`, cell);
    return cell;
  }

  #faultOf(text: string): Fault | undefined {
    if (!this.#faults.has(text)) this.#faults.set(text, parsePlan(text)[0]);
    return this.#faults.get(text);
  }

  #cellOfFault(task: string, text: string, before: readonly string[]): CoverageCell | undefined {
    const fault = this.#faultOf(text);
    if (fault === undefined) return undefined;
    const cell = this.#cell(task, siteOf(fault), searchedKindOf(fault));
    // After an error the tool's next call is likely a retry, which only has the number of the baseline's call.
    const mayBeRetry = before
      .map((other) => this.#faultOf(other))
      .some((other) => other?.tool === fault.tool && kindNamed(other.kind).symptom === 'error');
    const key = `${task}\n${text}`;
    if (!this.#tried.has(key) && (cell.faults === null || !mayBeRetry)) {
      this.#tried.add(key);
      cell.tried++;
    }
    return cell;
  }

  add({ task, fired }: TrialEntry, failed: boolean): void {
    for (const [position, fault] of fired.entries()) {
      const cell = this.#cellOfFault(task, fault, fired.slice(0, position));
      if (cell === undefined) continue;
      cell.trials++;
      if (failed) cell.failed++;
      if (failed && fired.length === 1) cell.failedAlone++;
    }
  }

  /** The baseline's sites in their order, then the others by name. */
  results(): Coverage[] {
    return [...this.#cellsByTask].map(([task, byName]) => {
      const cells = [...byName.values()];
      const beyond = cells
        .filter((cell) => cell.faults === null)
        .sort((a, b) => `${a.site}:${a.kind}`.localeCompare(`${b.site}:${b.kind}`, 'en', { numeric: true }));
      return { task, cells: [...cells.filter((cell) => cell.faults !== null), ...beyond] };
    });
  }
}

/** How many of the single faults at the baseline's calls fired in some trial, and which cells none did in. */
export function coverageTotals({ cells }: Coverage): {
  faults: number;
  tried: number;
  beyond: number;
  untested: string[];
} {
  const own = cells.filter((cell) => cell.faults !== null);
  const ownSites = new Set(own.map((cell) => cell.site));
  return {
    faults: own.reduce((sum, cell) => sum + (cell.faults ?? 0), 0),
    tried: own.reduce((sum, cell) => sum + Math.min(cell.tried, cell.faults ?? 0), 0),
    beyond: new Set(cells.map((cell) => cell.site).filter((site) => !ownSites.has(site))).size,
    untested: own.filter((cell) => cell.tried === 0).map((cell) => `${cell.site}:${cell.kind}`),
  };
}
