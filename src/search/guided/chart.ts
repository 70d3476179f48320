import { searchedKindOf } from '../../fault/catalogue.ts';
import type { Fault } from '../../fault/fault.ts';
import { documentOf } from '../../fault/fields.ts';
import { positionOf } from '../../fault/injector.ts';
import { isListing } from '../../fault/kinds/empty-result.ts';
import { alignWithBaseline } from '../../record/align.ts';
import { canonicalJson } from '../../record/json.ts';
import type { Call } from '../../record/tool.ts';
import { seemsToRead } from '../../suite/tool-verbs.ts';
import type { Observation, SearchedTask } from '../strategy.ts';
import { type Forecast, forecastOf, pastOutage } from './forecast.ts';
import { isBlockedBy, leadsTo, type Move, type Reaction, type Step } from './moves.ts';
import { Walk, type Whereabouts } from './places.ts';
import { NO_PROMISE, type Prior, priorOf } from './priors.ts';
import { plainErrorFor, updateStandIns } from './stand-ins.ts';

interface Stretch {
  observation: Observation;
  /** The moves so far; the last is the one reacted to. */
  moves: readonly Move[];
  from: number;
  /** Just past the next call with a fault, or the end. */
  to: number;
  isLast: boolean;
}

/** These show the agent the very text that `fail_before` does. */
const PLAIN_ERRORS = new Set(['fail_after', 'late_commit']);

/** Faults at a lighter step would never get a trial, and only slow the choice. */
const LEAST_WEIGHT = 0.04;

function labelOf(fault: Fault): string {
  return `${searchedKindOf(fault)}${canonicalJson(fault.params)}`;
}

function followsReaction(tools: readonly string[], { steps }: Reaction, toTheEnd: boolean): boolean {
  return (!toTheEnd || tools.length === steps.length) && tools.every((tool, at) => steps[at]?.tool === tool);
}

/** The earlier moves that did not bring the agent to the last. */
function bystandersOf(moves: readonly Move[]): Move[] {
  return moves.slice(0, -1).filter((other) => !leadsTo(other, moves.at(-1) as Move));
}

/** What is known of how the agent goes about one task: the baseline, and its reaction to each fault tried. */
export class Chart {
  readonly baseline: readonly Step[];
  readonly moves: Move[] = [];
  readonly #task: SearchedTask;
  readonly #baselineCalls: readonly Call[];
  readonly #recoverySteps = new Map<string, Step>();
  readonly #depth: number;
  #stepCount = 0;

  constructor(task: SearchedTask, depth: number) {
    this.#task = task;
    this.#depth = depth;
    const calls = task.baseline.calls.filter((call) => call.index >= 0);
    this.#baselineCalls = calls;
    this.baseline = calls.map((_call, at) =>
      this.#addStep(calls, at, { place: `${at}`, trail: `${at}`, route: [], progress: at + 1, weight: 1 }),
    );
  }

  forecast(wanted: readonly Move[]): Forecast | undefined {
    return forecastOf(this.baseline, wanted);
  }

