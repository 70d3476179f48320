import { DEFAULT_MAX_TURNS, DEFAULT_METHOD } from '../record/settings.ts';
import type { Count } from '../stats/count.ts';
import { wilsonInterval } from '../stats/wilson.ts';
import type { Finding, Fix, Summary } from './summary.ts';

export function number(value: number): string {
  return value.toLocaleString('en-US');
}

export function counted(count: number, noun: string): string {
  return `${number(count)} ${noun}${count === 1 ? '' : 's'}`;
}

/** Never rounds a rate that is not nothing to 0%. */
export function percent(rate: number): string {
  return `${rate > 0 && rate < 0.01 ? (rate * 100).toPrecision(1) : Math.round(rate * 100)}%`;
}

export function range([low, high]: readonly [number, number]): string {
  return `${percent(low).slice(0, -1)}-${percent(high)}`;
}

export function fraction({ failed, trials }: Count): string {
  return `${number(failed)}/${number(trials)}`;
}

export function fractionWithInterval(count: Count): string {
  return count.trials === 0 ? 'no trials' : `${fraction(count)} (${range(wilsonInterval(count))})`;
}

export function pValue(p: number): string {
  return p < 0.0001 ? '< 0.0001' : String(Number(p.toPrecision(3)));
}

export function modelLabel({ model, simulated }: { model: string; simulated: boolean }): string {
  if (model === '') return "the agent's own model";
  return simulated ? `${model} (simulated model)` : model;
}

export const FIX_ADVICE: Readonly<Record<Fix, string>> = {
  prompt: 'the prompt, or the code that reads results',
  agent: "the agent's code",
  tool: 'the tool: no agent could have known',
  none: 'nothing to fix: an honest stop with no way left',
};

/** A command line that a POSIX shell reads back as exactly these words. */
export function shellCommand(words: readonly string[]): string {
  return words.map((word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`)).join(' ');
}

/** The `try` command that shows a finding again. */
export function reproduceCommand({ subject, method }: Summary, { task, plan, fresh }: Finding): string {
  const flags: Record<string, string | number | null | false> = {
    suite: subject.suiteFlag,
    model: subject.model !== '' && subject.model,
    'base-url': subject.baseUrl,
    api: subject.api !== 'chat' && subject.api,
    system: subject.system,
    'max-turns': subject.maxTurns !== DEFAULT_MAX_TURNS && subject.maxTurns,
    'retry-limit': method.retryLimit !== DEFAULT_METHOD.retryLimit && method.retryLimit,
    task,
    temperature: fresh.temperature,
    // Enough trials to expect three failures.
    trials: fresh.failed < fresh.trials && Math.ceil((3 * fresh.trials) / Math.max(1, fresh.failed)),
    plan,
  };
  const words = Object.entries(flags).flatMap(([flag, value]) =>
    value === null || value === false ? [] : [`--${flag}`, String(value)],
  );
  return shellCommand(['faultsieve', 'try', ...words]);
}
