import { asResult } from '../fault/injector.ts';
import { GenerationError } from '../model/provider.ts';
import { argumentsOf, readTurn } from '../model/read-turn.ts';
import { WIRE_APIS } from '../model/wire/catalogue.ts';
import type { RequestedCall } from '../model/wire/wire-api.ts';
import { isJsonObject, type Json, type JsonObject } from '../record/json.ts';
import type { Tool, ToolResult } from '../record/tool.ts';
import type { Agent, AgentResult, Assignment, Toolbox } from './agent.ts';
import { byFunctionName } from './tool-names.ts';

/** A model's mistake goes back to it as a tool error, as it would in production. */
async function answerCall(call: RequestedCall, tools: Map<string, Tool>, toolbox: Toolbox): Promise<ToolResult> {
  const tool = tools.get(call.name);
  const args = argumentsOf(call);
  const recorded = isJsonObject(args) ? args : { unparsed: call.arguments ?? null };
  if (tool === undefined) {
    const message = `Error: unknown tool "${call.name}". The tools are: ${[...tools.keys()].join(', ')}.`;
    return toolbox.reject(call.name, recorded, message);
  }
  if (isJsonObject(args)) return asResult(await toolbox.call(tool, args));
  return toolbox.reject(tool.name, recorded, `Error: the arguments for ${call.name} are not a valid JSON object.`);
}

function run({ spec, converse, toolbox, conversation, signal }: Assignment): Promise<AgentResult> {
  const { api, model, temperature } = spec;
  const system = [spec.system, spec.rule].filter(Boolean).join('\n');
  const wire = WIRE_APIS[api];
  const tools = byFunctionName(toolbox.tools);
  const offered = [...tools].map(([name, { description, inputSchema }]) =>
    wire.tool({ name, description, parameters: inputSchema as JsonObject }),
  );
  const history: Json[] = [];

  return converse(async (message) => {
    history.push(wire.userMessage(message));
    for (let turns = 0; turns < spec.maxTurns; turns++) {
      const request = { api, body: wire.request({ model, system, history, tools: offered, temperature }) };
      let reply: JsonObject;
      try {
        reply = await conversation.ask(request, signal);
      } catch (error) {
        if (error instanceof GenerationError) return { answer: '', ending: 'crashed', endingDetail: error.message };
        throw error;
      }
      const turn = readTurn(request, reply);
      history.push(...turn.items);
      if (turn.calls.length === 0) return { answer: turn.text, ending: 'answered' };
      const answered = [];
      for (const call of turn.calls) answered.push({ call, result: await answerCall(call, tools, toolbox) });
      history.push(...wire.results(answered));
    }
    return { answer: '', ending: 'max_turns', endingDetail: `The limit is ${spec.maxTurns}.` };
  });
}

/** Asks the model, makes its calls in order, and shows it each result as text. */
export const builtInLoop: Agent = { spawns: false, isUsersOwn: false, run };
