import type { JsonObject } from './json.ts';

export const APIS = ['chat', 'responses'] as const;
export type Api = (typeof APIS)[number];

/** A request as it goes over the wire, never streamed. */
export interface ModelRequest {
  api: Api;
  body: JsonObject;
}

export interface ModelReply {
  /** A chat completion or a response, as received. */
  body: JsonObject;
  /** Null when the provider reports no usage. */
  tokens: { input: number; output: number } | null;
}

export function isSimulated(model: string): boolean {
  return model.startsWith('sim:');
}
