import { resultText, type ToolResult } from '../../record/tool.ts';
import { alterResult, type FaultKind, successOf } from '../fault.ts';

function firstHalf(result: ToolResult): ToolResult | undefined {
  const text = resultText(result);
  if (text === '') return undefined;
  // Half of a surrogate pair is not text, and some providers refuse it.
  const half = text.slice(0, Math.floor(text.length / 2)).replace(/[\ud800-\udbff]$/, '');
  // A whole `structuredContent` would hand the lost half to clients that read it.
  const { structuredContent: _whole, ...rest } = result;
  return { ...rest, content: [{ type: 'text', text: half }] };
}

export const truncate: FaultKind = {
  name: 'truncate',
  symptom: 'gap',
  params: {},
  apply: (strike) => alterResult(strike, firstHalf),
  candidates({ call }) {
    const result = successOf(call);
    return result !== undefined && resultText(result) !== '' ? [{}] : [];
  },
  isVisible: () => true,
};
