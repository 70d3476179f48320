import type { CampaignState } from '../../analysis/state.ts';
import { parsePlan } from '../../fault/parse.ts';
import { printFault } from '../../fault/print.ts';
import type { TrialEntry } from '../../record/campaign.ts';
import { TASK_CHECK } from '../../record/outcome.ts';
import type { Method } from '../../record/settings.ts';
import { strategyNamed } from '../../search/catalogue.ts';
import type { Probe, Searcher } from '../../search/strategy.ts';
import type { StoredTrial } from '../../store/campaign.ts';
import type { Job, Offer } from '../job.ts';
import type { Order } from '../runner.ts';
import { type Baseline, baselineOf, searchFor } from './baseline.ts';

/** The sample of a control, and of every trial that shares its opening. */
export function sampleOfDraw(draw: number): string {
  return `fresh:${draw}`;
}

/** The control's draw on which a trial ran, if any. Warm search trials count from 1, since 0 is the plan's first trial. */
export function drawOf({ phase, index }: TrialEntry): number | undefined {
  if (phase === 'confirm') return index;
  return phase === 'search' && index > 0 ? index - 1 : undefined;
}

/** A cold trial shares the opening of its baseline, and a warm one that of a control. */
export function searchOrder(label: string, probe: Probe, baselines: readonly Baseline[], method: Method): Order {
  const { task, plan, draw } = probe;
  const order = { phase: 'search', label, task, plan } as const;
  return draw === undefined
    ? { ...order, temperature: method.temperature, index: 0, sample: baselineOf(baselines, task).sample }
    : { ...order, temperature: method.confirmTemperature, index: draw + 1, sample: sampleOfDraw(draw) };
}

/** Offers the best probe of each strategy, and tells all of them what each search trial showed. */
export class SearchJob implements Job {
  readonly #baselines: readonly Baseline[];
  readonly #method: Method;
  readonly #state: CampaignState;
  readonly #searchers: ReadonlyMap<string, Searcher>;

  constructor(baselines: readonly Baseline[], method: Method, state: CampaignState) {
    this.#baselines = baselines;
    this.#method = method;
    this.#state = state;
    this.#searchers = new Map(
      method.strategies.map((name) => [name, strategyNamed(name).start(searchFor(name, baselines, method))]),
    );
  }

  *offers(): Generator<Offer> {
    for (const [name, searcher] of this.#searchers) {
      const best = searcher.best();
      if (best === undefined) continue;
      const take = (): Order => {
        searcher.take();
        return searchOrder(name, best.probe, this.#baselines, this.#method);
      };
      yield { aim: 'search', worth: best.worth, take };
    }
  }

  *certain(): Generator<Order> {
    for (const name of this.#method.strategies) {
      const probes = strategyNamed(name).probes?.(searchFor(name, this.#baselines, this.#method)) ?? [];
      for (const probe of probes) yield searchOrder(name, probe, this.#baselines, this.#method);
    }
  }

  learn(trial: StoredTrial): void {
    const { entry } = trial;
    const learners = [...this.#searchers].filter(([, searcher]) => searcher.learn !== undefined);
    if (entry.phase !== 'search' || entry.error !== null || learners.length === 0) return;
    const [plan, draw] = [parsePlan(entry.plan), drawOf(entry)];
    const seen = {
      ...{ task: entry.task, plan, calls: trial.record.calls, ...(draw !== undefined && { draw }) },
      fired: entry.fired.flatMap((fired) => plan.filter((fault) => printFault(fault) === fired)),
      harmed: this.#state.blamed(entry).some((check) => check !== TASK_CHECK),
    };
    for (const [name, searcher] of learners) searcher.learn?.(seen, name === entry.label);
  }
}
