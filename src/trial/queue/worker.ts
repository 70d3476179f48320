import { randomBytes } from 'node:crypto';
import { hostname } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import pLimit, { type LimitFunction } from 'p-limit';
import { messageOf, UsageError } from '../../record/errors.ts';
import { VERSION } from '../../record/package.ts';
import { fingerprintOf } from '../../suite/fingerprint.ts';
import type { LoadedSuite } from '../../suite/suite.ts';
import { Board, tidily } from './board.ts';
import { callGateway } from './gateway-client.ts';
import { type Attendance, BEAT_MS, type Offer, SILENCE_MS } from './protocol.ts';
import type { RedisAddress } from './redis-address.ts';
import { Shift } from './shift.ts';

const POLL_MS = 200;

export interface WorkerOptions {
  redis: RedisAddress;
  loaded: LoadedSuite;
  /** Trials at once. */
  slots: number;
  signal: AbortSignal;
  tell(message: string): void;
}

/** What a worker knows of one offer. */
interface Contact {
  shift?: Shift | undefined;
  /** When the next heartbeat is due: never while one is under way, or after a refusal. */
  dueMs: number;
  missedBeats: number;
  refusal?: string;
}

class Worker {
  readonly #options: WorkerOptions;
  readonly #board: Board;
  readonly #attendance: Attendance;
  readonly #inTurn: LimitFunction;
  readonly #contacts = new Map<string, Contact>();
  readonly #ending = new Set<Promise<void>>();
  #offers: Offer[] = [];
  #reading: Promise<void> | undefined;
  #hadRedis = true;

  constructor(options: WorkerOptions, board: Board) {
    const { slots, loaded } = options;
    this.#options = options;
    this.#board = board;
    this.#inTurn = pLimit(slots);
    this.#attendance = {
      // Containers may agree in both host name and process id.
      worker: `${hostname()}-${process.pid}-${randomBytes(2).toString('hex')}`,
      slots,
      version: VERSION,
      suiteName: loaded.suite.name,
      suiteDigest: fingerprintOf(loaded.suite),
    };
  }

  get #shifts(): Shift[] {
    return [...this.#contacts.values()].flatMap(({ shift }) => shift ?? []);
  }

  async serve(): Promise<void> {
    const { signal, tell } = this.#options;
    const { worker, suiteName, slots } = this.#attendance;
    tell(`Worker ${worker}: ${suiteName}, ${slots} at a time. Waiting for campaigns at ${this.#board.address}.`);
    signal.addEventListener('abort', () => {
      for (const shift of this.#shifts) shift.abandonTrials();
    });
    try {
      while (!signal.aborted) {
        await Promise.race([this.#readBoard(), sleep(POLL_MS)]);
        this.#followOffers();
        this.#stopIfRefused();
        await sleep(POLL_MS);
      }
    } finally {
      const farewells = this.#shifts.map(({ offer }) =>
        tidily(callGateway(offer, 'leave', { worker }, AbortSignal.timeout(BEAT_MS))),
      );
      for (const contact of this.#contacts.values()) this.#endShift(contact);
      await Promise.all([...farewells, ...this.#ending]);
    }
  }

  /** While Redis is away the last offers stand, so that trials under way can finish. */
  #readBoard(): Promise<void> {
    const { isConnected, address } = this.#board;
    if (isConnected !== this.#hadRedis) {
      this.#options.tell(isConnected ? 'Redis is back.' : `Lost Redis at ${address}. Trying again.`);
    }
    this.#hadRedis = isConnected;
    const read = async (): Promise<void> => {
      this.#offers = await this.#board.offers().catch(() => this.#offers);
      this.#reading = undefined;
    };
    this.#reading ??= read();
    return this.#reading;
  }

  #followOffers(): void {
    for (const [id, contact] of this.#contacts) {
      if (this.#offers.some((offer) => offer.id === id)) continue;
      this.#endShift(contact);
      this.#contacts.delete(id);
    }
    for (const offer of this.#offers) {
      const contact = this.#contacts.get(offer.id) ?? { dueMs: 0, missedBeats: 0 };
      this.#contacts.set(offer.id, contact);
      if (contact.dueMs <= performance.now()) void this.#attend(offer, contact);
    }
    const shifts = this.#shifts;
    for (const shift of shifts) shift.slots = Math.ceil(this.#options.slots / shifts.length);
  }

  /** Campaigns of several suites may share one Redis, so a refusal ends only a worker that nobody else wants. */
  #stopIfRefused(): void {
    const contacts = [...this.#contacts.values()];
    const refused = contacts.find(({ refusal }) => refusal !== undefined);
    if (refused?.refusal === undefined) return;
    if (this.#shifts.length > 0) {
      this.#options.tell(refused.refusal);
      delete refused.refusal;
    } else if (contacts.every(({ refusal, missedBeats }) => refusal !== undefined || missedBeats > 0)) {
      throw new UsageError(refused.refusal);
    }
  }

  async #attend(offer: Offer, contact: Contact): Promise<void> {
    const { loaded, signal, tell } = this.#options;
    const dueMs = performance.now() + BEAT_MS;
    contact.dueMs = Number.POSITIVE_INFINITY;
    try {
      const { refusal } = await callGateway(offer, 'attend', this.#attendance, AbortSignal.timeout(SILENCE_MS));
      contact.missedBeats = 0;
      if (refusal !== null) {
        contact.refusal = `The campaign ${offer.campaign} refused this worker: ${refusal}`;
        return;
      }
      if (contact.shift === undefined && !signal.aborted && this.#contacts.get(offer.id) === contact) {
        tell(`Serving ${offer.campaign}.`);
        contact.shift = new Shift(this.#board, offer, loaded, this.#inTurn);
      }
    } catch (error) {
      // One miss is no news: the campaign may have ended since the board was read.
      if (++contact.missedBeats === 2) {
        tell(
          `Cannot reach the campaign ${offer.campaign} at ${offer.gateway}: ${messageOf(error)}. ` +
            'If it runs on another machine, start it with --gateway and an address that this one can reach.',
        );
        this.#endShift(contact);
      }
    }
    contact.dueMs = dueMs;
  }

  #endShift(contact: Contact): void {
    const { shift } = contact;
    if (shift === undefined) return;
    contact.shift = undefined;
    const ending = shift.end().then(() => {
      this.#ending.delete(ending);
      this.#options.tell(`Done with ${shift.offer.campaign}. Trials run here: ${shift.trials}.`);
    });
    this.#ending.add(ending);
  }
}

/** Runs the trials of campaign after campaign until the signal aborts. It rejects when its suite is refused. */
export async function serveCampaigns(options: WorkerOptions): Promise<void> {
  const board = await Board.open(options.redis);
  try {
    await new Worker(options, board).serve();
  } finally {
    board.close();
  }
}
