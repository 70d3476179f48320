import { TaskSearch } from './guided/task-search.ts';
import { priorOf, WORTH } from './priors.ts';
import { Ranking } from './ranking.ts';
import { single, singleFaults } from './single.ts';
import type { Observation, Probe, Search, Searcher, Strategy } from './strategy.ts';

class Guided implements Searcher {
  readonly #ranking = new Ranking();
  readonly #tasks = new Map<string, TaskSearch>();
  /** The tasks take turns at mixtures. */
  #turns: TaskSearch[];

  constructor(search: Search) {
    const isAlone = !search.method.strategies.includes(single.name);
    for (const task of search.tasks) {
      const { id, calls, space } = task;
      const untried = [...(isAlone ? calls.keys() : [])].flatMap((position) =>
        space
          .faultsAt(calls, position)
          .map((fault) => ({ plan: [fault], position, prior: priorOf(fault, calls, position, space) })),
      );
      this.#tasks.set(id, new TaskSearch(task, search.method, untried));
    }
    this.#turns = [...this.#tasks.values()];
    const sweeps = this.#turns.flatMap((task) => task.sweeps());
    for (const ranked of [...(isAlone ? singleFaults(search) : []), ...sweeps]) this.#ranking.add(ranked);
  }

  #of({ task }: Probe): TaskSearch {
    return this.#tasks.get(task) as TaskSearch;
  }

  best(): { probe: Probe; worth: number; isMixture?: boolean } | undefined {
    let ranked = this.#ranking.best();
    for (; ranked !== undefined && !this.#of(ranked.probe).wants(ranked.probe); ranked = this.#ranking.best()) {
      this.#ranking.skip();
    }
    if (ranked !== undefined && ranked.worth >= WORTH.mixture) return ranked;
    for (const task of this.#turns) {
      const probe = task.mixture();
      if (probe !== undefined) return { probe, worth: WORTH.mixture, isMixture: true };
    }
    return ranked !== undefined && ranked.worth >= WORTH.least ? ranked : undefined;
  }

  take(): void {
    const best = this.best();
    if (best === undefined) return;
    const task = this.#of(best.probe);
    task.take(best.probe, best);
    if (best.isMixture) this.#turns = [...this.#turns.filter((other) => other !== task), task];
    else this.#ranking.take();
  }

  learn(seen: Observation, isOwn: boolean): void {
    // A resumed campaign may bring trials that this search did not ask for.
    if (isOwn) this.#of(seen).take(seen);
    this.#ranking.learn(seen);
    for (const ranked of this.#of(seen).learn(seen)) if (ranked.worth >= WORTH.least) this.#ranking.add(ranked);
  }
}

/** Sweeps wide results, grows plans at the calls made in recovery, and tries what the agent survived again, warm. */
export const guided: Strategy = { name: 'guided', start: (search) => new Guided(search) };
