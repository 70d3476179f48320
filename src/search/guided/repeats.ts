/** At temperature 0 a model takes its likelier course, so a flaw that shows in under half of its trials needs warm ones. */
import type { Fault } from '../../fault/fault.ts';
import { planKey } from '../../fault/print.ts';
import { readsIn, WORTH, worthOf } from '../priors.ts';
import { likenessOf, type Ranked } from '../ranking.ts';
import type { SearchedTask } from '../strategy.ts';
import type { Part } from './mixtures.ts';

/** What is left of a plan's prior once the agent has survived it cold, and after each warm trial that it survives too. */
const WARM = 0.3;
const AGAIN = 0.6;

/** The plan once more, on the opening of the control with this draw. If a single fault fails there, it needs no shrinking. */
export function repeatOf({ id: task, space }: SearchedTask, part: Required<Part>, draw: number): Ranked {
  const { plan, prior, position, calls } = part;
  const fault = plan[0] as Fault;
  const probe = { task, plan, draw };
  const worth = worthOf(prior * WARM * AGAIN ** draw, calls.length - position);
  const own = `${task} ${planKey(plan)} ${draw}`;
  if (plan.length > 1) return { probe, worth, likeness: own };
  if (draw > 0 || readsIn(space, fault.tool)) return { probe, worth, likeness: `${likenessOf(fault)} ${draw}` };
  // However unlikely, each trouble at a write gets one warm trial before mixtures use up the rest.
  return { probe, worth: Math.max(WORTH.mixture, worth), likeness: own };
}
