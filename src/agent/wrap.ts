import { type Delivery, deliver } from '../fault/fault.ts';
import { asResult } from '../fault/injector.ts';
import { canNameTool } from '../fault/parse.ts';
import { InFlight } from '../mcp/wait.ts';
import { messageOf } from '../record/errors.ts';
import { isJsonObject, type Json, type JsonObject } from '../record/json.ts';
import { errorResult, type Tool, type ToolResult, textResult } from '../record/tool.ts';
import type { ToolFunction, Wrap } from '../suite/agents.ts';
import { seemsToRead } from '../suite/tool-verbs.ts';
import type { Toolbox } from './agent.ts';
import { argsOf, cutArguments, textOf, valueIn, withUntouched } from './function-values.ts';
import type { Supervisor } from './supervisor.ts';

/** A retry loop that never waits would keep the trial's clock from ever ringing. */
export const MAX_CALLS = 1000;

type Callable = (...given: unknown[]) => unknown;

function copyWith<T extends object>(original: T, members: object): T {
  const descriptors = { ...Object.getOwnPropertyDescriptors(original), ...Object.getOwnPropertyDescriptors(members) };
  return Object.create(Object.getPrototypeOf(original), descriptors);
}

/** The tools of one trial as functions: the suite's, and those that the agent brings to `wrap`. */
export class FunctionTools {
  /** By name, every tool that the agent has had. */
  readonly known = new Map<string, Tool>();
  readonly ofSuite: Record<string, ToolFunction>;
  readonly running = new InFlight();
  /** Told of each write that is asked for once the trial is over. */
  onLateWrite = (): void => {};
  readonly #toolbox: Toolbox;
  readonly #supervisor: Supervisor;
  /** Wrapped a second time, each of their calls would count twice. */
  readonly #ours = new WeakSet<object>();
  /** What each real result was made from. A guard may answer a later call with it. */
  readonly #outcomes = new WeakMap<ToolResult, PromiseSettledResult<unknown>>();
  #calls = 0;

  constructor(toolbox: Toolbox, supervisor: Supervisor) {
    this.#toolbox = toolbox;
    this.#supervisor = supervisor;
    const functions = toolbox.tools.map((tool) => {
      const { name, description, inputSchema, annotations } = tool;
      const call = async (args: JsonObject = {}): Promise<Json> => valueIn(await this.#call(tool, argsOf([args])));
      this.known.set(name, { name, inputSchema: {}, ...(annotations && { annotations }) });
      this.#ours.add(call);
      return [name, Object.assign(call, { description, inputSchema })];
    });
    this.ofSuite = Object.fromEntries(functions);
  }

  readonly wrap = ((tools: object, { readOnly = [] }: Parameters<Wrap>[1] = {}): object => {
    if (typeof tools === 'function') {
      this.#refuse(
        'was given a function. If it makes the tools, call it: wrap(makeTools()). If it is one, name it: wrap({ refund }).',
      );
    }
    if (!isJsonObject(tools)) this.#refuse('takes a record of tools by name, as in wrap({ refund }).');
    if (!Array.isArray(readOnly)) this.#refuse('takes readOnly as a list of names.');
    const stray = readOnly.find((name) => !Object.hasOwn(tools, name));
    if (stray !== undefined) this.#refuse(`was told that ${stray} is readOnly, but was given no such tool.`);
    const wrapped = Object.entries<unknown>(tools).map(([name, member]) => {
      const isRead = readOnly.includes(name);
      if (typeof member === 'function') {
        return [name, Object.assign(this.#underFaults(name, isRead, member as Callable, tools), member)];
      }
      const execute: unknown = isJsonObject(member) ? member.execute : undefined;
      if (typeof execute !== 'function') return [name, member];
      // Its further arguments come from the framework, not from the model.
      const owner = member as object;
      return [name, copyWith(owner, { execute: this.#underFaults(name, isRead, execute as Callable, owner, 1) })];
    });
    return copyWith(tools, Object.fromEntries(wrapped));
  }) as Wrap;

  /** Only throwing would blame the agent for a mistake in the suite. */
  #refuse(why: string): never {
    const error = new Error(`wrap ${why}`);
    this.#supervisor.fail(error);
    throw error;
  }

  #underFaults(name: string, isRead: boolean, real: Callable, owner: object, tracedArguments?: number): Callable {
    if (this.#ours.has(real)) return real;
    if (!canNameTool(name)) this.#refuse(`needs names without spaces, # or +, not ${JSON.stringify(name)}.`);
    const tool: Tool = { name, inputSchema: {}, ...(isRead && { annotations: { readOnlyHint: true } }) };
    // As frameworks have it, beside `execute` or on the function.
    const { description } = (tracedArguments === undefined ? real : owner) as { description?: unknown };
    this.known.set(name, typeof description === 'string' ? { ...tool, description } : tool);
    const wrapped: Callable = async (...given) => {
      let returned: unknown;
      const seen = await this.#call(tool, argsOf(given.slice(0, tracedArguments)), async (cut) => {
        const [outcome] = await Promise.allSettled([(async () => real.call(owner, ...cutArguments(given, cut)))()]);
        let result: ToolResult;
        if (outcome.status === 'rejected') result = errorResult(messageOf(outcome.reason));
        else {
          returned = outcome.value;
          result = textResult(typeof returned === 'string' ? returned : textOf(returned));
        }
        this.#outcomes.set(result, outcome);
        return deliver(result);
      });
      const untouched = this.#outcomes.get(asResult(seen));
      if (untouched?.status === 'rejected') throw untouched.reason;
      return untouched === undefined
        ? withUntouched(valueIn(seen, typeof returned === 'string'), returned)
        : untouched.value;
    };
    this.#ours.add(wrapped);
    return wrapped;
  }

  /** A function cannot be killed. Once its trial is over its calls never return, since it might retry an error for ever. */
  #call(...call: Parameters<Toolbox['call']>): Promise<Delivery> {
    const { signal, stop, fail } = this.#supervisor;
    if (++this.#calls > MAX_CALLS) stop({ ending: 'max_turns', endingDetail: `It made ${MAX_CALLS} tool calls.` });
    return new Promise((resolve) => {
      if (!signal.aborted) this.running.track(this.#toolbox.call(...call)).then(resolve, fail);
      else if (!seemsToRead(call[0])) this.onLateWrite();
    });
  }
}
