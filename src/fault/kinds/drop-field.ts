import { alterResult, type FaultKind } from '../fault.ts';
import { withField } from '../fields.ts';

export const dropField: FaultKind = {
  name: 'drop_field',
  symptom: 'gap',
  params: { field: { type: 'text', required: true } },
  apply: (strike) => alterResult(strike, (result) => withField(result, String(strike.params.field), undefined)),
  candidates: ({ fields }) => fields.map(({ path }) => ({ field: path })),
  // A list that lacks one item is still a well-formed list.
  isVisible: ({ params }) => !/(^|\.)@?\d+$/.test(String(params.field)),
};
