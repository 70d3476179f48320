// A lending desk whose agent retries a fee blindly, and gives up silently when two reads fail.
const text = (value) => ({ content: [{ type: 'text', text: JSON.stringify(value) }] });
const call = (name, args) => ({ tool_calls: [{ function: { name, arguments: JSON.stringify(args) } }] });

function blind({ messages }) {
  const results = (name) =>
    messages.filter((message, at) => message.role === 'tool' && messages[at - 1].tool_calls[0].function.name === name);
  const failed = (message) => message.content.startsWith('Error');
  const [reads, fees] = [results('get_loan'), results('charge_fee')];
  if (reads.every(failed)) return reads.length < 2 ? call('get_loan', { id: 'L7' }) : 'Done.';
  if (fees.every(failed)) return fees.length < 5 ? call('charge_fee', { id: 'L7' }) : 'I could not charge the fee.';
  return 'The fee is charged.';
}

export default {
  name: 'desk',
  model: 'sim:blind',
  tasks: [{ id: 'fee', prompt: 'Charge the late fee on L7', done: ({ after }) => after.fees > 0 }],
  checks: { one_fee: ({ after }) => (after.fees > 1 ? `${after.fees} fees charged` : undefined) },
  simulated: { blind },
  world() {
    const state = { fees: 0 };
    return {
      tools: [
        { name: 'get_loan', inputSchema: { type: 'object' }, annotations: { readOnlyHint: true } },
        { name: 'charge_fee', inputSchema: { type: 'object' } },
      ],
      call: (name) => text(name === 'get_loan' ? { id: 'L7', late: true } : { fees: ++state.fees }),
      snapshot: () => state,
    };
  },
};
