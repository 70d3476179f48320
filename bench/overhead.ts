/** What injecting, judging and storing add to the requests themselves: npx tsx bench/overhead.ts [plans] [rounds] */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { ChatRequest, SimulatedModel } from '../src/index.ts';
import shop from '../tasks/shop/index.ts';
import { startModelServer } from '../test/support/model-server.ts';
import { campaign, FOLDER, type Measured, median, node, sizeArgument, verdict } from './campaign/rig.ts';

const plans = sizeArgument('plans', 1000);
const rounds = sizeArgument('rounds', 15, 1);
const BARE_LOOP = fileURLToPath(new URL('campaign/bare-loop.mjs', import.meta.url));

// The model answers from memory after a first, unmeasured run. A slower one would hide the overhead.
const remembered = new Map<string, Awaited<ReturnType<SimulatedModel>>>();
let asked: ChatRequest[] | undefined;
const server = await startModelServer(
  async (request, random) => {
    asked?.push(request);
    const key = JSON.stringify(request.messages);
    const reply = remembered.get(key) ?? (await shop.simulated?.careful?.(request, random)) ?? '';
    remembered.set(key, reply);
    return reply;
  },
  { keep: false, repeatable: true },
);

for (const [title, sharing] of [
  ['every turn asked', ' --no-share'],
  ['replies shared', ''],
]) {
  const flags = `--model careful --base-url ${server.url} --strategy random2 --pairs ${plans}${sharing}`;
  asked = [];
  const { usage } = (await campaign(`record${sharing?.trim()}`, flags)).summary;
  const file = join(FOLDER, 'requests.jsonl');
  writeFileSync(file, asked.map((request) => JSON.stringify(request)).join('\n'));
  const requests = asked.length;
  asked = undefined;

  const [ours, bare]: [Measured[], Measured[]] = [[], []];
  for (let round = 0; round < rounds; round++) {
    const before = server.requests;
    ours.push(await campaign(`round${round}${sharing?.trim()}`, flags));
    bare.push(await node([BARE_LOOP, server.url, file, '8']));
    if (server.requests - before !== 2 * requests) throw new Error('The two sides did not make the same requests.');
  }
  const [time, bareTime] = [ours, bare].map((runs) => median(runs.map((run) => run.seconds))) as [number, number];
  const [cpu, bareCpu] = [ours, bare].map((runs) => median(runs.map((run) => run.cpuSeconds))) as [number, number];
  const peak = Math.max(...ours.map((run) => run.peakMiB));
  console.log(`${title}: ${usage.trials} trials, ${requests} requests; whole processes, median of ${rounds}`);
  console.log(`  faultsieve run ${time.toFixed(2)} s (${cpu.toFixed(2)} s of CPU)`);
  console.log(`  bare client    ${bareTime.toFixed(2)} s (${bareCpu.toFixed(2)} s of CPU)`);
  verdict(time <= 1.5 * bareTime, `${(time / bareTime).toFixed(2)} times the bare client's time`, 'at most 1.5');
  verdict(peak < 200, `${peak.toFixed(0)} MiB at the peak`, 'under 200');
}
await server.close();
