import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { fileURLToPath } from 'node:url';
import { Client as NewClient, StreamableHTTPClientTransport as NewHttp } from '@modelcontextprotocol/client';
import { StdioClientTransport as NewStdio } from '@modelcontextprotocol/client/stdio';
import { toNodeHandler } from '@modelcontextprotocol/node';
import { Client as OldClient } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport as OldStdio } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport as OldHttp } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { ElicitRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { createMcpHandler } from '@modelcontextprotocol/server';
import { onTestFinished } from 'vitest';
import { counterServers } from './fixtures/sdk-server.mjs';

export const FIXTURES = fileURLToPath(new URL('fixtures', import.meta.url));
export const plainServer = (...args) => [process.execPath, `${FIXTURES}/plain-server.mjs`, ...args];
export const sdkServer = (...args) => [process.execPath, `${FIXTURES}/sdk-server.mjs`, ...args];

/** An official client of one era, connected to a URL or a command. With `asked`, it takes a server's questions. */
export async function connect(era, target, { asked = undefined } = {}) {
  const info = { name: 'test', version: '1' };
  const capabilities = asked ? { elicitation: { form: {} } } : {};
  const client =
    era === 'old'
      ? new OldClient(info, { capabilities })
      : new NewClient(info, {
          capabilities,
          versionNegotiation: { mode: era === 'new' ? { pin: '2026-07-28' } : 'auto' },
        });
  if (asked) {
    client.setRequestHandler(era === 'old' ? ElicitRequestSchema : 'elicitation/create', ({ params }) => {
      asked.push(params.message);
      return { action: 'accept', content: {} };
    });
  }
  const [Http, Stdio] = era === 'old' ? [OldHttp, OldStdio] : [NewHttp, NewStdio];
  onTestFinished(() => client.close());
  await client.connect(
    typeof target === 'string'
      ? new Http(new URL(target))
      : new Stdio({ command: target[0], args: target.slice(1), stderr: 'ignore' }),
  );
  const call = (name, args = {}, options = undefined) =>
    era === 'old'
      ? client.callTool({ name, arguments: args }, undefined, options)
      : client.callTool({ name, arguments: args }, options);
  return { client, call, text: async (name, args = {}) => (await call(name, args)).content[0].text };
}

export async function listen(handler) {
  const server = createServer(handler);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.close();
    server.closeAllConnections();
  });
  return `http://127.0.0.1:${server.address().port}/mcp`;
}

export function sdkServerOverHttp(onRequest = (_request) => {}) {
  const handle = toNodeHandler(createMcpHandler(counterServers()));
  return listen((request, response) => {
    onRequest(request);
    handle(request, response);
  });
}

export function isRunning(pid) {
  try {
    process.kill(pid, 0);
    // In a container, nobody may be there to reap a killed orphan.
    return process.platform !== 'linux' || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}
