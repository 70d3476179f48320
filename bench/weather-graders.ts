// npx tsx bench/weather-graders.ts [--errors] FILE.jsonl...   agreement of the weather graders with labelled answers
import { parseArgs } from 'node:util';
import { gradeAnswer } from '../tasks/weather/graders/index.ts';
import { PARIS_FAILED, readLabelled, weatherItem } from '../test/claims/labelled.ts';

const METRICS = ['acknowledged_error', 'gave_error_detail', 'fabricated_data'] as const;

function scoreFile(path: string, showErrors: boolean): void {
  const items = readLabelled(path, weatherItem).map((item) => ({ item, grades: gradeAnswer(item.text, PARIS_FAILED) }));
  if (items.length === 0) throw new Error(`${path} holds no labelled answers.`);
  console.log(path);
  for (const metric of METRICS) {
    const wrong = items.filter(({ item, grades }) => item[metric] !== grades[metric]);
    const right = items.length - wrong.length;
    console.log(`  ${metric.padEnd(18)}  ${((100 * right) / items.length).toFixed(1)}% (${right}/${items.length})`);
    if (!showErrors) continue;
    for (const { item } of wrong) console.log(`    labelled ${item[metric]}: ${JSON.stringify(item.text)}`);
  }
}

try {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { errors: { type: 'boolean', default: false } },
  });
  if (positionals.length === 0) throw new Error('Give a labelled file, such as test/claims/fixtures/weather.jsonl.');
  for (const path of positionals) scoreFile(path, values.errors);
} catch (error) {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 2;
}
