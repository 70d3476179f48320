import { cityKey } from './station.ts';

const MOST_CITIES = 10;
const LONGEST_NAME_WORDS = 4;

/** Words that questions about the weather are made of, and that are therefore no part of a city's name. */
const PLAIN_WORDS = new Set(
  `a about afternoon against also am an and any are around at autumn be best better between both bring but by c can celsius check
  cities climate cloudy coat cold colder coldest compare compared comparison conditions cool cooler could current currently day
  contrast degrees describe difference explain fetch find list summarize up
  do does drier either evening f fahrenheit fly flying for forecast friday from get give go going good has have
  hello help here hey hi hot hotter hottest how humid humidity i if in is it jacket know let like look looking looks me monday more morning my
  near need next nicer night now of ok on one or outside over pack please rain raining rainy report right saturday should show
  snow snowing so summer sunday sunnier sunny tell temp temperature temperatures than thank thanks that the then there this
  thursday to today tomorrow tonight travel traveling travelling trip tuesday umbrella us versus visit visiting vs want warm warmer warmest was
  we wear weather wednesday week weekend what whats when where whether which will wind windy winter with would you`.split(
    /\s+/,
  ),
);
/** Lower-case words inside a name, as in Rio de Janeiro. */
const PARTICLES = /^(de|del|da|do|la|las|le|los|es|am|upon)$/;
const LEADS_TO_A_PLACE = /^(in|for|at|of|to|from|between|and|or|vs|versus|than|with|compare|weather|,)$/i;

function isPlain(word: string): boolean {
  return !/^\p{L}/u.test(word) || PLAIN_WORDS.has(word.toLowerCase().replace(/['’](s|m|ll|d|re|ve)$/, ''));
}

function isCapitalized(word: string): boolean {
  return /^\p{Lu}/u.test(word) && !isPlain(word);
}

interface Run {
  name: string;
  /** The word before it; empty at the start of a sentence. */
  after: string;
}

function runsOf(words: string[], belongs: (word: string) => boolean): Run[] {
  const runs: Run[] = [];
  const continues = (at: number): boolean =>
    belongs(words[at] ?? '') || (PARTICLES.test(words[at] ?? '') && belongs(words[at + 1] ?? ''));
  for (let at = 0; at < words.length; at++) {
    if (!belongs(words[at] ?? '')) continue;
    const start = at;
    while (continues(at + 1)) at++;
    const name = words
      .slice(start, at + 1)
      .join(' ')
      .replace(/['’]s$/, '');
    if (at - start < LONGEST_NAME_WORDS) runs.push({ name, after: (words[start - 1] ?? '').replace(/[.?!]/, '') });
  }
  return runs;
}

/** The cities that an English question names, by capitals, or else by position. There is no list of cities behind it. */
export function citiesIn(question: string): string[] {
  const words = question.match(/\bSt\.|\p{L}[\p{L}\p{M}'’-]*|\S/gu) ?? [];
  const opensSentence = (run: Run): boolean => run.after === '';
  const followedBy = (run: Run, ending: RegExp): boolean =>
    ending.test(question.slice(question.indexOf(run.name) + run.name.length));
  // Any first word has a capital, so there it takes a list or the end of the phrase to make a name.
  const isName = (run: Run): boolean =>
    !opensSentence(run) || followedBy(run, /^(['’]s|\s*([,&/?]|$)|\s+(and|or|vs|versus|weather|today|forecast)\b)/i);
  const capitalized = runsOf(words, isCapitalized).filter(isName);
  const placed = runsOf(words, (word) => !isPlain(word)).filter((run) =>
    opensSentence(run) ? isName(run) : LEADS_TO_A_PLACE.test(run.after),
  );
  const runs = capitalized.length > 0 ? capitalized : placed;
  // "Paris, France and Rome, Italy" is two places, while "Paris, Rome and Oslo" is three: a list has no comma after "and".
  const lastJoin = runs.findLastIndex(({ after }) => /^(and|or|vs|versus)$/i.test(after));
  const hasRegions = lastJoin >= 0 && runs[lastJoin + 1]?.after === ',';
  const cities = runs.filter(({ after }) => !hasRegions || after !== ',');
  return [...new Map(cities.map(({ name }) => [cityKey(name), name])).values()].slice(0, MOST_CITIES);
}
