import { searchedKindOf } from '../fault/catalogue.ts';
import { interleave } from './interleave.ts';
import { enumerated, type Probe, type SearchedTask, type Strategy } from './strategy.ts';

function probesOf({ id, baseline, space }: SearchedTask): Iterable<Probe> {
  const faults = space.faultsIn(baseline.calls);
  const byKind = space.kinds.map((kind) => faults.filter((fault) => searchedKindOf(fault) === kind));
  return [...interleave(byKind)].map((fault) => ({ task: id, plan: [fault] }));
}

/** Every fault that can matter at each of the baseline's calls. */
export const single: Strategy = enumerated('single', ({ tasks }) => interleave(tasks.map(probesOf)));
