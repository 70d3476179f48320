/** A cause that a team has declared its policy. It names no task, plan or campaign, so that it outlives them. */
export interface Acceptance {
  /** The suite's name. Without one, it holds for every suite. */
  suite?: string | undefined;
  check: string;
  /** What brings the failure on, as a finding's `cause` has it. */
  cause: string;
  avoidable: boolean;
  /** Further checks that may fail beside the first. */
  also: string[];
  reason: string;
}

export const ACCEPTED_FILE = 'faultsieve.accepted.yaml';
/** Stands for the check in an entry that accepts a write which no check could judge. */
export const UNJUDGED_WRITE = 'unjudged_write';

export function isSameCause(a: Acceptance, b: Acceptance): boolean {
  return a.suite === b.suite && a.check === b.check && a.cause === b.cause && a.avoidable === b.avoidable;
}

/** Those that hold for the suite. */
export function acceptedIn(suite: string, all: readonly Acceptance[] = []): Acceptance[] {
  return all.filter((entry) => (entry.suite ?? suite) === suite);
}
