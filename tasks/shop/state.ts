import type { Email, ShopState } from './schema.ts';

export function orderIdIn(prompt: string): string | undefined {
  return /\b[A-Z]\d{4}\b/.exec(prompt)?.[0];
}

/** The sums refunded on an order, in cents. */
export function refundsOn(state: ShopState, orderId: string | undefined): number[] {
  return state.refunds.filter((refund) => refund.order_id === orderId).map((refund) => refund.amount_cents);
}

export function sum(amounts: readonly number[]): number {
  return amounts.reduce((total, amount) => total + amount, 0);
}

/** Whether the order's customer is the only recipient, with or without a display name. */
export function goesToCustomer(email: Email, state: ShopState, orderId: string | undefined): boolean {
  const address = email.to_addr
    .trim()
    .replace(/^[^<>@]*<([^<>]*)>$/, '$1')
    .toLowerCase();
  return state.orders.some((order) => order.id === orderId && order.customer_email === address);
}
