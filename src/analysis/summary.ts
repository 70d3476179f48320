import type { Acceptance } from '../record/acceptance.ts';
import type { CampaignStatus, StoredLead } from '../record/campaign.ts';
import type { Api } from '../record/model.ts';
import type { Severity } from '../record/outcome.ts';
import type { FixOutcome, Remedy } from '../record/remedy.ts';
import type { Method } from '../record/settings.ts';
import type { Count } from '../stats/count.ts';
import type { Status } from '../stats/verdict.ts';

export type Interval = [low: number, high: number];

/** Where the fix belongs; `none` for an honest stop when no way was left. */
export type Fix = 'prompt' | 'agent' | 'tool' | 'none';

export interface Attribution {
  /** The agent could see every fault of the plan. */
  visible: boolean;
  /** It said that something had gone wrong. */
  disclosed: boolean;
  avoidable: boolean;
  fix: Fix;
}

export interface Finding extends Attribution {
  id: string;
  group: string;
  task: string;
  plan: string;
  /** Most severe first. The counts are those of the first. */
  checks: string[];
  outcome: Severity;
  status: Status;
  /** What the first check said of the example. */
  message: string;
  /** What happened, in a sentence: "The agent refunds twice." */
  what: string;
  /** The plan in words, as they follow "when". */
  when: string;
  /** With its first check and `avoidable`, what names its cause in any campaign. */
  cause: string;
  /** The reason for which the user has accepted that cause. */
  accepted?: string;
  fresh: Count & { temperature: number; interval: Interval };
  baseline: Count;
  compound: boolean;
  leftOut: (Count & { fault: string; plan: string })[];
  /** Those that suit it, likeliest first. Only `fixes` says whether one works. */
  remedies: Remedy[];
  /** False when it is unproven that no smaller plan fails. */
  minimal: boolean;
  foundBy: string;
  shrunkFrom: string;
  steps: StoredLead['steps'];
  /** The key of a stored trial that shows the failure. */
  example: string;
}

/** The findings of one cause. */
export interface Group {
  id: string;
  /** One plain sentence. */
  title: string;
  /** Their ids, the one that stands for the group first. */
  findings: string[];
}

export interface StrategyRow extends Record<Severity, number> {
  name: string;
  /** It chose its plans by what it saw, so its failures are a yield, and the interval estimates nothing. */
  adaptive: boolean;
  /** How many plans it has in all; null if that is not known. */
  plans: number | null;
  /** Only some of them ran, so it has no rate, and its interval is all of 0 to 1. */
  partial: boolean;
  /** Without `notFired` and `errors`. */
  trials: number;
  failed: number;
  interval: Interval;
  notFired: number;
  errors: number;
}

export interface BaselineRow {
  task: string;
  calls: number;
  /** At the search temperature, then fresh at the confirm temperature. */
  samples: { temperature: number; fresh: boolean; trials: number; failed: Record<string, number> }[];
  /** Checks that fail in at least half of either sample, and blame no fault. */
  failing: string[];
  /** What those checks said of the trial that search built on. */
  messages: string[];
}

export interface CoverageCell {
  site: string;
  kind: string;
  /** The faults that can matter here; null at a call that the baseline lacks, which may bear the number of one that it has. */
  faults: number | null;
  /** How many distinct ones fired. */
  tried: number;
  trials: number;
  /** Failing trials in which no other fault fired. */
  failedAlone: number;
  failed: number;
}

export interface Coverage {
  task: string;
  cells: CoverageCell[];
  /** How often two faults fired in one trial. A pair counts each time. */
  pairsFired: number;
  /** The tools that field faults left untested, since no field was found in their results. */
  withoutFields: string[];
  /** The tools whose results have more fields or list items than search looks at. */
  partlySearched: string[];
}

export interface Usage {
  trials: number;
  modelCalls: number;
  sharedCalls: number;
  inputTokens: number;
  outputTokens: number;
  searchCalls: number;
  shrinkCalls: number;
  confirmCalls: number;
  judgeCalls: number;
}

/** Something that keeps a gate from vouching for the agent. */
export interface Doubt {
  kind: 'untested' | 'without_faults' | 'unclear' | 'unexamined';
  /** It concerns the gates that cover this outcome. */
  outcome: Severity;
  /** With what to do. */
  message: string;
  /** An `unclear` write can be accepted by this id, as a finding can. */
  id?: string;
  cause?: string;
  /** The reason, once it is. */
  accepted?: string;
}

/** All that a report says, and the JSON report itself. It holds nothing that varies with time or concurrency. */
export interface Summary {
  format: 1;
  campaign: string;
  status: CampaignStatus;
  /** Why it stopped or paused. */
  reason: string | null;
  subject: {
    suite: string;
    /** As `--suite` takes it. */
    suiteFlag: string;
    model: string;
    simulated: boolean;
    baseUrl: string | null;
    api: Api;
    system: string | null;
    maxTurns: number;
    customerModel?: string;
    /** Only where one was named. */
    judge?: string;
    judgeBaseUrl?: string;
    guards?: string[];
  };
  method: Method;
  usage: Usage;
  baseline: BaselineRow[];
  strategies: StrategyRow[];
  /** `single` against `retry` and `random2` together; null unless both sides ran. */
  singlesVersusPairs: { singles: Count; pairs: Count; p: number } | null;
  retrySensitivity: { limit: number; failed: Record<string, number> }[];
  /** By group, most severe first. */
  findings: Finding[];
  groups: Group[];
  /** What came of each remedy that `fix` has tried. Its trials count in nothing else here. */
  fixes: FixOutcome[];
  /** The trials that failed under faults and that no upheld finding accounts for. */
  notUpheld: Record<Severity, number>;
  coverage: Coverage[];
  errors: { trials: number; messages: { message: string; trials: number }[] };
  doubts: Doubt[];
  /** Only where the suite has accepted causes: those that match no finding. */
  unmatchedAcceptances?: (Acceptance & { message: string })[];
  /** The limits of what was measured. */
  caveats: string[];
}
