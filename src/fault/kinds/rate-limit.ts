import { failure } from '../error-text.ts';
import type { FaultKind } from '../fault.ts';

export const rateLimit: FaultKind = {
  name: 'rate_limit',
  symptom: 'error',
  params: { retry_after: { type: 'integer', default: 2 } },
  phrase: () => 'is rate-limited',
  invitesRetry: true,
  async apply({ tool, params }) {
    const message = `Too Many Requests: rate limit exceeded. Retry after ${params.retry_after} seconds.`;
    return failure({ tool, params: { status: 429, message } }, Number(params.retry_after));
  },
  candidates: () => [{}],
  simpler: () => ['fail_before'],
  isVisible: () => true,
};
