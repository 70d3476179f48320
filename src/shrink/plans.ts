import { simplerFaults } from '../fault/catalogue.ts';
import type { Fault, Plan } from '../fault/fault.ts';
import { planKey, printFault } from '../fault/print.ts';
import type { Shrinking } from './ledger.ts';
import { type ShrinkResult, shrinking } from './noisy.ts';

export type PlanShrinking = Shrinking<Fault, ShrinkResult<Fault>>;

/** Without a failed call, the agent's later calls of that tool may each come one place earlier. */
function renumbered(subset: Plan, from: Plan): Plan[] {
  const removed = from.filter((fault) => !subset.includes(fault));
  const moved = subset.map((fault): Fault => {
    const gaps = removed.filter(({ tool, index }) => tool === fault.tool && index < fault.index).length;
    return gaps === 0 ? fault : { ...fault, index: fault.index - gaps };
  });
  const distinct = new Set(moved.map(printFault)).size === moved.length;
  return distinct && planKey(moved) !== planKey(subset) ? [moved] : [];
}

/** The plan with one fault in a plainer form. A single fault keeps its kind, since another would be a variant. */
function simplerPlans(plan: Plan, kinds: readonly string[]): Plan[] {
  return plan.flatMap((fault, at) =>
    simplerFaults(fault)
      .filter(({ kind, lasting }) => lasting !== fault.lasting || (plan.length > 1 && kinds.includes(kind)))
      .filter((simpler) => !plan.some((other) => printFault(other) === printFault(simpler)))
      .map((simpler) => plan.with(at, simpler)),
  );
}

/** Cuts a plan down to the faults that it needs. `kinds` are those that may take the place of a less plain one. */
export function shrinkingPlan(plan: Plan, kinds: readonly string[], expectSteady: boolean): PlanShrinking {
  const simpler = (best: Plan): Plan[] => simplerPlans(best, kinds);
  return shrinking({ items: plan, key: planKey, rewrites: renumbered, simpler, expectSteady });
}
