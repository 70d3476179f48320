import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { isJsonObject, type JsonObject, parseJson } from '../../record/json.ts';
import { type Api, isSimulated } from '../../record/model.ts';
import type { TrialSpec } from '../../record/trial.ts';
import type { Conversation } from '../conversation.ts';
import { GenerationError } from '../provider.ts';
import { chatEvents } from './chat-events.ts';
import { responsesEvents } from './responses-events.ts';
import { ResponsesOverChat } from './responses-over-chat.ts';
import { trialBody } from './trial-body.ts';

export const MAX_REQUEST_BYTES = 32 * 1024 * 1024;

const APIS_BY_PATH = new Map<string, Api>([
  ['/chat/completions', 'chat'],
  ['/responses', 'responses'],
]);
const LOOPBACK = String.raw`(127\.0\.0\.1|localhost)(:\d+)?`;
const OWN_HOST = new RegExp(`^${LOOPBACK}$`, 'i');
const OWN_ORIGIN = new RegExp(`^https?://${LOOPBACK}$`, 'i');

export interface GatewayOptions {
  spec: TrialSpec;
  conversation: Conversation;
  signal?: AbortSignal | undefined;
  /** The agent wants a turn that it cannot have: `failure` or `outOfTurns` says why. */
  onStop(): void;
  /** Whether any request is waiting for the model. */
  onWaiting(waiting: boolean): void;
}

function sendJson(response: ServerResponse, status: number, body: JsonObject): void {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
}

function refuse(response: ServerResponse, status: number, message: string): void {
  sendJson(response, status, { error: { message, type: 'invalid_request_error', param: null, code: null } });
}

/** Undefined past the limit. The rest is read and dropped, or the client would see a reset and not the reason. */
async function readBody(request: IncomingMessage): Promise<string | undefined> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of request as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size <= MAX_REQUEST_BYTES) chunks.push(chunk);
  }
  return size > MAX_REQUEST_BYTES ? undefined : Buffer.concat(chunks).toString();
}

/**
 * An OpenAI-compatible endpoint on loopback, through which one trial's agent asks its conversation.
 * No header goes further than here, so a key that the agent sends is never forwarded or stored.
 */
export class Gateway {
  /** What went wrong behind the gateway, which is never the agent's fault. */
  failure: { error: unknown } | undefined;
  outOfTurns = false;
  /** A request that the gateway has no way to serve. */
  unserved: string | undefined;
  readonly #options: GatewayOptions;
  readonly #pending = new Set<Promise<JsonObject>>();
  readonly #overChat = new ResponsesOverChat();
  readonly #server = createServer((request, response) => {
    this.#handle(request, response).catch(() => response.destroy());
  });
  #turns = 0;

  private constructor(options: GatewayOptions) {
    this.#options = options;
    // Closing an idle connection just as the agent reuses it would look like a fault that nobody planned.
    this.#server.keepAliveTimeout = 0;
  }

  static async open(options: GatewayOptions): Promise<Gateway> {
    const gateway = new Gateway(options);
    await once(gateway.#server.listen(0, '127.0.0.1'), 'listening');
    return gateway;
  }

  get url(): string {
    return `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}/v1`;
  }

  /** Waits for replies under way: they are paid for, and may yet bring a reason to halt. */
  async close(): Promise<void> {
    const closed = new Promise((resolve) => this.#server.close(resolve));
    this.#server.closeAllConnections();
    await Promise.allSettled([closed, ...this.#pending]);
  }

  async #handle(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { host = '', origin } = request.headers;
    // A web page can reach loopback, also under a name of its own, and would spend the user's money.
    if (!OWN_HOST.test(host) || (origin !== undefined && !OWN_ORIGIN.test(origin))) {
      return refuse(response, 403, 'The Host and Origin headers must name this machine.');
    }
    const path = (request.url ?? '').replace(/\?.*/, '').replace(/^(\/+v1)*\/*/, '/');
    if (request.method === 'GET' && path === '/models') return this.#listModels(response);
    const api = request.method === 'POST' ? APIS_BY_PATH.get(path) : undefined;
    if (api === undefined) {
      this.unserved = `The model gateway serves chat completions and Responses, not ${request.method} ${path.slice(0, 80)}.`;
      return refuse(response, 404, this.unserved);
    }
    const text = await readBody(request);
    if (text === undefined) {
      this.unserved = `The model gateway takes requests of up to ${MAX_REQUEST_BYTES / 2 ** 20} MiB.`;
      return refuse(response, 413, this.unserved);
    }
    const body = parseJson(text);
    if (!isJsonObject(body)) return refuse(response, 400, 'The body must be a JSON object.');
    if (api === 'chat' && !Array.isArray(body.messages)) return refuse(response, 400, 'messages must be a list.');
    return this.#takeTurn(api, body, response);
  }

  #listModels(response: ServerResponse): void {
    const names = [this.#options.spec.model].filter((name) => name !== '');
    const data = names.map((id) => ({ id, object: 'model', created: 0, owned_by: 'faultsieve' }));
    sendJson(response, 200, { object: 'list', data });
  }

  async #takeTurn(api: Api, body: JsonObject, response: ServerResponse): Promise<void> {
    const { spec, onStop, onWaiting } = this.#options;
    this.outOfTurns ||= ++this.#turns > spec.maxTurns;
    // No reply: an agent that got an error would act on it, and the trial would show what we made it do.
    if (this.outOfTurns || this.failure !== undefined) return onStop();

    const asking = this.#ask(api, trialBody(api, body, spec));
    this.#pending.add(asking);
    onWaiting(true);
    try {
      const reply = await asking;
      if (body.stream !== true) return sendJson(response, 200, reply);
      const events = api === 'chat' ? chatEvents(reply, body) : responsesEvents(reply);
      response.writeHead(200, { 'content-type': 'text/event-stream' }).end(events.join(''));
    } catch (error) {
      // The agent would meet this one in production too.
      if (error instanceof GenerationError) return refuse(response, 400, error.message);
      this.failure ??= { error };
      onStop();
    } finally {
      this.#pending.delete(asking);
      onWaiting(this.#pending.size > 0);
    }
  }

  async #ask(api: Api, body: JsonObject): Promise<JsonObject> {
    const { spec, conversation, signal } = this.#options;
    if (api === 'chat' || !isSimulated(spec.model)) return conversation.ask({ api, body }, signal);
    return this.#overChat.answer(body, (chat) => conversation.ask({ api: 'chat', body: chat }, signal));
  }
}
