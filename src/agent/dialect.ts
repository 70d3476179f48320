import type { Json, JsonObject } from '../record/json.ts';

export interface OfferedTool {
  name: string;
  description: string | undefined;
  parameters: JsonObject;
}

export interface RequestedCall {
  id: string;
  name: string;
  /** JSON text by the book; some servers send an object, and some models send neither. */
  arguments: Json | undefined;
}

export interface Turn {
  /** What goes back into the history, as it was received. */
  items: Json[];
  text: string;
  calls: RequestedCall[];
}

/** How one model API spells a tool-calling conversation. */
export interface Dialect {
  opening(system: string, prompt: string): Json[];
  body(history: Json[], tools: readonly OfferedTool[]): JsonObject;
  read(reply: JsonObject): Turn;
  result(call: RequestedCall, text: string): Json;
}
