import { setImmediate } from 'node:timers/promises';
import { DUMMY_KEY } from '../record/secrets/environment.ts';
import { functionIn } from '../suite/agents.ts';
import type { Suite } from '../suite/suite.ts';
import type { Agent, AgentResult } from './agent.ts';
import { supervise } from './supervisor.ts';
import { FunctionTools } from './wrap.ts';

/** The user's own agent, as a function in this process. */
export function functionAgent({ agent }: Suite): Agent | undefined {
  const own = functionIn(agent);
  if (own === undefined) return undefined;
  return {
    spawns: false,
    isUsersOwn: true,
    run: (assignment) =>
      supervise(assignment, own.timeout, async (supervisor) => {
        // An agent that waits for nothing would keep the timers of earlier trials from ever ringing.
        await setImmediate();
        const { signal, modelUrl } = supervisor;
        const tools = new FunctionTools(assignment.toolbox, supervisor);
        const model = { baseURL: modelUrl, apiKey: DUMMY_KEY };
        const given = { context: assignment.context, wrap: tools.wrap, tools: tools.ofSuite, model, signal };
        const result = await assignment.converse((prompt, transcript) =>
          supervisor.reply('The agent', async () => {
            try {
              return await own.run({ ...given, prompt, transcript });
            } finally {
              // A call that it did not wait for still changes the state.
              await tools.running.idle();
            }
          }),
        );
        // Its own trial is stored by then, so the trials after it carry the news.
        const late = assignment.lifetime.once(functionAgent, (): Pick<AgentResult, 'sawLateWrite'> => ({}));
        if (result.ending === 'answered') tools.onLateWrite = () => Object.assign(late, { sawLateWrite: true });
        if (tools.known.size > 0) return { ...result, ...late, tools: [...tools.known.values()] };
        const advice = 'The agent gave no tool to wrap, so no fault could reach it.';
        throw new Error([advice, result.endingDetail ?? 'Call it on the tools that wrap({ ... }) returns.'].join(' '));
      }),
  };
}
