import type { Count } from '../stats/count.ts';
import { type Status, verdictOf } from '../stats/verdict.ts';
import { attributeAll, type Blame, type Circumstances } from './attribution.ts';
import { type Failure, groupsOf } from './causes.ts';

/** A failure with all that any version of the rules groups by. */
export interface Groupable extends Failure {
  task: string;
  /** In its fresh trials. */
  rate: number;
  /** The tools that the agent called in the example, in order. */
  behaviour: readonly string[];
}

/** How counts become findings. A stored campaign names its version, so that its report never changes under it. */
export interface Rules {
  statusOf(fresh: Count, control: Count): Status;
  /** Whether a plan is shown to fail less without one of its faults. */
  isNeeded(whole: Count, without: Count): boolean;
  /** Whose problem these failing trials are, and the position of one that shows it. */
  blame(trials: readonly Circumstances[]): Blame & { at: number };
  groupsOf(findings: readonly Groupable[]): string[];
  /** A lead is a finding for each status among its checks. */
  splitsLeads: boolean;
}

export const CURRENT_RULES: Rules = {
  statusOf: verdictOf,
  isNeeded: (whole, without) => verdictOf(whole, without) !== 'unconfirmed',
  blame: attributeAll,
  groupsOf,
  splitsLeads: false,
};
