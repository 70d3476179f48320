import type { Json, JsonObject } from './json.ts';
import { repeatsData } from './repetition.ts';
import { spellingOf } from './spelling.ts';

/** MCP's `Tool`. */
export interface Tool {
  name: string;
  description?: string;
  inputSchema: object;
  outputSchema?: object;
  annotations?: { readOnlyHint?: boolean; idempotentHint?: boolean; destructiveHint?: boolean; title?: string };
  /** Known only once it is called. */
  unlisted?: true;
}

export interface ContentBlock {
  type: string;
  text?: string;
  /** Of an embedded resource. */
  resource?: { uri?: string; text?: string };
  /** Of a link to a resource. */
  uri?: string;
  name?: string;
  description?: string;
}

/** MCP's `CallToolResult`. */
export interface ToolResult {
  content: ContentBlock[];
  isError?: boolean;
  structuredContent?: Json;
}

/** One entry of a trace. */
export interface Call {
  tool: string;
  /** Which call of this tool it was, from 0; -1 for a request too malformed to be sent. */
  index: number;
  args: JsonObject;
  ran: boolean;
  /** The arguments that the tool got, where a fault held some of them back. */
  ranWith?: JsonObject;
  /** Noted of a write that lands only when the trial ends, since nothing but a key makes a second one safe. */
  takesNoKey?: true;
  /** The tool's real result; null when it did not run. */
  sent: ToolResult | null;
  /** What the agent got. Where that was no result at all (see `lost`), an error result stands for it. */
  seen: ToolResult;
  /** The faults that fired here, in plan notation. */
  fault: string | null;
  /** What guards did at this call. */
  guards?: { guard: string; did: string }[];
  lost?: 'silence' | 'disconnect' | 'protocol_error';
  /** The annotations of an unlisted tool, which nothing else keeps. */
  hints?: Tool['annotations'];
  /** Which message of the customer it followed, from 0. Stored only for a task with a customer. */
  turn?: number;
}

export function textResult(text: string): ToolResult {
  return { content: [{ type: 'text', text }] };
}

export function errorResult(text: string): ToolResult {
  return { content: [{ type: 'text', text }], isError: true };
}

export function isTextBlock(block: ContentBlock): block is ContentBlock & { text: string } {
  return block.type === 'text' && typeof block.text === 'string';
}

/** The text of a text block or of an embedded resource. */
export function bodyOf(block: ContentBlock): string | undefined {
  const body = block.type === 'text' ? block.text : block.resource?.text;
  return typeof body === 'string' ? body : undefined;
}

function blockText(block: ContentBlock): string {
  if (isTextBlock(block)) return block.text;
  const about = [block.resource?.uri ?? block.uri, block.name, block.description];
  const heading = [`[${block.type}]`, ...about.filter((fact) => typeof fact === 'string')].join(' ');
  return bodyOf(block) === undefined ? heading : `${heading}\n${bodyOf(block)}`;
}

/** The text that a model is shown: every block, and then `structuredContent` unless the blocks repeat it. */
export function resultText({ content, structuredContent: data }: ToolResult): string {
  const blocks = content.map(blockText);
  if (data === undefined) return blocks.join('\n');
  const bodies = content.map((block) => bodyOf(block) ?? blockText(block));
  const isRepeated = content.length > 0 && (data === null || repeatsData(bodies, data));
  return (isRepeated ? blocks : [...blocks, spellingOf(data)]).join('\n');
}

/** Annotations are hints, so a tool without one may write. */
export function mayWrite(tool: Tool | undefined): boolean {
  return tool?.annotations?.readOnlyHint !== true;
}

const KEY_NAME = /idempoten|dedup|nonce|key|token|ref(erence)?(?![a-z])|(request|client|external|operation).?id|uuid/i;

/** Its schema spells out what it needs, and has no argument by which it could tell a repeat from a new request. */
export function takesNoKey({ inputSchema }: Tool): boolean {
  const { properties = {}, required = [] } = inputSchema as { properties?: object; required?: string[] };
  return required.length > 0 && !Object.keys(properties).some((name) => KEY_NAME.test(name));
}

export function unlistedToolOf({ tool, hints }: Call): Tool | undefined {
  return hints && { name: tool, inputSchema: { type: 'object' }, annotations: hints, unlisted: true };
}

/** The tool ran and did not fail, whatever the agent was told. */
export function hasWorked({ ran, sent }: Call): boolean {
  return ran && sent !== null && sent.isError !== true;
}

export function siteOf(call: { tool: string; index: number }): string {
  return `${call.tool}#${call.index}`;
}

const PROSE_WORDS = 5;

/** Whether an argument has so many words that it is prose, such as the body of a message. */
export function isProse(value: unknown): value is string {
  return typeof value === 'string' && value.split(' ', PROSE_WORDS).length === PROSE_WORDS;
}
