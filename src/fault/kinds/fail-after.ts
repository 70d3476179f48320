import type { JsonObject } from '../../record/json.ts';
import { mayWrite } from '../../record/tool.ts';
import { ERROR_PARAMS, failure, withStatuses } from '../error-text.ts';
import type { FaultKind } from '../fault.ts';

/** Code often retries on some statuses only. A server gives these after it has done the work. */
const SERVER_ERRORS = [500, 504];

export function isServerError({ status }: JsonObject): boolean {
  return SERVER_ERRORS.includes(Number(status));
}

export const failAfter: FaultKind = {
  name: 'fail_after',
  symptom: 'error',
  hidesAWrite: true,
  params: ERROR_PARAMS,
  phrase: () => 'works but reports an error',
  async apply(strike) {
    await strike.run();
    return failure(strike);
  },
  // On a read it cannot differ from fail_before.
  candidates: ({ tool }) => (mayWrite(tool) ? [{}, ...withStatuses(...SERVER_ERRORS)] : []),
  simpler: (params) => ['fail_before', ...(isServerError(params) ? ['fail_after'] : [])],
  isVisible: () => true,
};
