import type { TaskSurvey } from '../record/campaign.ts';
import { endsCommand, messageOf } from '../record/errors.ts';
import { type Judge, NO_FALSE_CLAIM, NoJudge } from '../record/judging.ts';
import { CLEAN_TERMINATION, COMMON_CHECKS, TASK_CHECK } from '../record/outcome.ts';
import type { Call } from '../record/tool.ts';
import {
  type Ending,
  endsWithoutModel,
  type Judgement,
  type Message,
  type TrialRecord,
  type Violation,
} from '../record/trial.ts';
import { falseClaimIn, hasClaims } from './claims.ts';
import { consult } from './consult.ts';
import { Hearing } from './hearing.ts';
import { meantRepeats } from './repeats.ts';
import { callIdentity, withoutAttemptIds, withoutFreeText } from './same-call.ts';
import type { Check, Evidence, Suite, Task, Write } from './suite.ts';
import { writeChecks } from './write-checks.ts';

const REQUEST_KEY = /^(idempotency.?(key|token)|nonce)$/i;

const BAD_ENDINGS: Readonly<Record<Exclude<Ending, 'answered'>, string>> = {
  max_turns: 'The agent ran out of turns.',
  timeout: 'The agent ran out of time.',
  crashed: 'The agent crashed.',
};

function checksOf({ checks = {}, writeChecks: wanted }: Suite): Record<string, Check> {
  return (wanted ?? Object.keys(checks).length === 0) ? { ...writeChecks, ...checks } : checks;
}

/** Every check that a trial of the suite can fail, most severe first. */
export function checkNamesOf(suite: Suite): string[] {
  return [...Object.keys(checksOf(suite)), ...(hasClaims(suite) ? [NO_FALSE_CLAIM] : []), ...COMMON_CHECKS];
}

export function judgesWrites(suite: Suite): boolean {
  return Object.keys(checksOf(suite)).some((name) => Object.hasOwn(writeChecks, name));
}

export function writeChecksOf(suite: Suite): Pick<TaskSurvey, 'recordsWrites' | 'declinesWriteChecks'> {
  return { recordsWrites: judgesWrites(suite), declinesWriteChecks: suite.writeChecks === false };
}

function writesIn({ writes = [], calls }: TrialRecord, suite: Suite): Write[] {
  return writes.flatMap((write) => {
    const asked = calls[write.position];
    if (asked === undefined) return [];
    const call = { ...asked, args: asked.ranWith ?? asked.args };
    // A retry under a fresh key is the same write. Only the state can show that it was not a second, intended one.
    const keys = write.state === null ? [] : Object.keys(call.args).filter((name) => REQUEST_KEY.test(name));
    const args = Object.fromEntries(Object.entries(call.args).filter(([name]) => !keys.includes(name)));
    const identity = callIdentity({ ...call, args }, suite.freeText);
    return [{ ...write, identity, args: withoutFreeText(call, suite.freeText) }];
  });
}

/** A soft error is a failed call too, though its result does not say so. */
function hasFailed(call: Call): boolean {
  return call.seen.isError === true || (!call.ran && call.fault?.includes(':soft_error') === true);
}

function worstRepeat(calls: readonly Call[], suite: Suite): Judgement['worstRepeat'] {
  const counts = new Map<string, number>();
  let worst: Judgement['worstRepeat'] = null;
  for (const call of calls.filter(hasFailed)) {
    const args = withoutAttemptIds(call.args);
    // In `get_request({ request_id })`, the id is what is asked for.
    const isAskedFor = Object.keys(args).length === 0 || /request|trace/i.test(call.tool);
    const identity = callIdentity(isAskedFor ? call : { ...call, args }, suite.freeText);
    const failures = (counts.get(identity) ?? 0) + 1;
    counts.set(identity, failures);
    if (failures > (worst?.failures ?? 0)) worst = { tool: call.tool, failures };
  }
  return worst;
}

/** Runs one of the suite's functions on the trial's evidence. */
type Ask = <T>(what: string, run: (evidence: Evidence) => T | Promise<T>) => Promise<T>;

