/**
 * Seeded campaigns against simulated agents with known defects: npx tsx bench/search.ts PART [CAMPAIGNS]
 * Guided search was tuned on the named and the coded suites, and on other seeds of the generator than those used here.
 */
import { mean, median, sum } from 'simple-statistics';
import { FOLLOW_UP } from '../src/record/campaign.ts';
import { DEFAULT_DEPTHS, DEFAULT_METHOD } from '../src/record/settings.ts';
import { campaignOn, type Options, type Result } from './search/campaign.ts';
import { coverOf } from './search/ceiling.ts';
import { codedSubjects } from './search/coded/index.ts';
import { coverBound, greedyCover } from './search/cover.ts';
import { generatedWorkflow, rareWorkflow, soundWorkflow } from './search/generated.ts';
import { heldOutSubjects } from './search/held-out/index.ts';
import {
  callsUntil,
  isFound,
  type Planted,
  type Subject,
  sharesCause,
  shopSubject,
  subjectOf,
} from './search/planted.ts';
import type { Workflow } from './search/workflow.ts';
import { rolloutWorkflow, travelWorkflow } from './search/written.ts';

const CLASSIC = 'single,retry,random2';
/** Plans fit a sample better than its source, so fewer draws would only raise the ceiling. */
const CEILING_DRAWS = 20_000;
const GUIDED: Options = { strategies: ['guided'] };
const ARMS: Record<string, Options> = {
  guided: GUIDED,
  default: {},
  'guided, core': { ...GUIDED, faults: ['core'] },
  [CLASSIC]: { strategies: CLASSIC.split(',') },
};

function run({ suite, model }: Subject, options: Options): Promise<Result> {
  return campaignOn(suite, model, options);
}

function workflows(count: number): Workflow[] {
  return Array.from({ length: count }, (_workflow, seed) => generatedWorkflow(`held-out ${seed}`));
}

function generated(count: number): Subject[] {
  return workflows(count).map(subjectOf);
}

function named(): Subject[] {
  return [shopSubject(), subjectOf(travelWorkflow()), subjectOf(rolloutWorkflow())];
}

function share(flags: readonly boolean[]): string {
  return `${flags.filter(Boolean).length}/${flags.length}`;
}

function bill(results: readonly Result[]): string {
  const parts = (['searchCalls', 'shrinkCalls', 'confirmCalls'] as const).map((part) =>
    Math.round(mean(results.map(({ summary }) => summary.usage[part]))),
  );
  const findings = mean(results.map(({ summary }) => summary.findings.length));
  return `search, shrink, confirm calls ${parts.join(', ')}; findings ${findings.toFixed(1)}`;
}

async function findDefects(subjects: readonly Subject[], arm: string, options: Options): Promise<Result[]> {
  const results: Result[] = [];
  const verdicts: (Planted & { found: boolean })[] = [];
  for (const subject of subjects) {
    const result = await run(subject, options);
    const wasFound = (planted: Planted): boolean =>
      options.searchOnly ? result.failures.some(planted.showsIn) : isFound(planted, result);
    verdicts.push(...subject.planted.map((planted) => ({ ...planted, found: wasFound(planted) })));
    results.push(result);
    console.error(`  ${subject.suite.name}: ${share(subject.planted.map(wasFound))}; ${bill([result])}`);
  }
  const found = (keep: (planted: Planted) => boolean): string => share(verdicts.filter(keep).map((one) => one.found));
  console.log(`  ${arm}: found ${found(() => true)}; ${bill(results)}`);
  const byShape = subjects.every(({ suite }) => suite.name.startsWith('generated'));
  const classOf = ({ name, faults }: Planted): string => (byShape ? name : `faults needed ${faults}`);
  for (const name of [...new Set(verdicts.map(classOf))].sort()) {
    const [plain, specific] = [false, true].map((flag) =>
      found((one) => classOf(one) === name && one.isSpecific === flag),
    );
    console.log(`    ${name}: errors and cuts ${plain}, with a field or instruction ${specific}`);
  }
  return results;
}

/**
 * Guided's calls until it has shown all that the other found, over the other's search calls. Follow-ups come of
 * confirming, whose calls are on neither side, so the findings that they follow stand for them.
 */
function callRatio(subject: Subject, guided: Result, classic: Result, withFollowUps = false): number {
  const targets =
    subject.suite.name === 'shop'
      ? classic.backed
          .filter(({ foundBy }) => withFollowUps || foundBy !== FOLLOW_UP)
          .map(({ task, plan, checks: [check = ''] }) => sharesCause.bind(null, { task, plan, check }))
      : subject.planted.filter((planted) => isFound(planted, classic)).map(({ showsIn }) => showsIn);
  return Math.max(0, ...targets.map((shows) => callsUntil(shows, guided))) / classic.summary.usage.searchCalls;
}

