import { groups } from 'd3-array';
import { designOf } from '../../analysis/comparison/summarize.ts';
import { isBacked } from '../../analysis/findings.ts';
import type { Finding } from '../../analysis/summary.ts';
import type { Arm } from '../../record/comparison.ts';
import { UsageError } from '../../record/errors.ts';
import type { StoredCampaign } from '../../store/campaign.ts';
import type { Store } from '../../store/store.ts';
import type { Wanted } from '../compare/design.ts';
import { type Cell, changesBetween, nameWithin, slugOf } from './cells.ts';

export type Axis = 'model' | 'prompt';

/** One model with one prompt. Seeds make no axis: they are the same agent, searched in other ways. */
export interface GridArm {
  model: string;
  prompt: string;
  /** One for each seed. */
  cells: [Cell, ...Cell[]];
}

/** The arms that differ along one axis only, and so make a comparison. */
export interface GridLine {
  /** Of the stored comparison. */
  name: string;
  axis: Axis;
  /** The prompt that its models share, or the model that its prompts share. */
  shared: string;
  /** The first is the reference. Each is the same object in every line that has it. */
  arms: GridArm[];
}

/** None unless the batch asks for comparisons. */
export function linesOf(batch: string, cells: readonly Cell[]): GridLine[] {
  if (cells[0]?.membership.compare === undefined) return [];
  const arms = groups(cells, ({ membership }) => JSON.stringify([membership.model, membership.prompt])).map(
    ([, group]): GridArm => {
      const seeds = group as GridArm['cells'];
      return { model: seeds[0].membership.model, prompt: seeds[0].membership.prompt, cells: seeds };
    },
  );
  const along = (axis: Axis, other: Axis): GridLine[] =>
    groups(arms, (arm) => arm[other])
      .filter(([, line]) => line.length > 1)
      .map(([shared, line]) => ({ name: nameWithin(batch, `${axis}s`, slugOf(shared)), axis, shared, arms: line }));
  return [...along('model', 'prompt'), ...along('prompt', 'model')];
}

export function armOf(arm: GridArm, axis: Axis): Arm {
  const { subject, method } = arm.cells[0].settings;
  return { name: arm[axis], subject, temperature: method.confirmTemperature };
}

export function cellsOf({ arms }: GridLine): Cell[] {
  return arms.flatMap(({ cells }) => cells);
}

/** The comparisons that have begun, by name. */
export function storedLines(store: Store, lines: readonly GridLine[]): Map<string, StoredCampaign> {
  const names = new Set(store.names('compare'));
  const stored = lines.filter(({ name }) => names.has(name)).map(({ name }) => store.campaign(name));
  return new Map(stored.filter(({ row }) => row.comparison !== null).map((campaign) => [campaign.row.name, campaign]));
}

/** Refuses, before anything is spent, a comparison that would mix the trials of two agents under one name. */
export function checkLines(store: Store, lines: readonly GridLine[]): void {
  const [campaigns, stored] = [new Set(store.names('run')), storedLines(store, lines)];
  for (const { name, axis, arms } of lines) {
    const campaign = stored.get(name);
    const hasChanged = (arm: GridArm): boolean => {
      const { settings } = arm.cells[0];
      const earlier = campaign && designOf(campaign).arms.find((one) => one.name === arm[axis]);
      if (earlier === undefined) return false;
      const method = { ...settings.method, confirmTemperature: earlier.temperature };
      return changesBetween({ ...settings, subject: earlier.subject, method }, settings).length > 0;
    };
    if (campaigns.has(name) || arms.some(hasChanged)) {
      throw new UsageError(`${store.path} has ${name} already, with other settings. Give the batch another --name.`);
    }
  }
}

/**
 * One plan for each cause that each arm showed, since one agent may never reach the plan that broke another. `earlier`
 * plans stay, or a plan could leave Holm's family after its results were seen.
 */
export function plansOf(line: GridLine, findingsOf: (cell: Cell) => Finding[], earlier: readonly Wanted[]): Wanted[] {
  const wanted = earlier.filter(({ plan }) => plan !== '');
  const isWanted = ({ task, plan, checks }: Finding): boolean =>
    wanted.some(
      (one) => one.task === task && one.plan === plan && checks.every((check) => one.checks?.includes(check)),
    );
  for (const { cells } of line.arms) {
    for (const [, findings] of groups(cells.flatMap(findingsOf).filter(isBacked), ({ group }) => group)) {
      const { task, plan, checks } = findings[0] as Finding;
      if (!findings.some(isWanted)) wanted.push({ task, plan, checks });
    }
  }
  return wanted;
}
