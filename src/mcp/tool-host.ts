import type { Json } from '../record/json.ts';
import type { Tool } from '../record/tool.ts';
import { answer, answerOpening, isOpening } from './era.ts';
import { errorFrame, type Frame, idOf, METHOD_NOT_FOUND, objectAt, paramsOf } from './frame.ts';
import type { Connect, Exchange, Reply, Upstream } from './upstream.ts';

export interface HostedTools {
  name: string;
  tools: readonly Tool[];
  instructions?: string | undefined;
  call(tool: Tool, request: Frame, exchange: Exchange): Promise<Reply>;
}

/** A server of either era that has these tools and nothing else. */
export function hostTools({ name, tools, instructions, call }: HostedTools): Upstream {
  const identity = { serverInfo: { name, version: '1' }, capabilities: { tools: {} }, instructions };
  const toolNamed = (wanted: Json | undefined): Tool | undefined => tools.find((tool) => tool.name === wanted);
  return {
    async request(request, exchange) {
      const { method } = request.message;
      const tool = method === 'tools/call' ? toolNamed(paramsOf(request).name) : undefined;
      if (tool !== undefined) return call(tool, request, exchange);
      if (isOpening(request)) return answerOpening(request, identity);
      if (method === 'tools/list') return answer(request, { tools: tools as unknown as Json });
      if (method === 'ping') return answer(request, {});
      return errorFrame(idOf(request), METHOD_NOT_FOUND, `Method not found: ${method}`);
    },
    offers: (tool) => toolNamed(tool) !== undefined,
    send: () => {},
    close: async () => {},
  };
}

export interface Member {
  tools: readonly Tool[];
  instructions: string | undefined;
  connect: Connect;
}

/** The tools of several servers as those of one. */
export function mergeServers(name: string, members: readonly Member[]): Connect {
  const tools = members.flatMap((member) => member.tools);
  const instructions = members.flatMap((member) => member.instructions ?? []).join('\n\n') || undefined;
  return (peer) => {
    const upstreams = members.map((member) => member.connect(peer));
    const ownerOf = (tool: Tool): Upstream =>
      upstreams[members.findIndex((member) => member.tools.includes(tool))] as Upstream;
    const host = hostTools({ name, tools, instructions, call: (tool, ...call) => ownerOf(tool).request(...call) });
    return {
      ...host,
      async request(request, exchange) {
        // Each server learns what the client can do, and any one may send it back to the old era.
        const replies = isOpening(request)
          ? await Promise.all(upstreams.map((one) => one.request(request, exchange)))
          : [];
        const refusal = replies.find(
          (reply) => typeof reply === 'object' && 'code' in objectAt(reply.message, 'error'),
        );
        return refusal ?? host.request(request, exchange);
      },
      send(frame) {
        for (const upstream of upstreams) upstream.send(frame);
      },
      close: async () => void (await Promise.all(upstreams.map((upstream) => upstream.close()))),
    };
  };
}
