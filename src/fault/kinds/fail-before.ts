import type { JsonObject } from '../../record/json.ts';
import { mayWrite } from '../../record/tool.ts';
import { ERROR_PARAMS, failure, withStatuses } from '../error-text.ts';
import type { FaultKind } from '../fault.ts';

/** Errors on which agents take another path than on a breakdown: they renew a token, go round, or draw a conclusion. */
const REFUSALS = [401, 403, 404, 409];

export function isRefusal({ status }: JsonObject): boolean {
  return REFUSALS.includes(Number(status));
}

export const failBefore: FaultKind = {
  name: 'fail_before',
  symptom: 'error',
  params: ERROR_PARAMS,
  phrase: (params) => (isRefusal(params) ? `answers ${params.status}` : undefined),
  isFinal: isRefusal,
  apply: async (strike) => failure(strike),
  // A token may be renewed or dead, a denial stays, and only a write can conflict.
  candidates: ({ tool }) => [{}, ...withStatuses(401, 404), ...(mayWrite(tool) ? withStatuses(409) : [])],
  lastingCandidates: () => [{}, ...withStatuses(401, 403)],
  simpler: (params) => (isRefusal(params) ? ['fail_before'] : []),
  isVisible: () => true,
};
