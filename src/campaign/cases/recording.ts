import type { RecordedTurn } from '../../record/case.ts';
import { canonicalJson, isJsonObject, type Json, type JsonObject } from '../../record/json.ts';
import type { Api } from '../../record/model.ts';

/** A masked request with its reply. */
export interface Exchange {
  api: Api;
  request: JsonObject;
  reply: JsonObject;
}

const HISTORY_FIELD: Readonly<Record<Api, string>> = { chat: 'messages', responses: 'input' };

function partsOf({ api, request }: Exchange): { fields: JsonObject; history: Json[] | undefined } {
  const { [HISTORY_FIELD[api]]: history, ...fields } = request;
  return Array.isArray(history) ? { fields, history } : { fields: request, history: undefined };
}

function soleChoice({ choices }: JsonObject): { message: JsonObject; finish: Json | undefined } | undefined {
  const [choice] = Array.isArray(choices) && choices.length === 1 ? choices : [];
  if (!isJsonObject(choice) || !isJsonObject(choice.message)) return undefined;
  return { message: choice.message, finish: choice.finish_reason };
}

/** What the next request is expected to start from: this one's fields, and its messages followed by the reply. */
function baseAfter(exchange: Exchange | undefined): { api: Api; fields: JsonObject; history: Json[] } {
  if (exchange === undefined) return { api: 'chat', fields: {}, history: [] };
  const { fields, history = [] } = partsOf(exchange);
  const { output } = exchange.reply;
  const said = Array.isArray(output) ? output : [soleChoice(exchange.reply)?.message ?? []].flat();
  return { api: exchange.api, fields, history: [...history, ...said] };
}

function finishOf({ tool_calls: calls }: JsonObject): string {
  return Array.isArray(calls) && calls.length > 0 ? 'tool_calls' : 'stop';
}

function completionOf(message: JsonObject, model: Json | undefined, turn: number): JsonObject {
  return {
    ...{ id: `chatcmpl-replay-${turn}`, object: 'chat.completion', created: 0, model: model ?? '' },
    choices: [{ index: 0, message, finish_reason: finishOf(message) }],
    usage: { prompt_tokens: 0, completion_tokens: 0, total_tokens: 0 },
  };
}

/** `wholeReplies` keeps the ids and usage of chat completions, for an agent that acts on them. */
export function packRecording(exchanges: readonly Exchange[], { wholeReplies = false } = {}): RecordedTurn[] {
  const isSame = (a: unknown, b: unknown): boolean => canonicalJson(a) === canonicalJson(b);
  return exchanges.map((exchange, at) => {
    const base = baseAfter(exchanges[at - 1]);
    const { fields, history } = partsOf(exchange);
    const sets = Object.entries(fields).filter(([key, value]) => !isSame(value, base.fields[key]));
    const drops = Object.keys(base.fields).filter((key) => !Object.hasOwn(fields, key));
    const keeps = history === undefined ? -1 : base.history.findIndex((item, index) => !isSame(item, history[index]));
    const choice = exchange.api === 'chat' && !wholeReplies ? soleChoice(exchange.reply) : undefined;
    const isOrdinary = choice !== undefined && choice.finish === finishOf(choice.message);
    return {
      ...(exchange.api !== base.api && { api: exchange.api }),
      ...(sets.length > 0 && { sets: Object.fromEntries(sets) }),
      ...(drops.length > 0 && { drops }),
      ...(keeps >= 0 && { keeps }),
      ...(history !== undefined && { adds: history.slice(keeps < 0 ? base.history.length : keeps) }),
      ...(isOrdinary ? { message: choice.message } : { reply: exchange.reply }),
    };
  });
}

export function unpackRecording(turns: readonly RecordedTurn[]): Exchange[] {
  const exchanges: Exchange[] = [];
  for (const [at, turn] of turns.entries()) {
    const base = baseAfter(exchanges.at(-1));
    const { api = base.api, sets, drops = [], keeps, adds, message = {} } = turn;
    const kept = Object.fromEntries(Object.entries(base.fields).filter(([key]) => !drops.includes(key)));
    const history = adds && { [HISTORY_FIELD[api]]: [...base.history.slice(0, keeps), ...adds] };
    const request: JsonObject = { ...kept, ...sets, ...history };
    exchanges.push({ api, request, reply: turn.reply ?? completionOf(message, request.model, at) });
  }
  return exchanges;
}

/** The system prompt that the recording's first request carried. */
export function recordedSystem(turns: readonly RecordedTurn[]): string | undefined {
  const [{ sets, adds: [opening] = [] } = {}] = turns;
  const text = isJsonObject(opening) && opening.role === 'system' ? opening.content : sets?.instructions;
  return typeof text === 'string' ? text : undefined;
}
