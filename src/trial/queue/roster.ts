import { type Attendance, BEAT_MS, type Build, refusalOf, SILENCE_MS } from './protocol.ts';

/** The workers that serve one campaign. Silence is counted in beats, so a coordinator that was held up blames nobody. */
export class Roster {
  readonly #build: Build;
  readonly #tell: (message: string) => void;
  readonly #present = new Map<string, { slots: number; silentBeats: number }>();

  constructor(build: Build, tell: (message: string) => void) {
    this.#build = build;
    this.#tell = tell;
  }

  /** How many trials the workers can run at once. */
  get slots(): number {
    return [...this.#present.values()].reduce((sum, { slots }) => sum + slots, 0);
  }

  /** Gives the reason when the worker is refused. */
  attend(attendance: Attendance): string | null {
    const { worker, slots } = attendance;
    if (!Number.isInteger(slots) || slots < 1) throw new Error('A worker needs at least one slot.');
    const refusal = refusalOf(attendance, this.#build);
    if (refusal !== null) {
      this.#tell(`Refused the worker ${worker}: ${refusal}`);
      return refusal;
    }
    if (!this.#present.has(worker)) this.#tell(`The worker ${worker} joined, for ${slots} at a time.`);
    this.#present.set(worker, { slots, silentBeats: 0 });
    return null;
  }

  leave(worker: string): void {
    if (this.#present.delete(worker)) this.#tell(`The worker ${worker} left. Its trials will run again.`);
  }

  beat(): void {
    for (const [worker, presence] of this.#present) {
      if (++presence.silentBeats * BEAT_MS < SILENCE_MS) continue;
      this.#present.delete(worker);
      this.#tell(`Lost the worker ${worker}, silent for ${SILENCE_MS / 1000} s. Its trials will run again.`);
    }
  }
}
