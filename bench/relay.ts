/** What the proxy adds to a direct stdio connection: npm run build && npx tsx bench/relay.ts */
import { mkdtempSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { availableParallelism, loadavg, tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { median, quantile } from 'simple-statistics';

const STARTS = 21;
const WARM_UP_CALLS = 500;
const ROUNDS = 30;
const CALLS_A_ROUND = 100;

const folder = mkdtempSync(join(tmpdir(), 'relay-bench-'));
const main = fileURLToPath(new URL('../dist/src/cli/main.js', import.meta.url));
const memory = createRequire(import.meta.url).resolve('@modelcontextprotocol/server-memory/dist/index.js');
// The plan has the injector count and record every call, and never fires.
const proxy = [main, 'proxy', '--plan', 'read_graph#999999:fail_before'];
const ROUTES: Record<string, string[]> = {
  direct: [memory],
  proxy: [...proxy, '--', process.execPath, memory],
  'proxy with --trace': [...proxy, '--trace', join(folder, 'trace.jsonl'), '--', process.execPath, memory],
};

async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

async function connect(args: string[]): Promise<{ client: Client; startMs: number }> {
  const client = new Client({ name: 'bench', version: '1' });
  const env = { MEMORY_FILE_PATH: join(folder, 'memory.jsonl') };
  const transport = new StdioClientTransport({ command: process.execPath, args, env, stderr: 'ignore' });
  return { client, startMs: await timed(() => client.connect(transport).then(() => client.listTools())) };
}

const call = (client: Client): Promise<number> => timed(() => client.callTool({ name: 'read_graph', arguments: {} }));

function table(title: string, digits: number, samples: Map<string, number[]>): void {
  const direct = median(samples.get('direct') ?? []);
  console.log(`\n| ${title} | median, ms | 90th percentile | added | ratio |\n|---|---|---|---|---|`);
  for (const [route, times] of samples) {
    const cells = [median(times), quantile(times, 0.9), median(times) - direct].map((ms) => ms.toFixed(digits));
    console.log(`| ${route} | ${cells.join(' | ')} | ${(median(times) / direct).toFixed(2)} |`);
  }
}

// The routes take turns, so that a busy moment hits all alike.
const starts = new Map(Object.keys(ROUTES).map((route) => [route, [] as number[]]));
for (let round = 0; round < STARTS; round++) {
  for (const [route, args] of Object.entries(ROUTES)) {
    const { client, startMs } = await connect(args);
    starts.get(route)?.push(startMs);
    await client.close();
  }
}

const calls = new Map(Object.keys(ROUTES).map((route) => [route, [] as number[]]));
const clients = new Map<string, Client>();
for (const [route, args] of Object.entries(ROUTES)) {
  const { client } = await connect(args);
  for (let done = 0; done < WARM_UP_CALLS; done++) await call(client);
  clients.set(route, client);
}
for (let round = 0; round < ROUNDS; round++) {
  for (const [route, client] of clients) {
    for (let done = 0; done < CALLS_A_ROUND; done++) calls.get(route)?.push(await call(client));
  }
}
for (const client of clients.values()) await client.close();
rmSync(folder, { recursive: true });

console.log(`Node ${process.version}, ${availableParallelism()} cores, load ${loadavg()[0]?.toFixed(1)}`);
table(`Start to tool list (${STARTS} starts)`, 0, starts);
table(`One call (${ROUNDS * CALLS_A_ROUND} calls)`, 3, calls);
