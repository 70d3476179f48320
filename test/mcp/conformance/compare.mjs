// Scores servers with and without the built proxy before them. usage: compare.mjs CONFORMANCE_PROGRAM
import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { createMcpExpressApp } from '@modelcontextprotocol/sdk/server/express.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { createServer as everythingServer } from '@modelcontextprotocol/server-everything/dist/server/index.js';
import { scenarioServer } from './server.mjs';

const [conformance] = process.argv.slice(2);
const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const proxy = [process.execPath, here('../../../dist/src/cli/main.js'), 'proxy'];

/** The SDK's own transport, on loopback: the HTTP mode of server-everything would listen on every interface. */
async function serveDirectly(newServer) {
  const sessions = new Map();
  const app = createMcpExpressApp().all('/mcp', async (request, response) => {
    let transport = sessions.get(request.headers['mcp-session-id']);
    if (transport === undefined) {
      const onsessioninitialized = (id) => sessions.set(id, transport);
      transport = new StreamableHTTPServerTransport({ sessionIdGenerator: randomUUID, onsessioninitialized });
      await newServer().connect(transport);
    }
    await transport.handleRequest(request, response, request.body);
  });
  const listener = app.listen(0, '127.0.0.1');
  await once(listener, 'listening');
  return `http://127.0.0.1:${listener.address().port}/mcp`;
}

/** Every check with its status, but not the notes that a scenario only logs. */
async function checksAt(url) {
  const folder = mkdtempSync(join(tmpdir(), 'conformance-'));
  try {
    await once(spawn(conformance, ['server', '--url', url, '-o', folder], { stdio: 'ignore' }), 'exit');
    const checks = readdirSync(folder).flatMap((run) =>
      JSON.parse(readFileSync(join(folder, run, 'checks.json'), 'utf8')),
    );
    return checks.filter(({ status }) => status !== 'INFO').map(({ id, status }) => `${id} ${status}`);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

async function checksThrough(upstream) {
  const child = spawn(proxy[0], [...proxy.slice(1), '--listen', '0', ...upstream], {
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  try {
    for await (const line of createInterface({ input: child.stderr })) {
      const url = /http:\/\/127\.0\.0\.1:\d+\/mcp/.exec(line)?.[0];
      if (url !== undefined) return await checksAt(url);
    }
    throw new Error('The proxy did not start.');
  } finally {
    child.kill();
  }
}

const everything = createRequire(import.meta.url).resolve('@modelcontextprotocol/server-everything/dist/index.js');
const SERVERS = [
  ['scenario server', scenarioServer, [here('server.mjs')]],
  ['server-everything', () => everythingServer().server, [everything, 'stdio']],
];

const passed = (checks) => checks.filter((check) => check.endsWith('SUCCESS')).length;
let sound = true;
for (const [name, newServer, script] of SERVERS) {
  const url = await serveDirectly(newServer);
  const direct = await checksAt(url);
  console.log(`${name}, direct: ${passed(direct)} of ${direct.length}`);
  sound &&= passed(direct) > 0;
  const routes = {
    'HTTP to HTTP': ['--url', url],
    'HTTP to stdio': ['--', process.execPath, ...script],
    'HTTP to stdio to HTTP': ['--', ...proxy, '--url', url],
  };
  for (const [route, upstream] of Object.entries(routes)) {
    const relayed = await checksThrough(upstream);
    const lost = direct.filter((check) => !relayed.includes(check));
    const gained = relayed.filter((check) => !direct.includes(check));
    console.log(`${name}, ${route}: ${passed(relayed)} of ${relayed.length}`);
    for (const check of lost) console.log(`  only direct: ${check}`);
    for (const check of gained) console.log(`  only relayed: ${check}`);
    sound &&= lost.length + gained.length === 0;
  }
}
process.exit(sound ? 0 : 1);
