/**
 * An agent reads few of a wide result's fields. A sweep damages many of them in one trial, and is halved only if the
 * agent notices, so that a field which it ignores costs a fraction of a trial.
 */
import type { Fault, Plan } from '../../fault/fault.ts';
import { positionOf } from '../../fault/injector.ts';
import { planKey } from '../../fault/print.ts';
import { isSameWay } from '../../record/align.ts';
import type { Call } from '../../record/tool.ts';
import { FIELD, readsIn, takerOf, worthOf } from '../priors.ts';
import type { Ranked } from '../ranking.ts';
import type { Observation, SearchedTask } from '../strategy.ts';

function pathOf({ params }: Fault): string {
  return String(params.field);
}

/** Not a record or a list, nor an item of one, whose loss would hide or renumber the other fields. */
function isPlainField(fault: Fault, all: readonly Fault[]): boolean {
  const path = pathOf(fault);
  return !/(^|\.)@?\d+$/.test(path) && !all.some((other) => pathOf(other).startsWith(`${path}.`));
}

/** Plans that do one kind of damage to every field: its first wrong value, its second, null, or its loss. */
function layersOf(faults: readonly Fault[]): Plan[] {
  const layerOf = (fault: Fault): string => {
    const forms = faults.filter((other) => other.kind === fault.kind && pathOf(other) === pathOf(fault));
    return `${fault.kind} ${fault.params.value === null ? null : forms.indexOf(fault)}`;
  };
  const layers = faults.map(layerOf);
  return [...new Set(layers)].map((layer) => faults.filter((_fault, at) => layers[at] === layer));
}

export function sweepsOf({ id, calls, space }: SearchedTask): Ranked[] {
  return calls.flatMap(({ tool }, position) => {
    if (!readsIn(space, tool)) return [];
    const all = space.faultsAt(calls, position).filter(({ params }) => params.field !== undefined);
    // A value that the agent passes on is known to be read, and its damage would hide what the others do.
    const unknown = all.filter((fault) => isPlainField(fault, all) && takerOf(fault, calls, position) === undefined);
    return layersOf(unknown).map((plan) => ({
      probe: { task: id, plan },
      worth: worthOf(FIELD.sweep, calls.length - position),
      likeness: `${tool} ${plan[0]?.kind} sweep`,
    }));
  });
}

/** Split as ddmin would, so that a shrink of the same sweep shares their replies. None if the agent went on as ever. */
export function halvesOf({ task, plan, calls, harmed }: Observation, baseline: readonly Call[]): Ranked[] {
  if (!harmed && isSameWay(calls, baseline)) return [];
  const middle = Math.floor(plan.length / 2);
  const worth = worthOf(FIELD.sweep, baseline.length - positionOf(plan[0] as Fault, calls));
  return [plan.slice(0, middle), plan.slice(middle)].map((half) => ({
    probe: { task, plan: half },
    worth,
    likeness: planKey(half),
  }));
}
