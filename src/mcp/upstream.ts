import { messageOf } from '../record/errors.ts';
import { errorFrame, type Frame, frameOf, INTERNAL_ERROR, idOf, paramsOf, withMember } from './frame.ts';

/** How a request ends: with a response, with none, or with the connection cut. */
export type Reply = Frame | 'silence' | 'disconnect';

/** The client's side of one request. */
export interface Exchange {
  /** Aborted when the client cancels, with its notification as the reason if it sent one. */
  signal: AbortSignal;
  /** Takes what the server sends about the request before its reply. */
  emit(frame: Frame): void;
}

/** The client's side of one connection. */
export interface Peer {
  /** Takes what the server sends of its own accord. */
  push(frame: Frame): void;
  /** The server is gone. */
  ended(error: Error): void;
}

/** One client's connection to a server, or to something that stands before one. */
export interface Upstream {
  /** Rejects when the server cannot answer. */
  request(frame: Frame, exchange: Exchange): Promise<Reply>;
  /** Sends a notification, or a response to the server's own request. */
  send(frame: Frame): void;
  close(): Promise<void>;
  /** Present where the tools are fixed and known. */
  offers?(tool: string): boolean;
  stderrTail?(): string;
}

export type Connect = (peer: Peer) => Upstream;

/** For a request that no client waits for. */
export function unattended(): Exchange {
  return { signal: new AbortController().signal, emit: () => {} };
}

/** The notification that tells a server that the request which it knows by `id` is cancelled. */
export function cancellationOf(signal: AbortSignal, id: string): Frame {
  const requestId = JSON.parse(id);
  if (signal.reason instanceof Error) return frameOf({ method: 'notifications/cancelled', params: { requestId } });
  const given = signal.reason as Frame;
  const params = paramsOf(given);
  return params.requestId === requestId ? given : withMember(given, 'params', { ...params, requestId });
}

/** A client's requests under way, so that each gets a reply and can be cancelled. */
export class Requests {
  readonly #upstream: Upstream;
  readonly #controllers = new Map<string, AbortController>();

  constructor(upstream: Upstream) {
    this.#upstream = upstream;
  }

  /** Never rejects: a server's failure becomes an error response. */
  async ask(frame: Frame, emit: Exchange['emit'], controller = new AbortController()): Promise<Reply> {
    const key = JSON.stringify(frame.message.id);
    this.#controllers.set(key, controller);
    try {
      return await this.#upstream.request(frame, { signal: controller.signal, emit });
    } catch (error) {
      return errorFrame(idOf(frame), INTERNAL_ERROR, messageOf(error));
    } finally {
      if (this.#controllers.get(key) === controller) this.#controllers.delete(key);
    }
  }

  /** Passes on a notification or a response. */
  tell(frame: Frame): void {
    const { requestId } = paramsOf(frame);
    const cancels = frame.message.method === 'notifications/cancelled' && typeof requestId !== 'object';
    const controller = cancels ? this.#controllers.get(JSON.stringify(requestId)) : undefined;
    if (controller === undefined) this.#upstream.send(frame);
    else controller.abort(frame);
  }
}
