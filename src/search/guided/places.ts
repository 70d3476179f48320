import { isBlockedBy, type Move, type Step } from './moves.ts';
import { sightOf } from './traits.ts';

// What is left of a place's weight. Guesses, as the priors are.
/** For each recovery that it lies within, after the first. */
const DEEPER = 0.7;
/** For each call of the same recovery that comes before it. */
const FURTHER_ON = 0.85;
/** When it takes two faults together to get there, of which neither leads to the other. */
const IN_COMPANY = 0.6;
const FAMILIAR_TOOL = 0.8;
/** For a retry, by what the agent saw. One after a missing field mostly goes as one after an error does. */
const RETRY: Readonly<Record<string, number>> = { error: 0.8, cut: 0.6 };
const OTHER_RETRY = 0.15;

export type Whereabouts = Pick<Step, 'place' | 'trail' | 'route' | 'progress' | 'weight'>;

/**
 * Follows the agent from a move through the calls that come of it, and names the place of each. Retries do not count
 * toward the places after them, so a fallback is one place whether an outage, two errors or two cuts led to it.
 */
export class Walk {
  progress: number;
  /** Any calls that the baseline lacks were retries that could succeed. */
  onlyRetried = true;
  readonly #route: readonly Move[];
  #place: string;
  #trail: string;
  #weight: number;
  #lastTool: string;
  /** What a fault made the last call show. */
  #sight: string | undefined;

  constructor({ step, fault }: Move, route: readonly Move[]) {
    this.progress = step.progress;
    this.#route = route;
    this.#place = step.place;
    this.#trail = step.trail;
    this.#weight = step.weight * (step.route.length > 0 ? DEEPER : 1);
    if (route.length > step.route.length + 1) this.#weight *= IN_COMPANY;
    this.#lastTool = step.tool;
    this.#sight = sightOf(fault);
  }

  /** The agent makes the baseline's call at this position. */
  rejoin(position: number, tool: string): void {
    this.progress = position + 1;
    // Where an outage fails that call, what follows is a recovery from there.
    this.#trail = isBlockedBy(this.#route, tool) ? `${position}` : `${this.#trail} @${position}`;
    this.#place = this.#trail;
    this.#called(tool);
  }

  /** The agent makes a call that the baseline lacks. */
  stray(tool: string, isFamiliar: boolean): Whereabouts {
    const isBlocked = isBlockedBy(this.#route, tool);
    const retryAfter = tool === this.#lastTool ? this.#sight : undefined;
    let weight = this.#weight;
    if (retryAfter === undefined) {
      this.#trail += ` ${tool}`;
      this.#place = this.#trail;
      if (isFamiliar) weight *= FAMILIAR_TOOL;
    } else {
      this.#place += ` ${retryAfter}`;
      weight *= RETRY[retryAfter] ?? OTHER_RETRY;
    }
    this.onlyRetried &&= retryAfter !== undefined && !isBlocked;
    if (!isBlocked) this.#weight *= FURTHER_ON;
    this.#called(tool);
    return { place: this.#place, trail: this.#trail, route: this.#route, progress: this.progress, weight };
  }

  #called(tool: string): void {
    this.#lastTool = tool;
    this.#sight = isBlockedBy(this.#route, tool) ? 'error' : undefined;
  }
}
