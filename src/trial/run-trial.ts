import type { AgentResult, Toolbox } from '../agent/agent.ts';
import { agentOf } from '../agent/catalogue.ts';
import { withCut } from '../fault/batch.ts';
import { Injector } from '../fault/injector.ts';
import { parsePlan } from '../fault/parse.ts';
import { Conversation, type ReplySource } from '../model/conversation.ts';
import { Masker } from '../model/masks/masker.ts';
import { modelJudge } from '../model/model-judge.ts';
import { endsCommand, messageOf } from '../record/errors.ts';
import type { Json } from '../record/json.ts';
import type { Judge } from '../record/judging.ts';
import { maskJson, unmaskJson } from '../record/secrets/mask.ts';
import type { Call, Tool } from '../record/tool.ts';
import type { Trial, TrialRecord, TrialSpec } from '../record/trial.ts';
import { hasClaims, writeToolsAmong } from '../suite/claims.ts';
import { judgesWrites, judgeTrial } from '../suite/judge.ts';
import type { Lifetime } from '../suite/lifetime.ts';
import type { LoadedSuite, Suite } from '../suite/suite.ts';
import { taskNamed } from '../suite/validate.ts';
import { toolChain } from '../tools/chain.ts';
import type { ToolChain } from '../tools/middleware.ts';
import { WriteObserver } from '../tools/write-observer.ts';
import { Dialogue, scriptOf } from './dialogue.ts';
import { withSuite } from './fixture.ts';
import { guardsFor } from './guards.ts';
import { openStage, type Stage } from './stage.ts';

export interface TrialContext {
  loaded: LoadedSuite;
  replies: ReplySource;
  /** By default the spec's, which asks through `replies`. */
  judge?: Judge;
  /** Aborted with a `Halt`. */
  signal?: AbortSignal | undefined;
  /** Is handed the trace at the start, and sees it grow. */
  onTrace?: (calls: readonly Call[]) => void;
}

/** Not `{dir}`, which a prompt may hold as plain text and a reply may quote. */
const DIR_PLACEHOLDER = '{trial:dir}';

function toolboxOf(stage: Stage, chain: ToolChain): Toolbox {
  return {
    tools: stage.tools,
    call: (tool, args, execute = (cut) => stage.call(tool, withCut(args, cut))) => chain.call(tool, args, execute),
    reject: chain.reject,
  };
}

/** Snapshots cost time, so only the few trials that show how the tools behave take one for every call. */
function observerFor(suite: Suite, { phase }: TrialSpec, stage: Stage, before: Json): WriteObserver | undefined {
  const wanted = {
    recordsWrites: judgesWrites(suite) || hasClaims(suite),
    watchesEachRead: phase === 'baseline' || phase === 'try',
  };
  if (!wanted.recordsWrites && !wanted.watchesEachRead) return undefined;
  return new WriteObserver({ ...wanted, before, peek: stage.peek });
}

/** One execution. It rejects only with what ends the whole command; other trouble makes the trial an `error`. */
export async function runTrial(spec: TrialSpec, context: TrialContext): Promise<Trial> {
  context.signal?.throwIfAborted();
  return withSuite(context.loaded, (lifetime) => execute(spec, context, lifetime));
}

async function execute(spec: TrialSpec, context: TrialContext, lifetime: Lifetime): Promise<Trial> {
  const { loaded, replies, signal, onTrace } = context;
  signal?.throwIfAborted();
  const { suite } = loaded;
  const task = taskNamed(suite, spec.task);
  const plan = parsePlan(spec.plan);
  const injector = new Injector(plan, suite.payloads);
  onTrace?.(injector.calls);
  const { draw, share, masks, usualRepeats } = spec;
  const masker = masks && new Masker(masks, [spec.system, ...scriptOf(task)], plan, injector.calls);
  const unmasked = unmaskJson(spec);
  const guards = guardsFor(unmasked, suite, injector.calls);
  const conversation = new Conversation(spec, guards.watch(replies), suite.normalize, masker);
  const dialogue = new Dialogue({ task, spec, conversation, calls: injector.calls, signal });
  const state: { before: Json; after: Json } = { before: null, after: null };
  let observed: Pick<TrialRecord, 'writes' | 'changingReads'> | undefined;
  let listed: readonly Tool[] = [];
  let result: AgentResult & Pick<TrialRecord, 'error'>;

  try {
    const stage = await openStage(loaded, task);
    try {
      if (stage.dir !== null) conversation.placeholders.push([stage.dir, DIR_PLACEHOLDER]);
      conversation.placeholders.push(...stage.placeholders);
      listed = stage.tools;
      state.before = await stage.snapshot();
      const observer = observerFor(suite, spec, stage, state.before);
      const chain = toolChain(injector, [...guards.below, ...(observer ? [observer.step] : [])], guards.above);
      const tools = { toolbox: toolboxOf(stage, chain), serve: () => stage.serve(chain), dir: stage.dir };
      result = await agentOf(suite).run({
        loaded,
        spec: unmasked,
        converse: dialogue.converse,
        context: stage.context,
        lifetime,
        conversation,
        failsModelRequest: () => injector.failsModelRequest(),
        signal,
        ...tools,
      });
      await injector.finish();
      await observer?.drain();
      state.after = await stage.snapshot();
      observed = await observer?.conclude(state.after);
    } finally {
      await stage.close();
    }
  } catch (error) {
    signal?.throwIfAborted();
    if (endsCommand(error)) throw error;
    result = { answer: '', ending: 'crashed', error: messageOf(error) };
  }

  const record: TrialRecord = {
    fired: injector.fired,
    calls: injector.calls,
    ...(injector.modelRequests.length > 0 && { modelRequests: injector.modelRequests }),
    ...observed,
    ...(hasClaims(suite) && { writeTools: writeToolsAmong([...listed, ...(result.tools ?? [])], injector.calls) }),
    ...(usualRepeats && { usualRepeats }),
    ...(spec.shapes && { shapes: spec.shapes }),
    ...state,
    ...result,
    ...dialogue.conclude(),
    replies: conversation.replyKeys,
    keying: { draw, share, ...(masks && { masks }) },
    sharedReplies: conversation.sharedReplies,
  };
  const { judge = modelJudge(spec, suite, replies, signal) } = context;
  // Checks judge the real text, and nothing after them sees a secret.
  return maskJson({ record, judgement: await judgeTrial(suite, task, record, judge) });
}
