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
