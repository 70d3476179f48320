import type { Delivery } from '../fault/fault.ts';
import type { Execute } from '../fault/injector.ts';
import type { Conversation } from '../model/conversation.ts';
import type { JsonObject } from '../record/json.ts';
import type { Tool, ToolResult } from '../record/tool.ts';
import type { Message, TrialRecord, TrialSpec } from '../record/trial.ts';
import type { Lifetime } from '../suite/lifetime.ts';
import type { LoadedSuite } from '../suite/suite.ts';

/** The tools as an agent has them: behind the middleware. */
export interface Toolbox {
  tools: readonly Tool[];
  /** `execute` runs a tool that is the agent's own, and none of these. */
  call(tool: Tool, args: JsonObject, execute?: Execute): Promise<Delivery>;
  /** Records a request that cannot be sent, and gives the error to show the model. */
  reject(name: string, args: JsonObject, message: string): ToolResult;
}

export type AgentResult = Pick<TrialRecord, 'answer' | 'ending' | 'endingDetail' | 'tools' | 'sawLateWrite'>;

/** Why an agent gave no answer. */
export type Stop = Required<Pick<AgentResult, 'ending' | 'endingDetail'>>;

/** The agent's reply to one message of the customer. The transcript ends with that message. */
export type Respond = (message: string, transcript: Message[]) => Promise<AgentResult>;

/** The tools of a trial behind its middleware, over Streamable HTTP on loopback. */
export interface Relay {
  /** Offers every tool of the trial. */
  url: string;
  /** One server each. A world is one server, named as its suite. */
  servers: Record<string, { url: string }>;
  /** The URL of the proxy before each API. */
  apis: Record<string, string>;
  /** Whether any client came. */
  readonly connected: boolean;
  /** The servers to which none came, by their own URL or the common one. */
  readonly unreached: readonly string[];
  close(): Promise<void>;
}

/** What a trial gives its agent. */
export interface Assignment {
  loaded: LoadedSuite;
  spec: TrialSpec;
  /** Puts the customer's messages to the agent until either is done, and gives the last result. */
  converse(respond: Respond): Promise<AgentResult>;
  /** What the suite's `setup` returned. */
  context: unknown;
  /** For what the agent keeps between trials. */
  lifetime: Lifetime;
  conversation: Conversation;
  /** For the gateway: counts a request to the model, and says whether a fault makes it fail. */
  failsModelRequest(): boolean;
  /** The tools, for an agent in this process. */
  toolbox: Toolbox;
  /** Offers them to one outside it. */
  serve(): Promise<Relay>;
  /** The trial's fresh folder. An agent that spawns always has one. */
  dir: string | null;
  signal?: AbortSignal | undefined;
}

export interface Agent {
  /** It runs in a process of its own, so it needs a folder, and few can run at once. */
  spawns: boolean;
  /** It is the user's code: it names its model, brings its system prompt, and sees whole replies. */
  isUsersOwn: boolean;
  /** Rejects where the trial is no evidence about the agent. */
  run(assignment: Assignment): Promise<AgentResult>;
}
