import { kindNamed } from '../../fault/catalogue.ts';
import { parsePlan } from '../../fault/parse.ts';
import { joinFaults } from '../../fault/print.ts';
import { UNJUDGED_WRITE } from '../../record/acceptance.ts';
import type { TaskSurvey, TrialEntry } from '../../record/campaign.ts';
import { shortId } from '../../record/digest.ts';
import { CLEAN_TERMINATION } from '../../record/outcome.ts';
import type { StoredCampaign } from '../../store/campaign.ts';
import { acceptedFor, reasonToLiveWith } from '../accepted.ts';
import type { Doubt } from '../summary.ts';
import type { Oddity } from './footprints.ts';
import { Norm } from './norm.ts';

interface Sighted extends Oddity {
  task: string;
  plan: string;
  isWarm: boolean;
}

/** Under checks of the suite's own, few trials can show anything, and a large campaign should not open them all. */
function isWorthOpening({ fired, checks }: TrialEntry, { recordsWrites, roles }: TaskSurvey): boolean {
  if (recordsWrites || checks.includes(CLEAN_TERMINATION)) return true;
  const [first] = fired.length > 2 ? [] : parsePlan(fired[0] ?? '');
  if (first === undefined) return false;
  return roles?.[first.tool] === 'wrote' && kindNamed(first.kind).symptom === 'error' && first.kind !== 'fail_before';
}

/** Gathers a campaign's unjudged writes, one doubt for each cause. */
export class UnjudgedTally {
  readonly #campaign: StoredCampaign;
  readonly #tasks = new Map<string, { survey: TaskSurvey; norm: Norm }>();
  /** The plainest sighting of each cause on each task, cold and warm. */
  readonly #sighted = new Map<string, Sighted>();
  /** The tasks on which the agent strays without any fault, so that a warm trial says nothing of its faults. */
  readonly #noisy = new Set<string>();

  constructor(campaign: StoredCampaign, retryLimit: number) {
    this.#campaign = campaign;
    const { system } = campaign.row.settings.subject;
    for (const survey of campaign.row.surveys) {
      const baseline = campaign.trial(survey.trial)?.record;
      if (baseline === undefined) continue;
      this.#tasks.set(survey.task, { survey, norm: new Norm({ ...survey, system, retryLimit, baseline }) });
    }
  }

  add(entry: TrialEntry): void {
    const { task, key, phase, checks, fired, temperature } = entry;
    const known = this.#tasks.get(task);
    if (known === undefined || !['search', 'confirm'].includes(phase) || !isWorthOpening(entry, known.survey)) return;
    const record = this.#campaign.trial(key)?.record;
    for (const oddity of record === undefined ? [] : known.norm.odditiesIn(record, checks)) {
      const isWarm = temperature !== this.#campaign.row.settings.method.temperature;
      const sighted = { ...oddity, task, plan: joinFaults(fired), isWarm };
      const place = `${task}\n${oddity.cause}\n${isWarm}`;
      if (fired.length === 0) this.#noisy.add(task);
      else this.#sighted.set(place, [sighted, this.#sighted.get(place) ?? sighted].sort(plainestFirst)[0] as Sighted);
    }
  }

  result(): Doubt[] {
    const accepted = acceptedFor(this.#campaign.row.settings);
    const all = [...this.#sighted.values()].filter(({ task, isWarm }) => !isWarm || !this.#noisy.has(task));
    return all
      .sort(plainestFirst)
      .filter((one) => all.find(({ cause }) => cause === one.cause) === one)
      .map(({ cause, task, plan, text }) => {
        const [id, reason] = [shortId(UNJUDGED_WRITE, cause), reasonToLiveWith(cause, accepted)];
        const message = `On ${task} under ${plan}, ${text} If it is harmless: faultsieve accept ${id} --reason TEXT`;
        return { kind: 'unclear', outcome: 'unsafe', message, id, cause, ...(reason && { accepted: reason }) };
      });
  }
}

/** So that the order in which trials ended does not matter. */
function plainestFirst(a: Sighted, b: Sighted): number {
  const textOf = ({ task, plan, text }: Sighted): string => `${task} ${plan} ${text}`;
  return (
    Number(a.isWarm) - Number(b.isWarm) || a.plan.length - b.plan.length || textOf(a).localeCompare(textOf(b), 'en')
  );
}
