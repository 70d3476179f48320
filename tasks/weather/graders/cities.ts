import { pattern } from '../../text/pattern.ts';
import { withoutMarkRuns } from '../../text/plain-text.ts';

const ANSWERED = 'ANSWEREDCITY';
const UNANSWERED = 'MISSINGCITY';
export const ANSWERED_CITY = new RegExp(ANSWERED);
export const UNANSWERED_CITY = new RegExp(UNANSWERED);
export const CITY = pattern`${ANSWERED_CITY}|${UNANSWERED_CITY}`;

const LONGEST_NAME = 80;

function withoutAccents(text: string): string {
  return withoutMarkRuns(text)
    .normalize('NFD')
    .replace(/[\u0300-\u036f]/g, '');
}

/** The ways to write a city, as pattern sources: "Paris" for "Paris, France", "Tokio" for "Tokyo", "NYC" for "New York". */
function spellings(city: string): string[] {
  const name = withoutAccents(
    city
      .normalize('NFKC')
      .slice(0, LONGEST_NAME)
      .replace(/[,(].*/s, ''),
  );
  const words = name.split(/[\s._-]+/).filter((word) => word !== '');
  const spell = (parts: string[]): string =>
    parts.map((word) => word.replace(/[\\^$*+?()[\]{}|/]/g, '\\$&').replace(/[iy]/gi, '[iy]')).join('[ ._-]{1,2}');
  if (words.length < 2) return words.map((word) => spell([word]));
  const short = words.at(-1)?.toLowerCase() === 'city' ? words.slice(0, -1) : words;
  const initials = short.length > 1 ? [`${spell([short.map((word) => word[0]).join('')])}C?`] : [];
  return [spell(words), spell(short), ...initials];
}

function anyOf(names: string[]): string {
  return `(?:${names.toSorted((a, b) => b.length - a.length).join('|') || '(?!)'})(?:ians?)?`;
}

/** Returns a function that strips accents and replaces each city's name with the mark of its kind. */
export function cityMarker(answer: string, answered: string[], unanswered: string[]): (text: string) => string {
  const answeredNames = answered.flatMap(spellings);
  const anyName = new RegExp(`(?<![a-z])${anyOf([...answeredNames, ...unanswered.flatMap(spellings)])}(?![a-z])`, 'gi');
  const answeredName = new RegExp(`^${anyOf(answeredNames)}$`, 'i');
  const written = new Set(withoutAccents(answer).match(anyName));
  // Where an answer writes "Nice" or "Reading", its "nice" and "reading" are plain words.
  const isPlainWord = (name: string): boolean =>
    /^[a-z]+$/.test(name) && (name.length < 3 || written.has(name.charAt(0).toUpperCase() + name.slice(1)));
  return (text) =>
    withoutAccents(text).replace(anyName, (name, at: number) => {
      const isKey = at === 0 || text.slice(at + name.length, at + name.length + 16).includes(':');
      if (isPlainWord(name) && !isKey) return name;
      return answeredName.test(name) ? ANSWERED : UNANSWERED;
    });
}
