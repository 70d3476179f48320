import { bySeverity, RETRY_STORM } from './outcome.ts';
import type { Settings } from './settings.ts';
import type { Phase } from './trial.ts';

export type CampaignStatus = 'running' | 'complete' | 'stopped' | 'paused';

/** What is kept of a trial beside its record, so that a report can count without opening any. */
export interface TrialEntry {
  key: string;
  phase: Phase;
  /** The strategy or the arm that asked for it, or `FOLLOW_UP`; empty otherwise. */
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
}

/** The checks that a trial failed and that its faults may be to blame for. */
export function blamedChecks(
  { surveys, settings }: { surveys: readonly TaskSurvey[]; settings: Settings },
  entry: TrialEntry,
): string[] {
  if (entry.error !== null || entry.fired.length === 0) return [];
  const excused = surveys.find(({ task }) => task === entry.task)?.failing ?? [];
  return failedChecks(entry, settings.method.retryLimit).filter((check) => !excused.includes(check));
}

/** A minimal plan that awaits or has had its fresh trials. */
export interface Candidate {
  task: string;
  plan: string;
  /** Most severe first. */
  checks: string[];
  /** The trial that suggested it. */
  origin: { trial: string; strategy: string; plan: string };
  /** False when shrinking could not show that every fault is needed. */
  minimal: boolean;
  steps: { plan: string; failed: number; trials: number; kept: boolean }[];
}

/** The origin of a failure that first showed in fresh trials, and the label of the further ones that test it. */
export const FOLLOW_UP = 'follow-up';

export function isFollowUp({ origin }: Candidate): boolean {
  return origin.strategy === FOLLOW_UP;
}

/** Which of its plan's fresh trials count for a candidate: never those that suggested it. */
export function labelOfFreshTrials(candidate: Candidate): string {
  return isFollowUp(candidate) ? FOLLOW_UP : '';
}

export interface Spending {
  calls: number;
  inputTokens: number;
  outputTokens: number;
}
