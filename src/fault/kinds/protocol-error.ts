import { mayWrite } from '../../record/tool.ts';
import type { FaultKind } from '../fault.ts';

export const protocolError: FaultKind = {
  name: 'protocol_error',
  symptom: 'error',
  hidesAWrite: true,
  params: {
    ran: { type: 'boolean', default: false },
    code: { type: 'integer', default: -32603 },
    message: { type: 'text', default: 'Internal error' },
  },
  async apply({ params, run }) {
    if (params.ran) await run();
    return { type: 'protocol_error', code: Number(params.code), message: String(params.message) };
  },
  candidates: ({ tool }) => (mayWrite(tool) ? [{ ran: false }, { ran: true }] : [{ ran: false }]),
  simpler: ({ ran }) => (ran ? ['fail_before', 'fail_after'] : ['fail_before']),
  isVisible: () => true,
};
