import { diffArrays } from 'diff';
import { UsageError } from '../../record/errors.ts';

export const MAX_EDITS = 500;
/** Lines that share this part of their words may be one line, reworded. */
const ALIKE = 0.5;

/** A line of the passing prompt and what the failing one has in its place. Null stands for no line. */
export interface Edit {
  /** From 1, in the passing prompt; for an added line, in the failing one. */
  line: number;
  before: string | null;
  after: string | null;
}

/** Every line of both prompts, in order. The edits are those that differ. */
export type Alignment = readonly Edit[];

function likeness(a: ReadonlySet<string>, b: ReadonlySet<string>): number {
  return (2 * [...a].filter((word) => b.has(word)).length) / Math.max(1, a.size + b.size);
}

/** Pairs lines that are each other's closest. Pairing by position would tie a deleted rule to an unrelated new line. */
function alignHunk(removed: readonly Edit[], added: readonly Edit[]): Edit[] {
  const wordsOf = (line: string | null): Set<string> => new Set(line?.toLowerCase().match(/[\p{L}\d]+/gu));
  const addedWords = added.map(({ after }) => wordsOf(after));
  const scores = removed
    .map(({ before }) => wordsOf(before))
    .map((old) => addedWords.map((words) => likeness(old, words)));
  const edits: Edit[] = [];
  let used = 0;
  for (const [at, edit] of removed.entries()) {
    const row = scores[at] ?? [];
    const best = Math.max(ALIKE, ...row);
    const partner = row.indexOf(best, used);
    if (partner < 0 || scores.some((other) => (other[partner] ?? 0) > best)) {
      edits.push(edit);
      continue;
    }
    edits.push(...added.slice(used, partner), { ...edit, after: added[partner]?.after ?? null });
    used = partner + 1;
  }
  return [...edits, ...added.slice(used)];
}

export function alignPrompts(passing: string, failing: string): Alignment {
  const changes = diffArrays(passing.split('\n'), failing.split('\n'), { maxEditLength: MAX_EDITS });
  if (changes === undefined) {
    throw new UsageError(`The prompts differ by more than the limit of ${MAX_EDITS} lines. Start from a closer pair.`);
  }
  const lines: Edit[] = [];
  let hunk = { removed: [] as Edit[], added: [] as Edit[] };
  let [inPassing, inFailing] = [0, 0];
  const endHunk = (): void => {
    lines.push(...alignHunk(hunk.removed, hunk.added));
    hunk = { removed: [], added: [] };
  };
  for (const { added, removed, value } of changes) {
    if (!added && !removed) endHunk();
    for (const text of value) {
      if (!added) inPassing++;
      if (!removed) inFailing++;
      if (added) hunk.added.push({ line: inFailing, before: null, after: text });
      else if (removed) hunk.removed.push({ line: inPassing, before: text, after: null });
      else lines.push({ line: inPassing, before: text, after: text });
    }
  }
  endHunk();
  return lines;
}

export function editsIn(alignment: Alignment): Edit[] {
  return alignment.filter(({ before, after }) => before !== after);
}

/** The passing prompt with only these of the edits made. */
export function promptWith(alignment: Alignment, edits: readonly Edit[]): string {
  const made = new Set(edits);
  return alignment.flatMap((line) => (made.has(line) ? line.after : line.before) ?? []).join('\n');
}
