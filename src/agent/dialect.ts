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
  /** The member of a request that holds the history. */
  historyKey: string;
  tool(offered: OfferedTool): Json;
  read(reply: JsonObject): Turn;
  result(call: RequestedCall, text: string): Json;
}
