import TinyQueue from 'tinyqueue';
import { searchedKindOf } from '../fault/catalogue.ts';
import { type Fault, isInstruction, isSweep } from '../fault/fault.ts';
import type { FaultSpace } from '../fault/space.ts';
import type { Call } from '../record/tool.ts';
import { priorOf, takerOf, worthOf } from './priors.ts';
import type { Probe } from './strategy.ts';

/** A probe's worth is divided by 1, plus this for each one like it that has been tried. */
const ALIKE = 3;

export interface Ranked {
  probe: Probe;
  worth: number;
  /** The same for probes that are likely to show the same flaw. */
  likeness: string;
}

/** The same tool, kind, and field or delay, on whichever task or list item. An instruction is the same whichever tool carries it. */
export function likenessOf(fault: Fault): string {
  const { field = '', payload = '', after = '', of = '' } = fault.params;
  return isInstruction(fault)
    ? `instruction ${payload}`
    : `${fault.tool} ${searchedKindOf(fault)} ${String(field).replace(/\b\d+\b/g, '*')}${after}${of}`;
}

/** The plan of a trial with one more fault at a position of its trace. Sharing leaves only the later turns to pay for. */
export function extensionsOf(
  parent: Probe & { calls: readonly Call[] },
  position: number,
  space: FaultSpace,
): Ranked[] {
  const { task, plan, calls } = parent;
  return space.faultsAt(calls, position).map((fault) => ({
    probe: { task, plan: [...plan, fault] },
    worth: worthOf(priorOf(fault, calls, position, space), calls.length - position),
    // To pass a field on to another tool is another use of it.
    likeness: `${likenessOf(fault)}${takerOf(fault, calls, position) ?? ''}`,
  }));
}

/** Probes, best first. Taking one lowers the worth of those like it, so that the search spreads out. */
export class Ranking {
  readonly #tries = new Map<string, number>();
  // Of equals, the earlier comes first, so that the order never depends on the heap.
  readonly #queue = new TinyQueue<Ranked & { now: number; order: number }>(
    [],
    (a, b) => b.now - a.now || a.order - b.order,
  );
  #added = 0;

  add(ranked: Ranked): void {
    this.#queue.push({ ...ranked, now: ranked.worth, order: this.#added++ });
  }

  best(): Ranked | undefined {
    // Worth only ever falls, so it is enough to bring the top up to date.
    for (let top = this.#queue.peek(); top !== undefined; top = this.#queue.peek()) {
      const now = top.worth / (1 + ALIKE * (this.#tries.get(top.likeness) ?? 0));
      if (now === top.now) return { probe: top.probe, worth: now, likeness: top.likeness };
      this.#queue.pop();
      this.#queue.push({ ...top, now });
    }
    return undefined;
  }

  take(): void {
    this.#count(this.#queue.pop()?.likeness ?? '');
  }

  /** A sweep is a try of each of its faults, whichever strategy ran it. */
  learn({ plan }: Probe): void {
    for (const fault of isSweep(plan) ? plan : []) this.#count(likenessOf(fault));
  }

  #count(likeness: string): void {
    this.#tries.set(likeness, (this.#tries.get(likeness) ?? 0) + 1);
  }

  /** Removes the best probe without lowering any other. */
  skip(): void {
    this.#queue.pop();
  }
}
