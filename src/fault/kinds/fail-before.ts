import { errorResult } from '../../record/tool.ts';
import { ERROR_PARAMS, errorText } from '../error-text.ts';
import { deliver, type FaultKind } from '../fault.ts';

export const failBefore: FaultKind = {
  name: 'fail_before',
  symptom: 'error',
  params: ERROR_PARAMS,
  apply: async (strike) => deliver(errorResult(errorText(strike))),
  candidates: () => [{}],
  isVisible: () => true,
};
