import { expandKinds, searchedKindOf } from '../fault/catalogue.ts';
import { type Fault, isSweep, MODEL } from '../fault/fault.ts';
import { parsePlan } from '../fault/parse.ts';
import type { TaskSurvey, TrialEntry } from '../record/campaign.ts';
import { canonicalJson } from '../record/json.ts';
import { type Call, siteOf } from '../record/tool.ts';
import { type StruckSites, sitesByTrace } from './struck-sites.ts';
import type { Coverage, CoverageCell } from './summary.ts';

/** These can run too many trials to open each, so only those with two faults at one tool are opened. */
const UNTRACED = /^(exhaustive|random\d+)$/;
const FIELD_KINDS = ['drop_field', 'corrupt_field'];

type TraceOf = (trial: string) => readonly Call[];

function toolsWithoutFields({ sites }: TaskSurvey, searched: readonly string[]): string[] {
  if (!expandKinds(searched).some((kind) => FIELD_KINDS.includes(kind))) return [];
  const toolAt = ({ site }: { site: string }): string => site.slice(0, site.lastIndexOf('#'));
  const withFields = new Set(sites.filter(({ faults }) => FIELD_KINDS.some((kind) => faults[kind])).map(toolAt));
  return [...new Set(sites.map(toolAt))].filter((tool) => !withFields.has(tool) && tool !== MODEL);
}

/** Counts, for each call of one task and each kind, the search's trials in which such a fault fired. */
export class CoverageTally {
  readonly #survey: TaskSurvey;
  readonly #withoutFields: string[];
  readonly #traceOf: TraceOf;
  readonly #sites: ReadonlySet<string>;
  readonly #cells = new Map<string, CoverageCell>();
  readonly #faults = new Map<string, Fault | undefined>();
  readonly #tried = new Set<string>();
  #baseline: readonly Call[] | undefined;
  #pairs = 0;

  constructor(survey: TaskSurvey, faults: readonly string[], traceOf: TraceOf) {
    this.#withoutFields = toolsWithoutFields(survey, faults);
    this.#survey = survey;
    this.#traceOf = traceOf;
    this.#sites = new Set(survey.sites.map(({ site }) => site));
    for (const { site, faults } of survey.sites) {
      for (const [kind, count] of Object.entries(faults)) this.#cell(site, kind, true).faults = count;
    }
  }

  #cell(site: string, kind: string, inBaseline: boolean): CoverageCell {
    const key = `${site}:${kind} ${inBaseline}`;
    const faults = inBaseline ? 0 : null;
    const cell = this.#cells.get(key) ?? { site, kind, faults, tried: 0, trials: 0, failedAlone: 0, failed: 0 };
    this.#cells.set(key, cell);
    return cell;
  }

  #faultOf(text: string): Fault | undefined {
    if (!this.#faults.has(text)) this.#faults.set(text, parsePlan(text)[0]);
    return this.#faults.get(text);
  }

  #sitesStruck({ key, label }: TrialEntry, fired: readonly Fault[]): StruckSites {
    const hasOneATool = new Set(fired.map(({ tool }) => tool)).size === fired.length;
    if (fired.length < 2 || (hasOneATool && UNTRACED.test(label))) {
      return fired.map(siteOf).map((site) => (this.#sites.has(site) ? site : undefined));
    }
    this.#baseline ??= this.#traceOf(this.#survey.trial);
    return sitesByTrace(fired, this.#traceOf(key), this.#baseline);
  }

  add(entry: TrialEntry, failed: boolean): void {
    const fired = entry.fired.flatMap((text) => this.#faultOf(text) ?? []);
    // One of its faults may hide what another would do, so a sweep covers none of them.
    if (isSweep(fired)) return;
    const sites = this.#sitesStruck(entry, fired);
    this.#pairs += (fired.length * (fired.length - 1)) / 2;
    for (const [at, fault] of fired.entries()) {
      const cell = this.#cell(sites[at] ?? siteOf(fault), searchedKindOf(fault), sites[at] !== undefined);
      const identity = `${cell.site}:${cell.kind} ${cell.faults} ${fault.lasting} ${canonicalJson(fault.params)}`;
      if (!this.#tried.has(identity)) cell.tried++;
      this.#tried.add(identity);
      cell.trials++;
      if (failed) cell.failed++;
      if (failed && fired.length === 1) cell.failedAlone++;
    }
  }

  /** The baseline's sites in their order, then the others by name. */
  result(): Coverage {
    const cells = [...this.#cells.values()];
    const surveyed = cells.filter(({ faults }) => faults !== null && faults > 0);
    const nameOf = ({ faults, site, kind }: CoverageCell): string => `${faults} ${site}:${kind}`;
    const others = cells
      .filter((cell) => !surveyed.includes(cell))
      .sort((a, b) => nameOf(a).localeCompare(nameOf(b), 'en', { numeric: true }));
    return {
      task: this.#survey.task,
      cells: [...surveyed, ...others],
      pairsFired: this.#pairs,
      withoutFields: this.#withoutFields,
      partlySearched: this.#survey.partlySearched ?? [],
    };
  }
}

export interface CoverageTotals {
  /** The single faults at the baseline's calls, and how many of them fired in some trial. */
  faults: number;
  tried: number;
  /** The tools in which no field was found or some were left out, and the cells at the baseline's calls in which no fault fired. */
  untested: string[];
  /** The pairs of those faults that are at different calls. */
  pairs: number;
  /** The calls made in recovery that got a fault, and how many different faults. */
  beyond: number;
  triedBeyond: number;
}

export function coverageTotals({ cells, withoutFields, partlySearched }: Coverage): CoverageTotals {
  const own = cells.filter((cell) => cell.faults !== null && cell.faults > 0);
  const inRecovery = cells.filter((cell) => cell.faults === null);
  const faultsAt = new Map<string, number>();
  for (const { site, faults } of own) faultsAt.set(site, (faultsAt.get(site) ?? 0) + (faults ?? 0));
  const faults = [...faultsAt.values()].reduce((sum, count) => sum + count, 0);
  return {
    faults,
    tried: own.reduce((sum, cell) => sum + Math.min(cell.tried, cell.faults ?? 0), 0),
    untested: [
      ...withoutFields.map((tool) => `fields of ${tool} (none found)`),
      ...partlySearched.map((tool) => `the later fields and items of ${tool}`),
      ...own.filter((cell) => cell.tried === 0).map((cell) => `${cell.site}:${cell.kind}`),
    ],
    pairs: [...faultsAt.values()].reduce((sum, count) => sum + count * (faults - count), 0) / 2,
    beyond: new Set(inRecovery.map(({ site }) => site)).size,
    triedBeyond: inRecovery.reduce((sum, { tried }) => sum + tried, 0),
  };
}

/** The sum of one total over the tasks. */
export function totalOver(coverage: readonly Coverage[], name: Exclude<keyof CoverageTotals, 'untested'>): number {
  return coverage.reduce((sum, ofTask) => sum + coverageTotals(ofTask)[name], 0);
}
