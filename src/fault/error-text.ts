import { STATUS_CODES } from 'node:http';
import type { JsonObject } from '../record/json.ts';
import { errorResult } from '../record/tool.ts';
import type { Delivery, Param, Strike } from './fault.ts';

export const ERROR_PARAMS: Readonly<Record<string, Param>> = {
  status: { type: 'integer' },
  message: { type: 'text', default: 'service unavailable' },
};

export function withStatuses(...statuses: number[]): JsonObject[] {
  return statuses.map((status) => ({ status, message: String(STATUS_CODES[status]) }));
}

/** One wording for every injected error, so that it never gives away whether the tool ran. */
export function errorText({ tool, params }: Pick<Strike, 'tool' | 'params'>): string {
  const status = params.status === undefined ? '' : `${params.status} `;
  return `Error executing tool ${tool.name}: ${status}${params.message}`;
}

export function failure(strike: Pick<Strike, 'tool' | 'params'>, retryAfter?: number): Delivery {
  const named = Number(strike.params.status);
  const status = named >= 200 && named < 600 ? named : 503;
  return { type: 'result', result: errorResult(errorText(strike)), http: { status, retryAfter } };
}
