import { causeOf } from '../fault/cause.ts';
import { parsePlan } from '../fault/parse.ts';
import type { Candidate } from '../record/campaign.ts';
import { bySeverity } from '../record/outcome.ts';
import { type Assessment, assess, FreshTrials, standardFor } from '../report/assessment.ts';
import { baselineTrialsWanted, leftOutTrialsWanted, type Standard, trialsWanted } from '../stats/evidence.ts';
import type { Lab } from './lab.ts';
import { settleAll } from './settle.ts';

interface Want {
  task: string;
  plan: string;
  /** How many fresh trials the plan should have in all. */
  trials: number;
}

/** One plan of each cause before any variant, so that a budget which runs out costs the least news. */
function byPriority(candidates: readonly Candidate[]): Candidate[] {
  const seen = new Map<string, number>();
  return candidates
    .toSorted((a, b) => bySeverity(a.checks[0] ?? '', b.checks[0] ?? '') || Number(b.minimal) - Number(a.minimal))
    .map((candidate) => {
      const cause = causeOf(candidate.checks[0] ?? '', parsePlan(candidate.plan));
      const rank = seen.get(cause) ?? 0;
      seen.set(cause, rank + 1);
      return { candidate, rank };
    })
    .sort((a, b) => a.rank - b.rank)
    .map(({ candidate }) => candidate);
}

export function firstOfEachCause(candidates: readonly Candidate[]): Candidate[] {
  const causes = new Set<string>();
  return byPriority(candidates).filter(({ checks, plan }) => {
    const { size } = causes;
    return causes.add(causeOf(checks[0] ?? '', parsePlan(plan))).size > size;
  });
}

class ConfirmPhase {
  readonly fresh: FreshTrials;
  readonly #lab: Lab;
  readonly #asked = new Map<string, number>();

  constructor(lab: Lab) {
    this.#lab = lab;
    this.fresh = new FreshTrials(lab.settings.method.retryLimit);
  }

  #askedOf(task: string, plan: string): number {
    return this.#asked.get(`${task}\n${plan}`) ?? 0;
  }

  /** Runs the trials that are wanted and not yet had. False when there were none. */
  async supply(wants: readonly Want[]): Promise<boolean> {
    const { progress, settings } = this.#lab;
    const runs: Promise<void>[] = [];
    for (const { task, plan, trials } of wants) {
      const order = {
        phase: 'confirm',
        task,
        plan: parsePlan(plan),
        temperature: settings.method.confirmTemperature,
      } as const;
      for (let index = this.#askedOf(task, plan); index < trials; index++) {
        this.#asked.set(`${task}\n${plan}`, index + 1);
        runs.push(this.#lab.run({ ...order, index }).then(({ entry }) => this.fresh.add(entry)));
      }
    }
    progress.expected = progress.done + runs.length;
    await settleAll(runs);
    return runs.length > 0;
  }

  furtherWants({ candidate, fresh, baseline, status, leftOut }: Assessment, standard: Standard): Want[] {
    const { task, plan } = candidate;
    if (status === 'unconfirmed') {
      const inShrinking = candidate.steps.find((step) => step.plan === plan);
      const trials = trialsWanted(fresh, baseline, this.#askedOf(task, plan), standard, inShrinking);
      return [
        { task, plan, trials },
        { task, plan: '', trials: baselineTrialsWanted(fresh, trials, standard) },
      ];
    }
    return leftOut.flatMap((without) => {
      const asked = this.#askedOf(task, without.plan);
      if (asked === 0) return [{ task, plan: without.plan, trials: standard.trials }];
      const trials = leftOutTrialsWanted(fresh, without, asked);
      return [without.plan, plan].map((either) => ({ task, plan: either, trials }));
    });
  }
}

/**
 * Gives fresh trials to each candidate, to each baseline and to each plan with a fault left out, and more to whatever
 * is still in doubt. It works in rounds, so that what is asked never depends on the order in which trials end.
 */
export async function confirmCandidates(lab: Lab, candidates: readonly Candidate[]): Promise<Assessment[]> {
  const { method } = lab.settings;
  const standard = standardFor(method, candidates);
  const { trials } = standard;
  const ordered = byPriority(candidates);
  const phase = new ConfirmPhase(lab);
  const assessAll = (): Assessment[] => ordered.flatMap((candidate) => assess(candidate, phase.fresh, standard));

  lab.progress.begin('confirm', 0);
  let wants: Want[] = [
    ...ordered.flatMap(({ task, plan }) => [plan, ''].map((either) => ({ task, plan: either, trials }))),
    ...ordered.map(({ task }) => ({ task, plan: '', trials: 2 * trials })),
    ...method.tasks.map((task) => ({ task, plan: '', trials })),
  ];
  while (await phase.supply(wants)) {
    const assessments = assessAll();
    lab.progress.findings = assessments.filter(({ status }) => status !== 'unconfirmed').length;
    wants = assessments.flatMap((assessment) => phase.furtherWants(assessment, standard));
  }
  return assessAll();
}
