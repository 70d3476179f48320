import { UsageError } from '../../record/errors.ts';
import { DEFAULT_LIMITS, type Limits } from '../../record/settings.ts';
import type { Args } from '../command.ts';
import { amountFlag, countFlag, type ValueFlag, valueFlag } from './values.ts';

const SECONDS_A_DAY = 86_400;

/** A resumed campaign keeps its caps, so there has to be a way to lift one. */
function orNone(flag: ValueFlag<number>): ValueFlag<number | null> {
  return valueFlag(`${flag.describe} [default: none]`, (text) => (text === 'none' ? null : flag.coerce(text)));
}

function givenOr<T>(given: T | undefined, earlier: T): T {
  return given === undefined ? earlier : given;
}

export const limitFlags = {
  concurrency: countFlag('concurrency', 'Model requests in flight [default: 8]', 1, 1024),
  rpm: orNone(countFlag('rpm', 'Model requests a minute')),
  'request-timeout': amountFlag('request-timeout', 'Seconds to wait for one reply [default: 300]', 0.01, SECONDS_A_DAY),
  'budget-calls': orNone(countFlag('budget-calls', 'Cap on model calls')),
  'budget-tokens': orNone(countFlag('budget-tokens', 'Cap on tokens, in and out')),
  'budget-usd': orNone(amountFlag('budget-usd', 'Cap on dollars; needs --price-input and --price-output', 0.000001)),
  'price-input': amountFlag('price-input', 'Dollars a million input tokens'),
  'price-output': amountFlag('price-output', 'Dollars a million output tokens'),
};

export function limitsFrom(args: Partial<Args<typeof limitFlags>>, earlier: Limits = DEFAULT_LIMITS): Limits {
  const limits: Limits = {
    ...earlier,
    concurrency: args.concurrency ?? earlier.concurrency,
    rpm: givenOr(args.rpm, earlier.rpm),
    requestTimeout: args['request-timeout'] ?? earlier.requestTimeout,
    budgetCalls: givenOr(args['budget-calls'], earlier.budgetCalls),
    budgetTokens: givenOr(args['budget-tokens'], earlier.budgetTokens),
    budgetUsd: givenOr(args['budget-usd'], earlier.budgetUsd),
    priceInput: args['price-input'] ?? earlier.priceInput,
    priceOutput: args['price-output'] ?? earlier.priceOutput,
  };
  if (limits.budgetUsd !== null && (limits.priceInput === null || limits.priceOutput === null)) {
    throw new UsageError('--budget-usd needs --price-input and --price-output, in dollars a million tokens.');
  }
  return limits;
}
