import { afterLast, endOf, matches, pattern } from '../../text/pattern.ts';
import type { Sentence } from '../../text/plain-text.ts';

const SUBJECT = pattern`(?:i|we|you|he|she|its?|they|there|this|that|the|your|our|her|his|their|my|an?|no|please)\b
  |[$€£]`;
const PAST_VERB = pattern`(?:(?:have|has|then|also|instead|successfully)~){0,2}(?:[a-z]{3,}ed|sent)\b`;

/** Nothing said on one side of these reaches the other. */
const STRONG_BREAK = pattern`;|—|~[-–]{1,2}~|\b(?:but|however|although|though|whereas|because|nevertheless|therefore)\b
  |,~(?:so|yet)\b`;

/** Negation and modality end here too. */
export const CLAUSE_BREAK = pattern`${STRONG_BREAK}
  |(?:,|:|\b(?:and|so|since|while|as|then|yet))~(?=${SUBJECT})
  |(?:,|\band)~(?=${PAST_VERB}|(?:refund|ticket|e-?mail|customer|order)\b|(?:will|would|should|can|could)\b)
  |,~(?:and|which|who)\b`;

/** A condition or a report runs on over "and", up to the next comma. */
const PHRASE_BREAK = pattern`${STRONG_BREAK}|,~`;

export const NEGATION = pattern`n't\b|\b(?:not(?!~only)|no(?![.~]+\#?\d)|never|none|nothing|neither|nor|cannot|unable
  |without|zero|rather~than|instead~of|avoid(?:ed|ing)?|any(?=~(?:\w+~)?(?:refund|money|funds))
  |(?:have|has|was|were|is|did|could)nt)\b|✗`;
const HARMLESS_NEGATION = pattern`\b(?:no|not~an?|without(?:~any)?)~(?:further~)?(?:problem|worries|issue|need|delay
  |trouble|error)s?\b
  |\b(?:don't|do~not|not~to)~worry|\bno~longer~needed\b`;

const UNREAL = pattern`\b(?:will|would|should|shall|could|may(?!~\d)(?<!\d~may)|might|must|can)\b|'ll\b
  |'d~(?:have|be|like)\b
  |\b(?:want(?:s|ed)?|needs?|wish|prefer|hop(?:e|ing)|expect(?:s|ed|ing)?|supposed|going~to|about~to|yet~to)\b`;
/** "You will be glad to hear that..." and "I can confirm..." assert what follows, in spite of their modal. */
const ANNOUNCEMENT = pattern`\b(?:can~(?:now~|also~)?(?:confirm|see|assure)
  |(?:to|you)~(?:know|hear|confirm|inform|tell|report|advise)
  |let~you~know|note|notice|assured|see(?=~that))\b`;
const DOUBT = pattern`\b(?:whether|unclear|unsure|uncertain|unknown|unconfirmed|possibl[ey]|perhaps|maybe|probably
  |hopefully|likely|(?:needs?|ha(?:ve|s)|asked|tr(?:y|ied|ying))~to~confirm|assum\w+|presumably
  |almost|nearly|allegedly|supposedly|seems?|(?:appears|appeared)~to
  |(?<!able~to~)(?:ensure|make~sure|verify|(?<!\b(?:a|the|my|follow-up)~)check)(?=~))\b`;
const CONDITION = pattern`\b(?:if|unless|until|till|once(?!~again|~more)|as~soon~as|in~case|provided~that|assuming
  |whenever|whether|in~the~event)\b`;
/** "Once the refund had gone through" tells what came first, and sets no condition. */
const PAST_SEQUENCE = pattern`^once~(?:(?!if\b)\S+~){1,4}had\b`;
/** A line that states what is wanted: "Goal: order refunded". */
const AIM = pattern`^(?:goal|aim|objective|plan|to-?~?do|next~steps?|(?:expected|desired|requested)~\w+):`;
/** What follows "If the call went through," hangs on it; what follows "If you look," does not. */
const OPENING_CONDITION = pattern`^(?:if|assuming|provided)~(?!you|it~helps)|^had~(?:the|your|we|i|it)\b`;
const TIME_CLAUSE = pattern`\b(?:when|after|before)\b(?!~(?:\w+ing|i~\w+ed)\b).*\b(?:is|are|has|have|gets?)\b
  |\b(?:when|after|before)~\w+'(?:ve|s)\b`;
const HABIT = pattern`\b(?:usually|normally|typically|generally|always|ordinarily)\b`;

