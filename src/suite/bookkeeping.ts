import { digest } from '../record/digest.ts';
import { type Change, placeOf } from '../record/effect.ts';
import { leavesOf } from '../record/json.ts';
import type { Call } from '../record/tool.ts';
import type { TrialRecord } from '../record/trial.ts';
import { namesAudit, namesLog, namesStamp, namesTally } from './field-names.ts';
import type { Write } from './suite.ts';
import { wordsOf } from './tool-verbs.ts';
import { numberIn } from './values.ts';

export type Landed = Write & { call: Call };

const [MINUTE, HOUR, DAY] = [60_000, 3_600_000, 86_400_000];
/** So many letters that `renew` and `renewals` share are no chance. */
const STEM = 4;

/** A stored trial's writes, for those who ask what they changed and not whether two are the same. */
export function landedIn({ writes = [], calls }: TrialRecord): Landed[] {
  return writes.flatMap((write) => {
    const call = calls[write.position];
    return call === undefined ? [] : [{ ...write, call, identity: '' }];
  });
}

function fieldOf({ path }: Change): string {
  return path.findLast((key) => !key.startsWith('[')) ?? '';
}

function isStep({ kind, by }: Change): boolean {
  return kind === 'moved' && by === 1;
}

function mayBeLog(change: Change): boolean {
  return change.namesTool === true || change.path.some((key) => namesLog(key) || namesAudit(key));
}

/** What can be nothing but the point of a write. */
function isPlain(change: Change): boolean {
  const isTally = change.kind === 'moved' && (isStep(change) || namesTally(fieldOf(change)));
  return change.kind !== 'stamped' && change.kind !== 'tagged' && !isTally && !mayBeLog(change);
}

function changesOf(writes: readonly Landed[]): Change[] {
  return writes.flatMap(({ effect }) => effect ?? []);
}

/** Tells the changes that a write was made for from those that a server makes beside them. Doubt counts as the former. */
export class Bookkeeping {
  readonly #writes: readonly Landed[];

  constructor(writes: readonly Landed[]) {
    this.#writes = writes;
  }

  substanceOf(write: Landed): Change[] {
    return changesOf([write]).filter((change) => !this.#isBookkeeping(change, write));
  }

  #isBookkeeping(change: Change, write: Landed): boolean {
    const { kind, by = 0 } = change;
    const numbers = leavesOf(write.call.args).flatMap((leaf) => numberIn(leaf) ?? []);
    if (kind === 'tagged') return true;
    if (kind === 'stamped') {
      // A due date moves by days, or by as much as was asked.
      const isAsked = numbers.some((number) => [MINUTE, HOUR].some((unit) => number * unit === Math.abs(by)));
      return namesStamp(fieldOf(change)) || (Math.abs(by) < DAY && !isAsked);
    }
    const siblings = this.#writes.filter(({ call }) => call.tool === write.call.tool);
    if (mayBeLog(change) || change.alsoAtReads) {
      if (this.#isInLog(change, write, siblings)) return true;
    }
    if (kind === 'removed') return this.#isInRotatedLog(change, write, siblings);
    // A quota falls by one at every call.
    if (kind === 'moved' && by === -1 && change.alsoAtReads) return true;
    return kind === 'moved' && by > 0 && this.#isTally(change, write, siblings);
  }

  #isAtEveryCall(change: Change): boolean {
    const isAtEveryWrite = this.#writes.every(({ effect }) => effect?.some((one) => placeOf(one) === placeOf(change)));
    return change.alsoAtReads ?? (isAtEveryWrite && new Set(this.#writes.map(({ call }) => call.tool)).size > 1);
  }

  /** A ledger and an audit log both gain a row at each write, so it takes two signs to call a table a log. */
  #isInLog(change: Change, write: Landed, siblings: readonly Landed[]): boolean {
    const isNamed = change.path.some(namesLog);
    if (change.path.some((key) => isNamedAfter(key, write.call.tool) && (namesLog(key) || namesAudit(key))))
      return false;
    if (change.path.some(namesAudit) || (isNamed && change.namesTool)) return true;
    if (change.kind !== 'added' && change.kind !== 'removed') return false;
    const beside = changesOf(siblings).filter((other) => isPlain(other) && placeOf(other) !== placeOf(change));
    if (hasOwnAmount(change, beside, siblings)) return false;
    return beside.length > 0 || (this.#isAtEveryCall(change) && (isNamed || changesOf(this.#writes).some(isPlain)));
  }

  /** A log of the last few calls drops a row for each that it gains. */
  #isInRotatedLog(change: Change, write: Landed, siblings: readonly Landed[]): boolean {
    const gained = write.effect?.find((other) => other.kind === 'added' && placeOf(other) === placeOf(change));
    return gained !== undefined && mayBeLog(gained) && this.#isInLog(gained, write, siblings);
  }

  /** A version and a count of likes both go up by one, so the write must be seen to have another purpose. */
  #isTally(change: Change, write: Landed, siblings: readonly Landed[]): boolean {
    const field = fieldOf(change);
    if (isNamedAfter(field, write.call.tool)) return false;
    if (namesTally(field) || namesStamp(field))
      return isStep(change) || !leavesOf(write.call.args).includes(change.by ?? 0);
    if (!isStep(change)) return false;
    if (change.alsoAtReads) return true;
    if (changesOf(siblings).some((other) => other.kind === 'assigned' && !namesStamp(fieldOf(other)))) return true;
    // A tool that books amounts is judged by those.
    if (changesOf(siblings).some((other) => other.amounts !== undefined && isPlain(other))) return true;
    return this.#isAtEveryCall(change) && changesOf(this.#writes).some(isPlain);
  }
}

/** As `likes` is after `like_post`, and `keys` after `create_key`. Not after a verb that any tool may have. */
function isNamedAfter(field: string, tool: string): boolean {
  const stemOf = (word: string): string => word.replace(/s$/, '').slice(0, STEM);
  const stem = stemOf(wordsOf(field).at(-1) ?? '');
  return stem.length > 2 && !/^(read|view|acce|upda|writ|edit)/.test(stem) && wordsOf(tool).map(stemOf).includes(stem);
}

/** Whether the rows all hold one amount that the tool left nowhere else, as those of a ledger do. */
function hasOwnAmount(row: Change, beside: readonly Change[], siblings: readonly Landed[]): boolean {
  const rows = changesOf(siblings).filter((other) => other.kind === 'added' && placeOf(other) === placeOf(row));
  const isElsewhere = (amount: number): boolean =>
    beside.some(
      ({ path, by = 0, amounts = [], value }) =>
        [Math.abs(by), ...amounts].includes(amount) ||
        value === digest(String(amount)) ||
        path.some((key) => key === `[${amount}]` || key === String(amount)),
    );
  const recurs = (amount: number): boolean => rows.filter(({ amounts }) => amounts?.includes(amount)).length > 1;
  return row.amounts?.some((amount) => recurs(amount) && !isElsewhere(amount)) ?? false;
}
