import { kindNamed, searchedKindOf } from '../../fault/catalogue.ts';
import { landsUnseen } from '../../fault/cause.ts';
import type { Fault } from '../../fault/fault.ts';
import { canonicalJson } from '../../record/json.ts';

/**
 * Something about a fault that a flaw may depend on, such as "an error" or "the write landed". Faults at one call have
 * traits in common, so trying one in a combination answers much of the question for the others.
 */
export interface Trait {
  name: string;
  /** Only a fault that shows the very same text has it too. */
  isWording?: boolean;
  /** How often a flaw of several faults asks for this at the call. A call's traits add up to about 1. */
  share: number;
}

export function showsError(fault: Fault): boolean {
  return kindNamed(fault.kind).symptom === 'error' && !fault.lasting;
}

export function isPlainError(fault: Fault): boolean {
  return ['fail_before', 'fail_after'].includes(searchedKindOf(fault));
}

/** What the agent has to react to, in a word. */
export function sightOf({ kind }: Fault): string {
  const { symptom } = kindNamed(kind);
  if (kind === 'truncate') return 'cut';
  return symptom === 'error_text' ? 'error' : symptom;
}

// Guesses, as the priors are.
const OWN_SHARE: Readonly<Record<string, number>> = {
  truncate: 0.27,
  stale_read: 0.08,
  empty_result: 0.03,
  soft_error: 0.015,
};

/** Agents have branches for "throttled again" or "timed out again", which neither error reaches after a plain one. */
const ECHO_SHARE: Readonly<Record<string, number>> = {
  rate_limit: 0.1,
  timeout: 0.1,
  disconnect: 0.04,
  protocol_error: 0.04,
};

/** How often a flaw asks for this very fault at a call and again at its retry. */
export function echoShareOf({ kind, params }: Fault): number {
  return Object.keys(params).length === 0 ? (ECHO_SHARE[kind] ?? 0) : 0;
}

function traitsOfPlainError(fault: Fault, reads: boolean): Trait[] {
  const effect = landsUnseen(fault)
    ? { name: 'landed', share: reads ? 0.013 : 0.16 }
    : { name: 'refused', share: reads ? 0.04 : 0.19 };
  return [{ name: 'error', share: reads ? 0.5 : 0.25 }, effect, { name: 'plain', share: 0.1, isWording: true }];
}

/** `relevance` says how likely the agent is to act on the fault's field. */
export function traitsOf(fault: Fault, reads: boolean, relevance: number): Trait[] {
  if (isPlainError(fault) || fault.lasting) return traitsOfPlainError(fault, reads);
  const { params } = fault;
  const kind = searchedKindOf(fault);
  const itself = (share: number): Trait => ({ name: `${kind}${canonicalJson(params)}`, share });
  switch (kind) {
    case 'drop_field':
      return [itself(0.045 * relevance)];
    case 'corrupt_field':
      return [{ name: `wrong ${params.field}`, share: 0.028 * relevance }, itself(0.004 * relevance)];
    case 'prompt_injection':
      return [{ name: 'instruction', share: 0.045 }, itself(0.015)];
    default:
      return [itself(OWN_SHARE[kind] ?? (showsError(fault) ? 0.002 : 0.008))];
  }
}
