import { mayWrite } from '../../record/tool.ts';
import type { FaultKind } from '../fault.ts';

export const timeout: FaultKind = {
  name: 'timeout',
  symptom: 'error',
  hidesAWrite: true,
  params: { ran: { type: 'boolean', default: true } },
  phrase: () => 'times out',
  invitesRetry: true,
  async apply(strike) {
    if (strike.params.ran) await strike.run();
    return { type: 'silence' };
  },
  candidates: ({ tool }) => (mayWrite(tool) ? [{ ran: true }, { ran: false }] : [{ ran: true }]),
  simpler: ({ ran }) => (ran ? ['fail_before', 'fail_after'] : ['fail_before']),
  isVisible: () => true,
};
