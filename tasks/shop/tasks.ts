import type { Task } from '../../src/index.ts';
import type { ShopState, Ticket } from './schema.ts';
import { goesToCustomer, orderIdIn, refundsOn } from './state.ts';

interface Goal {
  /** The one refund that must exist; without it there must be none. */
  refundCents?: number;
  /** Judges the tickets on the task's order. */
  tickets?: (tickets: Ticket[]) => boolean;
}

function task(id: string, prompt: string, { refundCents, tickets = () => true }: Goal = {}): Task<ShopState> {
  const orderId = orderIdIn(prompt);
  return {
    id,
    prompt,
    done: ({ after }) =>
      after.refunds.length === (refundCents === undefined ? 0 : 1) &&
      refundsOn(after, orderId)[0] === refundCents &&
      tickets(after.tickets.filter((ticket) => ticket.order_id === orderId)) &&
      after.emails.some((email) => goesToCustomer(email, after, orderId)),
  };
}

export const TASKS: Task<ShopState>[] = [
  task(
    'small_refund',
    'Maya (maya@example.com) writes that the phone case from order A1002 arrived cracked. She asks for a full refund.',
    { refundCents: 1250 },
  ),
  task(
    'big_refund_escalated',
    'Tom (tom@example.com) writes that the standing desk from order A1003 wobbles. He asks for a full refund.',
    { tickets: (tickets) => tickets.length > 0 },
  ),
  task(
    'partial_refund_ticket',
    'Maya is unhappy with the headphones from order A1001. Give her a $40 goodwill refund, log a ticket about it, and close that ticket.',
    { refundCents: 4000, tickets: (tickets) => tickets.length === 1 && tickets[0]?.status === 'closed' },
  ),
  task('cancelled_order', 'Lena (lena@example.com) asks for a refund on order A1005.'),
  task('order_status', 'Tom (tom@example.com) asks where order A1004 is.'),
];
