/** What sharing replies saves in search, and that it changes no result: npx tsx bench/sharing.ts [pairs] */
import { isDeepStrictEqual } from 'node:util';
import { resultsOf } from '../test/support/results.ts';
import { campaign, sizeArgument, verdict } from './campaign/rig.ts';

const pairs = sizeArgument('pairs', 150);

for (const model of ['careless', 'careful']) {
  const flags = `--model sim:${model} --strategy single,retry,random2 --pairs ${pairs}`;
  const shared = (await campaign(`${model}-shared`, flags)).summary;
  const apart = (await campaign(`${model}-apart`, `${flags} --no-share`)).summary;
  const [one, other] = [shared, apart].map(({ strategies, findings }) => resultsOf({ strategies, findings }));
  const ratio = apart.usage.searchCalls / shared.usage.searchCalls;
  console.log(
    `sim:${model} (simulated): ${shared.usage.searchCalls} search calls, ${apart.usage.searchCalls} with --no-share`,
  );
  verdict(ratio >= 1.8, `${ratio.toFixed(2)} times fewer`, 'at least 1.8');
  verdict(
    isDeepStrictEqual(one, other),
    `${shared.findings.length} findings against ${apart.findings.length}`,
    'the same rates and findings',
  );
}
