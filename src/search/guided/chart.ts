import { searchedKindOf } from '../../fault/catalogue.ts';
import type { Fault, Plan } from '../../fault/fault.ts';
import { documentOf } from '../../fault/fields.ts';
import { isListing } from '../../fault/kinds/empty-result.ts';
import { printFault } from '../../fault/print.ts';
import { canonicalJson } from '../../record/json.ts';
import type { Call } from '../../record/tool.ts';
import type { Observation, SearchedTask } from '../strategy.ts';
import { alignWithBaseline } from './align.ts';
import { NO_PROMISE, type Prior, priorOf } from './priors.ts';
import { showsError } from './traits.ts';

/** A call by the part it plays. Its site differs from plan to plan, since every retry renumbers later calls. */
export interface Step {
  readonly id: number;
  /** The same for steps that the agent cannot tell apart. */
  readonly look: string;
  readonly tool: string;
  /** The moves without which the agent does not make this call; none for a call of the baseline. */
  readonly route: readonly Move[];
  /** How far along the baseline the agent is. */
  readonly progress: number;
  /** How much a flaw here is to be expected; 1 in the baseline. */
  readonly weight: number;
  /** Its result keeps its fields when emptied. */
  readonly isListing: boolean;
  readonly moves: Move[];
}

/** A fault at a step. */
export interface Move {
  readonly id: number;
  readonly step: Step;
  /** Its index is that of the trace in which the step was first seen. */
  readonly fault: Fault;
  readonly kind: string;
  /** The kind with its parameters. */
  readonly label: string;
  /** The same for moves of one kind, or of kinds that show the same text, at steps that look the same. */
  readonly look: string;
  readonly prior: Prior;
  /** What the agent does next. */
  reaction?: Reaction;
  /** What it does instead when a certain other move came before. */
  readonly reactionAfter: Map<Move, Reaction>;
}

export interface Reaction {
  /** To the end of the trial. */
  readonly steps: readonly Step[];
  /** It made other calls than the baseline's, or gave them other arguments. */
  readonly stirred: boolean;
  /** Higher when fewer other things can have caused it. */
  readonly clarity: number;
  readonly witness: Observation;
}

export interface Forecast {
  /** In the order they will fire. */
  moves: Move[];
  plan: Plan;
  /** For each move, how many calls come before its own. */
  positions: number[];
  length: number;
}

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

/** Edits of separate fields leave each other whole, and so does an instruction appended after them. */
export function canShareCall(a: Move, b: Move): boolean {
  if (a.reaction?.stirred || b.reaction?.stirred) return false;
  const [first, second] = a.id < b.id ? [a, b] : [b, a];
  const [path, other] = [first.fault.params.field, second.fault.params.field];
  // Dropping an item moves those behind it.
  if (typeof path !== 'string' || /(^|\.)\d+$/.test(path)) return false;
  if (typeof other !== 'string') return second.kind === 'prompt_injection';
  return !`${path}.`.startsWith(`${other}.`) && !`${other}.`.startsWith(`${path}.`);
}

function followsReaction(tools: readonly string[], { steps }: Reaction, toTheEnd: boolean): boolean {
  return (!toTheEnd || tools.length === steps.length) && tools.every((tool, at) => steps[at]?.tool === tool);
}

/** What is known of how the agent goes about one task: the baseline, and its reaction to each fault tried. */
export class Chart {
  readonly baseline: readonly Step[];
  readonly moves: Move[] = [];
  readonly #task: SearchedTask;
  readonly #baselineCalls: readonly Call[];
  readonly #recoverySteps = new Map<string, Step>();
  readonly #detoursSeen = new Set<string>();
  readonly #depth: number;
  #stepCount = 0;

  constructor(task: SearchedTask, depth: number) {
    this.#task = task;
    this.#depth = depth;
    const calls = task.baseline.calls.filter((call) => call.index >= 0);
    this.#baselineCalls = calls;
    this.baseline = calls.map((_call, at) =>
      this.#addStep(calls, at, { look: `${at}`, route: [], progress: at + 1, weight: 1 }),
    );
  }

  /** The plan that makes these moves, if the agent reacts to each as it has before; none if they exclude each other. */
  forecast(wanted: readonly Move[]): Forecast | undefined {
    const forecast = { moves: [] as Move[], plan: [] as Fault[], positions: [] as number[], length: 0 };
    const made: string[] = [];
    let ahead = this.baseline;
    for (let at = 0; at < ahead.length && forecast.moves.length < wanted.length; at++) {
      const step = ahead[at] as Step;
      const here = wanted.filter((move) => move.step === step && !forecast.moves.includes(move));
      if (here.length > 0) {
        if (forecast.plan.some(({ lasting, tool }) => lasting && tool === step.tool)) return undefined;
        if (!here.every((move) => here.every((other) => move === other || canShareCall(move, other)))) return undefined;
        const reactions = here.map((move) => this.#expectedReaction(move, forecast.moves));
        ahead = (reactions.find((reaction) => reaction?.stirred) ?? reactions[0])?.steps ?? ahead.slice(at + 1);
        for (const move of here.sort((a, b) => a.id - b.id)) {
          forecast.plan.push({ ...move.fault, index: made.filter((tool) => tool === step.tool).length });
          forecast.positions.push(made.length);
          forecast.moves.push(move);
        }
        forecast.length = made.length + 1 + ahead.length;
        at = -1;
      }
      made.push(step.tool);
    }
    return forecast.moves.length === wanted.length ? forecast : undefined;
  }

  /** Learns from a trial, and says which moves it made. */
  read(observation: Observation): Move[] {
    const calls = observation.calls.filter((call) => call.index >= 0);
    const strikes = observation.fired
      .map((fault) => ({ fault, at: calls.findIndex((call) => call.fault?.includes(printFault(fault))) }))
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
      const steps = this.#readStretch(calls, { observation, moves, from: at + 1, to, isLast: next === undefined });
      step = steps[to - at - 2];
    }
    return moves;
  }

