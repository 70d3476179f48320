import { checkOf } from '../../analysis/lead.ts';
import { type CampaignState, seriesKey } from '../../analysis/state.ts';
import { printPlan } from '../../fault/print.ts';
import type { TaskSurvey } from '../../record/campaign.ts';
import type { Method } from '../../record/settings.ts';
import { THRESHOLD } from '../../stats/verdict.ts';
import type { StoredTrial } from '../../store/campaign.ts';
import { type Aim, type Job, type Offer, worthOfLead } from '../job.ts';
import { isRefuted, type Leads, type Pursued } from '../leads.ts';
import type { Order } from '../runner.ts';
import { sampleOfDraw } from './search.ts';
import { keepsSpoiling, type Want, weigh } from './wants.ts';

interface Weighed {
  lead: Pursued;
  bar: number;
  /** The series whose trials it was weighed by. */
  reads: ReadonlySet<string>;
  promise: number;
  /** Those that are not yet met. */
  wants: Want[];
}

/** Buys fresh trials for each shrunk lead until they settle it, and controls only as far as some lead needs them. */
export class ConfirmJob implements Job {
  readonly #leads: Leads;
  readonly #state: CampaignState;
  readonly #method: Method;
  readonly #surveys: readonly TaskSurvey[];
  /** The draws that have been bought, by series. */
  readonly #bought = new Map<string, Set<number>>();
  readonly #weighed = new Map<Pursued, Weighed>();
  /** For each aim, the best last. */
  #wants = new Map<Aim, Want[]>();
  #version = -1;

  constructor(leads: Leads, state: CampaignState, method: Method, surveys: readonly TaskSurvey[]) {
    this.#leads = leads;
    this.#state = state;
    this.#method = method;
    this.#surveys = surveys;
  }

  *offers(): Generator<Offer> {
    for (const [aim, wants] of this.#wants) {
      while (wants.length > 0 && this.#nextDraw(wants.at(-1) as Want) === undefined) wants.pop();
      const want = wants.at(-1);
      if (want !== undefined) yield { aim, worth: want.worth, take: () => this.#take(want) };
    }
  }

  learn({ entry }: StoredTrial): void {
    if (entry.phase !== 'confirm') return;
    const key = seriesKey(entry.task, entry.plan, entry.label);
    for (const { lead, reads } of this.#weighed.values()) if (reads.has(key)) this.#weighed.delete(lead);
    this.#version = -1;
  }

  /** Brings the leads' stages, and what they want, up to date with the trials. */
  review(): void {
    while (this.#version !== this.#leads.version) {
      this.#version = this.#leads.version;
      const leads = [...this.#leads.shrunk];
      // Where a check fails by chance, leads are many and one of them gets lucky. The more of them have come to
      // nothing, the further past the threshold the others are pursued, which is what ends a lucky run.
      const refuted = new Map<string, number>();
      for (const lead of leads.filter(isRefuted)) {
        refuted.set(checkOf(lead), (refuted.get(checkOf(lead)) ?? 0) + 1);
      }
      this.#rank(leads.map((lead) => this.#weigh(lead, THRESHOLD * (refuted.get(checkOf(lead)) ?? 1))));
    }
  }

  #weigh(lead: Pursued, bar: number): Weighed {
    const known = this.#weighed.get(lead);
    // Only new trials can bring a refuted lead back, wherever the bar stands.
    if (known !== undefined && (known.bar === bar || isRefuted(lead))) return known;
    const turns = (this.#surveys.find(({ task }) => task === lead.task)?.sites.length ?? 0) + 1;
    const { isSettled, wants } = weigh(lead, { state: this.#state, method: this.#method, bar, turns });
    this.#leads.judge(lead, isSettled);
    const weighed = {
      ...{ lead, bar, reads: new Set([seriesKey(lead.task, '', ''), ...wants.map(keyOf)]) },
      promise: lead.isUpheld ? Number.POSITIVE_INFINITY : (wants[0]?.worth ?? 0),
      wants: wants.filter((want) => this.#nextDraw(want) !== undefined),
    };
    this.#weighed.set(lead, weighed);
    return weighed;
  }

  /** One lead stands for each cause. The others are variants, which wait unless they come to promise more. */
  #rank(all: readonly Weighed[]): void {
    const firsts = new Map<string, Weighed>();
    for (const one of all) {
      const cause = this.#leads.causes.of.get(one.lead) ?? one.lead.cause;
      if (one.promise > (firsts.get(cause)?.promise ?? -1)) firsts.set(cause, one);
    }
    const leading = new Set(firsts.values());
    const ranked = new Map<Aim, Want[]>([['thoroughness', this.#controls(all)]]);
    for (const one of all) {
      for (const want of one.wants) {
        const aim = leading.has(one) ? want.aim : 'thoroughness';
        if (ranked.get(aim)?.push(want) === undefined) ranked.set(aim, [want]);
      }
    }
    for (const wants of ranked.values()) wants.sort((a, b) => b.worth - a.worth).reverse();
    this.#wants = ranked;
  }

  /** Every task is seen warm without faults in the end, and twice as often if its control stands against a finding. */
  #controls(all: readonly Weighed[]): Want[] {
    const withFinding = new Set(all.filter(({ lead }) => lead.isUpheld).map(({ lead }) => lead.task));
    return this.#surveys.map(({ task }) => {
      const trials = this.#method.confirmTrials * (withFinding.has(task) ? 2 : 1);
      return { task, plan: [], label: '', trials, aim: 'thoroughness', worth: worthOfLead(1, trials) };
    });
  }

  /** The first draw that the series lacks; undefined if it has enough, or will never have. */
  #nextDraw(want: Want): number | undefined {
    const ended = this.#state.series(want.task, want.plan, want.label);
    const bought = this.#bought.get(keyOf(want));
    if (keepsSpoiling(ended)) return undefined;
    for (let [draw, had] = [0, 0]; had < want.trials; draw++) {
      if (draw === want.skips) continue;
      const entry = ended.get(draw);
      if (entry === undefined && !bought?.has(draw)) return draw;
      if (entry?.error == null) had++;
    }
    return undefined;
  }

  #take(want: Want): Order {
    const { task, plan, label } = want;
    const [index, temperature] = [this.#nextDraw(want) as number, this.#method.confirmTemperature];
    this.#bought.set(keyOf(want), (this.#bought.get(keyOf(want)) ?? new Set<number>()).add(index));
    return { phase: 'confirm', task, plan, label, temperature, index, sample: sampleOfDraw(index) };
  }
}

function keyOf({ task, plan, label }: Want): string {
  return seriesKey(task, printPlan(plan), label);
}
