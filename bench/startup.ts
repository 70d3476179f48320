/** How long --help and --version take beside an empty Node program: npx tsx bench/startup.ts [rounds] */
import { execFileSync } from 'node:child_process';
import { BIN, ENVIRONMENT, median, sizeArgument, verdict } from './campaign/rig.ts';

const rounds = sizeArgument('rounds', 40);
const commands = [
  ['-e', ''],
  [BIN, '--help'],
  [BIN, '--version'],
].map((args) => ({ args, times: [] as number[] }));

for (let round = 0; round < rounds; round++) {
  for (const { args, times } of commands) {
    const start = performance.now();
    execFileSync(process.execPath, args, { env: ENVIRONMENT });
    times.push(performance.now() - start);
  }
}
const bare = median(commands[0]?.times ?? []);
console.log(`bare Node: ${bare.toFixed(0)} ms, median of ${rounds}`);
for (const { args, times } of commands.slice(1)) {
  const time = median(times);
  verdict(time < 3 * bare, `${args[1]}: ${time.toFixed(0)} ms, ${(time / bare).toFixed(2)} times that`, 'under 3');
}