  /** Learns from a trial, and says which moves it made. */
  read(observation: Observation): Move[] {
    const calls = observation.calls.filter((call) => call.index >= 0);
    const strikes = observation.fired
      .map((fault) => ({ fault, at: positionOf(fault, calls) }))
      .filter(({ at }) => at >= 0);
    const firstAt = strikes[0]?.at ?? -1;
    const aligned = alignWithBaseline(calls, 0, firstAt + 1, this.#baselineCalls, 0).at(-1);
    let step = aligned === undefined ? undefined : this.baseline[aligned];
    const moves: Move[] = [];
    for (const [nth, { fault, at }] of strikes.entries()) {
      if (step === undefined) break;
      moves.push(this.moveAt(step, fault));
      const next = strikes[nth + 1]?.at;
      if (next === at) continue;
      const to = next === undefined ? calls.length : next + 1;
      // What follows a call that an earlier outage fails is no reaction to this move.
      const bystanders = bystandersOf(moves);
      const blocked = calls.slice(at + 1, to).findIndex(({ tool }) => isBlockedBy(bystanders, tool));
      const end = blocked < 0 ? to : at + blocked + 2;
      const isLast = next === undefined && blocked < 0;
      const steps = this.#readStretch(calls, { observation, moves, from: at + 1, to: end, isLast });
      updateStandIns(step);
      step = steps[end - at - 2];
      if (step !== undefined && end < to) step = pastOutage(step, moves)?.[to - end - 1];
    }
    return moves;
  }

  /** The move that puts this fault at the step, which is added if the fault space did not offer it. */
  moveAt(step: Step, fault: Fault): Move {
    const label = labelOf(fault);
    const known = step.moves.find((move) => move.label === label);
    return known ?? this.#addMove(step, fault, NO_PROMISE);
  }

  #readStretch(calls: readonly Call[], stretch: Stretch): readonly Step[] {
    const { observation, moves, from, to, isLast } = stretch;
    const move = moves.at(-1) as Move;
    const bystanders = bystandersOf(moves);
    const clarity = (bystanders.length === 0 ? 4 : 0) + (observation.repeat === undefined ? 2 : 0) + (isLast ? 1 : 0);
    const tools = calls.slice(from, to).map((call) => call.tool);
    const known = move.reaction;
    // A timeout that is met as the plain error is shares its steps, and so all that is known of them.
    const usual = known === undefined ? plainErrorFor(move)?.reaction : undefined;
    if (usual !== undefined && followsReaction(tools, usual, isLast)) {
      move.reaction = { ...usual, clarity, witness: observation };
      return usual.steps;
    }
    if (known !== undefined && followsReaction(tools, known, isLast)) {
      if (clarity > known.clarity) move.reaction = { ...known, clarity };
      return known.steps;
    }
    if (known === undefined || clarity > known.clarity) {
      const reaction = this.#reactionIn(calls, stretch, [...move.step.route, move], clarity);
      move.reaction = reaction;
      // What was taken for the reaction to this move alone was then a reaction to the company it had.
      if (known !== undefined && known.clarity < 4 && clarity >= 4) this.read(known.witness);
      return reaction.steps;
    }
    let steps: readonly Step[] | undefined;
    for (const other of bystanders) {
      const special = move.reactionAfter.get(other);
      if (special !== undefined && followsReaction(tools, special, isLast)) return special.steps;
      const route = moves.filter((made) => made === move || made === other || leadsTo(made, move));
      const reaction = this.#reactionIn(calls, stretch, [...new Set([...other.step.route, ...route])], clarity);
      if (special === undefined) move.reactionAfter.set(other, reaction);
      steps = reaction.steps;
    }
    return steps ?? this.#reactionIn(calls, stretch, [...move.step.route, move], clarity).steps;
  }

  #reactionIn(calls: readonly Call[], stretch: Stretch, route: readonly Move[], clarity: number): Reaction {
    const { observation, from, to, isLast } = stretch;
    const move = stretch.moves.at(-1) as Move;
    const aligned = alignWithBaseline(calls, from, to, this.#baselineCalls, move.step.progress);
    const walk = new Walk(move, route);
    let path = route.map((made) => `${made.step.id}:${made.kind}`).join(' ');
    const altered: number[] = [];

    const steps = aligned.map((position, offset): Step => {
      const { tool, args } = calls[from + offset] as Call;
      if (position !== undefined) {
        walk.rejoin(position, tool);
        if (canonicalJson(args) !== canonicalJson(this.#baselineCalls[position]?.args)) altered.push(position);
        return this.baseline[position] as Step;
      }
      path += ` ${tool}`;
      const isFamiliar = this.baseline.some((step) => step.tool === tool);
      const whereabouts = walk.stray(tool, isFamiliar);
      const step = this.#recoverySteps.get(path) ?? this.#addStep(calls, from + offset, whereabouts);
      this.#recoverySteps.set(path, step);
      return step;
    });
    const stoppedShort = isLast && walk.progress < this.baseline.length;
    const stirred = stoppedShort || altered.length > 0 || aligned.includes(undefined);
    if (!isLast) steps.push(...this.baseline.slice(walk.progress));
    return {
      steps,
      stirred,
      altered,
      isRetry: walk.onlyRetried && altered.length === 0,
      clarity,
      witness: observation,
    };
  }

  #addStep(calls: readonly Call[], position: number, whereabouts: Whereabouts): Step {
    const { tool, sent } = calls[position] as Call;
    const listing = sent !== null && isListing(documentOf(sent));
    const { space } = this.#task;
    const described = space.toolNamed(tool);
    // A wrong guess about a tool without annotations only changes the order.
    const seemsToWrite = described === undefined || !seemsToRead(described);
    const step: Step = { id: this.#stepCount++, tool, ...whereabouts, seemsToWrite, isListing: listing, moves: [] };
    if (isBlockedBy(step.route, tool) || step.route.length >= this.#depth || step.weight < LEAST_WEIGHT) return step;
    for (const fault of space.faultsAt(calls, position)) {
      this.#addMove(step, fault, priorOf(fault, !seemsToWrite, calls, position));
    }
    updateStandIns(step);
    return step;
  }

  #addMove(step: Step, fault: Fault, prior: Prior): Move {
    const [id, kind, label] = [this.moves.length, searchedKindOf(fault), labelOf(fault)];
    const look = `${step.place}: ${PLAIN_ERRORS.has(kind) ? 'fail_before' : kind}`;
    const move: Move = { id, step, fault, kind, label, look, prior, plainer: [], blocks: [], reactionAfter: new Map() };
    step.moves.push(move);
    this.moves.push(move);
    return move;
  }
}
