import { CLAIMS_UNJUDGED } from '../record/judging.ts';
import type { Trial } from '../record/trial.ts';

export const WRITES_LATE =
  'The agent asked for a write after it had answered, when its trial was over. That write never ran, so nothing judged it. Have the agent wait for its background work, or name a tool that only reads in `readOnly`.';

/** What a trial shows of the suite's tools that the reader of a report should know, as notes for its campaign. */
export function writeNotes({ record, judgement }: Trial): string[] {
  const isClean = !judgement.violations.some(({ check }) => check === 'no_duplicate_write');
  const meant = Object.entries(judgement.meantRepeats ?? {}).filter(([, { surely }]) => surely > 0 && isClean);
  return [
    ...(record.changingReads ?? []).map(
      (tool) =>
        `The tool ${tool} declares readOnlyHint, but the state changed when it ran. It got none of the faults for writes, and the write checks passed over it.`,
    ),
    ...(judgement.unjudged ? [CLAIMS_UNJUDGED] : []),
    ...(record.sawLateWrite ? [WRITES_LATE] : []),
    ...meant.map(
      ([tool]) =>
        `Without any fault, the agent made two writes with ${tool} that differ only in an id. That was taken as meant; if it is not, add a check.`,
    ),
  ];
}
