import { request as httpRequest, type IncomingMessage, type RequestOptions } from 'node:http';
import { request as httpsRequest } from 'node:https';
import { urlToHttpOptions } from 'node:url';

export const MAX_REPLY_BYTES = 16 * 2 ** 20;
/** Providers send dozens, and the client walks through each one that it is given. */
const HEADERS_READ = ['retry-after', 'retry-after-ms', 'location'];
const NO_HEADERS = new Headers();

export class OversizedReply extends Error {
  override readonly name = 'OversizedReply';
}

const targets = new Map<string, RequestOptions>();

function targetOf(url: string): RequestOptions {
  const target = targets.get(url) ?? urlToHttpOptions(new URL(url));
  targets.set(url, target);
  return target;
}

function wholeResponse({ statusCode = 0, headers: all }: IncomingMessage, body: Buffer): Response {
  const headers = HEADERS_READ.flatMap((name) => (name in all ? [[name, String(all[name])]] : []));
  // All that the client and we read of a response. A real one, with a stream for its body, costs more than the request.
  const response: Pick<Response, 'ok' | 'status' | 'headers' | 'text'> = {
    ok: statusCode >= 200 && statusCode < 300,
    status: statusCode,
    headers: headers.length === 0 ? NO_HEADERS : new Headers(headers),
    text: async () => body.toString(),
  };
  return response as Response;
}

/**
 * A `fetch` for the openai client that resolves only once the whole body is in, so that the client's timeout covers
 * it. Node's own gives up after five minutes whatever the timeout, reads bodies of any size, and follows redirects.
 * The headers must be a plain object.
 */
export function httpFetch(url: string | URL | Request, init: RequestInit = {}): Promise<Response> {
  return new Promise((resolve, reject) => {
    const { protocol, hostname, port, path } = targetOf(String(url));
    const request = protocol === 'https:' ? httpsRequest : httpRequest;
    const headers = init.headers as Record<string, string>;
    const outgoing = request({ hostname, port, path, method: init.method, headers }, (incoming) => {
      const chunks: Buffer[] = [];
      let size = 0;
      incoming.on('error', reject);
      incoming.on('data', (chunk: Buffer) => {
        chunks.push(chunk);
        size += chunk.length;
        if (size > MAX_REPLY_BYTES) giveUp(new OversizedReply());
      });
      incoming.on('end', () => {
        try {
          resolve(wholeResponse(incoming, Buffer.concat(chunks)));
        } catch (error) {
          reject(error);
        }
      });
    });
    function giveUp(reason: unknown): void {
      reject(reason);
      outgoing.destroy();
    }
    init.signal?.addEventListener('abort', () => giveUp(init.signal?.reason));
    outgoing.on('error', reject);
    outgoing.end(init.body);
  });
}
