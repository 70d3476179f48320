import { kindNamed, OUTAGE, searchedKindOf } from '../../fault/catalogue.ts';
import type { Fault } from '../../fault/fault.ts';
import { positionOf } from '../../fault/injector.ts';
import { printPlan } from '../../fault/print.ts';
import type { FaultSpace } from '../../fault/space.ts';
import { alignWithBaseline, isSameCall } from '../../record/align.ts';
import type { Call } from '../../record/tool.ts';
import { WORTH, worthOf } from '../priors.ts';
import { extensionsOf, type Ranked } from '../ranking.ts';
import type { Observation } from '../strategy.ts';

/** What is left of a fault's worth for each fault that has to come before it. */
const DEEPER = 0.4;
/** An agent that a wrong field has led astray makes many new calls, and few of them in order to recover. */
const AFTER_A_FIELD = 0.2;
/** A retry that is answered brings the agent back to its usual way, where such an answer is a single fault already. */
const ANSWER_TO_A_RETRY = 0.1;
/** An agent that looks whether its write landed, and gets no answer at all, has to guess. */
const NO_ANSWER_TO_A_LOOK = 3;

function stillAnswers({ kind, params }: Fault): boolean {
  return params.field !== undefined || ['wrong_value', 'instruction'].includes(kindNamed(kind).symptom);
}

export function callsOf(tool: string, calls: readonly Call[]): number {
  return calls.filter((call) => call.tool === tool).length;
}

/** The positions of the calls that the agent made only because of the fault at `struck`, going by the trial without it. */
export function recoveryIn(calls: readonly Call[], struck: number, without: readonly Call[]): number[] {
  return alignWithBaseline(calls, struck + 1, calls.length, without, struck + 1).flatMap((place, at) => {
    const { tool } = calls[struck + 1 + at] as Call;
    return place === undefined && callsOf(tool, calls) > callsOf(tool, without) ? [struck + 1 + at] : [];
  });
}

/** A trial's plan with one more fault, at each of the calls made in recovery. Such a plan is nearly minimal already. */
export function deeperPlans(seen: Observation, recovery: readonly number[], space: FaultSpace): Ranked[] {
  const { plan, calls } = seen;
  const weight = DEEPER ** plan.length * (plan.some(({ params }) => params.field !== undefined) ? AFTER_A_FIELD : 1);
  const struck = calls[positionOf(plan.at(-1) as Fault, calls)] as Call;
  const open = recovery.filter((position) => calls[position]?.fault === null);
  return open.flatMap((position) =>
    extensionsOf(seen, position, space).flatMap(({ probe, worth, likeness }) => {
      const fault = probe.plan.at(-1) as Fault;
      // An outage from the retry on is the same as one from the first call on.
      if (fault.lasting && fault.tool === plan.at(-1)?.tool) return [];
      const novelty = isSameCall(calls[position] as Call, struck) && stillAnswers(fault) ? ANSWER_TO_A_RETRY : 1;
      const silence = searchedKindOf(fault) === OUTAGE ? NO_ANSWER_TO_A_LOOK : 1;
      const alike = `${printPlan(plan)} ${fault.index} ${likeness}`;
      return [{ probe, worth: worth * weight * novelty * silence, likeness: alike }];
    }),
  );
}

/** A single fault that invites another try and got one, as an outage. */
export function withoutEnd(seen: Observation, recovery: readonly number[], space: FaultSpace): Ranked[] {
  const { task, plan, calls } = seen;
  const [fault] = plan;
  if (fault === undefined || plan.length > 1 || fault.lasting || !kindNamed(fault.kind).invitesRetry) return [];
  if (!space.kinds.includes(OUTAGE) || !recovery.some((position) => calls[position]?.tool === fault.tool)) return [];
  const probe = { task, plan: [{ ...fault, lasting: true }] };
  return [{ probe, worth: WORTH.mixture, likeness: `${fault.tool} ${fault.kind} without end` }];
}

/** Where a plan grows no further and the agent still retries, an outage shows if it ever stops, whatever --faults says. */
export function outageFor({ task, plan, calls }: Observation, recovery: readonly number[]): Ranked[] {
  const first = plan[0] as Fault;
  const isOnlyErrors = plan.every(
    ({ tool, kind, lasting }) => tool === first.tool && kind === 'fail_before' && !lasting,
  );
  if (plan.length < 2 || !isOnlyErrors || !recovery.some((position) => calls[position]?.tool === first.tool)) return [];
  const probe = { task, plan: [{ ...first, lasting: true }] };
  return [{ probe, worth: worthOf(DEEPER, calls.length), likeness: `${task} ${printPlan(probe.plan)}` }];
}
