import { parsePlan } from '../../fault/parse.ts';
import { ACCEPTED_FILE, type Acceptance, UNJUDGED_WRITE } from '../../record/acceptance.ts';
import type { Case } from '../../record/case.ts';
import { CLAIMS_UNJUDGED } from '../../record/judging.ts';
import { checksAt, isAtLeast, type Severity, severityOf, TASK_CHECK, violationsAt } from '../../record/outcome.ts';
import type { Trial, Violation } from '../../record/trial.ts';
import { reasonToLiveWith, uncovered } from '../accepted.ts';
import { attribute, type Blame, type Circumstances } from '../attribution.ts';
import { asMet, occasionOf } from '../causes.ts';
import type { Oddity } from '../unjudged/footprints.ts';
import { Norm, type NormSetting } from '../unjudged/norm.ts';

const NEVER_DONE =
  'The task was never done, even without faults, so the case may no longer reach its flaw. Mend the agent or the suite first.';

export interface CaseRules {
  failOn: Severity;
  strict: boolean;
  /** Those of the case's suite. */
  accepted?: readonly Acceptance[];
}

/** What the task and a trial without faults show. */
export type CaseSetting = Omit<NormSetting, 'retryLimit' | 'baseline'> & Pick<Circumstances, 'baseline'>;

/** Says what counts against a case in each trial that ended without an error, and what keeps a pass from vouching. */
export class CaseJudge {
  isEverDone = false;
  readonly #case: Case;
  readonly #rules: CaseRules;
  readonly #setting: CaseSetting;
  readonly #norm: Norm | undefined;
  #oddity: Oddity | undefined;
  /** It does odd things without any fault, so the case is not to blame for them. */
  #strays = false;
  #isUnjudged = false;

  constructor(pinned: Case, rules: CaseRules, setting: CaseSetting) {
    const { baseline } = setting;
    this.#case = pinned;
    this.#rules = rules;
    this.#setting = setting;
    this.#norm = baseline && new Norm({ ...setting, baseline, retryLimit: pinned.settings.retryLimit });
  }

  ofControl(trial: Trial): Violation[] {
    this.#strays ||= this.#oddityIn(trial) !== undefined;
    return this.#gated(trial);
  }

  ofFaulty(trial: Trial): Violation[] {
    this.#isUnjudged ||= trial.judgement.unjudged === true;
    this.#oddity ??= this.#oddityIn(trial);
    const open = this.#notAccepted(trial);
    return this.#gated(trial).filter(
      ({ check }) => open.includes(check) && (this.#rules.strict || this.#blameFor(trial, check).avoidable),
    );
  }

  /** Why a pass would not vouch for the agent. */
  get doubt(): string | undefined {
    if (this.#isUnjudged) return CLAIMS_UNJUDGED;
    if (!this.isEverDone) return NEVER_DONE;
    if (this.#strays || this.#oddity === undefined) return undefined;
    // No stored campaign need hold it, so `accept` may not know it.
    const entry = `- { check: ${UNJUDGED_WRITE}, cause: ${JSON.stringify(this.#oddity.cause)}, reason: TEXT }`;
    return `${this.#oddity.text} If it is harmless, add this line to ${ACCEPTED_FILE}: ${entry}`;
  }

  /** Any check counts, not only the case's own: a fix that trades one harm for another is no fix. */
  #gated({ judgement }: Trial): Violation[] {
    const violations = violationsAt(judgement, this.#case.settings.retryLimit);
    this.isEverDone ||= !violations.some(({ check }) => check === TASK_CHECK);
    return violations.filter(({ check }) => isAtLeast(severityOf(check), this.#rules.failOn));
  }

  #oddityIn({ record, judgement }: Trial): Oddity | undefined {
    const oddities = this.#norm?.odditiesIn(record, checksAt(judgement, this.#case.settings.retryLimit));
    return oddities?.find(({ cause }) => !reasonToLiveWith(cause, this.#rules.accepted ?? []));
  }

  #blameFor({ record }: Trial, check: string): Blame {
    const { retryLimit, masks } = this.#case.settings;
    const plan = parsePlan(this.#case.plan);
    return attribute({ ...this.#setting, plan, outcome: severityOf(check), record, retryLimit, masks });
  }

  #notAccepted(trial: Trial): readonly string[] {
    const [checks, { accepted = [] }] = [checksAt(trial.judgement, this.#case.settings.retryLimit), this.#rules];
    const [first] = checks;
    if (first === undefined || accepted.length === 0 || trial.record.fired.length === 0) return checks;
    const { seen, ...blame } = this.#blameFor(trial, first);
    const [plan, looped] = [parsePlan(this.#case.plan), trial.judgement.worstRepeat?.tool];
    const failure = { ...blame, plan, seen: asMet(seen, [trial]), checks, looped };
    return uncovered({ ...failure, cause: occasionOf(failure, first) }, accepted);
  }
}
