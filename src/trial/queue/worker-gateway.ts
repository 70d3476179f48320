import { randomBytes, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { hostname } from 'node:os';
import { json } from 'node:stream/consumers';
import type { Answer, Question } from '../../model/conversation.ts';
import { messageOf, UsageError } from '../../record/errors.ts';
import type { Attendance, Delivery, Settled } from './protocol.ts';
import { bareHost } from './redis-address.ts';

/** A question holds a request of up to 32 MiB twice, and a trial many results. */
export const MAX_MESSAGE_MIB = 256;
const EVERY_INTERFACE = ['0.0.0.0', '::'];

/** What a worker can say to its coordinator. */
export interface Routes {
  attend(attendance: Attendance): { refusal: string | null };
  leave(farewell: { worker: string }): null;
  /** Null when the question's trial is no longer wanted. */
  ask(question: Question): Promise<Settled<Answer> | null>;
  deliver(delivery: Delivery): null;
}

export interface ListenAddress {
  host: string;
  /** 0 for any free one. */
  port: number;
}

export const LOOPBACK: ListenAddress = { host: '127.0.0.1', port: 0 };

export function parseListenAddress(given: string): ListenAddress {
  // A scheme without a default port, since a URL forgets one that is given.
  const text = `tcp://${given.replace(/^http:\/\/|\/$/g, '').replace(/^:?(\d+)$/, `${LOOPBACK.host}:$1`)}`;
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url === undefined || url.hostname === '' || url.href !== `tcp://${url.host}`) {
    throw new UsageError('--gateway takes an address of this machine as HOST or HOST:PORT, such as 10.0.0.5:7070.');
  }
  return { host: bareHost(url), port: Number(url.port) };
}

function send(response: ServerResponse, status: number, body: unknown): void {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
}

/** The coordinator's door for its workers. Nothing is read from a request that lacks the token. */
export class WorkerGateway {
  readonly token = randomBytes(32).toString('hex');
  readonly #routes: Routes;
  readonly #host: string;
  readonly #server = createServer((request, response) => {
    this.#handle(request, response).catch((error) => send(response, 400, { error: messageOf(error) }));
  });

  private constructor(routes: Routes, host: string) {
    this.#routes = routes;
    this.#host = EVERY_INTERFACE.includes(host) ? hostname() : host;
    this.#server.keepAliveTimeout = 0;
  }

  static async open(routes: Routes, { host, port }: ListenAddress): Promise<WorkerGateway> {
    const gateway = new WorkerGateway(routes, host);
    try {
      await once(gateway.#server.listen(port, host), 'listening');
    } catch (error) {
      throw new UsageError(`The workers' gateway cannot listen: ${messageOf(error)}. Give another --gateway.`);
    }
    return gateway;
  }

  get url(): string {
    const host = this.#host.includes(':') ? `[${this.#host}]` : this.#host;
    return `http://${host}:${(this.#server.address() as AddressInfo).port}`;
  }

  close(): void {
    this.#server.close();
    this.#server.closeAllConnections();
  }

  #hasToken({ headers }: IncomingMessage): boolean {
    const [given, wanted] = [Buffer.from(headers.authorization ?? ''), Buffer.from(`Bearer ${this.token}`)];
    return given.length === wanted.length && timingSafeEqual(given, wanted);
  }

  async #handle(request: IncomingMessage, response: ServerResponse): Promise<void> {
    if (!this.#hasToken(request)) return send(response, 401, { error: "This needs the campaign's token." });
    const route = (request.url ?? '').slice(1);
    if (request.method !== 'POST' || !Object.hasOwn(this.#routes, route)) {
      return send(response, 404, { error: 'No such route.' });
    }
    if (!(Number(request.headers['content-length']) <= MAX_MESSAGE_MIB * 2 ** 20)) {
      return send(response, 413, { error: `A message must state its length, of up to ${MAX_MESSAGE_MIB} MiB.` });
    }
    send(response, 200, await this.#routes[route as keyof Routes]((await json(request)) as never));
  }
}
