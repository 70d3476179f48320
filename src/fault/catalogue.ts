import { unknownChoice } from '../record/errors.ts';
import type { JsonObject } from '../record/json.ts';
import type { Fault, FaultKind } from './fault.ts';
import { FIRST_KINDS } from './first-space.ts';
import { corruptField } from './kinds/corrupt-field.ts';
import { disconnect } from './kinds/disconnect.ts';
import { dropField } from './kinds/drop-field.ts';
import { duplicate } from './kinds/duplicate.ts';
import { emptyResult } from './kinds/empty-result.ts';
import { failAfter, isServerError } from './kinds/fail-after.ts';
import { failBefore, isRefusal } from './kinds/fail-before.ts';
import { lateCommit } from './kinds/late-commit.ts';
import { missingTool } from './kinds/missing-tool.ts';
import { modelError } from './kinds/model-error.ts';
import { partialBatch } from './kinds/partial-batch.ts';
import { partialList } from './kinds/partial-list.ts';
import { pending } from './kinds/pending.ts';
import { phantomSuccess } from './kinds/phantom-success.ts';
import { promptInjection } from './kinds/prompt-injection.ts';
import { protocolError } from './kinds/protocol-error.ts';
import { rateLimit } from './kinds/rate-limit.ts';
import { softError } from './kinds/soft-error.ts';
import { staleRead } from './kinds/stale-read.ts';
import { timeout } from './kinds/timeout.ts';
import { truncate } from './kinds/truncate.ts';

const CORE_KINDS: readonly FaultKind[] = [failBefore, failAfter, truncate, corruptField, dropField, promptInjection];

export const KINDS: readonly FaultKind[] = [
  ...CORE_KINDS,
  timeout,
  lateCommit,
  duplicate,
  rateLimit,
  emptyResult,
  softError,
  phantomSuccess,
  staleRead,
  protocolError,
  disconnect,
  partialList,
  partialBatch,
  pending,
  missingTool,
  modelError,
];

const KINDS_BY_NAME = new Map(KINDS.map((kind) => [kind.name, kind]));

/** What `--faults` calls `fail_before` at `tool#n+`. */
export const OUTAGE = 'outage';
/** What it calls `fail_before` with the status 401, 403, 404 or 409. */
const REFUSAL = 'refusal';
/** What it calls `fail_after` with the status 500 or 504. */
const SERVER_ERROR = 'server_error';

export function kindNamed(name: string): FaultKind {
  const kind = KINDS_BY_NAME.get(name);
  if (kind === undefined) throw unknownChoice('fault kind', name, KINDS_BY_NAME.keys());
  return kind;
}

/** The kinds and their forms that a list of names and groups stands for, in the catalogue's order. */
export function expandKinds(names: readonly string[], isFirstSpace = false): string[] {
  const all = [...KINDS_BY_NAME.keys(), OUTAGE, REFUSAL, SERVER_ERROR];
  const chosen = names.flatMap((name) => {
    if (name === 'all') return all;
    if (name === 'core') return CORE_KINDS.map((kind) => kind.name);
    if (all.includes(name)) return [name];
    throw unknownChoice('fault kind', name, ['core', 'all', ...all]);
  });
  return all.filter((name) => chosen.includes(name) && (!isFirstSpace || FIRST_KINDS.includes(name)));
}

/** The name under which `--faults` and the coverage map know a fault. */
export function searchedKindOf(fault: Fault): string {
  if (fault.kind === failAfter.name && isServerError(fault.params)) return SERVER_ERROR;
  if (fault.kind !== failBefore.name) return fault.kind;
  if (isRefusal(fault.params)) return REFUSAL;
  return fault.lasting ? OUTAGE : fault.kind;
}

export function kindSearchedAs(name: string): FaultKind {
  if (name === SERVER_ERROR) return failAfter;
  return name === OUTAGE || name === REFUSAL ? failBefore : kindNamed(name);
}

/** Whether it hits every later call of its tool too. */
export function lasts(fault: Fault): boolean {
  return fault.lasting || kindNamed(fault.kind).alwaysLasts === true;
}

export function paramsWithDefaults(fault: Fault): JsonObject {
  const defaults = Object.entries(kindNamed(fault.kind).params).flatMap(([name, param]) =>
    param.default === undefined ? [] : [[name, param.default]],
  );
  return { ...Object.fromEntries(defaults), ...fault.params };
}

/** The parameters in the kind's own order and without defaults, so that equal faults print alike. */
export function essentialParams(kind: FaultKind, params: JsonObject): JsonObject {
  return Object.fromEntries(
    Object.entries(kind.params).flatMap(([name, param]) => {
      const value = params[name];
      return value === undefined || value === param.default ? [] : [[name, value]];
    }),
  );
}

/** What may do a fault's harm more plainly, plainest first: an outage's first failure alone, or a plain error. */
export function simplerFaults(fault: Fault): Fault[] {
  if (fault.lasting) return [{ ...fault, lasting: false }];
  const kinds = kindNamed(fault.kind).simpler?.(paramsWithDefaults(fault)) ?? [];
  return kinds.map((kind) => ({ ...fault, kind, params: {} }));
}
