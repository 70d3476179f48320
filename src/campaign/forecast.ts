import { printFault } from '../fault/print.ts';
import type { Spending } from '../record/campaign.ts';
import { isCapReached } from '../record/errors.ts';
import type { Limits } from '../record/settings.ts';
import type { Call } from '../record/tool.ts';
import type { Trial } from '../record/trial.ts';
import { strategyNamed } from '../search/catalogue.ts';
import type { Probe } from '../search/strategy.ts';
import { hasClaims } from '../suite/claims.ts';
import { dollarsFor } from './budget.ts';
import { goesRoundGateway } from './fault-free.ts';
import { type Baseline, baselineOf, baselineOrder, runBaselines, searchFor } from './jobs/baseline.ts';
import type { TrialRunner } from './runner.ts';

export interface Range {
  low: number;
  high: number;
}

export interface Estimate {
  /** An adaptive strategy's size is a guess: what it would try if no fault changed the agent's calls. */
  strategies: { name: string; plans: number; adaptive: boolean }[];
  /** These five are of the search alone, without any cap. */
  plans: number;
  trials: number;
  calls: number;
  /** Null when the provider reports no usage. */
  tokens: number | null;
  usd: number | null;
  /** Model calls for the whole campaign, shrinking and confirming included, within its cap. */
  total: Range;
  totalUsd: Range | null;
  /** What it takes to uphold the first failure of a task, if that shows every time. */
  callsPerFinding: number;
  /** The part of a baseline's replies that a second execution of it could reuse. Null if that was not measured. */
  sharing: number | null;
  /** How far the cap would take the search if it found nothing. Null without a cap. */
  cap: { calls: number; singleFaults: number; ofSingleFaults: number; trials: number } | null;
  /** No model call came through the gateway, so the figures for calls say nothing of the cost. */
  bypassed: boolean;
  /** Counting was given up, so the figures are lower bounds. */
  atLeast: boolean;
}

const MAX_COUNTED_PLANS = 200_000;
/** Four failures in four, against four controls, uphold a finding. */
const TRIALS_TO_UPHOLD = 4;
/**
 * The whole bill over that of the search on paper. A sound agent leaves nothing to confirm and has many replies in
 * common between faults; under a fragile one, confirming costs more than the search. bench/forecast.ts checks the range.
 */
const WHOLE_BILL = { least: 0.8, spread: 4 };

/** A guess: a real model words most answers anew, and a script repeats a few. */
const SHARE_OF_NEW_TEXTS = 0.5;

/** The judge gets the baseline's questions, and about one more where a fault may have kept a write from landing. */
function judgeCallsLike({ judgement }: Trial, mayLoseWrite: boolean): number {
  return SHARE_OF_NEW_TEXTS * ((judgement.rulings?.length ?? 0) + Number(mayLoseWrite));
}

export type Priced = Pick<Estimate, 'tokens' | 'usd' | 'total' | 'totalUsd'>;

/** What so many calls come to, if each is like those that were paid for. */
export function priced(calls: number, total: Range, paid: Spending, limits: Limits): Priced {
  const scaled = (amount: number, count: number): number => (amount * count) / Math.max(1, paid.calls);
  const tokens = Math.round(scaled(paid.inputTokens + paid.outputTokens, calls)) || null;
  const usd = (count: number): number => scaled(dollarsFor(paid, limits), count);
  return tokens === null || (limits.priceInput ?? limits.priceOutput) === null
    ? { tokens, usd: null, total, totalUsd: null }
    : { tokens, usd: usd(calls), total, totalUsd: { low: usd(total.low), high: usd(total.high) } };
}

interface Imagined {
  strategy: string;
  probe: Probe;
  calls: number;
}

/** Runs each baseline once more on its own replies. Whatever has to be paid for again, sharing will not save. */
async function measureSharing(runner: TrialRunner, baselines: readonly Baseline[]): Promise<number | null> {
  const tally = { asked: 0, reused: 0 };
  for (const { trial } of runner.settings.method.share ? baselines : []) {
    const order = baselineOrder(runner, trial.entry.task, trial.entry.index);
    // Masks that were learned from a baseline change its keys once, which is no failure of sharing.
    if (String(trial.record.keying?.masks) !== String(runner.masks)) await runner.run({ ...order, label: 'masked' });
    const { record } = await runner.run({ ...order, label: 'again' });
    tally.asked += record.replies.length;
    tally.reused += record.sharedReplies;
  }
  return tally.asked === 0 ? null : tally.reused / tally.asked;
}

