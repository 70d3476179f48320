import { UsageError } from '../../record/errors.ts';
import { type ShrinkResult, shrinkUnderNoise } from '../../shrink/noisy.ts';
import type { Count } from '../../stats/count.ts';
import { fisherGreater } from '../../stats/fisher.ts';
import { settleAll, times } from '../settle.ts';
import { alignPrompts, type Edit, editsIn, promptWith } from './prompt-edits.ts';

/** The sizes at which the fresh trials are looked at. They share the chance of a false result. */
const LOOKS = [10, 30, 60];
const ALPHA = 0.05;
const MAX_ROUNDS = 3;

/** Whether one fresh trial under this system prompt shows the failure. Equal arguments name one trial. */
export type PromptTrial = (system: string, phase: 'shrink' | 'confirm', index: number) => Promise<boolean>;

export interface PromptCause {
  status: 'found' | 'unconfirmed' | 'not_reproduced' | 'passing_fails';
  changedLines: number;
  /** The fewest that bring the failure back; none unless the status is `found` or `unconfirmed`. */
  edits: Edit[];
  /** False when it is unproven that each of them is needed. */
  minimal: boolean;
  /** Trials that played no part in choosing the edits. */
  fresh: { passing: Count; edited: Count; p: number } | null;
}

async function confirm(
  passing: string,
  edited: string,
  trial: PromptTrial,
): Promise<NonNullable<PromptCause['fresh']>> {
  const countOf = async (system: string, trials: number): Promise<Count> => {
    const verdicts = await settleAll(times(trials, (index) => trial(system, 'confirm', index)));
    return { failed: verdicts.filter(Boolean).length, trials };
  };
  let fresh = { passing: { failed: 0, trials: 0 }, edited: { failed: 0, trials: 0 }, p: 1 };
  for (const trials of LOOKS) {
    const [before, after] = (await settleAll([countOf(passing, trials), countOf(edited, trials)])) as [Count, Count];
    fresh = { passing: before, edited: after, p: fisherGreater(after, before) };
    if (fresh.p <= ALPHA / LOOKS.length) break;
  }
  return fresh;
}

/** ddmin over the lines in which two prompts differ. */
export async function minimizePrompt(passing: string, failing: string, trial: PromptTrial): Promise<PromptCause> {
  const alignment = alignPrompts(passing, failing);
  const items = editsIn(alignment);
  if (items.length === 0) throw new UsageError('The passing and the failing prompt are the same.');
  const taken = new Map<string, number>();
  const shrink = (start: readonly Edit[]): Promise<ShrinkResult<Edit>> =>
    shrinkUnderNoise({
      items: start,
      key: (edits) => promptWith(alignment, edits),
      async trial(edits) {
        const system = promptWith(alignment, edits);
        const index = taken.get(system) ?? 0;
        taken.set(system, index + 1);
        return (await trial(system, 'shrink', index)) ? 'fail' : 'pass';
      },
    });
  let { best, reproduced, minimal } = await shrink(items);
  const nothing = { changedLines: items.length, edits: [], minimal: false, fresh: null };
  if (!reproduced) return { status: 'not_reproduced', ...nothing };
  if (best.length === 0) return { status: 'passing_fails', ...nothing };
  // A rare failure can use up the shrinker's trials a few lines short of the end, and a short start is far easier.
  for (let round = 1; round < MAX_ROUNDS && !minimal && best.length > 1; round++) {
    const next = await shrink(best);
    if (next.reproduced && next.best.length > 0) ({ best, minimal } = next);
  }
  const fresh = await confirm(passing, promptWith(alignment, best), trial);
  const status = fresh.p <= ALPHA / LOOKS.length ? 'found' : 'unconfirmed';
  return { status, changedLines: items.length, edits: [...best], minimal, fresh };
}
