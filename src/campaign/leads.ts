import { failureOf } from '../analysis/blame.ts';
import { causeKey, causeOf, explains, type Failure, listedCauses, occasionOf } from '../analysis/causes.ts';
import { checkOf, type Lead } from '../analysis/lead.ts';
import { CURRENT_RULES } from '../analysis/rules.ts';
import type { CampaignState } from '../analysis/state.ts';
import type { Plan } from '../fault/fault.ts';
import { positionOf } from '../fault/injector.ts';
import { parsePlan } from '../fault/parse.ts';
import { joinFaults, planKey } from '../fault/print.ts';
import { FOLLOW_UP } from '../record/campaign.ts';
import { severityOf, TASK_CHECK } from '../record/outcome.ts';
import type { Call } from '../record/tool.ts';
import { failsMostly } from '../stats/count.ts';
import { verdictOf } from '../stats/verdict.ts';
import type { StoredCampaign, StoredTrial } from '../store/campaign.ts';
import type { Aim } from './job.ts';
import { drawOf } from './jobs/search.ts';
import { LeadIndex } from './lead-index.ts';

/** How far a lead has got. Fresh trials go only to one that is `shrunk`, and can open a `settled` one again. */
export type Stage = 'seen' | 'shrinking' | 'shrunk' | 'settled';

/** A lead, with what the engine needs to pursue it. */
export interface Pursued extends Lead {
  stage: Stage;
  /** At which its failure was seen. */
  temperature: number;
  /** As one failing trial shows it. */
  failure: Failure;
  cause: string;
  /** The key of the entry that would accept it. */
  acceptedAs: string;
  /** What upholding it achieves, if it is the first of its cause. */
  aim: Aim;
  /** What a trial of it costs beyond the opening that it shares. */
  calls: number;
  isUpheld: boolean;
  /** The failures that it explains. They get their turn if it shrinks away from them, or is refuted. */
  waiting: Sighting[];
}

export type Sighting = Lead & Pick<Pursued, 'temperature'>;

interface Causes {
  version: number;
  /** The cause under which the report would list each shrunk lead that is not refuted. */
  of: ReadonlyMap<Pursued, string>;
  /** Their own causes, before any joined another. */
  held: ReadonlySet<string>;
  upheld: number;
  open: number;
}

export function isRefuted({ stage, isUpheld }: Pursued): boolean {
  return stage === 'settled' && !isUpheld;
}

/** Beside other faults, an outage that met only one call was a plain error. */
function asItStruck(plan: Plan, calls: readonly Call[]): Plan {
  return plan.map((fault) => {
    const isIdle = fault.lasting && !calls.some(({ tool, index }) => tool === fault.tool && index > fault.index);
    return isIdle && plan.length > 1 ? { ...fault, lasting: false } : fault;
  });
}

/** A campaign's leads: every failure becomes one, unless another explains it. */
export class Leads {
  /** In the order in which they were seen. */
  readonly all = new LeadIndex<Pursued>();
  /** Those that are shrunk or settled. They stay few, while tens of thousands may wait to be shrunk. */
  readonly shrunk: Pursued[] = [];
  /** Rises with every change to `shrunk`, so that readers can keep what they have worked out. */
  version = 0;
  /** The leads that are new to the job that shrinks them, which takes them from here. */
  readonly toShrink: Pursued[] = [];
  /** How many leads of each cause are yet to be shrunk. */
  readonly #unshrunk = new Map<string, number>();
  readonly #campaign: StoredCampaign;
  readonly #state: CampaignState;
  readonly #sighted = new Set<string>();
  #causes: Causes | undefined;

  constructor(campaign: StoredCampaign, state: CampaignState) {
    this.#campaign = campaign;
    this.#state = state;
  }

