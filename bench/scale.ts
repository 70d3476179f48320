/** A campaign against one a tenth of its size: npx tsx bench/scale.ts [plans] */
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { BIN, campaign, FOLDER, node, sizeArgument, verdict } from './campaign/rig.ts';

const plans = sizeArgument('plans', 100_000);

async function measure(name: string, size: number): ReturnType<typeof campaign> {
  const run = await campaign(name, `--model sim:careful --strategy random3 --pairs ${size}`);
  const { trials, modelCalls } = run.summary.usage;
  if (trials < size) throw new Error(`The shop has only ${trials} such plans.`);
  const cost = `${run.seconds.toFixed(1)} s (${run.cpuSeconds.toFixed(1)} s of CPU), ${run.peakMiB.toFixed(0)} MiB`;
  console.log(`${size} plans: ${trials} trials, ${modelCalls} calls of a simulated model, ${cost}`);
  return run;
}

const small = await measure('small', Math.ceil(plans / 10));
const large = await measure('large', plans);
const report = await node([BIN, 'report', 'large', '--db', 'large.db']);
const ratio = large.seconds / small.seconds;
const bytes = statSync(join(FOLDER, 'large.db')).size / large.summary.usage.trials;
verdict(ratio <= 12, `${ratio.toFixed(1)} times the time for 10 times the plans`, 'at most 12');
verdict(large.peakMiB < 400, `${large.peakMiB.toFixed(0)} MiB at the peak`, 'under 400');
verdict(bytes < 3000, `${bytes.toFixed(0)} bytes of store a trial`, 'under 3,000');
verdict(
  report.seconds < 5,
  `report in ${report.seconds.toFixed(1)} s (${report.cpuSeconds.toFixed(1)} s of CPU)`,
  'under 5',
);
