import { CaseJudge, type CaseRules, type CaseSetting } from '../../analysis/cases/case-judge.ts';
import type { Checked, GateReport } from '../../analysis/cases/results.ts';
import { reachesPlan } from '../../analysis/comparison/rows.ts';
import { fraction } from '../../analysis/phrases.ts';
import { viewOf } from '../../analysis/trial-view.ts';
import type { Case } from '../../record/case.ts';
import { Halt } from '../../record/errors.ts';
import type { Trial, Violation } from '../../record/trial.ts';
import type { Count } from '../../stats/count.ts';
import {
  behaviourAt,
  decide,
  designSequentialTest,
  type SequentialTest,
  trialsBeforeDecision,
} from '../../stats/sequential.ts';
import { wilsonInterval } from '../../stats/wilson.ts';
import { settleAll, times } from '../settle.ts';
import { countOf, type Series, standsOut } from './control.ts';

const CHANCE_RATE = 0.02;
const BROKEN_RATE = 0.25;
// The promise is 90% and 5%. The margin is for trials that are not quite independent.
const POWER = 0.93;
const FALSE_ALARM = 0.04;

const MAX_ERRORS = 3;
/** A fault that the agent meets one time in four goes unmet so often in 3% of checks. */
const MAX_MISSES_WITHOUT_A_HIT = 12;
const MAX_MISSES = 100;
/** An agent that leaves half of its tasks undone does so this often in a row in 0.1% of checks. */
const MAX_UNDONE = 10;

export interface GateRules extends CaseRules {
  test: SequentialTest;
}

/** The chance of a false alarm is split evenly over the cases, which holds however they depend on one another. */
export function gateTestFor(cases: number): { test: SequentialTest; errorRates: GateReport['errorRates'] } {
  const rates = { chanceRate: CHANCE_RATE, brokenRate: BROKEN_RATE };
  const test = designSequentialTest({ ...rates, power: POWER, falseAlarm: FALSE_ALARM / cases });
  const power = behaviourAt(test, BROKEN_RATE).alarm;
  return { test, errorRates: { power, falseAlarm: cases * behaviourAt(test, CHANCE_RATE).alarm, ...rates } };
}

/** Where a case's trials come from. */
export interface Rig {
  run(index: number): Promise<Trial>;
  /** The same task without faults. */
  control(index: number): Promise<Trial>;
  /** What failures are judged by. It is asked for before any trial. */
  setting(): Promise<CaseSetting>;
}

/** The trials of one side of a case. */
class Side implements Series {
  readonly trials: string[][] = [];
  asked = 0;
  readonly #run: (index: number) => Promise<Trial>;
  readonly #judge: (trial: Trial) => readonly Violation[] | undefined;

  /** `judge` gives nothing for a trial that does not count. */
  constructor(run: (index: number) => Promise<Trial>, judge: (trial: Trial) => readonly Violation[] | undefined) {
    this.#run = run;
    this.#judge = judge;
  }

  async take(more: number): Promise<void> {
    const batch = times(more, (offset) => this.#run(this.asked + offset));
    this.asked += more;
    for (const trial of await settleAll(batch)) {
      const violations = this.#judge(trial);
      if (violations !== undefined) this.trials.push(violations.map(({ check }) => check));
    }
  }
}

type Tally = Pick<Checked, 'stillBroken' | 'notReached' | 'errors' | 'message' | 'example'>;

function statusOf(count: Count, { errors, notReached }: Tally, test: SequentialTest): Checked['status'] | undefined {
  const decision = decide(test, count);
  if (decision === 'alarm') return 'failed';
  if (errors >= MAX_ERRORS) return 'error';
  if (decision === 'clear') return errors === 0 ? 'passed' : 'inconclusive';
  return notReached >= (count.trials === 0 ? MAX_MISSES_WITHOUT_A_HIT : MAX_MISSES) ? 'not_reached' : undefined;
}

/** One control that passes is enough. After one that fails, the controls are put to the same test as the case. */
async function failsWithoutFaults(control: Side, test: SequentialTest): Promise<boolean> {
  while (control.trials.length === 0 && control.asked < MAX_ERRORS) await control.take(1);
  if (control.trials[0]?.length === 0) return false;
  while (decide(test, countOf(control)) === undefined && control.asked - control.trials.length < MAX_ERRORS) {
    await control.take(trialsBeforeDecision(test, countOf(control)));
  }
  return decide(test, countOf(control)) !== 'clear';
}

/** Takes fresh trials of a case until the sequential test decides, and then as many controls as that decision needs. */
export async function checkCase(pinned: Case, rig: Rig, { test, ...rules }: GateRules): Promise<Checked> {
  const tally: Tally = { stillBroken: 0, notReached: 0, errors: 0, message: null, example: null };
  let judge: CaseJudge;
  let trouble: string | undefined;

  const control = new Side(rig.control, (trial) => {
    trouble = trial.judgement.error ?? trouble;
    return trial.judgement.error === undefined ? judge.ofControl(trial) : undefined;
  });
  const faulty = new Side(rig.run, (trial) => {
    const view = viewOf(trial, pinned.settings.retryLimit);
    trouble = view.error ?? trouble;
    if (view.error !== undefined) return void tally.errors++;
    const violations = judge.ofFaulty(trial);
    const [first] = violations;
    if (first === undefined && !reachesPlan(pinned.plan, view.fired)) return void tally.notReached++;
    if (first === undefined)
      tally.stillBroken += Number(view.violations.some(({ check }) => check === pinned.checks[0]));
    else if (tally.example === null) [tally.message, tally.example] = [`${first.check}: ${first.message}`, view];
    return violations;
  });

  let status: Checked['status'] | undefined;
  try {
    judge = new CaseJudge(pinned, rules, await rig.setting());
    for (; status === undefined; status = statusOf(countOf(faulty), tally, test)) {
      await faulty.take(trialsBeforeDecision(test, countOf(faulty)));
    }
    const isNoise =
      status === 'failed'
        ? !(await standsOut(faulty, control))
        : status === 'passed' && (await failsWithoutFaults(control, test));
    if (isNoise) {
      status = 'inconclusive';
      const checks = [...new Set(control.trials.flat())].join(' and ');
      const counts = `${fraction(countOf(control))} trials without the case's faults, and ${fraction(countOf(faulty))} with them`;
      if (checks !== '') trouble = `${checks} failed in ${counts}. Mend the agent or the check first.`;
    }
    while (status === 'passed' && !judge.isEverDone && control.asked < MAX_UNDONE) await control.take(1);
    if (status === 'passed' && judge.doubt !== undefined) [status, trouble] = ['inconclusive', judge.doubt];
  } catch (error) {
    if (!(error instanceof Halt) || error.reason === 'interrupted') throw error;
    status = error.reason === 'errors' ? 'error' : 'inconclusive';
    trouble = error.message;
  }
  if (status === 'not_reached') trouble = `Its first fault never fired in ${tally.notReached} trials.`;
  const message = status === 'failed' ? tally.message : (trouble ?? tally.message);
  const count = countOf(faulty);
  return { status, ...count, ...tally, message, interval: wilsonInterval(count), control: countOf(control) };
}
