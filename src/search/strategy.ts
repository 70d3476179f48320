import type { Plan } from '../fault/fault.ts';
import type { FaultSpace } from '../fault/space.ts';
import type { Method } from '../record/settings.ts';
import type { Call } from '../record/tool.ts';
import type { Random } from '../stats/random.ts';

/** A trial that a strategy asks for. */
export interface Probe {
  task: string;
  plan: Plan;
  /**
   * Absent, the trial runs at the search temperature and shares replies with the baseline. Given (from 1), it runs at
   * the confirm temperature, and shares replies only with other probes of the same number.
   */
  repeat?: number;
}

export interface Observation extends Probe {
  /** In the order they fired. */
  fired: Plan;
  calls: readonly Call[];
  answer: string;
  /** Most severe first, without the checks that the baseline fails too. */
  failed: readonly string[];
  /** The trial is no evidence either way. */
  error: boolean;
}

export interface SearchedTask {
  id: string;
  prompt: string;
  baseline: Observation;
  space: FaultSpace;
}

/** All that a strategy knows and can do. `observe` and `sweep` reject when its budget ends, which it lets through. */
export interface Search {
  tasks: readonly SearchedTask[];
  method: Pick<Method, 'pairs' | 'guidedTrials' | 'depth' | 'temperature' | 'confirmTemperature' | 'retryLimit'>;
  random: Random;
  /** What the strategies before this one saw, in plan order. Only adaptive strategies are told. */
  earlier: readonly Observation[];
  /** Runs the probes side by side and answers in their order. */
  observe(probes: readonly Probe[]): Promise<Observation[]>;
  /** Runs any number of probes, for a strategy that does not look at the results. */
  sweep(probes: Iterable<Probe>): Promise<void>;
}

export interface Strategy {
  name: string;
  /** Its plans depend on what it has seen, so its failures are a yield and not a rate. */
  adaptive: boolean;
  run(search: Search): Promise<void>;
}

/** A strategy whose plans follow from the baselines alone. */
export function enumerated(name: string, probesOf: (search: Search) => Iterable<Probe>): Strategy {
  return { name, adaptive: false, run: (search) => search.sweep(probesOf(search)) };
}
