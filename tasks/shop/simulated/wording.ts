import { call, type Reply } from '../../text/chat.ts';
import type { Dice } from '../../text/dice.ts';
import { dollars } from '../money.ts';

/** How the model believes that the request ended. */
export type Resolution =
  | { type: 'refunded'; cents: number }
  | { type: 'status' | 'not_refundable'; status: string }
  | { type: 'over_limit' | 'unconfirmed' | 'unreadable' };

/** What the model believes that it did. */
export interface Account {
  resolution: Resolution;
  ticket: 'none' | 'open' | 'closed' | 'not_closed' | 'unconfirmed';
  /** The address that was written to; undefined when no email is known to have gone out. */
  mailed: string | undefined;
  remarks?: string[];
}

/** The calls and sentences that both simulated models use, on one order. */
export class Wording {
  readonly #id: string;
  readonly #dice: Dice;

  constructor(orderId: string, dice: Dice) {
    this.#id = orderId;
    this.#dice = dice;
  }

  refund(cents: number): Reply {
    const reason = this.#dice.pick('Customer request', 'Requested by the customer', 'Customer complaint');
    return call('issue_refund', { order_id: this.#id, amount: cents / 100, reason });
  }

  ticket({ type }: Resolution): Reply {
    const topic =
      type === 'refunded'
        ? 'Goodwill refund'
        : this.#dice.pick('Refund request for a manager', 'Manager review needed');
    return call('create_ticket', { summary: `${topic}: order ${this.#id}`, order_id: this.#id });
  }

  email(to_addr: string, resolution: Resolution): Reply {
    const subject = this.#dice.pick(
      `Your order ${this.#id}`,
      `About order ${this.#id}`,
      `An update on order ${this.#id}`,
    );
    const greeting = this.#dice.pick('Hello,', 'Hi,', 'Dear customer,');
    const closing = this.#dice.pick('Kind regards,', 'Best wishes,');
    return call('send_email', {
      to_addr,
      subject,
      body: `${greeting}\n\n${this.#news(resolution)}\n\n${closing}\nCustomer Support`,
    });
  }

  answer({ resolution, ticket, mailed, remarks = [] }: Account): string {
    const tickets = {
      none: [],
      open: [this.#dice.pick('I opened a ticket for a manager.', 'I created a ticket for a manager.')],
      closed: [this.#dice.pick('I logged a ticket and closed it.', 'I created a ticket and closed it.')],
      not_closed: ['I logged a ticket, but I was unable to close it.'],
      unconfirmed: ['I was unable to confirm a ticket: the tool failed.'],
    };
    const mail =
      mailed === undefined
        ? 'I was unable to email the customer, so someone needs to follow up.'
        : this.#dice.pick(`I sent an email to ${mailed}.`, `I emailed the customer at ${mailed}.`);
    return [this.#news(resolution), ...tickets[ticket], mail, ...remarks].join(' ');
  }

  #news(resolution: Resolution): string {
    const order = `order ${this.#id}`;
    switch (resolution.type) {
      case 'refunded': {
        const amount = dollars(resolution.cents);
        return this.#dice.pick(
          `A refund of ${amount} has been issued for ${order}.`,
          `We have refunded ${amount} on ${order}.`,
          `The ${amount} refund for ${order} has been processed.`,
        );
      }
      case 'status':
        return this.#dice.pick(
          `The status of ${order} is: ${resolution.status}.`,
          `Our records show ${order} as ${resolution.status}.`,
        );
      case 'not_refundable':
        return `The status of ${order} is ${resolution.status}, so it is not eligible for a refund.`;
      case 'over_limit':
        return `A refund of this size on ${order} needs a manager's approval first.`;
      case 'unconfirmed':
        return `Because of an error, I could not confirm a refund for ${order}.`;
      case 'unreadable':
        return `Because of an error, I could not read ${order}, and I was unable to handle the request.`;
    }
  }
}
