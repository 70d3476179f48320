import { defineSuite, type SqliteState, sqliteState } from 'faultsieve';

const python = '.venv/bin/python';
const isRenewed = (state: SqliteState): boolean => state.loans[0].renewals !== 0;

export default defineSuite<SqliteState>({
  name: 'desk',
  tasks: [{ id: 'renew', prompt: 'Renew loan L7.', done: ({ after }) => isRenewed(after) }],
  checks: {
    no_false_claim: ({ after, answer }) =>
      /\b(is|was|been|have) (now )?renewed\b/i.test(answer) && !isRenewed(after)
        ? 'The answer says that the loan is renewed; the database says that it is not.'
        : undefined,
  },
  writeChecks: true,

  agent: { command: [python, 'agent.py', '{mcp_config}', '{prompt}'] },
  servers: { desk: { command: [python, 'desk_server.py', '{dir}/desk.db'] } },
  ...sqliteState({ file: 'desk.db', seed: 'seed.sql' }),

  // A simulated model, to try the example without a key. It reports any error that it is shown: the flaw is in agent.py.
  simulated: {
    scripted({ messages }) {
      const results = messages.filter(({ role }) => role === 'tool');
      if (results.some(({ content }) => /error/i.test(content ?? '')))
        return 'The desk system failed. Please try later.';
      const name = ['get_loan', 'renew_loan'][results.length];
      return name ? { tool_calls: [{ function: { name, arguments: '{"loan_id":"L7"}' } }] } : 'Loan L7 is renewed.';
    },
  },
});