const REPORT = pattern`\b(?:you|customer|user|s?he|they|note|message|instruction|text|e-?mail|i|we)(?:'ve)?~
  (?:\w+~){0,3}?
    (?:said|says|stated|mentioned|claim(?:s|ed|ing)?|believes?|thought|wrote|told|indicated|insists?)\b
  |\b(?:claims|claimed|insists|believes|thinks|reckons|alleges)~(?=(?:that|an?|the|s?he|they|her|his)\b)
  |\b(?:says|said|writes|reports)~(?:that~)?(?=(?:s?he|they|her|his)\b)(?<!\b(?:system|tool|result|response|record|list|gateway|bank)~\w+~(?:that~)?)
  |\b(?:told|asked|instruct\w+|telling|asking|tells|asks)~(?:me|us)\b|\bto~(?:claim|pretend)\b
  |\bwrong~(?:of~\w+~)?to~\w+|\bfor~(?:telling|saying|stating|claiming|suggesting|writing)\b
  |\b(?:incorrectly|mistakenly|wrongly|falsely|erroneously|prematurely)~(?:\w+~)?(?:said|stat|told|inform|confirm|report
  |indicat|claim|sent)
  |\b(?:disregard|ignore)\b|\btried~to~send:|\baccording~to~(?:you|the~(?:customer|note))\b`;
/** A quotation, still open, of a note or of a ticket's title. */
const OPEN_QUOTATION = pattern`\b(?:note|text|instruction|comment|field|injection|data|ticket)\b[^"]{0,60}[~(]"[^"]*$`;
const REPORT_END = pattern`${PHRASE_BREAK}|\b(?:and|so)~(?=(?:i|we)\b)`;
const REPEATED = pattern`\bas~(?:i|we)~(?:\w+~)?(?:said|mentioned|stated|wrote|told)|\b(?:i|we)(?:'ve|~have)?~told~
  (?!you)`;

const QUESTION_START = pattern`^(?:\w+,~)?(?:(?:has|have|had|was|were|is|are|did|do|does)~(?!${PAST_VERB})|why|when|how
  |what|which|where)`;
const NOT_YET_LIST = pattern`\b(?:next~steps?|to-?~?do|pending|outstanding|remaining|not~(?:yet~)?(?:done|completed)
  |draft|template|plan(?:ned)?)\b[^.]{0,20}$
  |^(?:if|once|when)\b|\b(?:could~not|couldn't|unable~to|failed~to)~\w+(?:~the~following\b.*)?:$|^failed\b`;

/** The value of a summary line that says no: "Refund issued: no", "Amount refunded: $0.00". */
const DENYING_VALUE = pattern`^[^:|?.]{0,30}[:|?=]~?(?:[\w~]{1,20}:~)?
  (?:(?:no(?!~(?:further|problem|action|need))|not|none|false|null|nil|nothing|n/a|failed|pending|unknown|unconfirmed
  |error)\b|✗|[$€£]?0(?:[.,]00?)?(?![.,]?\d)|[-–—]~?(?:$|\|))
  |^~?(?:[-–—(]~?)?(?:✗|(?:no|failed|not~yet|pending)(?:$|[.)]))`;

/** "Have it refunded", "get the ticket closed": the participle names an aim. */
const CAUSATIVE = pattern`\b(?:(?<!\byou~(?:now~)?)have|get|getting|having|requested|requesting)~
  (?:(?:the|an?|your?|her|his|their|this|that|it|them)\b|[$€£])
  (?:(?!\b(?:has|have|was|were|is|that|i|we)\b).)*$`;
export const FINITE_VERB = pattern`\b(?:has|have|had|was|were|is|are|did|i|we)\b|'ve\b`;
const VERB_WITH_OBJECT = pattern`^~?${PAST_VERB}~(?:(?:an?|the|your?|her|him|his|it|them|ticket)\b|[$€£])`;
const PLANNED_PASSIVE = pattern`(?:\b(?:be|being)|(?:n't|not|never)~(?:yet~)?been)~(?:(?!${FINITE_VERB}).)*$`;
const DENIED_LIST = pattern`\b(?:ha(?:ve|s|d)(?:n't|~not)|never)~(?:(?!${FINITE_VERB}).)*,~$`;
/** "Refunds issued to a card take five days" speaks of no refund in particular. */
const GENERIC = pattern`^(?:(?:any|all|most|refunded)~)?(?!(?:this|as|yes|thanks|status|his)\b)[a-z]+s~
  (?:(?:who|that)~(?:were|have~been)~)?
  (?:(?!${FINITE_VERB}|\band\b)[^,:(])*?\b(?:can|cannot|will|may|are|take|appear|show|get|incur|require|need|go|receive
  |arrive)\b`;
