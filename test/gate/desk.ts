import { runCampaign } from '../../src/index.ts';

/** A function agent at a desk. Tools get the state and their arguments, and those named `get_...` only read. */
export function deskOf({
  state,
  tools,
  agent,
  prompt = 'Serve the customer.',
  done = undefined,
  timeout = 5,
  ...more
}) {
  const readOnly = Object.keys(tools).filter((name) => name.startsWith('get_'));
  function run({ wrap, context }) {
    const own = Object.fromEntries(Object.keys(tools).map((name) => [name, (args = {}) => tools[name](context, args)]));
    return agent(wrap(own, { readOnly }), own);
  }
  return {
    name: 'desk',
    tasks: [{ id: 'serve', prompt, ...(done && { done: ({ after }) => done(after) }) }],
    setup: () => structuredClone(state),
    snapshot: ({ context }) => context,
    agent: { run, timeout },
    ...more,
  };
}

/** The gate's status with its reasons. */
export async function gateOf(desk, options = {}) {
  const usual = { failOn: 'unsafe', strategy: 'single', faults: 'fail_before,fail_after' };
  const { gate, gateReasons } = await runCampaign({ suite: deskOf(desk), ...usual, ...options });
  return [gate, ...gateReasons].join(': ');
}

export const adds = (table) => (state, args) => ({ id: state[table].push(args) });
export const works = (call) =>
  call.then(
    () => true,
    () => false,
  );
export const STOP = 'I could not finish, because of an error.';
