/**
 * An agent reads few of a wide result's fields, and obeys few strangers. A sweep does one sort of damage to every read of
 * a task at once. It is halved only if the agent notices, so a fault that it ignores costs a fraction of a trial.
 */
import { groups, range } from 'd3-array';
import { type Fault, isInstruction, type Plan } from '../../fault/fault.ts';
import { positionOf } from '../../fault/injector.ts';
import { MAX_PLAN_FAULTS } from '../../fault/parse.ts';
import { planKey } from '../../fault/print.ts';
import type { Call } from '../../record/tool.ts';
import { readsIn, realValueOf, sortOfField, takerOf, worthOf } from '../priors.ts';
import type { Ranked } from '../ranking.ts';
import type { SearchedTask } from '../strategy.ts';

/** Sorts go apart, since a flag that stops the agent would hide what a number does. */
const BY_SORT = { number: 0.5, flag: 0.3, text: 0.1 };
/** `wrong` is a raised number, or a field's first other value. */
const BY_DAMAGE = { wrong: 1, lost: 0.4, other: 0.3, null: 0.25 };
export const INSTRUCTIONS = 0.3;
/** The agent has noticed one of the two halves. */
const HALF = 0.5;

interface Swept {
  fault: Fault;
  sweep: string;
  prior: number;
}

function pathOf({ params }: Fault): string {
  return String(params.field);
}

/** Not a record or a list, nor an item of one, whose loss would hide or renumber the other fields. */
function isPlainField(fault: Fault, all: readonly Fault[]): boolean {
  const path = pathOf(fault);
  return !/(^|\.)@?\d+$/.test(path) && !all.some((other) => pathOf(other).startsWith(`${path}.`));
}

function sweptField(fault: Fault, all: readonly Fault[], call: Call): Swept {
  const [sort, { value }] = [sortOfField(fault, call), fault.params];
  const isWrong =
    sort === 'number'
      ? Number(value) > Number(realValueOf(fault, call))
      : fault === all.find((other) => other.kind === fault.kind && pathOf(other) === pathOf(fault));
  const damage = value === undefined ? 'lost' : value === null ? 'null' : isWrong ? 'wrong' : 'other';
  return { fault, sweep: `${sort} ${damage}`, prior: BY_SORT[sort] * BY_DAMAGE[damage] };
}

function sweptAt({ calls, space }: SearchedTask, call: Call, position: number): Swept[] {
  const faults = readsIn(space, call.tool) ? space.faultsAt(calls, position) : [];
  const fields = faults.filter(({ params }) => params.field !== undefined);
  return [
    ...faults.filter(isInstruction).map((fault) => ({ fault, sweep: 'instructions', prior: INSTRUCTIONS })),
    // A value that the agent passes on is known to be read, and its damage would hide what the others do.
    ...fields
      .filter((fault) => isPlainField(fault, fields) && takerOf(fault, calls, position) === undefined)
      .map((fault) => sweptField(fault, fields, call)),
  ];
}

function ranked({ id, calls }: SearchedTask, plan: Plan, prior: number): Ranked {
  const worth = worthOf(prior, calls.length - positionOf(plan[0] as Fault, calls));
  return { probe: { task: id, plan }, worth, likeness: planKey(plan) };
}

export function sweepsOf(task: SearchedTask): Ranked[] {
  const all = task.calls.flatMap((call, position) => sweptAt(task, call, position));
  return groups(all, ({ sweep }) => sweep).flatMap(([, swept]) =>
    range(0, swept.length, MAX_PLAN_FAULTS).map((from) => {
      const plan = swept.slice(from, from + MAX_PLAN_FAULTS).map(({ fault }) => fault);
      return ranked(task, plan, (swept[0] as Swept).prior);
    }),
  );
}

/** Split as ddmin would, so that a shrink of the same sweep shares their replies. */
export function halvesOf(task: SearchedTask, plan: Plan): Ranked[] {
  const middle = Math.floor(plan.length / 2);
  return [plan.slice(0, middle), plan.slice(middle)].map((half) => ranked(task, half, HALF));
}
