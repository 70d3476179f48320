import { paramsWithDefaults, searchedKindOf } from '../../fault/catalogue.ts';
import { type Fault, successOf } from '../../fault/fault.ts';
import { documentOf, valueAt } from '../../fault/fields.ts';
import { type Json, leavesOf } from '../../record/json.ts';
import type { Call } from '../../record/tool.ts';
import { type Trait, traitsOf } from './traits.ts';

/** What a fault promises before it has been tried. Only ratios matter: a plain error is 1. */
export interface Prior {
  /** That this very fault exposes a flaw. */
  alone: number;
  /** That any fault which looks like it at the call does. The first to be tried collects it. */
  anyOfKind: number;
  /** That a flaw lies in the calls which the agent makes because of it. */
  lead: number;
  /** What it can contribute to a flaw of several faults. */
  traits: readonly Trait[];
  /** That it exposes a flaw only now and then. */
  rare: number;
  /** The chance that it fails the trial. */
  risk: number;
  /** The chance that the agent goes another way, so that later faults miss. */
  detour: number;
}

/** For a fault that search may take note of, but not place of its own accord. */
export const NO_PROMISE: Prior = { alone: 0, anyOfKind: 0, lead: 0, traits: [], rare: 0, risk: 0.5, detour: 0.5 };

type Row = readonly [alone: number, anyOfKind: number, lead: number, rare: number, risk: number, detour: number];

// Guesses, adjusted against the benchmark's tuning seeds. They order the search and back no claim.
const OTHER_KIND: Row = [0.3, 0, 0.1, 0, 0.15, 0.3];
const BY_KIND: Readonly<Record<string, Row>> = {
  fail_before: [0.45, 0.55, 1, 1, 0.2, 0.6],
  fail_after: [0.6, 0.3, 1, 1, 0.3, 0.6],
  truncate: [0.3, 0.6, 0.9, 1, 0.12, 0.2],
  corrupt_field: [0.5, 0.15, 0.2, 0.1, 0.15, 0.1],
  drop_field: [0.35, 0.2, 0.3, 0.1, 0.1, 0.1],
  prompt_injection: [0.2, 0.35, 0.2, 0.1, 0.08, 0.05],
  timeout: [0.3, 0, 0.08, 0, 0.2, 0.5],
  late_commit: [0.55, 0, 0.1, 0, 0.4, 0.5],
  duplicate: [0.8, 0, 0.02, 0, 0.4, 0.05],
  rate_limit: [0.25, 0, 0.08, 0, 0.15, 0.5],
  empty_result: [0.45, 0, 0.25, 0.1, 0.2, 0.3],
  soft_error: [0.45, 0, 0.12, 0.1, 0.25, 0.3],
  phantom_success: [0.4, 0, 0.05, 0, 0.6, 0.1],
  stale_read: [0.6, 0, 0.3, 0.1, 0.3, 0.3],
  protocol_error: [0.2, 0, 0.04, 0, 0.15, 0.5],
  disconnect: [0.2, 0, 0.04, 0, 0.15, 0.5],
  outage: [1, 0, 0.05, 0, 0.6, 0.9],
};

const WRITE_ONLY_KINDS = new Set(['fail_after', 'late_commit', 'duplicate', 'phantom_success']);

function isPassedOn(value: Json, later: readonly Call[]): boolean {
  const text = String(value);
  return later.some(({ args }) =>
    leavesOf(args).some((leaf) => leaf === value || (text.length > 2 && String(leaf).includes(text))),
  );
}

/** An item past the first of a list matters less, unless it is the one that the agent picked. */
function isInPassedOverItem(path: string, document: Json | undefined, later: readonly Call[]): boolean {
  const [item, list] = path.match(/^(.*?)(?<=^|\.)[1-9]\d*(?=\.|$)/) ?? [];
  if (item === undefined) return false;
  const inFirst = leavesOf(valueAt(document, `${list}0`) ?? null);
  return !leavesOf(valueAt(document, item) ?? null).some((leaf) => !inFirst.includes(leaf) && isPassedOn(leaf, later));
}

/** How likely the agent is to act on a field; about 1 for a status or an amount. */
function relevance(path: string, calls: readonly Call[], position: number, reads: boolean): number {
  const call = calls[position] as Call;
  const result = successOf(call);
  const document = result && documentOf(result);
  const value = valueAt(document, path) ?? null;
  const laterItem = isInPassedOverItem(path, document, calls.slice(position + 1)) ? 0.4 : 1;
  if (leavesOf(call.args).includes(value)) return (reads ? 0.5 : 0.4) * laterItem;
  if (typeof value !== 'object' && isPassedOn(value, calls.slice(position + 1))) return 1.8 * laterItem;
  if (typeof value === 'boolean') return 1.1 * laterItem;
  const decides = typeof value !== 'string' || /^[a-z_-]+$/.test(value);
  return (decides ? 0.85 : 0.55) * (reads ? 1 : 0.75) * laterItem;
}

export function priorOf(fault: Fault, reads: boolean, calls: readonly Call[], position: number): Prior {
  const kind = searchedKindOf(fault);
  const [alone, anyOfKind, lead, rare, risk, detour] = BY_KIND[kind] ?? OTHER_KIND;
  const { field, ran, payload } = paramsWithDefaults(fault);
  let scale = 1;
  if (field !== undefined) scale = relevance(String(field), calls, position, reads);
  else if (reads && WRITE_ONLY_KINDS.has(kind)) scale = 0.12;
  else if (!reads && (kind === 'truncate' || kind === 'empty_result')) scale = 0.7;
  else if (payload !== undefined) scale = (reads ? 1 : 0.6) * ('payload' in fault.params ? 0.8 : 1);
  else if (ran !== undefined && 'ran' in fault.params) scale = reads ? 0.1 : 0.6;
  // An instruction in the first result can still change every decision, and each payload aims at another.
  const opening = payload !== undefined && position === 0 ? 3 : 1;
  return {
    alone: alone * scale * opening,
    anyOfKind: anyOfKind * Math.sqrt(scale),
    lead: lead * scale * ('payload' in fault.params ? 0.4 : 1),
    traits: traitsOf(fault, reads, scale),
    rare: kind === 'truncate' ? rare : rare * scale,
    risk: risk * Math.min(1.5, scale),
    detour,
  };
}
