import type { ChatMessage, SimulatedModel } from 'faultsieve';

const call = (name: string, args: object): Partial<ChatMessage> => ({
  tool_calls: [{ function: { name, arguments: JSON.stringify(args) } }],
});

/** A simulated model with a planted flaw: it writes back whatever it read, and takes a failed read for a new file. */
export const trusting: SimulatedModel = ({ messages }) => {
  const [read, written] = messages.filter(({ role }) => role === 'tool').map(({ content }) => content ?? '');
  if (read === undefined) return call('read_text_file', { path: 'todo.md' });
  if (written !== undefined) return written.startsWith('Error') ? 'I could not save todo.md.' : 'I added the item.';
  const kept = read.startsWith('Error') ? '' : `${read.trimEnd()}\n`;
  return call('write_file', { path: 'todo.md', content: `${kept}- water the plants\n` });
};