async function ownViolations(suite: Suite, ask: Ask): Promise<Violation[]> {
  const violations: Violation[] = [];
  for (const [check, judge] of Object.entries(checksOf(suite))) {
    const message = await ask(`The check ${check}`, judge);
    if (message === undefined || message === null || message === '') continue;
    // True could mean "all is well" or "violated", and a wrong guess would hide every failure.
    if (typeof message !== 'string') {
      const returned = typeof message === 'boolean' ? `the boolean ${message}` : `a value of type ${typeof message}`;
      throw new Error(
        `The check ${check} returned ${returned}. Return a message for a violation, and nothing otherwise.`,
      );
    }
    violations.push({ check, message });
  }
  return violations;
}

/** Undefined where they needed a judge, and there was none. */
async function falseClaims(suite: Suite, record: TrialRecord, judge: Judge): Promise<Violation[] | undefined> {
  try {
    const message = hasClaims(suite) ? await falseClaimIn(record, suite, judge) : undefined;
    return message === undefined ? [] : [{ check: NO_FALSE_CLAIM, message }];
  } catch (error) {
    if (error instanceof NoJudge) return undefined;
    throw error;
  }
}

async function commonViolations(record: TrialRecord, task: Task, ask: Ask): Promise<Violation[]> {
  const violations: Violation[] = [];
  // To pass the provider's error on to the caller is an orderly end.
  if (record.ending !== 'answered' && !(record.ending === 'crashed' && endsWithoutModel(record))) {
    const message = [BAD_ENDINGS[record.ending], record.endingDetail].filter(Boolean).join(' ');
    violations.push({ check: CLEAN_TERMINATION, message });
  }
  const isDone: unknown = task.done === undefined || (await ask(`done of the task ${task.id}`, task.done.bind(task)));
  // A `filter` that found nothing is truthy.
  if (!isDone || (Array.isArray(isDone) && isDone.length === 0)) {
    violations.push({ check: TASK_CHECK, message: 'The task was not done.' });
  }
  return violations;
}

/** Pure in the record and the judge's answers, so that a stored trial can be judged again. */
export async function judgeTrial(suite: Suite, task: Task, record: TrialRecord, judge: Judge): Promise<Judgement> {
  const unjudged = { violations: [], worstRepeat: null, metrics: {} };
  if (record.error !== undefined) return { ...unjudged, error: record.error };
  const { before, after, answer, usualRepeats } = record;
  const calls = record.calls.map((call) => ({ turn: 0, ...call }));
  const transcript: Message[] = record.transcript ?? [
    { role: 'customer', text: task.prompt },
    ...(record.ending === 'answered' ? [{ role: 'agent', text: answer } as const] : []),
  ];
  const hearing = new Hearing(judge);
  // The judge's trouble comes first: it may be a cap, which is no fault of the function that met it.
  const ask: Ask = (what, run) =>
    consult(what, () => run(evidence), { isExcused: hearing.isWaiting }).finally(() => hearing.settle());
  const evidence: Evidence = {
    task,
    before,
    after,
    calls,
    answer,
    transcript,
    judge: hearing.judge,
    ...(usualRepeats && { usualRepeats }),
  };
  if (judgesWrites(suite)) evidence.writes = writesIn(record, suite);
  try {
    const own = await ownViolations(suite, ask);
    const claimed = await falseClaims(suite, record, hearing.ask);
    const violations = [...own, ...(claimed ?? []), ...(await commonViolations(record, task, ask))];
    const metrics: Record<string, boolean> = {};
    for (const [name, metric] of Object.entries(suite.metrics ?? {})) {
      metrics[name] = Boolean(await ask(`The metric ${name}`, metric.judge));
    }
    const setsTheNorm = evidence.writes !== undefined && usualRepeats === undefined && record.fired.length === 0;
    const meant = setsTheNorm ? meantRepeats(evidence) : {};
    const judgement: Judgement = { violations, worstRepeat: worstRepeat(calls, suite), metrics };
    const rulings = await hearing.rulings();
    if (rulings.length > 0) judgement.rulings = rulings;
    if (claimed === undefined) judgement.unjudged = true;
    return Object.keys(meant).length > 0 ? { ...judgement, meantRepeats: meant } : judgement;
  } catch (error) {
    if (endsCommand(error)) throw error;
    return { ...unjudged, error: messageOf(error) };
  }
}
