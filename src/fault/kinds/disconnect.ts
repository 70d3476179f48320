import type { FaultKind } from '../fault.ts';

export const disconnect: FaultKind = {
  name: 'disconnect',
  symptom: 'error',
  params: {},
  async apply(strike) {
    await strike.run();
    return { type: 'disconnect' };
  },
  candidates: () => [{}],
  isVisible: () => true,
};
