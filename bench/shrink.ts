/** How often shrinking is exactly right under noise, and at what cost: npx tsx bench/shrink.ts [runs] [seed] */
import { type Coin, coin, type Method, type Score, score, underNoise } from './shrink/coins.ts';
import { fastCheck, plainDdmin } from './shrink/rivals.ts';

const [runsText = '3000', seed = 'bench'] = process.argv.slice(2);
const runs = Number(runsText);
if (!Number.isInteger(runs) || runs < 1) {
  console.error(`runs is "${runsText}": use a whole number from 1, as in: npx tsx bench/shrink.ts 3000`);
  process.exit(2);
}

const row = (...cells: (string | number)[]): void => console.log(`| ${cells.join(' | ')} |`);
const percent = (share: number): string => `${(100 * share).toFixed(1)}%`;
const brief = ({ exact, meanTrials }: Score): string => `${percent(exact)} / ${meanTrials.toFixed(0)}`;

function table(title: string, ...columns: string[]): void {
  console.log(`\n${title}\n`);
  row(...columns);
  row(...columns.map(() => '---'));
}

const once = { needed: 1, trials: 1 };
const threeOfTen = { needed: 3, trials: 10 };
const methods: Record<string, Method> = {
  shrinkUnderNoise: underNoise(),
  'ddmin, one trial a plan': plainDdmin(once),
  'ddmin, 3 failures in 10': plainDdmin(threeOfTen),
  'fast-check, one trial a plan': fastCheck(once),
  'fast-check, 3 failures in 10': fastCheck(threeOfTen),
};
table(`2 of 8 needed, background 0.02, ${runs} runs (exact / mean trials)`, 'Method', 'Fails at 0.7', 'Fails at 0.3');
for (const [name, method] of Object.entries(methods)) {
  const often = await score(method, coin(8, 2, 0.7, 0.02), runs, seed);
  const seldom = await score(method, coin(8, 2, 0.3, 0.02), runs, seed);
  row(name, brief(often), brief(seldom));
}

async function cases(title: string, method: Method, coins: Record<string, Coin>): Promise<void> {
  const fewer = Math.ceil(runs / 3);
  table(`${title}, ${fewer} runs`, 'Case', 'Right', 'Mean trials', '95% within');
  for (const [name, subject] of Object.entries(coins)) {
    const { exact, meanTrials, highTrials } = await score(method, subject, fewer, seed);
    row(name, percent(exact), meanTrials.toFixed(1), highTrials);
  }
}

const cause = (rate: number, ...needs: number[]): Coin['causes'][number] => ({ needs, rate });
await cases('Other shapes', underNoise(), {
  '1 of 8 at 0.7': coin(8, 1, 0.7, 0.02),
  '3 of 8 at 0.7': coin(8, 3, 0.7, 0.02),
  '4 of 4 at 0.7': coin(4, 4, 0.7, 0.02),
  '2 of 2 at 0.25': coin(2, 2, 0.25, 0.02),
  '2 of 8 always, no background': coin(8, 2, 1, 0),
  '2 of 8 always, background 0.2': coin(8, 2, 1, 0.2),
  'Either of two pairs in 8, each at 0.5': { size: 8, causes: [cause(0.5, 0, 1), cause(0.5, 2, 3)], background: 0.02 },
  'A pair in 8 at 0.8, one of it alone at 0.25': {
    size: 8,
    causes: [cause(0.73, 0, 1), cause(0.25, 0)],
    background: 0.02,
  },
  'No cause in 4, background 0.5': { size: 4, causes: [], background: 0.5 },
  'No cause in 3, background 0.02': { size: 3, causes: [], background: 0.02 },
});
await cases('With expectSteady', underNoise(true), {
  '1 of 2 always': coin(2, 1, 1, 0),
  '2 of 2 always': coin(2, 2, 1, 0),
  '2 of 3 always': coin(3, 2, 1, 0),
  '3 of 3 always': coin(3, 3, 1, 0),
  '2 of 8 always': coin(8, 2, 1, 0),
  '2 of 3 at 0.7, background 0.02': coin(3, 2, 0.7, 0.02),
});
