import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { minimizePrompt } from '../../src/campaign/cases/minimize-prompt.ts';
import { alignPrompts, editsIn, promptWith } from '../../src/campaign/cases/prompt-edits.ts';
import { seededRandom } from '../../src/stats/random.ts';

const rules = (word: string) => Array.from({ length: 30 }, (_, at) => `Rule ${at}: be ${word}.`);
const [PASSING, FAILING] = [rules('kind').join('\n'), rules('warm').join('\n')];
const failingWhen = (fails: (system: string) => boolean) =>
  minimizePrompt(PASSING, FAILING, async (system) => fails(system));

describe('prompt minimization', () => {
  it('has edits that lead from the one prompt to the other', () => {
    const prompt = fc.array(fc.constantFrom('', 'a b c', 'a b d', 'e f', 'e f g', 'h'), {
      minLength: 1,
      maxLength: 12,
    });
    fc.assert(
      fc.property(prompt, prompt, (before, after) => {
        const alignment = alignPrompts(before.join('\n'), after.join('\n'));
        expect(promptWith(alignment, [])).toBe(before.join('\n'));
        expect(promptWith(alignment, editsIn(alignment))).toBe(after.join('\n'));
      }),
      { seed: 5, numRuns: 500 },
    );
  });

  it('names one line among 30 though it fails only now and then', async () => {
    const random = seededRandom('prompt');
    const cause = await failingWhen((system) => random() < (system.includes('Rule 11: be warm') ? 0.6 : 0.02));
    const edits = [{ line: 12, before: 'Rule 11: be kind.', after: 'Rule 11: be warm.' }];
    expect(cause).toMatchObject({ status: 'found', changedLines: 30, edits });
  });

  it('names two lines that fail only together', async () => {
    const { edits } = await failingWhen((system) => [3, 25].every((at) => system.includes(`Rule ${at}: be warm`)));
    expect(edits.map(({ line }) => line)).toEqual([4, 26]);
  });

  it('blames no line when both prompts behave alike', async () => {
    expect(await failingWhen(() => false)).toMatchObject({ status: 'not_reproduced', edits: [] });
    expect(await failingWhen(() => true)).toMatchObject({ status: 'passing_fails', edits: [] });
  });

  it('refuses prompts that are the same, or too far apart', async () => {
    await expect(minimizePrompt('a', 'a', async () => true)).rejects.toThrow(/the same/);
    expect(() => alignPrompts('a\n'.repeat(600), 'b\n'.repeat(600))).toThrow(/limit of 500/);
  });
});