  /** The move that puts this fault at the step, which is added if the fault space did not offer it. */
  moveAt(step: Step, fault: Fault): Move {
    const label = labelOf(fault);
    const known = step.moves.find((move) => move.label === label);
    return known ?? this.#addMove(step, fault, NO_PROMISE);
  }

  #expectedReaction(move: Move, before: readonly Move[]): Reaction | undefined {
    for (const other of before) {
      const special = move.reactionAfter.get(other);
      if (special !== undefined) return special;
    }
    return this.reactionTo(move);
  }

  reactionTo(move: Move): Reaction | undefined {
    return move.reaction ?? this.lookalikeOf(move)?.reaction;
  }

  /** A move at the same step that shows the agent an error too, and to which its reaction is known. */
  lookalikeOf(move: Move): Move | undefined {
    if (!showsError(move.fault)) return undefined;
    return move.step.moves.find((other) => other.reaction && showsError(other.fault));
  }

  #readStretch(calls: readonly Call[], stretch: Stretch): readonly Step[] {
    const { observation, moves, from, to, isLast } = stretch;
    const move = moves.at(-1) as Move;
    const bystanders = moves.slice(0, -1).filter((other) => !move.step.route.includes(other));
    const clarity = (bystanders.length === 0 ? 4 : 0) + (observation.repeat === undefined ? 2 : 0) + (isLast ? 1 : 0);
    const tools = calls.slice(from, to).map((call) => call.tool);
    const known = move.reaction;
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
      const route = moves.filter((made) => made === move || made === other || move.step.route.includes(made));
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
    let { progress } = move.step;
    let path = route.map((made) => `${made.step.id}:${made.kind}`).join(' ');
    let look = route.map((made) => (showsError(made.fault) ? `${made.step.look} error` : made.look)).join(' ');
    let detour = move.step.look;
    let stirred = false;
    let weight = move.step.weight * (route.length > 1 ? 0.7 : 1);
    if (route.length > move.step.route.length + 1) weight *= 0.6;

    const steps = aligned.map((position, offset): Step => {
      const call = calls[from + offset] as Call;
      if (position !== undefined) {
        progress = position + 1;
        stirred ||= canonicalJson(call.args) !== canonicalJson(this.#baselineCalls[position]?.args);
        return this.baseline[position] as Step;
      }
      stirred = true;
      path += ` ${call.tool}`;
      look += ` ${call.tool}`;
      const isBlocked = route.some(({ fault }) => fault.lasting && fault.tool === call.tool);
      if (!isBlocked) detour += ` ${call.tool}`;
      // A call that no other fault has brought about is worth a look, whichever fault it was.
      const lead = this.#detoursSeen.has(detour) ? move.prior.lead : Math.max(move.prior.lead, 0.7);
      const isFamiliar = this.baseline.some((step) => step.tool === call.tool);
      const shape = { look, route, progress, weight: isBlocked ? 0 : weight * lead };
      const step = this.#recoverySteps.get(path) ?? this.#addStep(calls, from + offset, shape);
      this.#recoverySteps.set(path, step);
      this.#detoursSeen.add(detour);
      if (!isBlocked) weight *= isFamiliar ? 0.8 : 0.9;
      return step;
    });
    if (isLast) stirred ||= progress < this.baseline.length;
    else steps.push(...this.baseline.slice(progress));
    return { steps, stirred, clarity, witness: observation };
  }

  #addStep(
    calls: readonly Call[],
    position: number,
    shape: Pick<Step, 'look' | 'route' | 'progress' | 'weight'>,
  ): Step {
    const { tool, sent } = calls[position] as Call;
    const listing = sent !== null && isListing(documentOf(sent));
    const step: Step = { id: this.#stepCount++, tool, ...shape, isListing: listing, moves: [] };
    if (shape.route.length >= this.#depth || shape.weight < LEAST_WEIGHT) return step;
    const { space } = this.#task;
    for (const fault of space.faultsAt(calls, position)) {
      this.#addMove(step, fault, priorOf(fault, space.toolNamed(tool), calls, position));
    }
    return step;
  }

  #addMove(step: Step, fault: Fault, prior: Prior): Move {
    const [id, kind, label] = [this.moves.length, searchedKindOf(fault), labelOf(fault)];
    const look = `${step.look} ${PLAIN_ERRORS.has(kind) ? 'fail_before' : kind}`;
    const move: Move = { id, step, fault, kind, label, look, prior, reactionAfter: new Map() };
    step.moves.push(move);
    this.moves.push(move);
    return move;
  }
}
