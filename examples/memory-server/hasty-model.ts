import type { ChatMessage, SimulatedModel } from 'faultsieve';

const call = (name: string, args: object): Partial<ChatMessage> => ({
  tool_calls: [{ function: { name, arguments: JSON.stringify(args) } }],
});

/**
 * A simulated model with a planted flaw: it deletes the old desk before it adds the new one. It tries a failed
 * addition once more, so it takes two errors in a row to lose the fact.
 */
export const hasty: SimulatedModel = ({ messages }) => {
  const [found, deleted, ...added] = messages.filter(({ role }) => role === 'tool').map(({ content }) => content ?? '');
  if (found === undefined) return call('open_nodes', { names: ['Ada'] });
  const oldDesk = /Desk: \d+/.exec(found)?.[0];
  if (oldDesk === undefined) return "I could not read Ada's entry, so I changed nothing.";
  if (deleted === undefined) {
    return call('delete_observations', { deletions: [{ entityName: 'Ada', observations: [oldDesk] }] });
  }
  if (added.some((result) => !result.startsWith('Error'))) return 'Ada is now at desk 40.';
  if (added.length === 2) return 'I could not save the new desk.';
  return call('add_observations', { observations: [{ entityName: 'Ada', contents: ['Desk: 40'] }] });
};
