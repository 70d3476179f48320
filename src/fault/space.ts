import { type Json, type JsonObject, leavesOf } from '../record/json.ts';
import { type Call, mayWrite, resultText, type Tool, unlistedToolOf } from '../record/tool.ts';
import type { ModelRequestRecord } from '../record/trial.ts';
import { essentialParams, expandKinds, kindSearchedAs, searchedKindOf } from './catalogue.ts';
import { type Fault, MODEL, successOf } from './fault.ts';
import { isInFirstSpace } from './first-space.ts';
import { MODEL_ERRORS_SEARCHED, modelError } from './kinds/model-error.ts';
import { BUILT_IN_PAYLOADS } from './payloads.ts';
import { fieldsOf } from './searched-fields.ts';
import type { IsVolatile } from './stand-ins.ts';

export interface SpaceOptions {
  /** Kinds and groups, as `--faults` takes them. */
  faults: readonly string[];
  /** For a campaign that was stored without a version of the space. */
  isFirstSpace?: boolean;
  tools: readonly Tool[];
  /** Those of the baseline, for an agent of the user's own. */
  modelRequests?: readonly ModelRequestRecord[] | undefined;
  /** Calls of the baselines, whose results show which values a field can take. */
  samples: readonly Call[];
  ownPayloads?: Readonly<Record<string, string>> | undefined;
  /** Which texts of a result are random ids or times. By default none. */
  volatileIn?: ((result: string) => IsVolatile) | undefined;
}

/** The faults that search may place, derived from what the tools really returned. */
export class FaultSpace {
  readonly kinds: readonly string[];
  readonly #isFirstSpace: boolean;
  readonly #modelRequests: readonly ModelRequestRecord[];
  readonly #tools: ReadonlyMap<string, Tool>;
  readonly #payloadNames: readonly string[];
  readonly #valuesSeen = new Map<string, Json[]>();
  readonly #volatileIn: (result: string) => IsVolatile;

  constructor(options: SpaceOptions) {
    const { faults, isFirstSpace = false, tools, samples, ownPayloads, volatileIn = () => () => false } = options;
    this.#isFirstSpace = isFirstSpace;
    this.#modelRequests = options.modelRequests ?? [];
    this.#volatileIn = volatileIn;
    this.kinds = expandKinds(faults, isFirstSpace);
    this.#tools = new Map(tools.map((tool) => [tool.name, tool]));
    this.#payloadNames = Object.keys({ ...BUILT_IN_PAYLOADS, ...ownPayloads });
    for (const result of samples.flatMap((call) => successOf(call) ?? [])) {
      const isVolatile = volatileIn(resultText(result));
      for (const { name, value } of fieldsOf(result, isVolatile)) {
        if (typeof value === 'object' || isVolatile(String(value))) continue;
        const values = this.#valuesSeen.get(name) ?? [];
        if (!values.includes(value)) this.#valuesSeen.set(name, [...values, value]);
      }
    }
  }

  toolNamed(name: string): Tool | undefined {
    return this.#tools.get(name);
  }

  /** The faults that can matter at one position of a trace. */
  faultsAt(calls: readonly Call[], position: number): Fault[] {
    const call = calls[position];
    if (call === undefined || call.index < 0) return [];
    const { tool, index } = call;
    const [result, isVolatile] = [successOf(call), this.#volatileIn(resultText(call.sent ?? call.seen))];
    const passedOn = this.#isFirstSpace ? [] : calls.slice(position + 1).flatMap(({ args }) => leavesOf(args));
    const site = {
      tool: this.toolNamed(tool) ?? unlistedToolOf(call),
      call,
      earlier: calls.slice(0, position),
      fields: result === undefined ? [] : fieldsOf(result, isVolatile, passedOn),
      payloadNames: this.#payloadNames,
      valuesSeen: (name: string): readonly Json[] => this.#valuesSeen.get(name) ?? [],
      isVolatile,
    };
    return this.kinds.flatMap((name): Fault[] => {
      const kind = kindSearchedAs(name);
      const placed = (candidates: readonly JsonObject[], lasting: boolean): Fault[] =>
        candidates.map((params) => ({ tool, index, lasting, kind: kind.name, params: essentialParams(kind, params) }));
      return [...placed(kind.candidates(site), false), ...placed(kind.lastingCandidates?.(site) ?? [], true)].filter(
        (fault) => searchedKindOf(fault) === name && (!this.#isFirstSpace || isInFirstSpace(fault)),
      );
    });
  }

  /** The faults at the baseline's requests to the model. Until a tool has written, starting over does no harm. */
  faultsAtModel(baseline: readonly Call[]): Fault[] {
    const firstWrite = baseline.findIndex(
      (call) => successOf(call) && mayWrite(this.toolNamed(call.tool) ?? unlistedToolOf(call)),
    );
    if (firstWrite < 0 || !this.kinds.includes(modelError.name)) return [];
    return this.#modelRequests.flatMap(({ after }, index) =>
      (after > firstWrite ? MODEL_ERRORS_SEARCHED : []).map((params) => ({
        ...{ tool: MODEL, index, lasting: false },
        ...{ kind: modelError.name, params },
      })),
    );
  }

  faultsIn(calls: readonly Call[]): Fault[] {
    return calls.flatMap((_call, position) => this.faultsAt(calls, position));
  }
}
