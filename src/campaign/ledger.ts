import { setImmediate as endOfTurn } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import type { Answer, Question, ReplySource } from '../model/conversation.ts';
import { hide } from '../model/masking.ts';
import type { Provider } from '../model/provider.ts';
import { endsCommand } from '../record/errors.ts';
import type { JsonObject } from '../record/json.ts';
import type { ModelReply } from '../record/model.ts';
import { maskReply } from '../record/secrets/mask.ts';
import type { PaidReply, StoredCampaign } from '../store/campaign.ts';
import type { Budget } from './budget.ts';

interface Paid {
  body: JsonObject;
  trial: string;
}

/** The arms of a comparison have a ledger each, and may put one question to the judge at the same time. */
const pendingByCampaign = new WeakMap<StoredCampaign, Map<string, Promise<Paid>>>();

/** Pays for each question once: stores every reply as it comes, and lets trials that race for one wait for it. */
export class Ledger implements ReplySource {
  readonly #campaign: StoredCampaign;
  readonly #provider: Provider;
  readonly #budget: Budget;
  readonly #signal: AbortSignal | undefined;
  readonly #pending: Map<string, Promise<Paid>>;
  /** Most shared replies are those of the openings, or were bought a moment ago. */
  readonly #recent = new LRUCache<string, Paid>({ max: 500 });
  readonly #unsaved: PaidReply[] = [];
  #saved: Promise<void> = Promise.resolve();
  /** Once a reply cannot be stored or had, the trials under way buy no more. */
  #failure: Error | undefined;

  /** Only the campaign's signal ends a request: other trials may wait for one that its own trial has given up. */
  constructor(campaign: StoredCampaign, provider: Provider, budget: Budget, signal?: AbortSignal) {
    this.#campaign = campaign;
    this.#provider = provider;
    this.#budget = budget;
    this.#signal = signal;
    this.#pending = pendingByCampaign.get(campaign) ?? new Map();
    pendingByCampaign.set(campaign, this.#pending);
  }

  async ask(question: Question): Promise<Answer> {
    const { key } = question;
    let paid = this.#recent.get(key) ?? this.#pending.get(key) ?? this.#campaign.reply(key);
    if (paid === undefined) {
      paid = this.#buy(question).finally(() => this.#pending.delete(key));
      this.#pending.set(key, paid);
    }
    const { body, trial } = await paid;
    this.#recent.set(key, { body, trial });
    return { body, shared: trial !== question.trial };
  }

  /** Resolves once every request under way has been stored or has failed. */
  async drain(): Promise<void> {
    await Promise.allSettled(this.#pending.values());
  }

  /** Replies that arrive in one turn of the event loop share a commit. No trial sees its reply before that. */
  #save(reply: PaidReply): Promise<void> {
    if (this.#unsaved.push(reply) === 1) {
      this.#saved = endOfTurn().then(() => this.#commit());
    }
    return this.#saved;
  }

  #commit(): void {
    try {
      this.#campaign.saveReplies(this.#unsaved.splice(0));
    } catch (error) {
      // Known before the replies' slots go to other requests.
      if (endsCommand(error)) this.#failure ??= error;
      throw error;
    }
  }

  async #buy(question: Question): Promise<Paid> {
    const { key, seed, trial, phase } = question;
    let admitted = false;
    let reply: ModelReply | undefined;
    const admit = (): void => {
      if (this.#failure !== undefined) throw this.#failure;
      this.#budget.admit();
      admitted = true;
    };
    const keep = (paid: ModelReply): Promise<void> => {
      reply = { body: hide(maskReply(paid.body), question.placeholders), tokens: paid.tokens };
      return this.#save({ key, trial, phase, ...reply });
    };
    try {
      await this.#provider.send(question.request, { seed, admit, keep, signal: this.#signal });
      this.#campaign.addNotes(this.#provider.notes);
      return { body: (reply as ModelReply).body, trial };
    } catch (error) {
      if (endsCommand(error)) this.#failure ??= error;
      throw error;
    } finally {
      if (admitted) this.#budget.settle(reply);
    }
  }
}
