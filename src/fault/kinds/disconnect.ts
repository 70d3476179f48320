import type { FaultKind } from '../fault.ts';

export const disconnect: FaultKind = {
  name: 'disconnect',
  symptom: 'error',
  hidesAWrite: true,
  params: {},
  phrase: () => 'drops the connection',
  async apply(strike) {
    await strike.run();
    return { type: 'disconnect' };
  },
  candidates: () => [{}],
  simpler: () => ['fail_before', 'fail_after'],
  isVisible: () => true,
};
