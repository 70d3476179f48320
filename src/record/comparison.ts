import type { Subject } from './settings.ts';

export interface Arm {
  name: string;
  subject: Subject;
  temperature: number;
}

/** A plan that every arm runs. */
export interface Target {
  task: string;
  plan: string;
  /** The checks that it is there to test. */
  checks: string[];
  /** The suite's metrics get rows too. */
  measured: boolean;
}

export interface Neighbour extends Target {
  /** The fixed plans that it lies next to. */
  neighbourOf: string[];
}

/** A comparison as it is laid down before its first trial. Only `neighbours` is filled in later. */
export interface Design {
  /** The first is the reference. */
  arms: Arm[];
  targets: Target[];
  neighbours: Neighbour[];
  /** Those that every arm's suite has. */
  checks: string[];
  /** Likewise, each with the value that one hopes for. */
  metrics: Record<string, boolean>;
  /** For each arm and plan. */
  trials: number;
  notes: string[];
}

/** How many tests share the chance of a false verdict. */
export function familySizeOf({ arms, targets }: Pick<Design, 'arms' | 'targets'>): number {
  return (arms.length - 1) * targets.reduce((sum, { checks }) => sum + checks.length, 0);
}

export function targetKey({ task, plan }: { task: string; plan: string }): string {
  return JSON.stringify([task, plan]);
}
