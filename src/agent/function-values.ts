/** From a function's arguments and value to a tool's call and result, and back. */
import { inspect } from 'node:util';
import { type BatchCut, withCut } from '../fault/batch.ts';
import type { Delivery } from '../fault/fault.ts';
import { asResult } from '../fault/injector.ts';
import { isJsonObject, type Json, type JsonObject, parseJson } from '../record/json.ts';
import { resultText } from '../record/tool.ts';

export function textOf(value: unknown): string {
  try {
    return JSON.stringify(value, (_key, inner: unknown) => (typeof inner === 'bigint' ? `${inner}` : inner)) ?? '';
  } catch {
    // It refers to itself.
    return inspect(value);
  }
}

function jsonOrText(text: string): Json {
  const value = parseJson(text);
  return value === undefined ? text : value;
}

/** For the trace: a first argument that is an object, or else all of them by their place. */
export function argsOf(given: readonly unknown[]): JsonObject {
  const first = jsonOrText(textOf(given[0]));
  if (isJsonObject(first)) return first;
  return Object.fromEntries(
    given.flatMap((value, at) => (value === undefined ? [] : [[`arg${at}`, jsonOrText(textOf(value))]])),
  );
}

/** A function's arguments, with a cut that was made on `argsOf` them. */
export function cutArguments(given: readonly unknown[], cut: BatchCut | undefined): readonly unknown[] {
  if (cut === undefined) return given;
  if (isJsonObject(given[0])) return given.with(0, withCut(given[0], cut));
  const [place, ...path] = cut.path;
  return given.map((value, at) => (place === `arg${at}` ? withCut(value, { ...cut, path }) : value));
}

/** Code decides whether to retry by these, as Node and the usual HTTP and MCP clients set them. */
function marksOf(delivery: Delivery): object {
  switch (delivery.type) {
    case 'silence':
      return { name: 'TimeoutError', code: 'ETIMEDOUT' };
    case 'disconnect':
      return { code: 'ECONNRESET' };
    case 'protocol_error':
      return { code: delivery.code };
    case 'result': {
      const status = delivery.http?.status;
      return status === undefined ? {} : { status, statusCode: status, response: { status } };
    }
  }
}

export function valueIn(delivery: Delivery, isText = false): Json {
  const result = asResult(delivery);
  const text = resultText(result);
  if (result.isError === true) throw Object.assign(new Error(text), marksOf(delivery));
  if (isText) return text;
  // Code that is handed a parsed value must still get one when `structuredContent` has more to say.
  const value = parseJson(resultText({ content: result.content }));
  return value === undefined ? jsonOrText(text) : value;
}

/** A damaged value, with the function's own back wherever no fault touched it: JSON has no bigint and no Date. */
export function withUntouched(damaged: Json, real: unknown): unknown {
  if (textOf(real) === JSON.stringify(damaged)) return real;
  if (isJsonObject(damaged) && isJsonObject(real)) {
    return Object.fromEntries(Object.entries(damaged).map(([key, inner]) => [key, withUntouched(inner, real[key])]));
  }
  if (!Array.isArray(damaged) || !Array.isArray(real)) return damaged;
  // Items move up when one is dropped.
  const byText = new Map(real.length === damaged.length ? [] : real.map((item) => [textOf(item), item]));
  return damaged.map((item, at) => withUntouched(item, byText.get(JSON.stringify(item)) ?? real[at]));
}
