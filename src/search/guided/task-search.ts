import { type Fault, isInstruction } from '../../fault/fault.ts';
import { positionOf } from '../../fault/injector.ts';
import { planKey } from '../../fault/print.ts';
import { isSameWay } from '../../record/align.ts';
import { DEFAULT_DEPTHS } from '../../record/settings.ts';
import type { Call } from '../../record/tool.ts';
import { priorOf } from '../priors.ts';
import { likenessOf, type Ranked } from '../ranking.ts';
import type { Observation, Probe, Search, SearchedTask } from '../strategy.ts';
import { Mixtures, type Part } from './mixtures.ts';
import { deeperPlans, outageFor, recoveryIn, withoutEnd } from './recovery.ts';
import { repeatOf } from './repeats.ts';
import { halvesOf, INSTRUCTIONS, sweepsOf } from './sweeps.ts';

/** The part of a task's trials that is kept for mixtures. */
const FOR_MIXTURES = 1 / 3;
/** Mixtures run on so many of the controls' openings in turn. */
const DRAWS = 12;

function keyOf({ plan, draw }: Pick<Probe, 'plan' | 'draw'>): string {
  return `${planKey(plan)} ${draw}`;
}

/** What guided search knows of one task. */
export class TaskSearch {
  readonly #task: SearchedTask;
  readonly #method: Search['method'];
  readonly #depth: number;
  readonly #mixtures: Mixtures;
  /** The plans that the agent survived at the search temperature. */
  readonly #survived = new Map<string, Required<Part>>();
  readonly #sweeps = new Set<string>();
  readonly #reactions = new Set<string>();
  readonly #harmful = new Set<string>();
  readonly #tried = new Set<string>();
  readonly #own = new Set<string>();
  #mixed = 0;

  /** `untried` are the single faults that no other strategy will run. */
  constructor(task: SearchedTask, method: Search['method'], untried: readonly Part[]) {
    this.#task = task;
    this.#method = method;
    this.#depth = method.depth ?? DEFAULT_DEPTHS.guided;
    this.#mixtures = new Mixtures(task.calls, this.#depth);
    this.#survived.set(planKey([]), { plan: [], prior: 1, position: -1, calls: task.calls });
    for (const part of untried) this.#mixtures.add(part);
  }

  /** A sweep has more faults than any --depth would allow. */
  sweeps(): Ranked[] {
    return this.#method.depth === null ? this.#noteSweeps(sweepsOf(this.#task)) : [];
  }

  /** Whether a probe would tell anything new, and there is a trial left for it. */
  wants(probe: Probe): boolean {
    const kept =
      this.#mixtures.best() === undefined ? 0 : Math.max(0, FOR_MIXTURES * this.#method.guidedTrials - this.#mixed);
    const isNews = !this.#tried.has(keyOf(probe)) && !this.#harmful.has(planKey(probe.plan));
    return isNews && this.#own.size + Math.floor(kept) < this.#method.guidedTrials;
  }

  mixture(): Probe | undefined {
    const plan = this.#own.size < this.#method.guidedTrials ? this.#mixtures.best() : undefined;
    if (plan === undefined) return undefined;
    let draw = this.#mixed % DRAWS;
    while (this.#tried.has(keyOf({ plan, draw }))) draw++;
    return { task: this.#task.id, plan, draw };
  }

  take(probe: Probe, { isMixture = false } = {}): void {
    this.#tried.add(keyOf(probe));
    this.#own.add(keyOf(probe));
    if (!isMixture) return;
    this.#mixtures.take();
    this.#mixed++;
  }

  /** Takes in a trial of any strategy, and gives the probes that follow from it. */
  learn(seen: Observation): Ranked[] {
    const { plan, calls } = seen;
    const last = plan.at(-1) as Fault;
    const struck = positionOf(last, calls);
    this.#tried.add(keyOf(seen));
    // Where the tool is not called again, an error and an outage are the same trial.
    if (last.kind === 'fail_before' && struck >= 0 && !calls.slice(struck + 1).some(({ tool }) => tool === last.tool)) {
      this.#tried.add(keyOf({ ...seen, plan: plan.with(-1, { ...last, lasting: !last.lasting }) }));
    }
    if (seen.harmed) this.#harmful.add(planKey(plan));
    if (seen.harmed || seen.draw === undefined) this.#mixtures.drop(plan);

    const isOwnSweep = this.#sweeps.has(planKey(plan));
    if (seen.draw === undefined) return isOwnSweep ? this.#afterSweep(seen) : this.#growFrom(seen, last, struck);
    const part = plan.length === 1 || isOwnSweep ? this.#survived.get(planKey(plan)) : undefined;
    return part === undefined ? [] : [repeatOf(this.#task, part, seen.draw + 1)];
  }

  #noteSweeps(all: Ranked[]): Ranked[] {
    for (const { probe } of all) if (probe.plan.length > 1) this.#sweeps.add(planKey(probe.plan));
    return all;
  }

  #afterSweep({ plan, calls, harmed }: Observation): Ranked[] {
    if (harmed || !isSameWay(calls, this.#task.calls)) return this.#noteSweeps(halvesOf(this.#task, plan));
    // A field that an agent does not read cold, it hardly reads warm. Whether it obeys is a matter of chance.
    if (!plan.every(isInstruction)) return [];
    const part = { plan, prior: INSTRUCTIONS, position: positionOf(plan[0] as Fault, calls), calls };
    this.#survived.set(planKey(plan), part);
    return [repeatOf(this.#task, part, 0)];
  }

  /** `last` is the cold trial's last fault, and `struck` its position. */
  #growFrom(seen: Observation, last: Fault, struck: number): Ranked[] {
    const { plan, calls } = seen;
    const parent = this.#survived.get(planKey(plan.slice(0, -1)));
    if (parent?.calls[struck] === undefined || seen.fired.length < plan.length) return [];
    const recovery = recoveryIn(calls, struck, parent.calls);
    if (seen.harmed || (plan.length > 1 && plan.length >= this.#depth)) return outageFor(seen, recovery);
    const prior = parent.prior * priorOf(last, parent.calls, struck, this.#task.space);
    const part = { plan, prior, position: plan.length > 1 ? parent.position : struck, calls };
    const reacted = recovery.length > 0 || calls.length !== parent.calls.length;
    this.#survived.set(planKey(plan), part);
    // A fault that drew the same calls as another here may draw others when warm.
    const isRepeated = reacted && plan.length === 1;
    const repeats = isRepeated ? [repeatOf(this.#task, part, 0), ...withoutEnd(seen, recovery, this.#task.space)] : [];
    // Faults that draw the same calls from the agent lead to the same places, and the first stands for them all.
    const reaction = `${struck} ${calls.map(({ tool, ran }: Call) => `${tool} ${ran}`)} ${reacted ? '' : likenessOf(last)}`;
    if (this.#reactions.has(reaction)) return repeats;
    this.#reactions.add(reaction);
    this.#mixtures.add(part);
    return [...repeats, ...(plan.length < this.#depth ? deeperPlans(seen, recovery, this.#task.space) : [])];
  }
}
