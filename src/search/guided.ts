import { Experience } from './guided/experience.ts';
import { TaskSearch } from './guided/task-search.ts';
import type { Strategy } from './strategy.ts';

/** Fixed, so that a campaign is the same at any concurrency. Smaller rounds learn sooner; larger ones run faster. */
const ROUND_SIZE = 6;
const LEAST_PER_TASK = 2;
/** A task sits out a round when its best bet is worth less than this share of the last round's best. */
const BAR = 0.3;

/** Learns how the agent reacts to each fault, and spends each trial where a new failure is likeliest for its cost. */
export const guided: Strategy = {
  name: 'guided',
  adaptive: true,
  async run({ tasks, method, earlier, observe }) {
    const experience = new Experience();
    const searches = new Map(tasks.map((task) => [task.id, new TaskSearch(task, method, experience)]));
    for (const size of [...new Set(earlier.map(({ fired }) => fired.length))].sort((a, b) => a - b)) {
      for (const seen of earlier) if (seen.fired.length === size) searches.get(seen.task)?.learn(seen);
      for (const search of searches.values()) search.settle();
    }

    const perTask = Math.max(LEAST_PER_TASK, Math.ceil(ROUND_SIZE / tasks.length));
    for (let bar = 0; ; ) {
      const round = [...searches.values()].flatMap((search) => search.propose(perTask, bar));
      if (round.length === 0 && bar === 0) return;
      round.sort((a, b) => (a.score === b.score ? 0 : b.score - a.score));
      const observations = round.length === 0 ? [] : await observe(round.map(({ probe }) => probe));
      for (const [at, seen] of observations.entries()) searches.get(seen.task)?.learn(seen, round[at]);
      bar = BAR * (round.find(({ score }) => Number.isFinite(score))?.score ?? 0);
    }
  },
};
