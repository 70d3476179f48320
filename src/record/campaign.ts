import { bySeverity, RETRY_STORM } from './outcome.ts';
import type { Phase } from './trial.ts';

export type CampaignStatus = 'running' | 'complete' | 'stopped' | 'paused';

/** What is kept of a trial beside its record, so that a report can count without opening any. */
export interface TrialEntry {
  key: string;
  phase: Phase;
  /** The strategy or the arm that asked for it; empty otherwise. */
  label: string;
  task: string;
  plan: string;
  temperature: number;
  /** Which trial of this plan it is, from 0. */
  index: number;
  fired: string[];
  allFired: boolean;
  /** The failed checks, apart from the retry storm, which depends on the limit. */
  checks: string[];
  /** How often the most repeated call failed. */
  repeats: number;
  error: string | null;
  sharedReplies: number;
  /** The campaign's paid calls when the trial ended. Unlike the rest, it varies with concurrency. */
  callsSpent: number;
}

export function failedChecks(entry: Pick<TrialEntry, 'checks' | 'repeats'>, retryLimit: number): string[] {
  return entry.repeats < retryLimit ? entry.checks : [RETRY_STORM, ...entry.checks].sort(bySeverity);
}

/**
 * `reads` or `writes` by its declaration, unless it `wrote` in the baseline. Without one, it is `idle` if it worked there
 * and changed nothing, and otherwise `unknown`.
 */
export type ToolRole = 'reads' | 'idle' | 'wrote' | 'writes' | 'unknown';
export type ToolRoles = Readonly<Record<string, ToolRole>>;

/** What the baseline showed of one task. */
export interface TaskSurvey {
  task: string;
  prompt: string;
  /** The key of the baseline trial that search builds on. */
  trial: string;
  /** Checks that fail in at least half of the baseline's trials, and so blame no fault. */
  failing: string[];
  /** For each of the baseline's calls, how many faults of each kind can matter there. */
  sites: { site: string; faults: Record<string, number> }[];
  /** The tools whose results have more fields or list items than search looks at. */
  partlySearched?: string[];
  /** How many plans each strategy that does not adapt has for the task. */
  plans?: Record<string, number>;
  roles?: ToolRoles;
  /** Some tools are known only once called, so `roles` may lack writes. */
  hasUnlisted?: true;
  /** The task can tell whether it was done. */
  hasDone?: boolean;
  /** The write checks were on. */
  recordsWrites?: boolean;
  /** The suite says `writeChecks: false`. */
  declinesWriteChecks?: boolean;
  /** The suite's fingerprint without its checks. */
  setup?: string;
  /** The checks that stored trials have come to fail since the campaign last ran. */
  rejudged?: string[];
}

/** A plan that was seen to break a check. Its status is never stored: fresh trials decide it whenever it is read. */
export interface StoredLead {
  task: string;
  plan: string;
  /** Most severe first. */
  checks: string[];
  /** The trial that suggested it. */
  origin: { trial: string; strategy: string; plan: string };
  /** False until shrinking has shown that every fault is needed. */
  minimal: boolean;
  steps: { plan: string; failed: number; trials: number; kept: boolean }[];
  /** The label of its fresh trials. */
  label?: string;
  /** The draw of the trial that suggested it, if fresh trials use that draw too. */
  draw?: number;
}

/** The origin of a failure that first showed in another lead's fresh trials. */
export const FOLLOW_UP = 'follow-up';

export interface Spending {
  calls: number;
  inputTokens: number;
  outputTokens: number;
}
