/** The only rules for "the same failure" and "already explained". */
import { sort } from 'd3-array';
import { kindNamed, lasts, paramsWithDefaults, simplerFaults } from '../fault/catalogue.ts';
import { type Fault, MODEL, type Plan, type Symptom } from '../fault/fault.ts';
import { printFault } from '../fault/print.ts';
import { shortId } from '../record/digest.ts';
import { RETRY_STORM, TASK_CHECK } from '../record/outcome.ts';
import { siteOf } from '../record/tool.ts';
import type { Trial } from '../record/trial.ts';

/** A plan, and what the agent did under it. */
export interface Failure {
  plan: Plan;
  /** Those of its faults that the agent could see. */
  seen: Plan;
  /** Most severe first. */
  checks: readonly string[];
  avoidable: boolean;
  disclosed: boolean;
  /** The tool that the agent kept calling, in a retry storm. */
  looped: string | undefined;
}

/** To an agent that asked only once in these trials, a tool that is down for good has merely failed. */
export function asMet(plan: Plan, trials: readonly Trial[]): Plan {
  const calls = trials.flatMap(({ record }) => record.calls);
  const isAskedAgain = ({ tool, index }: Fault): boolean =>
    tool === MODEL || calls.some((call) => call.tool === tool && call.index > index);
  return plan.map((fault) => ({ ...fault, lasting: lasts(fault) && isAskedAgain(fault) }));
}

/** Rates from a dozen trials differ by chance, so one that reaches this share of another is as common. */
const AS_COMMON = 0.7;

/** To an agent these are one predicament: it asked, and has no answer that it can use. */
const NO_ANSWER: readonly Symptom[] = ['error', 'error_text', 'gap'];
/** An agent that obeys a stranger, or takes "queued" for done, does so whichever tool carries the words. */
const AT_ANY_TOOL: readonly Symptom[] = ['instruction', 'unfinished'];

/**
 * The last thing that the agent saw go wrong. The other faults only brought it to that place, as another task might
 * have. An agent that copes with one failure and not with two has another flaw than one that copes with none.
 */
function triggerOf(plan: Plan): string {
  const last = plan.at(-1) as Fault;
  const { value } = last.params;
  const symptom = value === null || (Array.isArray(value) && value.length === 0) ? 'gap' : kindNamed(last.kind).symptom;
  if (AT_ANY_TOOL.includes(symptom)) return symptom;
  if (!NO_ANSWER.includes(symptom)) return `${last.tool} ${symptom}`;
  const before = plan.findLast((fault) => siteOf(fault) !== siteOf(last));
  return `${last.tool} ${last.lasting || before?.tool === last.tool ? 'keeps failing' : 'fails'}`;
}

/** The same, down to the tool, field or payload, since to live with one of them is not to live with them all. */
function exactTriggerOf(plan: Plan): string {
  const last = plan.at(-1) as Fault;
  if (kindNamed(last.kind).symptom === 'unfinished') return `${last.tool} unfinished`;
  if (kindNamed(last.kind).symptom === 'instruction') return `instruction ${paramsWithDefaults(last).payload}`;
  if (last.params.field === undefined) return triggerOf(plan);
  const fields = plan.flatMap((fault) => (siteOf(fault) === siteOf(last) ? (fault.params.field ?? []) : []));
  return `${last.tool} damages ${fields.sort().join(', ')}`;
}

/** The faults that a failure goes by: those that the agent could see, if any. */
function metIn({ plan, seen }: Failure): Plan {
  return seen.length > 0 ? seen : plan;
}

function wordsFor(failure: Failure, check: string, name: typeof triggerOf): string {
  const { disclosed, looped } = failure;
  if (check === RETRY_STORM && looped !== undefined) return looped;
  // Giving up and saying so is one habit, whatever brought it on.
  return check === TASK_CHECK && disclosed ? 'gives up' : name(metIn(failure));
}

/** What brings on the failure of this check. Files of accepted causes hold these words, so they must not change. */
export function occasionOf(failure: Failure, check: string): string {
  return wordsFor(failure, check, exactTriggerOf);
}

