import { Agent, type IncomingMessage, request } from 'node:http';
import { json } from 'node:stream/consumers';
import { UsageError } from '../../record/errors.ts';
import type { Offer } from './protocol.ts';
import { MAX_MESSAGE_MIB, type Routes } from './worker-gateway.ts';

/** Not `fetch`, which gives up after five minutes: a question may wait longer for its turn at a slow provider. */
const agent = new Agent({ keepAlive: true });

/** Says something to a coordinator. It rejects with a `UsageError` only where saying it again cannot help. */
export async function callGateway<Route extends keyof Routes>(
  { gateway, token }: Offer,
  route: Route,
  message: Parameters<Routes[Route]>[0],
  signal: AbortSignal,
): Promise<Awaited<ReturnType<Routes[Route]>>> {
  const body = Buffer.from(JSON.stringify(message));
  if (body.length > MAX_MESSAGE_MIB * 2 ** 20) {
    throw new UsageError(`A trial is larger than the ${MAX_MESSAGE_MIB} MiB that a worker can send.`);
  }
  const headers = { authorization: `Bearer ${token}`, 'content-length': body.length };
  const response = await new Promise<IncomingMessage>((resolve, reject) => {
    request(`${gateway}/${route}`, { method: 'POST', headers, agent, signal }, resolve).on('error', reject).end(body);
  });
  const answer = await json(response);
  if (response.statusCode !== 200) throw new Error(`it answered with the status ${response.statusCode}`);
  return answer as Awaited<ReturnType<Routes[Route]>>;
}
