import { type CallToolResult, type ListToolsResult, Server } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import type { JsonObject } from '../record/json.ts';
import type { Tool, ToolResult } from '../record/tool.ts';

export interface ServedTools {
  tools: readonly Tool[];
  call(name: string, args: JsonObject): ToolResult | Promise<ToolResult>;
}

/** Serves tools on this process's stdin and stdout with the official SDK, in the era that the client opens with. */
export function serveTools(name: string, served: ServedTools, onerror: (error: Error) => void): void {
  const newServer = (): Server => {
    // The low-level server, since the high-level one would rewrite the schemas and word the refusals itself.
    const server = new Server({ name, version: '1' }, { capabilities: { tools: {} } });
    server.setRequestHandler('tools/list', () => ({ tools: served.tools }) as ListToolsResult);
    server.setRequestHandler('tools/call', async ({ params }) => {
      return (await served.call(params.name, (params.arguments ?? {}) as JsonObject)) as CallToolResult;
    });
    return server;
  };
  serveStdio(newServer, { onerror });
}
