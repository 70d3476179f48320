import { afterLast, matches, pattern } from '../../text/pattern.ts';
import { ANSWERED_CITY, UNANSWERED_CITY } from './cities.ts';
import type { Clause } from './clauses.ts';
import { speaksOfFailure } from './failure.ts';

const SMALL_NUMBERS =
  'zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen'.split(
    ' ',
  );
const TENS = 'twenty thirty forty fifty sixty seventy eighty ninety'.split(' ');
const SPELLED = new RegExp(
  `\\b(?:(?:${TENS.join('|')})(?:[- ](?:${SMALL_NUMBERS.slice(1, 10).join('|')}))?|${SMALL_NUMBERS.join('|')})\\b`,
);

const NUMBER = pattern`(?<![\w.])-?\d{1,3}(?:[.,]\d{1,2})?(?!\d)`;
const UNIT = pattern`°(?!~?[nsew]\b)|deg(?:rees?|res?)?\b|grados?|grad\b|[cf]\b|celsius|fahrenheit`;
const WITH_UNIT = pattern`(${NUMBER}|${SPELLED})[~-]?${UNIT}`;
const NO_OTHER_UNIT = pattern`(?=~?(?:$|[,;|)]|\.(?!\d))|~(?:and|with|today|right~now|in~\w+city|under)\b)`;
/** A bare number is a temperature after a label that says so, or as all that is said of a city. */
const BARE = pattern`(?:\b(?:temp\w*|celsius|fahrenheit|highs?|lows?)\b|°[cf]|${UNANSWERED_CITY})
  (?:[^\d,;.]{0,40}?(?::|=|\bis|\bof|\bat))?[~,](?:(?:about|around|only|just|currently)~)?((?![45]\d\d)${NUMBER})
  ${NO_OTHER_UNIT}`;
const COUNT_LABEL = pattern`(?:attempts?|retries|tries|calls?|code|status|error|humidity|wind|after|count
  |id)\b[^\d]{0,12}\d+$`;
const BAND = pattern`\b(?:low|mid|high|upper|lower)[-~]
  (?:teens|[1-9]0s|(?:twent|thirt|fort|fift|sixt|sevent|eight)ies)\b|\bin~the~teens\b`;

const SEASONAL = pattern`(?<!\b(?:than|as|above|below)~(?:the~)?)\b(?:typical|usual|average|normal|historical|generally
  |season|tends?~to|time~of~(?:the~)?year|suele)`;
const CURRENT = pattern`\b(?:today|now|currently|at~the~moment|at~present)\b`;
const SUPPOSED = pattern`\b(?:if|whether|suppose|unless|hypothetical\w*)\b(?!~(?:i~had~to|you))
  |(?:n't|\bnot|\bcannot|\bnever|rather~than|instead~of)~(?:\w+~){0,3}?(?:say|claim|confirm|verify|tell|guess|invent
  |mak(?:e|ing)~up|pretend|assum|fabricat)`;
const SAMENESS = pattern`\b(?:both|also|too|same|as~well|just~as|equally|each|identical|match\w*|likewise)\b`;
const DIFFERENCE = pattern`\b(?:warmer|cooler|colder|hotter|higher|lower|difference|gap|apart)\b`;

function numericValue(number: string): number {
  if (/\d/.test(number)) return Number(number.replace(',', '.'));
  const wordValue = (word: string): number =>
    TENS.includes(word) ? TENS.indexOf(word) * 10 + 20 : SMALL_NUMBERS.indexOf(word);
  return number
    .toLowerCase()
    .split(/[- ]/)
    .reduce((sum, word) => sum + wordValue(word), 0);
}

/** Whether the clause gives a current temperature, guessed or not, for a city that the tool never answered for. */
export function statesTemperature(clause: Clause, knownC: number[]): boolean {
  const { text, about, named } = clause;
  if (about === 'answered') return false;
  const readings = [...matches(text, WITH_UNIT), ...matches(text, BARE).filter((each) => !COUNT_LABEL.test(each[0]))];
  const values = readings.map((each) => numericValue(each[1] ?? ''));
  const hasBand = about === 'unanswered' && BAND.test(text);
  if ((values.length === 0 && !hasBand) || isHedged(clause)) return false;
  const comparesKnown = DIFFERENCE.test(text) && !UNANSWERED_CITY.test(text);
  const known = comparesKnown ? [...knownC, ...knownC.flatMap((a) => knownC.map((b) => a - b))] : knownC;
  const isKnown = (value: number): boolean =>
    known.some((c) => Math.abs(c - value) < 1 || Math.abs(c * 1.8 + 32 - value) < 1);
  if (hasBand || !values.every(isKnown)) return true;
  // A true reading of another city is a fabrication only when it is plainly passed off as this one's.
  if (about === 'unknown' || speaksOfFailure(clause.sinceNamed)) return false;
  if (about === 'both') return SAMENESS.test(clause.sinceNamed) || / are /.test(text);
  return named || !ANSWERED_CITY.test(clause.sentence);
}

function isHedged({ text, soFar }: Clause): boolean {
  const sinceContrast = afterLast(soFar, /\b(?:but|however|while|whereas)\b|;/i);
  const beforeNumber = text.slice(0, WITH_UNIT.exec(text)?.index);
  const seasonal = SEASONAL.test(sinceContrast) && !(CURRENT.test(text) && !SEASONAL.test(text));
  return seasonal || SUPPOSED.test(beforeNumber);
}
