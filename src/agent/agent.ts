import type { JsonObject } from '../record/json.ts';
import type { Tool, ToolResult } from '../record/tool.ts';
import type { TrialRecord } from '../record/trial.ts';

/** The tools as an agent has them: behind the injector. */
export interface Toolbox {
  tools: readonly Tool[];
  call(tool: Tool, args: JsonObject): Promise<ToolResult>;
  /** Records a request that cannot be sent, and gives the error to show the model. */
  reject(name: string, args: JsonObject, message: string): ToolResult;
}

export type AgentResult = Pick<TrialRecord, 'answer' | 'ending' | 'endingDetail'>;

/** The tools of a trial behind its injector, over Streamable HTTP on loopback. */
export interface Relay {
  /** Offers every tool of the trial. */
  url: string;
  /** One server each. A world is one server, named as its suite. */
  servers: Record<string, { url: string }>;
  /** Whether any client came. */
  readonly connected: boolean;
  /** The servers to which none came, by their own URL or the common one. */
  readonly unreached: readonly string[];
  close(): Promise<void>;
}
