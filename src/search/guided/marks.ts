import { leadsTo, type Move } from './moves.ts';
import { echoShareOf, type Trait } from './traits.ts';

/** A trait at a place. */
interface Mark {
  id: number;
  share: number;
}

/** Two ids fit in one small integer. Past this many, pairs collide, which costs one its turn at worst. */
const IDS = 2 ** 15;
/** Pairs with it stand for a mark by itself. */
const NO_MARK: readonly Mark[] = [{ id: 0, share: 1 }];

/** Below 1, so that the plainer move is chosen unless its stand-in has something of its own to show. */
const STAND_IN = 0.85;

/** Which marks have been tried, alone and in pairs. A place says how it was reached, so two tell most triples apart. */
export class Marks {
  readonly #ids = new Map<string, number>();
  /** What is left to learn of each pair: 1 if absent. */
  readonly #left = new Map<number, number>();
  /** What was left of those that a trial of this round will try. */
  readonly #claimed = new Map<number, number>();
  readonly #ofMove: ({ plainer: Move['plainer']; blocks: Move['blocks']; marks: readonly Mark[] } | undefined)[] = [];

  startRound(): void {
    this.#release();
  }

  /** The share of the flaws at these places that the moves would be the first to show, where so much is `heard`. */
  untried(heard: number, move: Move, later?: Move): number {
    const others = later === undefined ? NO_MARK : this.#marksOf(later);
    const echo = this.#echoOf(move, later);
    let sum = echo === undefined ? 0 : echo.share * this.#leftOf(echo.id, heard);
    for (const a of this.#marksOf(move)) {
      for (const b of others) sum += a.share * b.share * this.#leftOf(a.id * IDS + b.id, heard);
    }
    return sum;
  }

  claim(move: Move, later?: Move): void {
    for (const key of this.#keysOf(move, later)) {
      if (!this.#claimed.has(key)) this.#claimed.set(key, this.#left.get(key) ?? 1);
      this.#left.set(key, 0);
    }
  }

  /** `heard` is how much of a flaw would have shown in the trial. */
  credit(heard: number, move: Move, later?: Move): void {
    this.#release();
    for (const key of this.#keysOf(move, later)) this.#left.set(key, Math.min(this.#left.get(key) ?? 1, 1 - heard));
  }

  /** Of all its marks together. */
  shareOf(move: Move): number {
    return this.#marksOf(move).reduce((sum, { share }) => sum + share, 0);
  }

  #release(): void {
    for (const [key, left] of this.#claimed) this.#left.set(key, left);
    this.#claimed.clear();
  }

  #keysOf(move: Move, later: Move | undefined): number[] {
    const others = later === undefined ? NO_MARK : this.#marksOf(later);
    const keys = this.#marksOf(move).flatMap((a) => others.map((b) => a.id * IDS + b.id));
    const echo = this.#echoOf(move, later);
    return echo === undefined ? keys : [...keys, echo.id];
  }

  #leftOf(key: number, heard: number): number {
    return Math.max(0, (this.#left.get(key) ?? 1) - (1 - heard));
  }

  /** The same special error at a call and at its retry. Its id is below the key of any pair. */
  #echoOf(move: Move, later: Move | undefined): Mark | undefined {
    if (later?.label !== move.label || later.step.tool !== move.step.tool || !leadsTo(move, later)) return undefined;
    const share = echoShareOf(move.fault);
    return share === 0 ? undefined : { id: this.#idOf(`${move.step.place}: ${move.label} again`), share };
  }

  #marksOf(move: Move): readonly Mark[] {
    const { id, step, prior, plainer, blocks } = move;
    const known = this.#ofMove[id];
    if (known?.plainer === plainer && known.blocks === blocks) return known.marks;
    const marksAt = (place: string, traits: readonly Trait[], scale: number): Mark[] =>
      traits.map(({ name, share }) => ({ id: this.#idOf(`${place}: ${name}`), share: share * scale }));
    // An agent that retries alike after a timeout may still count or remember only the plain errors.
    const isShown = ({ isWording }: Trait): boolean => !isWording || move.kind === 'soft_error';
    const marks = [
      ...marksAt(step.place, prior.traits, move.fault.lasting ? STAND_IN : 1),
      ...plainer.flatMap((other) => marksAt(step.place, other.prior.traits.filter(isShown), STAND_IN)),
      ...blocks.flatMap(({ place, weight }) => marksAt(place, prior.traits, Math.min(1, weight / step.weight))),
    ];
    this.#ofMove[id] = { plainer, blocks, marks };
    return marks;
  }

  #idOf(name: string): number {
    const id = this.#ids.get(name) ?? (this.#ids.size % (IDS - 1)) + 1;
    this.#ids.set(name, id);
    return id;
  }
}
