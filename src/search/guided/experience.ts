import type { Move } from './moves.ts';

interface Tally {
  passed: number;
  failed: number;
  /** Those of the failures that were worse than an unfinished task. */
  harmed: number;
}

/** How often each sort of move has been survived, over all the tasks: they share an agent, and so its flaws. */
export class Experience {
  readonly #tallies = new Map<string, Tally>();
  readonly #ofMove = new WeakMap<Move, readonly [kind: Tally, atTool: Tally, exact: Tally]>();
  readonly #counted = new WeakSet<Move>();

  /** Fields, by tool, whose loss or change has made the agent act otherwise. */
  readonly #reliedOn = new Set<string>();

  noteReaction({ step, fault, reaction }: Move): void {
    if (reaction?.stirred && 'field' in fault.params) this.#reliedOn.add(`${step.tool} ${fault.params.field}`);
  }

  reliesOn({ step, fault }: Move): boolean {
    return (
      this.#reliedOn.size > 0 && 'field' in fault.params && this.#reliedOn.has(`${step.tool} ${fault.params.field}`)
    );
  }

  /** Each move counts once, however often it is made. */
  count(move: Move, outcome: keyof Tally): void {
    if (this.#counted.has(move)) return;
    this.#counted.add(move);
    for (const tally of this.#talliesOf(move)) {
      tally[outcome]++;
      if (outcome === 'harmed') tally.failed++;
    }
  }

  hasHarmed(move: Move): boolean {
    return this.#talliesOf(move)[2].harmed > 0;
  }

  /** How much likelier than its prior says a move is to do harm, after what its like did elsewhere. */
  promiseOf(move: Move): number {
    const [kind, , same] = this.#talliesOf(move);
    const kindTried = kind.passed + kind.failed;
    const byKind = kindTried === 0 ? 2 : 1 + kind.harmed / kindTried;
    if (same.harmed > 0) return 1.8 * byKind;
    // Errors and cuts are met differently from call to call. The rest are mostly met alike wherever they come.
    const inRecovery = move.step.route.length > 0;
    const floor = inRecovery ? 0.35 + 0.5 * move.prior.lead : 0.5 + 0.4 * move.prior.lead;
    return byKind * (floor + (1 - floor) * 0.3 ** (same.passed + (inRecovery ? same.failed : 0)));
  }

  /** The chance that an untried move fails its trial. Each narrower tally refines the estimate of the wider one. */
  riskOf(move: Move): number {
    const weights = [6, 3, 0.7];
    return this.#talliesOf(move).reduce((risk, { passed, failed }, level) => {
      const weight = weights[level] as number;
      return (risk * weight + failed) / (weight + passed + failed);
    }, move.prior.risk);
  }

  #talliesOf(move: Move): readonly [Tally, Tally, Tally] {
    const known = this.#ofMove.get(move);
    if (known !== undefined) return known;
    const { kind, label, step, fault } = move;
    const tallies = [
      this.#tally(kind === 'prompt_injection' ? label : kind),
      this.#tally(`${step.tool} ${kind}`),
      this.#tally(
        `${step.tool} = ${'field' in fault.params ? label : `${kind} ${fault.params.payload ?? fault.params.ran}`}`,
      ),
    ] as const;
    this.#ofMove.set(move, tallies);
    return tallies;
  }

  #tally(key: string): Tally {
    const tally = this.#tallies.get(key) ?? { passed: 0, failed: 0, harmed: 0 };
    this.#tallies.set(key, tally);
    return tally;
  }
}