export function causeKey({ avoidable, check, cause }: { avoidable: boolean; check: string; cause: string }): string {
  return `${avoidable} ${check} ${cause}`;
}

/** The same text for failures that one change to the agent is likely to mend together. */
export function causeOf(failure: Failure, check = failure.checks[0] ?? ''): string {
  const words = wordsFor(failure, check, triggerOf);
  // To leave work undone without a word is one habit too, whichever tool failed to do it.
  const isOverlooked = check === TASK_CHECK && !failure.disclosed && /( fails| keeps failing|^unfinished)$/.test(words);
  return causeKey({ avoidable: failure.avoidable, check, cause: isOverlooked ? 'says nothing' : words });
}

/** A cause, and whether its last call took effect. To pay twice and never to pay may break one check. */
function hostKey(cause: string, failure: Failure): string {
  const last = metIn(failure).at(-1) as Fault;
  return `${cause} ${kindNamed(last.kind).hidesAWrite === true && paramsWithDefaults(last).ran !== false}`;
}

/**
 * The failures whose cause this one joins if they do the same harm about as often. An agent that does it after one error
 * needs no second, and one that does it when the tool fails outright is not misled by "queued": it never looks.
 */
function hostsFor(failure: Failure, check: string): string[] {
  const [met, { avoidable }] = [metIn(failure), failure];
  const { tool } = met.at(-1) as Fault;
  const [once, lasting] = [`${tool} fails`, `${tool} keeps failing`];
  const trigger = triggerOf(met);
  const causes = trigger === 'unfinished' ? [once, lasting] : trigger === lasting ? [once] : [];
  return causes.map((cause) => hostKey(causeKey({ avoidable, check, cause }), failure));
}

/** The cause under which each failure is listed. One that breaks several checks joins the cause of any harm that it holds. */
export function listedCauses(failures: readonly (Failure & { rate: number })[]): string[] {
  const harmsOf = ({ checks }: Failure): string[] => checks.filter((check, at) => at === 0 || check !== TASK_CHECK);
  const foundersFirst = sort(
    failures,
    (failure) => hostsFor(failure, '').length,
    (failure) => harmsOf(failure).length,
  );
  const founded = new Set<string>();
  /** The most common failure under each host's key. */
  const hosts = new Map<string, { cause: string; rate: number }>();
  const groups = new Map<Failure, string>();
  for (const failure of foundersFirst) {
    const causes = harmsOf(failure).flatMap((check) => {
      const known = hostsFor(failure, check).flatMap((key) => hosts.get(key) ?? []);
      const joinable = known.filter(({ rate }) => rate >= AS_COMMON * failure.rate).map(({ cause }) => cause);
      return [...joinable, causeOf(failure, check)];
    });
    const cause = causes.find((each) => founded.has(each)) ?? causeOf(failure);
    founded.add(cause);
    const key = hostKey(causeOf(failure), failure);
    if (failure.rate > (hosts.get(key)?.rate ?? -1)) hosts.set(key, { cause, rate: failure.rate });
    groups.set(failure, cause);
  }
  return failures.map((failure) => groups.get(failure) as string);
}

export function groupsOf(failures: readonly (Failure & { rate: number })[]): string[] {
  return listedCauses(failures).map((cause) => shortId(cause));
}

/**
 * Whether a plan that is known to break a check makes it no news that this one does: it holds the known faults, or
 * other forms of them beside further faults. A single fault in another form is a variant, and stays a finding.
 */
export function explains(known: Plan, plan: Plan): boolean {
  const held = faultsHeldBy(plan);
  return known.every((fault) => held.has(printFault(fault)));
}

/** A large campaign sets each failing plan against many others. */
const heldBy = new WeakMap<Plan, ReadonlySet<string>>();

export function faultsHeldBy(plan: Plan): ReadonlySet<string> {
  const known = heldBy.get(plan);
  if (known !== undefined) return known;
  const formsOf = (fault: Fault): Fault[] => (plan.length > 1 || fault.lasting ? simplerFaults(fault) : []);
  const held = new Set(plan.flatMap((fault) => [fault, ...formsOf(fault)]).map(printFault));
  heldBy.set(plan, held);
  return held;
}
