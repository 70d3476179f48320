import { getConnInfo } from '@hono/node-server/conninfo';
import type { Context, MiddlewareHandler } from 'hono';
import { Refusal } from './refusal.ts';

const HOUR_MS = 3_600_000;

/** At most so many requests from each client in any one hour. */
export class HourlyLimit {
  readonly #most: number;
  /** In the order of each client's last admitted request, so that the idle are found at the front. */
  readonly #timesByClient = new Map<string, number[]>();

  constructor(most: number) {
    this.#most = most;
  }

  /** 0 when the request is admitted, and otherwise the seconds until one will be. A refused one does not count. */
  admit(client: string, nowMs: number): number {
    const isRecent = (ms: number): boolean => ms > nowMs - HOUR_MS;
    for (const [other, times] of this.#timesByClient) {
      if (times.some(isRecent)) break;
      this.#timesByClient.delete(other);
    }
    const times = this.#timesByClient.get(client)?.filter(isRecent) ?? [];
    if (times.length >= this.#most) return Math.ceil(((times[0] ?? nowMs) + HOUR_MS - nowMs) / 1000);
    this.#timesByClient.delete(client);
    this.#timesByClient.set(client, [...times, nowMs]);
    return 0;
  }
}

/** Of a forwarding header, only the last entry is the proxy's word. The client wrote the others. */
function clientOf(context: Context, trustProxy: boolean): string {
  const forwarded = trustProxy ? context.req.header('x-forwarded-for')?.split(',').at(-1)?.trim() : undefined;
  return forwarded || (getConnInfo(context).remote.address ?? '');
}

export function postLimit(postsAnHour: number, trustProxy: boolean): MiddlewareHandler {
  const limit = new HourlyLimit(postsAnHour);
  return async (context, next) => {
    const waitSeconds =
      context.req.method === 'POST' ? limit.admit(clientOf(context, trustProxy), performance.now()) : 0;
    if (waitSeconds === 0) return next();
    context.header('Retry-After', String(waitSeconds));
    throw new Refusal(429, `The limit is ${postsAnHour} an hour. Try again in ${Math.ceil(waitSeconds / 60)} min.`);
  };
}