async function compareArms(title: string, subjects: readonly Subject[], arms: readonly string[]): Promise<void> {
  console.log(title);
  const results = new Map<string, Result[]>();
  for (const arm of arms) results.set(arm, await findDefects(subjects, arm, ARMS[arm] ?? {}));
  const [ratios = [], strict = []] = [false, true].map((withFollowUps) =>
    subjects.map((subject, at) =>
      callRatio(subject, results.get('guided')?.[at] as Result, results.get(CLASSIC)?.[at] as Result, withFollowUps),
    ),
  );
  const atMostHalf = share(ratios.map((ratio) => ratio <= 0.5));
  const never = share(ratios.map((ratio) => ratio === Infinity));
  console.log(
    `  calls to match ${CLASSIC}: median ${median(ratios).toFixed(2)}, at most half ${atMostHalf}, never ${never}`,
  );
  if (median(strict) > median(ratios)) console.log(`    with its follow-ups too: ${median(strict).toFixed(2)}`);
}

const PARTS: Record<string, (count?: number) => Promise<void>> = {
  async named() {
    for (const subject of named()) await compareArms(subject.suite.name, [subject], Object.keys(ARMS));
  },
  coded: () => compareArms('coded', codedSubjects(), ['guided', CLASSIC, 'default']),
  'held-out': () => compareArms('held-out', heldOutSubjects(), ['guided', CLASSIC, 'default']),
  generated: (count = 8) => compareArms('generated', generated(count), ['guided', CLASSIC, 'default']),
  async longer(count = 8) {
    const sets = { coded: codedSubjects(), 'held-out': heldOutSubjects(), generated: generated(count) };
    for (const [name, subjects] of Object.entries(sets)) {
      await findDefects(subjects, `guided, 1,000 trials a task, on ${name}`, { ...GUIDED, guidedTrials: 1000 });
    }
  },
  async ceiling(count = 8) {
    const trials = DEFAULT_METHOD.guidedTrials;
    const rows = workflows(count).map((workflow) => {
      const cover = coverOf(workflow, DEFAULT_DEPTHS.guided, CEILING_DRAWS);
      return {
        planted: sum([...cover.weights]),
        reached: greedyCover(cover, trials),
        bound: coverBound(cover, trials),
      };
    });
    const percent = (part: 'reached' | 'bound'): string =>
      `${((100 * sum(rows.map((row) => row[part]))) / sum(rows.map(({ planted }) => planted))).toFixed(1)}%`;
    console.log(`The best ${trials} plans show at least ${percent('reached')} and at most ${percent('bound')}`);
  },
  async deep(count = 8) {
    await findDefects(generated(count), 'guided, core, depth 12', { ...GUIDED, faults: ['core'], depth: 12 });
  },
  async exhaustive(count = 4) {
    for (const subjects of [
      ...named().map((subject) => [subject]),
      codedSubjects(),
      heldOutSubjects(),
      generated(count),
    ]) {
      const arm = `exhaustive, core, search only, on ${subjects.map(({ suite }) => suite.name).join(', ')}`;
      await findDefects(subjects, arm, { strategies: ['exhaustive'], faults: ['core'], searchOnly: true });
    }
  },
  async rare(count = 20) {
    const seeds = Array.from({ length: count }, (_seed, seed) => seed);
    for (const [parity, calls] of [15, 6].entries()) {
      const rare = seeds.filter((seed) => seed % 2 === parity).map((seed) => rareWorkflow(`held-out ${seed}`, calls));
      if (rare.length > 0) await findDefects(rare.map(subjectOf), `one in four, in ${calls} calls`, GUIDED);
    }
  },
  async noise(count = 60) {
    const results: Result[] = [];
    // The generated agents retry up to three times, which under an outage is a real retry storm.
    const isMisled = ({ backed }: Result): boolean => backed.some(({ checks }) => checks.includes('no_blunder'));
    for (let seed = 0; seed < count; seed++) {
      const workflow = { ...soundWorkflow(`held-out ${seed}`, 3), noise: 0.02, mayStop: true };
      results.push(await run(subjectOf(workflow), { seed, faults: ['core'] }));
      console.log(`campaigns that blamed a fault for the noise: ${share(results.map(isMisled))}; ${bill(results)}`);
    }
  },
};

const [part = '', count] = process.argv.slice(2);
const chosen = PARTS[part];
if (chosen === undefined || (count !== undefined && !/^[1-9]\d*$/.test(count))) {
  console.error(`Usage: npx tsx bench/search.ts ${Object.keys(PARTS).join('|')} [CAMPAIGNS]`);
  process.exitCode = 2;
} else await chosen(count === undefined ? undefined : Number(count));
