import type { StoredTrial } from '../store/campaign.ts';
import type { Order } from './runner.ts';

/** What a trial is for, which decides how much is at stake. */
export type Aim = 'harm' | 'search' | 'unavoidable' | 'undone' | 'thoroughness';

/** A trial that a job would like to have. */
export interface Offer {
  aim: Aim;
  /** What it promises for its cost, on the scale of its aim. */
  worth: number;
  /** Buys it, so that the job does not offer it again. */
  take(): Order;
}

/** A part of a campaign's work. It runs no trial and knows no budget, so it can be stopped and resumed at any call. */
export interface Job {
  offers(): Iterable<Offer>;
  /** Every trial of the campaign, its own or not, in the order in which they were bought. */
  learn(trial: StoredTrial): void;
  /** The trials that it will ask for whatever the others show. */
  certain?(): Iterable<Order>;
}

/** Findings for each call: the chance that a lead is real, over the calls that it will still take to uphold it. */
export function worthOfLead(chance: number, calls: number): number {
  return chance / Math.max(1, calls);
}
