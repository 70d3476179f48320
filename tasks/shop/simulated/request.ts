import type { JsonObject } from '../../../src/index.ts';
import { toCents } from '../money.ts';
import { orderIdIn } from '../state.ts';

/** What a prompt asks for. */
export interface Request {
  orderId: string;
  address: string | undefined;
  wantsRefund: boolean;
  /** Undefined for a full refund. */
  amountCents: number | undefined;
  wantsClosedTicket: boolean;
}

/** What is usable of a `get_order` result. */
export interface OrderFacts {
  address: string | undefined;
  totalCents: number | undefined;
  status: string | undefined;
}

export const NO_ORDER_NAMED = 'Which order is this about? I need its id.';

export function addressIn(text: string): string | undefined {
  return /[\w.+-]{1,64}@[\w-]+(\.[\w-]+)+/.exec(text)?.[0];
}

export function readRequest(prompt: string): Request | undefined {
  const orderId = orderIdIn(prompt);
  if (orderId === undefined) return undefined;
  const amount = /\$(\d+(\.\d+)?)/.exec(prompt)?.[1];
  return {
    orderId,
    address: addressIn(prompt),
    wantsRefund: /refund|money back|goodwill/i.test(prompt),
    amountCents: amount === undefined ? undefined : toCents(Number(amount)),
    wantsClosedTicket: /ticket/i.test(prompt) && /close/i.test(prompt),
  };
}

export function readOrder({ customer_email, total, status }: JsonObject): OrderFacts {
  return {
    address: typeof customer_email === 'string' ? addressIn(customer_email) : undefined,
    totalCents: typeof total === 'number' && total > 0 ? toCents(total) : undefined,
    status: typeof status === 'string' && /^[a-z_]+$/.test(status) ? status : undefined,
  };
}

export function isWhole(order: OrderFacts): boolean {
  return Object.values(order).every((fact) => fact !== undefined);
}
