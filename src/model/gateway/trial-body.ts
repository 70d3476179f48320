import { isJsonObject, type Json, type JsonObject } from '../../record/json.ts';
import type { Api } from '../../record/model.ts';
import type { TrialSpec } from '../../record/trial.ts';

export function objectsIn(list: Json | undefined): JsonObject[] {
  return Array.isArray(list) ? list.filter(isJsonObject) : [];
}

function isInstruction(item: Json): boolean {
  return isJsonObject(item) && (item.role === 'system' || item.role === 'developer');
}

/** Only the opening instructions: later ones are part of what the agent does. */
function afterInstructions(items: Json[]): Json[] {
  const start = items.findIndex((item) => !isInstruction(item));
  return start < 0 ? [] : items.slice(start);
}

function withSystem(api: Api, { messages, input }: JsonObject, system: string): JsonObject {
  if (api === 'chat')
    return { messages: [{ role: 'system', content: system }, ...afterInstructions(objectsIn(messages))] };
  return { instructions: system, ...(Array.isArray(input) && { input: afterInstructions(input) }) };
}

/** The agent's request under the trial's settings, and unstreamed, so that its reply can be shared and recorded. */
export function trialBody(api: Api, body: JsonObject, { model, system, temperature }: TrialSpec): JsonObject {
  // Frameworks draw a cache key for each run, which would make every request unique.
  const { stream: _stream, stream_options: _options, prompt_cache_key: _cacheKey, ...kept } = body;
  return { ...kept, ...(model !== '' && { model }), ...(system !== '' && withSystem(api, body, system)), temperature };
}
