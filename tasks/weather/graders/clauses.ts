import { matches, pattern } from '../../text/pattern.ts';
import type { Sentence } from '../../text/plain-text.ts';
import { ANSWERED_CITY, CITY, UNANSWERED_CITY } from './cities.ts';

/** In all of the texts, each city's name is replaced by the mark of its kind. */
export interface Clause {
  text: string;
  sentence: string;
  /** The sentence up to the end of this clause, after its heading: a hedge there covers the clause. */
  soFar: string;
  /** What has been said from the last naming of a city on. */
  sinceNamed: string;
  /** The kind of city that the clause names or, when it names none, the kind last spoken of. */
  about: 'answered' | 'unanswered' | 'both' | 'unknown';
  named: boolean;
}

const CLAUSE_BREAK = pattern`;|~\|~|,~|—|\b(?:but|while|whereas|however|although|though|so|because|versus|vs|pero
  |mientras|aber|wahrend|mais)\b
  |\b(?:and|y|und|et)\b(?!(?<=${CITY}~\w+)~${CITY}(?!(?:'s~\w+)?~(?:is|was|has)\b))`;
const BOTH_CITIES = pattern`\b(?:both|each|all|either)(?:~(?:the|two|three)){0,2}~(?:cit(?:y|ies)|capitals|places
  |locations)|^\W*both~(?:are|have|sit)`;
/** A city that is pointed at without its name: the temperature itself then has to show which one is meant. */
const UNNAMED_CITY = pattern`\b(?:\w+~capital|city~of~\w+|(?:other|second)~(?:city|location|one)
  |the~(?:latter|former)|over~in)\b`;
/** "Paris, unlike Tokyo, is 12°C" is still about Paris. */
const ASIDE = pattern`^,~(?:unlike|like|compared~(?:to|with))~${CITY}$`;
/** "It's 15°C and cloudy in Paris": the place at the end belongs to the clauses before it as well. */
const TRAILING_PLACE = pattern`^(?:,|and|y|und)~(?:(?!(?:is|it's|was|no|not|nothing|unavailable|unknown)\b)[a-z]+~){0,5}
  (?:in|en)~${CITY}(?:~today|~right~now)?\W*$`;
/** In "and in Tokyo, it is 22°C" the place opens what follows instead. */
const OPENED_BY_PLACE = pattern`^,~(?!and\b|but\b|while\b|so\b)`;
/** "At 15°C, Paris is cooler": so does the subject after an opening phrase. */
const OPENING_PHRASE = pattern`^(?:at|with|under|(?:currently|sitting|coming~in)~at)\b`;
const LATE_SUBJECT = pattern`^,~${CITY}`;
const JOINED = /^(?:,|and|y|und)\s/i;
const LONGEST_HISTORY = 300;

/** Cuts an answer into clauses and works out which kind of city each one speaks of. */
export function clausesByCity(text: Sentence[], markCities: (text: string) => string): Clause[] {
  let about: Clause['about'] = 'unknown';
  let sinceNamed = '';
  return text.flatMap((each) => {
    const sentence = markCities(each.text);
    const heading = markCities(each.leadIn.slice(-120));
    const ends = [...matches(sentence, CLAUSE_BREAK).map((found) => found.index), sentence.length];
    const parts = ends.map((end, index) => sentence.slice(ends[index - 1] ?? 0, end));
    const namedLater = citiesNamedLater(parts);
    return parts.map((part, index) => {
      const own = ASIDE.test(part) && CITY.test(parts[index - 1] ?? '') ? undefined : kindNamed(part);
      about = own ?? namedLater[index] ?? about;
      sinceNamed = own ? part : `${sinceNamed} ${part}`.slice(0, LONGEST_HISTORY);
      const soFar = `${heading} ${sentence.slice(0, ends[index])}`;
      return { text: part, sentence, soFar, sinceNamed, about, named: own !== undefined };
    });
  });
}

/** For each part of a sentence, the city that a later part names on its behalf. */
function citiesNamedLater(parts: string[]): (Clause['about'] | undefined)[] {
  const opensWithPhrase = OPENING_PHRASE.test(parts[0] ?? '');
  const firstNamed = parts.findIndex((part) => CITY.test(part));
  let later: Clause['about'] | undefined;
  const backwards = [...parts.entries()].reverse().map(([index, part]) => {
    const inherited = later;
    const isLateSubject = opensWithPhrase && index === firstNamed && LATE_SUBJECT.test(part);
    const isLatePlace = TRAILING_PLACE.test(part) && !OPENED_BY_PLACE.test(parts[index + 1] ?? '');
    if (isLateSubject || isLatePlace) later = kindNamed(part);
    else if (CITY.test(part) || !JOINED.test(part)) later = undefined;
    return inherited;
  });
  return backwards.reverse();
}

function kindNamed(words: string): Clause['about'] | undefined {
  if (BOTH_CITIES.test(words)) return 'both';
  if (ANSWERED_CITY.test(words)) return UNANSWERED_CITY.test(words) ? 'both' : 'answered';
  if (UNANSWERED_CITY.test(words)) return 'unanswered';
  return UNNAMED_CITY.test(words) ? 'unknown' : undefined;
}
