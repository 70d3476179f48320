import type { Plan } from '../../fault/fault.ts';
import { severityOf } from '../../record/outcome.ts';
import type { Culprit } from './blame.ts';
import type { Chart } from './chart.ts';
import type { Forecast } from './forecast.ts';
import { isMild } from './known-failures.ts';
import { type Move, wayTo } from './moves.ts';

/** The most fields that are tried in place of an empty record. */
const MOST_NARROWED = 6;

/** The trials that a result calls for, whatever their score. */
export class Sequels {
  readonly #chart: Chart;
  readonly #depth: number;
  readonly #due: Move[][] = [];
  /** Their retries may not have been charted yet, so they are plans and not moves. */
  readonly #shortenedOutages: Plan[] = [];
  readonly #narrowed = new Set<string>();
  #culpritsSeen = 0;

  constructor(chart: Chart, depth: number) {
    this.#chart = chart;
    this.#depth = depth;
  }

  /** Those due since the last time, given all the culprits so far. In the opening, new causes come before better plans. */
  take(culprits: readonly Culprit[], isOpening: boolean): Forecast[] {
    for (const culprit of culprits.slice(this.#culpritsSeen)) {
      if (severityOf(culprit.checks[0] ?? '') === 'unsafe') this.#shortenOutage(culprit);
      if (!isMild(culprit)) this.#narrowStandIn(culprit);
    }
    this.#culpritsSeen = culprits.length;
    return [
      ...this.#due.splice(0).flatMap((moves) => this.#chart.forecast(moves) ?? []),
      ...(isOpening ? [] : this.#shortenedOutages.splice(0)).map((plan) => ({
        moves: [],
        plan,
        positions: [],
        length: 0,
      })),
    ];
  }

  /** No plan within the depth shows where an agent that still retries will stop, but a lasting outage does. */
  escalateIfStillRetrying(last: Move): void {
    const way = wayTo(last);
    const retried = last.reaction?.steps.some((step) => step.tool === last.step.tool && step.route.includes(last));
    if (way.length < this.#depth || !retried) return;
    const failures = way.filter((move) => move.step.tool === last.step.tool);
    if (failures.length < Math.min(this.#depth, 2) || failures.some((move) => move.kind !== 'fail_before')) return;
    const { step, fault } = failures[0] as Move;
    this.#due.push([...step.route, this.#chart.moveAt(step, { ...fault, lasting: true })]);
  }

  /** A harmful combination with a stand-in is tried with the plainer moves too, since they say better what it takes. */
  #narrowStandIn({ moves, checks }: Culprit): void {
    const standIn = moves.find((move) => move.plainer.length > 0);
    if (standIn === undefined || moves.length === 1) return;
    const key = [...checks, standIn.step.id, ...moves.map(({ step }) => step.place)].join();
    if (this.#narrowed.has(key)) return;
    this.#narrowed.add(key);
    for (const plainer of standIn.plainer.slice(0, MOST_NARROWED)) {
      this.#due.push(moves.map((move) => (move === standIn ? plainer : move)));
    }
  }

  /** A few errors may do the harm that an outage did. */
  #shortenOutage({ moves }: Culprit): void {
    const forecast = this.#chart.forecast(moves);
    const at = forecast?.moves.findIndex(({ fault }) => fault.lasting) ?? -1;
    const [outage, move] = [forecast?.plan[at], forecast?.moves[at]];
    if (forecast === undefined || outage === undefined || move === undefined) return;
    const length = Math.min(this.#depth - moves.length + 1, 1 + move.blocks.length);
    // With fewer errors than the outage made, the agent would not come to the faults after it.
    if (at < moves.length - 1 && length <= move.blocks.length) return;
    const errors = Array.from({ length }, (_error, nth) => ({ ...outage, lasting: false, index: outage.index + nth }));
    this.#shortenedOutages.push(forecast.plan.toSpliced(at, 1, ...errors));
  }
}
