import type { Delivery } from '../fault/fault.ts';
import { type Execute, Injector } from '../fault/injector.ts';
import { digest } from '../record/digest.ts';
import { canonicalJson, type Json, type JsonObject } from '../record/json.ts';
import type { Tool } from '../record/tool.ts';
import type { WriteRecord } from '../record/trial.ts';
import { seemsToRead } from '../suite/tool-verbs.ts';

function digestOf(state: Json): string | null {
  return state === null ? null : digest(canonicalJson(state));
}

/** An injector that can also tell which executions changed the state, by a snapshot after each. */
export class WriteWatcher extends Injector {
  readonly writes: WriteRecord[] = [];
  #snapshot: (() => Promise<Json>) | undefined;
  #state: string | null = null;
  #begun = 0;
  #ended = 0;

  watch(before: Json, snapshot: () => Promise<Json>): void {
    this.#state = digestOf(before);
    this.#snapshot = snapshot;
  }

  override call(tool: Tool, args: JsonObject, execute: Execute): Promise<Delivery> {
    const position = this.calls.length;
    const watched = this.#snapshot !== undefined && tool.annotations?.readOnlyHint !== true;
    return super.call(tool, args, watched ? () => this.#observe(tool, position, execute) : execute);
  }

  async #observe(tool: Tool, position: number, execute: Execute): Promise<Delivery> {
    const before = this.#begun === this.#ended ? this.#state : null;
    const turn = ++this.#begun;
    try {
      const delivery = await execute();
      const after = await this.#stateNow();
      this.#state = after;
      // When calls overlap, nobody can say which of them made a change.
      const state = before !== null && turn === this.#begun ? after : null;
      const succeeded = delivery.type === 'result' && delivery.result.isError !== true;
      // A read that changes the state has left a log entry or a counter, and repeating it harms nobody.
      const landed = !seemsToRead(tool) && (state === null ? succeeded : state !== before);
      if (landed) this.writes.push({ position, state, idempotent: tool.annotations?.idempotentHint === true });
      return delivery;
    } finally {
      this.#ended++;
    }
  }

  async #stateNow(): Promise<string | null> {
    // A snapshot waits for the other calls under way, which would hold this reply back.
    if (this.#begun - this.#ended > 1) return null;
    // It may also catch a file half written. The one after the trial reports lasting trouble.
    return digestOf((await this.#snapshot?.().catch(() => null)) ?? null);
  }
}
