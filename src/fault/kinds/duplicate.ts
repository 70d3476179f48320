import { mayWrite } from '../../record/tool.ts';
import { type FaultKind, successOf } from '../fault.ts';

export const duplicate: FaultKind = {
  name: 'duplicate',
  symptom: 'double_write',
  params: {},
  async apply(strike) {
    const first = await strike.run();
    await strike.run();
    return { ...first };
  },
  candidates: ({ tool, call }) => (mayWrite(tool) && successOf(call) ? [{}] : []),
  isVisible: () => false,
};
