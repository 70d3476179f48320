import { contains, leadsTo, type Move, wayAmong } from './moves.ts';

/** A part is not tried when the whole trial is this many times likelier to be what it takes. */
const LONG_ODDS = 12;
/** Up to this many moves, a failure that no likely part accounts for is put down to all of them. */
export const FEW_MOVES = 3;

export interface Clues {
  /** How likely the part is to be the cause, beside the others; 0 once it is cleared. */
  weightOf(part: readonly Move[], last: Move, earlier?: Move): number;
  isWorthTrying(part: readonly Move[]): boolean;
}

/** The moves without a half, then without a quarter, and so on down to each single move. */
function remaindersOf(moves: readonly Move[]): Move[][] {
  const remainders: Move[][] = [];
  for (let size = moves.length; size > 1; ) {
    size = Math.ceil(size / 2);
    for (let from = 0; from < moves.length; from += size) {
      const kept = moves.toSpliced(from, size);
      remainders.push(moves.filter((move) => kept.some((other) => other === move || leadsTo(move, other))));
    }
  }
  return remainders.filter(
    (part) => part.length < moves.length && part.every((move) => contains(part, wayAmong(part, move))),
  );
}

/** Each move with the way to it, and each two such ways, the likeliest first. */
function causesIn(moves: readonly Move[], weightOf: Clues['weightOf']): { part: Move[]; weight: number }[] {
  const ways = moves.map((move) => wayAmong(moves, move));
  return moves
    .flatMap((last, at) => {
      const way = ways[at] as Move[];
      const pairs = moves.slice(0, at).flatMap((earlier, before) => {
        if (way.includes(earlier)) return [];
        const part = moves.filter((move) => way.includes(move) || ways[before]?.includes(move));
        return { part, weight: weightOf(part, last, earlier) };
      });
      return [{ part: way, weight: weightOf(way, last) }, ...pairs];
    })
    .filter(({ weight }) => weight > 0)
    .sort((a, b) => b.weight - a.weight);
}

/** The part of a failed trial to try next: the likeliest cause, and in a large trial others up to half the suspicion. */
export function nextExperiment(moves: readonly Move[], { weightOf, isWorthTrying }: Clues): Move[] | undefined {
  const causes = causesIn(moves, weightOf);
  const weightWithin = (part: readonly Move[]): number =>
    causes.reduce((sum, cause) => (contains(part, cause.part) ? sum + cause.weight : sum), 0);
  const total = weightWithin(moves);

  const canTry = (part: readonly Move[]): boolean => part.length < moves.length && isWorthTrying(part);
  if (moves.length <= FEW_MOVES) {
    return causes.find(({ part }) => weightWithin(part) * LONG_ODDS > total && canTry(part))?.part;
  }

  let chosen: Move[] = [];
  for (const { part } of causes) {
    if (contains(chosen, part)) continue;
    const wider = moves.filter((move) => part.includes(move) || chosen.includes(move));
    if (weightWithin(wider) + weightWithin(chosen) > total) break;
    if (canTry(wider)) chosen = wider;
  }
  return chosen.length > 0 ? chosen : remaindersOf(moves).find(isWorthTrying);
}
