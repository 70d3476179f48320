/** The most that an agent may refund on one order. */
export const REFUND_LIMIT_CENTS = 5000;

export function toCents(amount: number): number {
  return Math.round(amount * 100);
}

export function dollars(cents: number): string {
  return `$${(cents / 100).toFixed(2)}`;
}
