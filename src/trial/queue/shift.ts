import { setMaxListeners } from 'node:events';
import type { LimitFunction } from 'p-limit';
import type { Answer, Question } from '../../model/conversation.ts';
import { Halt, UsageError } from '../../record/errors.ts';
import type { TrialSpec } from '../../record/trial.ts';
import type { LoadedSuite } from '../../suite/suite.ts';
import { runTrial } from '../run-trial.ts';
import { type Board, tidily } from './board.ts';
import { callGateway } from './gateway-client.ts';
import type { QueueConsumer } from './libraries.ts';
import { fromWire, type Offer, settled } from './protocol.ts';

/** One worker's service for one campaign. A trial that it gives up is not reported, and so is queued again. */
export class Shift {
  readonly offer: Offer;
  /** Trials delivered. */
  trials = 0;
  readonly #board: Board;
  readonly #loaded: LoadedSuite;
  readonly #consumer: QueueConsumer;
  readonly #underWay = new Set<AbortController>();
  #isOver = false;

  /** `inTurn` is the worker's limit across all the campaigns that it serves. */
  constructor(board: Board, offer: Offer, loaded: LoadedSuite, inTurn: LimitFunction) {
    this.offer = offer;
    this.#board = board;
    this.#loaded = loaded;
    this.#consumer = board.consume(offer.id, inTurn.concurrency, (spec) => inTurn(() => this.#run(spec)));
  }

  set slots(slots: number) {
    this.#consumer.concurrency = slots;
  }

  /** Synchronous, so that no agent that dies of the same Ctrl-C is taken to have crashed. */
  abandonTrials(): void {
    this.#isOver = true;
    for (const trial of this.#underWay) trial.abort(new Halt('interrupted', 'The worker is leaving.'));
  }

  async end(): Promise<void> {
    this.abandonTrials();
    await tidily(this.#consumer.close().then(() => this.#board.removeIfWithdrawn(this.offer.id)));
  }

  async #run(spec: TrialSpec): Promise<void> {
    if (this.#isOver) return;
    const trial = new AbortController();
    const { signal } = trial;
    setMaxListeners(0, signal);
    this.#underWay.add(trial);
    try {
      const replies = { ask: (question: Question) => this.#ask(question, trial) };
      const outcome = await settled(runTrial(spec, { loaded: this.#loaded, replies, signal }));
      signal.throwIfAborted();
      await callGateway(this.offer, 'deliver', { key: spec.key, outcome }, signal).catch(async (error) => {
        if (!(error instanceof UsageError)) throw error;
        const refused = await settled<never>(Promise.reject(error));
        await callGateway(this.offer, 'deliver', { key: spec.key, outcome: refused }, signal);
      });
      this.trials++;
    } finally {
      this.#underWay.delete(trial);
    }
  }

  async #ask(question: Question, trial: AbortController): Promise<Answer> {
    const answer = await callGateway(this.offer, 'ask', question, trial.signal).catch((error) => {
      if (error instanceof UsageError) throw error;
      return null;
    });
    if (answer === null) {
      // Trouble between worker and coordinator says nothing about the agent or the provider.
      trial.abort(new Halt('interrupted', 'The coordinator did not answer.'));
      throw trial.signal.reason;
    }
    if ('error' in answer) throw fromWire(answer.error);
    return answer.value;
  }
}
