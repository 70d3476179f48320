import OpenAI, { APIConnectionError, APIConnectionTimeoutError, APIError } from 'openai';
import { messageOf } from '../../record/errors.ts';
import type { JsonObject } from '../../record/json.ts';
import type { Api, ModelRequest } from '../../record/model.ts';
import { bodyText } from '../body-text.ts';
import { type Endpoint, parseBaseUrl } from './address.ts';
import { httpFetch, MAX_REPLY_BYTES, OversizedReply } from './http-fetch.ts';
import { type Attempt, type HttpAnswer, readAnswer } from './read-answer.ts';
import type { Trouble } from './trouble.ts';

const PATHS: Readonly<Record<Api, string>> = { chat: '/chat/completions', responses: '/responses' };
const NEVER_CONNECTED =
  /^(ECONNREFUSED|ENOTFOUND|EAI_|E(HOST|NET)UNREACH|EADDRNOTAVAIL|EPROTO|ERR_(SSL|TLS))|CERT|SIGN/;
const MAX_TIMER_MS = 2 ** 31 - 1;
/** Shorter keys are stand-ins such as `ollama`, which a reply may hold by chance. */
const MIN_SECRET_CHARS = 12;
const HIDDEN_KEY = '[key]';

class StatusError extends APIError<number, Headers> {
  text = '';
}

type RequestOptions = Parameters<OpenAI['buildRequest']>[0];
type BuiltRequest = ReturnType<OpenAI['buildRequest']>;

class Client extends OpenAI {
  readonly #templates = new Map<string, BuiltRequest>();

  /** Only the body differs between requests, and building the headers anew is a tenth of what one costs. */
  override async buildRequest({ body, signal, ...options }: RequestOptions): BuiltRequest {
    const template = this.#templates.get(options.path) ?? this.#templateFor(options);
    this.#templates.set(options.path, template);
    const { req, url, timeout } = await template;
    return { url, timeout, req: { ...req, body: bodyText(body as JsonObject), signal: signal ?? null } };
  }

  /** Its headers are a plain object, which is quicker to walk through, and say nothing about the user's machine. */
  async #templateFor(options: RequestOptions): BuiltRequest {
    const built = await super.buildRequest({ ...options, body: {} });
    const headers = Object.fromEntries([...built.req.headers].filter(([name]) => !name.startsWith('x-stainless-')));
    return { ...built, req: { ...built.req, headers: headers as unknown as Headers } };
  }

  /** The stock client keeps only a top-level `error`, and Gemini, Mistral and vLLM have none. */
  protected override makeStatusError(
    status: number,
    json: object,
    text: string | undefined,
    headers: Headers,
  ): APIError {
    return Object.assign(new StatusError(status, undefined, 'refused', headers), {
      text: text ?? JSON.stringify(json),
    });
  }
}

/** Makes single attempts. Nothing that it returns holds the key. */
export class EndpointClient {
  readonly #client: OpenAI;
  readonly #key: string;
  readonly #timeoutSeconds: number;

  constructor({ baseUrl, apiKey }: Endpoint, timeoutSeconds: number) {
    const url = parseBaseUrl(baseUrl);
    this.#key = apiKey?.trim() ?? '';
    this.#timeoutSeconds = timeoutSeconds;
    this.#client = new Client({
      baseURL: url.origin + url.pathname,
      ...(url.search !== '' && { defaultQuery: Object.fromEntries(url.searchParams) }),
      apiKey: this.#key || 'none',
      // Its own retries would repeat a spent quota and obey a Retry-After of days.
      maxRetries: 0,
      timeout: Math.min(Math.ceil(timeoutSeconds * 1000), MAX_TIMER_MS),
      fetch: httpFetch,
      logLevel: 'off',
      defaultHeaders: { 'user-agent': 'faultsieve' },
    });
  }

  async attempt({ api, body }: ModelRequest, signal: AbortSignal): Promise<Attempt> {
    let answer: HttpAnswer;
    try {
      const response = await this.#client.post(PATHS[api], { body, signal }).asResponse();
      answer = { status: response.status, headers: response.headers, text: await response.text() };
    } catch (error) {
      signal.throwIfAborted();
      if (!(error instanceof StatusError)) return { trouble: this.#transportTrouble(error) };
      answer = error;
    }
    const { status, headers, text } = answer;
    return readAnswer(api, { status, headers, text: this.#withoutKey(text, status) });
  }

  #withoutKey(text: string, status: number): string {
    if (this.#key.length < (status < 300 ? MIN_SECRET_CHARS : 4)) return text;
    return text.replaceAll(this.#key, HIDDEN_KEY).replaceAll(this.#key.replaceAll('/', '\\/'), HIDDEN_KEY);
  }

  #transportTrouble(error: unknown): Trouble {
    if (error instanceof APIConnectionTimeoutError) {
      return { kind: 'timeout', detail: `no whole reply within ${this.#timeoutSeconds} s (see --request-timeout)` };
    }
    if (!(error instanceof APIConnectionError)) throw error;
    if (error.cause instanceof OversizedReply) {
      return { kind: 'request', detail: `a reply of more than ${MAX_REPLY_BYTES / 2 ** 20} MiB` };
    }
    const code = (error.cause as NodeJS.ErrnoException | undefined)?.code ?? '';
    return NEVER_CONNECTED.test(code)
      ? { kind: 'unreachable', detail: `no connection (${code})` }
      : { kind: 'transient', detail: `a broken connection (${code || messageOf(error.cause)})` };
  }
}
