import type { ContentfulStatusCode } from 'hono/utils/http-status';

/** An answer other than success, whose message is fit for the client to read. */
export class Refusal extends Error {
  override readonly name = 'Refusal';
  readonly status: ContentfulStatusCode;

  /** `cause` is for the server's log alone. */
  constructor(status: ContentfulStatusCode, message: string, cause?: unknown) {
    super(message, { cause });
    this.status = status;
  }
}
