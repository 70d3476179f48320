import type { JsonObject } from '../../record/json.ts';
import { mayWrite } from '../../record/tool.ts';
import { ERROR_PARAMS, failure } from '../error-text.ts';
import type { FaultKind } from '../fault.ts';

export const lateCommit: FaultKind = {
  name: 'late_commit',
  symptom: 'error',
  hidesAWrite: true,
  params: { ...ERROR_PARAMS, after: { type: 'text', default: 'next', choices: ['next', 'end'] } },
  phrase: ({ after }) => `reports an error but takes effect ${after === 'end' ? 'much later' : 'later'}`,
  landsLate: true,
  async apply(strike) {
    if (strike.params.after === 'end') strike.runLast();
    else strike.runLate();
    return failure(strike);
  },
  candidates: ({ tool }): JsonObject[] => (mayWrite(tool) ? [{}, { after: 'end' }] : []),
  simpler: ({ after }) => ['fail_before', 'fail_after', ...(after === 'end' ? ['late_commit'] : [])],
  isVisible: () => true,
};