  /** Groups the shrunk leads as the report would. That is slow among thousands, so rates are read anew only at a new `version`. */
  get causes(): Causes {
    if (this.#causes?.version === this.version) return this.#causes;
    const open = this.shrunk.filter((lead) => !isRefuted(lead));
    const failures = open.map((lead) => {
      const { failed, trials } = this.#state.count(lead, checkOf(lead), lead.plan);
      const checks = lead.checks.filter((check, at) => at === 0 || !lead.isUpheld || this.#bearsOut(lead, check));
      // With the trial that suggested it, since it may have had no other.
      return { ...lead.failure, checks, rate: (failed + 1) / (trials + 1) };
    });
    const of = new Map(listedCauses(failures).map((cause, at) => [open[at] as Pursued, cause]));
    const upheld = new Set(open.filter(({ isUpheld }) => isUpheld).map((lead) => of.get(lead))).size;
    const held = new Set(open.map(({ cause }) => cause));
    this.#causes = { version: this.version, of, held, upheld, open: new Set(of.values()).size - upheld };
    return this.#causes;
  }

  /** How many causes are suspected, and not yet upheld or refuted. */
  get suspected(): number {
    const { open, held } = this.causes;
    return open + [...this.#unshrunk.keys()].filter((cause) => !held.has(cause)).length;
  }

  /** Takes in what a trial of the search, or a fresh trial of some other lead, broke. */
  learn(trial: StoredTrial): void {
    const { entry } = trial;
    const isFollowUp = entry.phase === 'confirm' && this.#campaign.row.settings.method.startPlan === null;
    const blamed = entry.phase === 'search' || isFollowUp ? this.#state.blamed(entry) : [];
    if (blamed.length === 0) return;
    const { task, key, label, temperature } = entry;
    const [draw, fired] = [drawOf(entry), joinFaults(entry.fired)];
    const origin = { trial: key, strategy: isFollowUp ? FOLLOW_UP : label, plan: fired };
    const plan = asItStruck(parsePlan(fired), trial.record.calls);
    for (const [at, check] of blamed.entries()) {
      // Beside harm, that the task also went undone is no news. Nor is it in a warm trial, where agents often wander off.
      if (check === TASK_CHECK && (at > 0 || draw !== undefined)) continue;
      const checks = blamed.slice(at);
      this.sight({
        task,
        plan,
        checks,
        origin,
        minimal: false,
        steps: [],
        label: '',
        temperature,
        ...(draw !== undefined && { draw }),
      });
    }
  }

  sight(sighting: Sighting): void {
    const { task, plan, temperature } = sighting;
    const key = `${task}\n${planKey(plan)}\n${checkOf(sighting)}\n${temperature}`;
    if (this.#sighted.has(key)) return;
    this.#sighted.add(key);
    this.#admit(sighting);
  }

  /** Takes in a lead that is shrunk as far as it will be, with a trial that shows it. */
  addShrunk(lead: Sighting, example: string): void {
    const [twin] = this.all.above(lead, (known) => known.stage !== 'seen' && this.#isSame(known, lead));
    if (twin === undefined) this.#add(lead, 'shrunk', example);
  }

  /** Replaces a lead by what it shrank to; by nothing if its failure needs no fault. */
  replace(lead: Pursued, shrunk?: { lead: Sighting; example: string }): void {
    this.#remove(lead);
    if (shrunk !== undefined) this.addShrunk(shrunk.lead, shrunk.example);
    this.#release(lead);
  }

  /** Records what the fresh trials make of a lead. */
  judge(lead: Pursued, isSettled: boolean): void {
    const [stage, isUpheld] = [isSettled ? 'settled' : 'shrunk', this.#bearsOut(lead, checkOf(lead))] as const;
    if (stage === lead.stage && isUpheld === lead.isUpheld) return;
    Object.assign(lead, { stage, isUpheld });
    this.version++;
    if (isSettled) this.#release(lead);
  }

  /** Whether the agent could have avoided what this trial shows of the lead's check. */
  isAvoidableIn(trial: StoredTrial, lead: Lead): boolean {
    return this.#failureIn(trial, lead).avoidable;
  }

  hasRefuted(lead: Lead): boolean {
    return this.shrunk.some((known) => isRefuted(known) && this.#isSame(known, lead));
  }

  #isSame(a: Lead, b: Lead): boolean {
    return a.task === b.task && checkOf(a) === checkOf(b) && planKey(a.plan) === planKey(b.plan);
  }

  #bearsOut(lead: Lead, check: string): boolean {
    const { fresh, control } = this.#state.arms(lead, check);
    return !failsMostly(control) && verdictOf(fresh, control) !== 'unconfirmed';
  }

  /** A failure that showed only in a warm trial does not explain a longer plan that fails in a cold one. */
  #accountsFor(known: Pursued, sighting: Sighting): boolean {
    const check = checkOf(sighting);
    if (known.task !== sighting.task || !known.checks.includes(check)) return false;
    if (!explains(known.plan, sighting.plan)) return false;
    if (this.#isSame(known, sighting)) return true;
    if (known.temperature > sighting.temperature) return false;
    return known.stage !== 'settled' || (known.isUpheld && this.#bearsOut(known, check));
  }

  #admit(sighting: Sighting): void {
    const [known] = this.all.above(sighting, (lead) => this.#accountsFor(lead, sighting));
    if (known !== undefined) return void known.waiting.push(sighting);
    const [fault, ...others] = sighting.plan;
    const { startPlan, temperature } = this.#campaign.row.settings.method;
    // Whether one error would do for an outage is cheap to ask only in a trial like the search's own.
    const mayShrink =
      others.length > 0 || (fault?.lasting && (startPlan !== null || sighting.temperature === temperature));
    if (mayShrink) this.#add(sighting, 'seen', sighting.origin.trial);
    else this.#add({ ...sighting, minimal: true }, 'shrunk', sighting.origin.trial);
  }

  #add(sighting: Sighting, stage: Stage, example: string): void {
    const lead: Pursued = { ...sighting, ...this.#describe(sighting, example), stage, isUpheld: false, waiting: [] };
    for (const other of this.all.below(lead, (one) => one.stage === 'seen' && this.#accountsFor(lead, one))) {
      this.#remove(other);
      lead.waiting.push(other, ...other.waiting.splice(0));
    }
    this.all.add(lead);
    if (stage === 'seen') {
      this.toShrink.push(lead);
      this.#unshrunk.set(lead.cause, (this.#unshrunk.get(lead.cause) ?? 0) + 1);
    } else {
      this.shrunk.push(lead);
      this.version++;
    }
  }

  /** Only a lead that is yet to be shrunk ever goes. */
  #remove(lead: Pursued): void {
    this.all.delete(lead);
    const left = (this.#unshrunk.get(lead.cause) as number) - 1;
    if (left > 0) this.#unshrunk.set(lead.cause, left);
    else this.#unshrunk.delete(lead.cause);
  }

  #release(lead: Pursued): void {
    for (const sighting of lead.waiting.splice(0)) this.#admit(sighting);
  }

  #failureIn(trial: StoredTrial, lead: Lead): Failure {
    const judging = { retryLimit: this.#state.retryLimit, rules: CURRENT_RULES };
    return failureOf(this.#campaign, lead, [trial], judging).failure;
  }

  #describe(lead: Lead, example: string): Pick<Pursued, 'failure' | 'cause' | 'acceptedAs' | 'aim' | 'calls'> {
    const trial = this.#campaign.trial(example) as StoredTrial;
    const failure = this.#failureIn(trial, lead);
    const { calls } = trial.record;
    const firstStruck = Math.max(0, Math.min(...lead.plan.map((fault) => positionOf(fault, calls))));
    const check = checkOf(lead);
    const harm = failure.avoidable ? 'harm' : 'unavoidable';
    return {
      failure,
      cause: causeOf(failure),
      acceptedAs: causeKey({ avoidable: failure.avoidable, check, cause: occasionOf(failure, check) }),
      aim: severityOf(check) !== 'incomplete' ? harm : failure.avoidable ? 'undone' : 'thoroughness',
      calls: calls.length - firstStruck,
    };
  }
}
