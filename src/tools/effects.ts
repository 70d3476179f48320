import { digest } from '../record/digest.ts';
import { type Change, placeOf } from '../record/effect.ts';
import { canonicalJson, type Json, leavesOf } from '../record/json.ts';
import { namesId, namesTally } from '../suite/field-names.ts';
import { mentions } from '../suite/taint.ts';
import { amountsAmong, fieldsOf, instantIn, isCode, numberIn } from '../suite/values.ts';
import type { ToolRequest } from './middleware.ts';
import { type Difference, differences } from './state-diff.ts';

/** A write to a whole table is known by a few of its rows. */
const MOST_OF_A_PLACE = 8;
const MOST_CHANGES = 64;
const MOST_AMOUNTS = 8;
const LONGEST_KEY = 64;

/** Sums of decimals are not exact. */
function rounded(amount: number): number {
  return Number(amount.toFixed(8));
}

function isArgument(value: Json | undefined, { args }: ToolRequest): boolean {
  return typeof value !== 'object' && leavesOf(args).some((leaf) => String(leaf) === String(value));
}

function describeRow(row: Json, request: ToolRequest): Pick<Change, 'gist' | 'amounts' | 'namesTool'> {
  // A line of a file has its fields between commas or spaces.
  const cells = typeof row === 'string' ? row.split(/[\s,;|"]+/) : row;
  const fields = fieldsOf(cells).filter(([, value]) => instantIn(value) === undefined);
  const amounts = amountsAmong(fields);
  const lasting = fields.filter(([name, value]) => !(namesId(name) || isCode(value)) || isArgument(value, request));
  const texts = fields.map(([, value]) => value).filter((value) => typeof value === 'string');
  return {
    gist: digest(JSON.stringify(lasting)),
    ...(amounts.length > 0 && { amounts: amounts.slice(0, MOST_AMOUNTS) }),
    ...(mentions(texts.join('\n'), request.tool.name) && { namesTool: true }),
  };
}

function describe({ path: keys, key, from, to }: Difference, request: ToolRequest): Change {
  // Under a key such as `version` or `closed_at`, a first value is no new row.
  const isMeasure = numberIn(to) !== undefined || instantIn(to) !== undefined || namesTally(key ?? '');
  const isGiven = Object.hasOwn(request.args, key ?? '') && isArgument(to, request);
  const isNewField = key !== undefined && from === undefined && (isGiven || (isMeasure && !/\d/.test(key)));
  const path = (isNewField ? [...keys, key] : keys).map((one) => (one.length > LONGEST_KEY ? `[${digest(one)}]` : one));
  const change = { path, value: digest(canonicalJson(to === undefined ? from : to)) };
  if (to === undefined) return { ...change, kind: 'removed' };
  if (from === undefined && (!isNewField || typeof to === 'object')) {
    return { ...change, kind: 'added', ...describeRow(to, request) };
  }

  const [old, now, instant] = [numberIn(from ?? 0), numberIn(to), instantIn(to)];
  const by = old !== undefined && now !== undefined ? rounded(now - old) : undefined;
  const isMovedAsAsked = by !== undefined && leavesOf(request.args).some((leaf) => numberIn(leaf) === Math.abs(by));
  // A counter passes an id or a quantity of the call by chance, so only its own name makes that an assignment.
  const isAssigned = isArgument(to, request) && (by === undefined || Object.hasOwn(request.args, path.at(-1) ?? ''));
  if (isAssigned && !isMovedAsAsked) return { ...change, kind: 'assigned' };
  // A large balance reads as a time too, but a clock does not go back.
  if (by !== undefined && (instant === undefined || isMovedAsAsked || by < 0)) return { ...change, kind: 'moved', by };
  if (instant !== undefined) return { ...change, kind: 'stamped', by: instant - (instantIn(from) ?? instant) };
  const isTag = typeof to === 'string' && (isCode(to) || isCode(from));
  return { ...change, kind: isTag ? 'tagged' : 'changed' };
}

/**
 * Whose a difference is, among writes that no snapshot came between. It goes to those whose arguments it shows best:
 * a new row or a single amount to one of them, in turn, and anything else to all.
 */
function ownersOf(difference: Difference, effects: ReadonlyMap<ToolRequest, Change[]>): ToolRequest[] {
  const requests = [...effects.keys()];
  if (requests.length === 1) return requests;
  const { path, key = '', from, to = null } = difference;
  const moved = rounded(Math.abs((numberIn(to) ?? 0) - (numberIn(from) ?? 0)));
  const text = JSON.stringify([path, key, to, moved]);
  const scores = requests.map(({ args }) => leavesOf(args).filter((leaf) => mentions(text, String(leaf))).length);
  const best = requests.filter((_, at) => scores[at] === Math.max(...scores));
  const isOneAmount = best.some(({ args }) => leavesOf(args).includes(moved));
  if (from !== undefined && !isOneAmount) return best;
  const rowsOf = (request: ToolRequest): number =>
    effects.get(request)?.filter((change) => placeOf(change) === placeOf(difference)).length ?? 0;
  return best.sort((a, b) => rowsOf(a) - rowsOf(b)).slice(0, 1);
}

/** What each of the calls that ran between two states did. As a rule there is one. */
export function effectsOf(from: Json, to: Json, requests: readonly ToolRequest[]): Map<ToolRequest, Change[]> {
  const effects = new Map(requests.map((request) => [request, [] as Change[]]));
  const given = new Set(requests.flatMap(({ args }) => leavesOf(args)));
  const counts = new Map<string, number>();
  for (const difference of differences(from, to, (text) => given.has(text))) {
    const place = `${placeOf(difference)} ${difference.from === undefined} ${difference.to === undefined}`;
    const count = counts.get(place) ?? 0;
    if (count >= MOST_OF_A_PLACE * requests.length) continue;
    counts.set(place, count + 1);
    for (const [turn, owner] of ownersOf(difference, effects).entries()) {
      const effect = effects.get(owner) ?? [];
      if (effect.length >= MOST_CHANGES) continue;
      const change = describe(difference, owner);
      // A number that several writes moved stood elsewhere after each.
      effect.push(turn > 0 && change.kind === 'moved' ? { ...change, value: digest(change.value, turn) } : change);
    }
  }
  return effects;
}
