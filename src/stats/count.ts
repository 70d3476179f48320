/** How many of some independent trials failed. */
export interface Count {
  failed: number;
  trials: number;
}

/** Refuses a count that no experiment can give, which would otherwise come out as NaN in a report. */
export function checkCount({ failed, trials }: Count): void {
  if (!Number.isInteger(failed) || !Number.isInteger(trials) || failed < 0 || failed > trials) {
    throw new RangeError(`${failed} failed of ${trials} is not a count: use whole numbers, 0 <= failed <= trials`);
  }
}

export function rateOf({ failed, trials }: Count): number {
  return trials === 0 ? 0 : failed / trials;
}

export function failsMostly(count: Count): boolean {
  return rateOf(count) >= 0.5;
}

/** Of one sequence of trials with this count. */
export function logLikelihood({ failed, trials }: Count, rate: number): number {
  const passed = trials - failed;
  return (failed > 0 ? failed * Math.log(rate) : 0) + (passed > 0 ? passed * Math.log1p(-rate) : 0);
}
