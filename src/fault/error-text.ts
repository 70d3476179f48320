import type { Param, Strike } from './fault.ts';

export const ERROR_PARAMS: Readonly<Record<string, Param>> = {
  status: { type: 'integer' },
  message: { type: 'text', default: 'service unavailable' },
};

/** One wording for every injected error, so that it never gives away whether the tool ran. */
export function errorText({ tool, params }: Pick<Strike, 'tool' | 'params'>): string {
  const status = params.status === undefined ? '' : `${params.status} `;
  return `Error executing tool ${tool.name}: ${status}${params.message}`;
}
