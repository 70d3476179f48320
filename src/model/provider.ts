import type { ModelReply, ModelRequest } from '../record/model.ts';

export interface Sending {
  /** Seeds a simulated model. It is never sent anywhere. */
  seed: string;
  /** Called once, just before the first attempt goes out. What it throws ends the request unsent. */
  admit(): void;
  /** Awaited while the request still counts as in flight, so that a crash loses no more replies than there are slots. */
  keep?(reply: ModelReply): Promise<void>;
  signal?: AbortSignal | undefined;
}

/**
 * Where replies come from, with pacing and retries of its own. It rejects with a `UsageError` when no request can
 * ever work, a `Halt` when none can for now, a `GenerationError` when the model is at fault, and any other error when
 * this request's retries are spent.
 */
export interface Provider {
  send(request: ModelRequest, sending: Sending): Promise<ModelReply>;
  /** What the provider made us change about the experiment, such as a parameter that it refuses. */
  readonly notes: readonly string[];
}

/** The model produced something that its provider could not turn into a reply. */
export class GenerationError extends Error {
  override readonly name = 'GenerationError';
}