/** The search on paper, in its order, for an agent that makes the baseline's calls whatever it is told. */
function* imagine(runner: TrialRunner, baselines: readonly Baseline[], sharing: number): Generator<Imagined> {
  const { method } = runner.settings;
  const searchers = method.strategies.map((name) => ({
    name,
    searcher: strategyNamed(name).start(searchFor(name, baselines, method)),
  }));
  for (;;) {
    const offers = searchers.flatMap((one) => [one.searcher.best() ?? []].flat().map((best) => ({ ...one, ...best })));
    const [best] = offers.sort((a, b) => b.worth - a.worth);
    if (best === undefined) return;
    best.searcher.take();
    const { probe } = best;
    const { trial } = baselineOf(baselines, probe.task);
    const { record } = trial;
    const calls = record.calls.map((call): Call => {
      const fault = probe.plan.find(({ tool, index }) => tool === call.tool && index === call.index);
      return fault === undefined ? call : { ...call, fault: printFault(fault) };
    });
    for (const { name, searcher } of searchers)
      searcher.learn?.({ ...probe, fired: probe.plan, calls, harmed: false }, name === best.name);
    // A smaller plan has paid for the turns before a cold trial's last fault, and a control for those before a warm one's first.
    const isStruck = ({ fault }: Call): boolean => fault !== null;
    const struck = probe.draw === undefined ? calls.findLastIndex(isStruck) : calls.findIndex(isStruck);
    const saved = (sharing * (struck + 1)) / (calls.length + 1);
    const judged = judgeCallsLike(trial, hasClaims(runner.loaded.suite));
    yield { strategy: best.name, probe, calls: record.replies.length * (1 - saved) + judged };
  }
}

/** Runs the baselines, and says from them what the whole campaign would cost. */
export async function forecast(runner: TrialRunner): Promise<Estimate> {
  const baselines = await runBaselines(runner);
  const { method, limits } = runner.settings;
  const paid = { ...runner.budget.spent };
  const capInCalls =
    runner.budget.isCapped && paid.calls > 0 ? Math.round(paid.calls / runner.budget.usedShare) : Infinity;
  const sharing = await measureSharing(runner, baselines).catch(nullAtCap);
  const strategies = method.strategies.map((name) => ({
    name,
    plans: 0,
    adaptive: strategyNamed(name).probes === undefined,
  }));
  const covered = { singles: new Set<string>(), trials: 0 };
  let [plans, calls] = [0, paid.calls];
  for (const trial of imagine(runner, baselines, sharing ?? Number(method.share))) {
    for (const row of strategies) if (row.name === trial.strategy) row.plans++;
    calls += trial.calls;
    if (calls <= capInCalls) covered.trials++;
    if (calls <= capInCalls)
      for (const fault of trial.probe.plan) covered.singles.add(`${trial.probe.task} ${printFault(fault)}`);
    if (++plans === MAX_COUNTED_PLANS) break;
  }

  const turns = baselines.reduce(
    (sum, { trial }) => sum + trial.record.replies.length + judgeCallsLike(trial, false),
    0,
  );
  const controls = method.confirmTrials * turns;
  const low = Math.round(WHOLE_BILL.least * (calls + controls));
  const total = { low: Math.min(capInCalls, low), high: Math.min(capInCalls, WHOLE_BILL.spread * low) };
  const singles = baselines.flatMap(({ survey, trial, space }) =>
    space.faultsIn(trial.record.calls).map((fault) => `${survey.task} ${printFault(fault)}`),
  );
  const singleFaults = singles.filter((single) => covered.singles.has(single)).length;
  return {
    ...{ strategies, plans, trials: plans + baselines.length, calls: Math.round(calls) },
    ...priced(calls, total, paid, limits),
    // A control pays for all of its turns, and a plan for about half of them if it can share.
    callsPerFinding: Math.round((TRIALS_TO_UPHOLD * turns * (2 - (sharing ?? 0) / 2)) / baselines.length),
    sharing,
    cap:
      capInCalls === Infinity
        ? null
        : { calls: capInCalls, singleFaults, ofSingleFaults: singles.length, trials: covered.trials },
    bypassed: goesRoundGateway(
      runner,
      baselines.map(({ trial }) => trial),
    ),
    atLeast: plans === MAX_COUNTED_PLANS,
  };
}

function nullAtCap(error: unknown): null {
  if (isCapReached(error)) return null;
  throw error;
}
