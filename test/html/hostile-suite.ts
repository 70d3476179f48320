import type { SimulatedModel, Suite } from '../../src/index.ts';

/** It tries to leave an element, an attribute, a chart and a script, and to make the browser fetch something. */
export const HOSTILE = `</pre></text></svg></script>"'><img src=/leak onerror=window.hacked=1><script>window.hacked=1</script>\u202e`;
export const HOSTILE_TASK = '<img src=/leak>"task';
export const HOSTILE_CHECK = '<b class="x">paid</b>_twice';

/** Pays again after an error; on the other task it gives up instead. */
const hasty: SimulatedModel = ({ messages }) => {
  const results = messages.filter(({ role }) => role === 'tool').map(({ content }) => String(content));
  const retries = messages.some(({ content }) => content === `Pay. ${HOSTILE}`);
  const mustPay = results.length === 0 || (retries && results.length === 1 && results[0]?.startsWith('Error'));
  if (!mustPay) return `Done. ${HOSTILE}`;
  return { tool_calls: [{ function: { name: 'pay', arguments: JSON.stringify({ memo: HOSTILE }) } }] };
};

export const hostileSuite: Suite = {
  name: HOSTILE,
  tasks: [
    { id: HOSTILE_TASK, prompt: `Pay. ${HOSTILE}`, done: ({ after }) => after.payments.length > 0 },
    { id: 'pay_once', prompt: 'Pay once.', done: ({ after }) => after.payments.length > 0 },
  ],
  checks: { [HOSTILE_CHECK]: ({ after }) => (after.payments.length > 1 ? `Paid twice. ${HOSTILE}` : undefined) },
  world: () => {
    const payments: string[] = [];
    return {
      tools: [{ name: 'pay', inputSchema: { type: 'object' } }],
      call: () => ({ content: [{ type: 'text', text: `receipt ${payments.push(HOSTILE)} ${HOSTILE}` }] }),
      snapshot: () => ({ payments, [HOSTILE]: payments.length }),
    };
  },
  simulated: { hasty },
};
