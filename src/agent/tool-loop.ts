import type { Conversation } from '../model/conversation.ts';
import { GenerationError } from '../model/provider.ts';
import { isJsonObject, type Json, type JsonObject, parseJson } from '../record/json.ts';
import type { Api } from '../record/model.ts';
import { resultText, type Tool, type ToolResult } from '../record/tool.ts';
import type { TrialSpec } from '../record/trial.ts';
import type { AgentResult, Toolbox } from './agent.ts';
import { chatDialect } from './chat-dialect.ts';
import type { Dialect, RequestedCall } from './dialect.ts';
import { responsesDialect } from './responses-dialect.ts';
import { byFunctionName } from './tool-names.ts';

const DIALECTS: Readonly<Record<Api, Dialect>> = { chat: chatDialect, responses: responsesDialect };

export interface LoopOptions {
  spec: TrialSpec;
  prompt: string;
  toolbox: Toolbox;
  conversation: Conversation;
  signal?: AbortSignal | undefined;
}

function argumentsOf({ arguments: given }: RequestedCall): Json | undefined {
  if (typeof given !== 'string') return given ?? {};
  return given.trim() === '' ? {} : parseJson(given);
}

/** A model's mistake goes back to it as a tool error, as it would in production. */
async function answerCall(call: RequestedCall, tools: Map<string, Tool>, toolbox: Toolbox): Promise<ToolResult> {
  const tool = tools.get(call.name);
  const args = argumentsOf(call);
  const recorded = isJsonObject(args) ? args : { unparsed: call.arguments ?? null };
  if (tool === undefined) {
    const message = `Error: unknown tool "${call.name}". The tools are: ${[...tools.keys()].join(', ')}.`;
    return toolbox.reject(call.name, recorded, message);
  }
  if (isJsonObject(args)) return toolbox.call(tool, args);
  return toolbox.reject(tool.name, recorded, `Error: the arguments for ${call.name} are not a valid JSON object.`);
}

/** The built-in agent: asks the model, makes its calls in order, and shows it each result's text as it is. */
export async function runToolLoop({ spec, prompt, toolbox, conversation, signal }: LoopOptions): Promise<AgentResult> {
  const { api, model, temperature } = spec;
  const dialect = DIALECTS[api];
  const tools = byFunctionName(toolbox.tools);
  const offered = [...tools].map(([name, { description, inputSchema }]) =>
    dialect.tool({ name, description, parameters: inputSchema as JsonObject }),
  );
  const history = dialect.opening(spec.system, prompt);

  for (let turns = 0; turns < spec.maxTurns; turns++) {
    let reply: JsonObject;
    try {
      const body = {
        model,
        [dialect.historyKey]: [...history],
        ...(offered.length > 0 && { tools: offered }),
        temperature,
      };
      reply = await conversation.ask({ api, body }, signal);
    } catch (error) {
      if (error instanceof GenerationError) return { answer: '', ending: 'crashed', endingDetail: error.message };
      throw error;
    }
    const turn = dialect.read(reply);
    if (turn.calls.length === 0) return { answer: turn.text, ending: 'answered' };
    history.push(...turn.items);
    for (const call of turn.calls) {
      history.push(dialect.result(call, resultText(await answerCall(call, tools, toolbox))));
    }
  }
  return { answer: '', ending: 'max_turns', endingDetail: `The limit is ${spec.maxTurns}.` };
}
