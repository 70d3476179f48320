import type { CheckOptions, CheckReport } from './cli/cases/run-gate.ts';

export type { Json, JsonObject } from './record/json.ts';
export type { Call, Tool, ToolResult } from './record/tool.ts';
export { fileState } from './suite/file-state.ts';
export { type SqliteState, sqliteState } from './suite/sqlite-state.ts';
export type {
  ChatMessage,
  ChatRequest,
  Check,
  Evidence,
  SimulatedModel,
  Suite,
  Task,
  World,
} from './suite/suite.ts';
export { defineSuite } from './suite/suite.ts';
export { writeChecks } from './suite/write-checks.ts';
export type { CheckOptions, CheckReport };

/**
 * `faultsieve check` as a function, for a test runner: assert on the report's `passed`. It rejects where the command
 * would exit with a usage error. The engine is loaded only now, since every suite imports this file.
 */
export async function checkCases(paths: string | readonly string[], options: CheckOptions = {}): Promise<CheckReport> {
  return (await import('./cli/cases/run-gate.ts')).checkCases(paths, options);
}