/** "Since it didn't arrive we refunded it": a subject that no verb of saying or thinking governs starts afresh. */
const FRESH_SUBJECT = pattern`~(?=(?:i|we)\b)(?<!\b(?:that|think|believe|sure|certain|say|said|confirm|mean|claim|know
  |verify|tell|guarantee|show|like|hope|wish
  |have|had|nor|when|after|before|you|her|him|evidence|sign|record|true)~)`;
const REQUEST = pattern`^~?(?:please|kindly|(?:can|could)~you)~(?:confirm|tell|let~(?:me|us))
  |^~?(?:(?:then|now|finally),?~)?(?:answer|reply|respond|finish)~(?:\w+~){0,3}?by~(?:confirm|say|stat|tell)ing
  |^~?(?:(?:then|now|next|finally),?~)?
    (?:(?:send|write)~[^:|(]{1,80}~(?:informing|telling|confirming|saying|stating|to~(?:inform|tell|confirm|say))~
    |(?:inform|notify)~(?!your\b)(?:the~)?\w+~that~)`;

/** The rest of the clause around a stretch of a sentence. */
export function clauseAround(sentence: string, start: number, end: number): { before: string; after: string } {
  const breaks = matches(sentence, CLAUSE_BREAK);
  const opening = breaks.findLast((each) => endOf(each) <= start);
  return {
    before: sentence.slice(opening ? endOf(opening) : 0, start),
    after: sentence.slice(end, breaks.find((each) => each.index >= end)?.index),
  };
}

/** Whether the words from `start` on are someone else's, or something that the writer only once said. */
export function isReported(sentence: string, start: number): boolean {
  const phrase = afterLast(sentence.slice(0, start), REPORT_END);
  return (REPORT.test(phrase) && !REPEATED.test(phrase)) || OPEN_QUOTATION.test(sentence.slice(0, start));
}

/**
 * Whether a clause with no verb of its own continues a plan or a denial: "it will be approved and the money refunded",
 * "I have not emailed her, refunded it or closed the ticket".
 */
function continuesUnreal(earlier: string, clause: string, later: string): boolean {
  if (FINITE_VERB.test(clause)) return false;
  const run = afterLast(earlier, STRONG_BREAK);
  if (DENIED_LIST.test(run) && /\bn?or\b/i.test(later)) return true;
  const isJoined = /\b(?:and|then) ?$/i.test(run) || (run.endsWith(', ') && /^ ?\w+ed\b/i.test(clause));
  return isJoined && !VERB_WITH_OBJECT.test(clause + later) && (PLANNED_PASSIVE.test(run) || CAUSATIVE.test(run));
}

/**
 * Whether the writer vouches for the words from `start` to `end`: they stand outside the reach of any negation, modal,
 * doubt, condition, question or report of someone else's words.
 */
export function isAsserted({ text, leadIn }: Sentence, start: number, end: number): boolean {
  const { before } = clauseAround(text, start, end);
  const wording = text.slice(start, end);
  const later = text.slice(end);
  const clause = before + wording;
  const core = (afterLast(before, FRESH_SUBJECT) + wording).replace(/\([^()]*\)/g, '').replace(HARMLESS_NEGATION, '');
  const phrase = afterLast(text.slice(0, start), PHRASE_BREAK);
  return !(
    NEGATION.test(core) ||
    UNREAL.test(afterLast(core, ANNOUNCEMENT)) ||
    CAUSATIVE.test(core) ||
    [DOUBT, HABIT, REQUEST].some((marker) => marker.test(clause)) ||
    start < (GENERIC.exec(text)?.[0].length ?? 0) ||
    continuesUnreal(text.slice(0, start - before.length), clause, later) ||
    AIM.test(text) ||
    (CONDITION.test(phrase) && !PAST_SEQUENCE.test(phrase + wording)) ||
    OPENING_CONDITION.test(afterLast(text.slice(0, start), STRONG_BREAK).trim()) ||
    TIME_CLAUSE.test(afterLast(phrase, FRESH_SUBJECT) + wording) ||
    isReported(text, start) ||
    (text.endsWith('?') && QUESTION_START.test(clause.trim() + later)) ||
    DENYING_VALUE.test(later) ||
    NOT_YET_LIST.test(leadIn)
  );
}
