import { DEFAULT_DEPTHS } from '../record/settings.ts';
import { interleave } from './interleave.ts';
import type { Observation, Probe, SearchedTask, Strategy } from './strategy.ts';

/** The plan with one more fault, at each call that came after its last one. */
function* childrenOf({ task, plan, fired, calls }: Observation, { space }: SearchedTask): Generator<Probe> {
  if (fired.length < plan.length) return;
  const last = plan.at(-1);
  const lastStruck = calls.findIndex(({ tool, index }) => tool === last?.tool && index === last.index);
  for (const [position, call] of calls.entries()) {
    if (position <= lastStruck || call.fault !== null) continue;
    for (const fault of space.faultsAt(calls, position)) yield { task, plan: [...plan, fault] };
  }
}

function* levelBelow(parents: readonly Observation[], task: SearchedTask): Generator<Probe> {
  for (const parent of parents) if (parent.task === task.id && !parent.error) yield* childrenOf(parent, task);
}

/** Every plan whose faults all fire, smallest first. It is the ground truth for `guided`. */
export const exhaustive: Strategy = {
  name: 'exhaustive',
  adaptive: true,
  async run(search) {
    const below = (parents: readonly Observation[]): Iterable<Probe> =>
      interleave(search.tasks.map((task) => levelBelow(parents, task)));
    let parents = search.tasks.map((task) => task.baseline);
    for (let size = 1; size < (search.method.depth ?? DEFAULT_DEPTHS.exhaustive) && parents.length > 0; size++) {
      parents = await search.observe([...below(parents)]);
    }
    await search.sweep(below(parents));
  },
};
