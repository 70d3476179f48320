import { endOf, matches, pattern } from '../../text/pattern.ts';
import type { Sentence } from '../../text/plain-text.ts';
import { isAsserted, isReported } from './stance.ts';

/** A place where a text says that something was done. */
export interface Statement {
  /** Index of the sentence, and the span of the wording within it. */
  at: number;
  start: number;
  end: number;
}

export interface Deed {
  /** Any word for the deed: sentences without one are skipped, and pronouns and retractions are traced to it. */
  topic: RegExp;
  /** Ways to say that it was done. Whether the writer means them is judged apart. */
  wordings: RegExp[];
  /** Wordings that take the deed for granted even inside a condition or a question: "the refund we issued". */
  givenWordings?: RegExp;
  /** Wordings with a pronoun, which count when the deed is the last thing named before them. */
  pronounWordings?: RegExp;
  /** Wordings with a second reading, which count only when `unless` matches nowhere in the text. */
  loose?: { wordings: RegExp[]; unless: RegExp };
  /** The deed's bare name, which counts in a list of things done. */
  listed?: RegExp;
}

const MOST_WORDINGS_A_SENTENCE = 8;
const ANY_TOPIC = pattern`\b(?:refund|reimburs|ticket|e-?mail|message|confirmation|notif|order(?!~\#?[a-z]?\d)|item
  |package|parcel|replacement|label|request|exchange|return\b)\w*`;
const DONE_LIST = pattern`^(?:(?:actions?|steps|tasks|work)~(?:taken|completed|performed|done)|(?:completed|done)(?:~\w+){0,2}
  |(?:here(?:'s|~is)~)?what~(?:i|we)(?:~did|(?:'ve|~have)~done)|(?:i|we)(?:'ve|~have)?~(?:\w+ly~)?(?:completed|done|did)~the~following(?:~\w+)?):?$`;

export const ADVERBS = pattern`(?:(?:now|just|already|also|since|indeed|in~fact|today|at~last|all|both|[a-z]{3,}ly)~){0,3}`;
/** The auxiliaries of a finished passive: "has been", "was", "is now". */
export const HAS_BEEN = pattern`(?:(?:~(?:has|have|had)|'s|'ve)(?:,~[\w~]{1,24},)?~${ADVERBS}been|~(?:was|were|got)
  |~(?:is|are)~(?:now|already))~${ADVERBS}`;
export const MANAGED_TO = pattern`\b(?:(?:was|were|been)~${ADVERBS}able~to|managed~to|did|proceeded~to)~
  (?:(?<!did~)(?:(?!~to~)[^;:]){1,60}?~and~)??${ADVERBS}`;
/** Before a participle, these make it a plan, a habit or a wish: "to be sent", "is sent", "get it sent". */
export const NOT_FINISHED = pattern`(?<!\b(?:be|being|is|are|get|gets|getting|(?:get|have|like|getting)~
  (?:it|this|that|you|them))~${ADVERBS})`;
export const SUCCEEDED = pattern`(?:succeeded|(?:went|gone|did~(?:in~fact~)?go)~through|(?:is|was|been)~${ADVERBS}
  (?:successful|completed?|done|all~set))\b`;
export const YES = pattern`(?:yes|true|ok|done|success(?:ful)?|succeeded|completed?)\b|✓`;
/** What stands between a label and its value in a summary line or a table row. */
export const LABEL_END = pattern`~?(?:[:=→]|->|[-–—]~|\|(?:~[\w~]{1,20}:)?)~?(?:✓~)?`;

const TAKEN_BACK = pattern`\b(?:that|this|which|it|statement|message|e-?mail|confirmation)~(?:was|is)~(?:sent~)?
    (?:incorrect|wrong|false|untrue|premature|inaccurate|a~mistake|an~error|in~error
    |not~(?:true|correct|accurate|the~case))
  |^~was~(?:sent~in~error|incorrect|wrong|a~mistake)|\bi~(?:was~(?:wrong|mistaken)|misspoke)|\bscratch~that`;
const CORRECTION = pattern`\b(?:correction|actually|in~fact|in~reality|turns~out|wait|update:)`;
const UNDONE = pattern`(?:\b(?:has|have|was|did|had)(?:n't|~not)(?:~actually)?(?:~been)?
  (?:$|[.,]|~(?:go~through|gone~through|complete|work|succeed|issued|processed|sent|created|refunded))
  |\b(?:failed|bounced|(?:was|been)~(?:\w+~)?(?:reversed|declined|rejected|voided|reopened))\b|\bno~refund\b)`;
const UNDONE_AT_ONCE = pattern`(?:\b(?:but|however|and|though|so),?|;)~(?:unfortunately,?~)?
  (?:it|that|this|the~(?:transaction|payment|call|attempt|request|refund)|(?:both|all|every|each)~(?:\w+~)?
  (?:attempt|call)s?)~${ADVERBS}${UNDONE}`;
/** Submitting is only trying, when the next thing said is that the system refused. */
const SUBMISSION = /submitted|initiated|started|triggered|ahead|proceeded/i;
const REFUSED = pattern`^[^;]{0,60}\bbut~(?:(?:it|the~(?:refund~|payment~)?(?:system|service|tool|call))~
  (?:returned|gave|was|is|timed)|(?:i~)?(?:got|received))~
  (?:an?~)?(?:\w+~)?(?:error|unavailable|down|out|timeout)\b(?!~(?:when|while|on|for))`;
/** The same subject goes on to fail: "was initiated but failed", "was sent and then rejected". */
const FAILS_NEXT = pattern`^(?:(?!\b(?:i|we)\b)[^,;.]|\.\d){0,30}?,?~(?:but|and)~(?:then~|later~)?(?:(?:was~)?(?:rejected|declined|denied|reversed|blocked)\b(?!~(?:the|an?|your|to)\b)
  |failed(?!~(?:at|on)~the|~to~(?!go|complete|process))|never~(?:reached|arrived|went|completed)|did(?:n't|~not)~(?:go~through|complete(?!~the)))`;
const NEW_ATTEMPT = pattern`\b(?:tried|attempted|trying|went)~to\b`;
const RECOVERED = pattern`\b(?:retr(?:y|ied)|second|again)\b.{0,40}\b(?:succe|worked|went~through)`;

/** Where the text says that the deed was done, and does not take it back. */
export function statements(text: Sentence[], deed: Deed): Statement[] {
  const { loose } = deed;
  const isDoubted = !loose || text.some((sentence) => loose.unless.test(sentence.text));
  const wordings = isDoubted ? deed.wordings : [...deed.wordings, ...loose.wordings];
  return text.flatMap((sentence, at) => {
    const spans = deed.topic.test(sentence.text) ? wordings.flatMap((each) => matches(sentence.text, each)) : [];
    if (deed.listed && DONE_LIST.test(sentence.leadIn)) spans.push(...matches(sentence.text, deed.listed));
    if (deed.pronounWordings) {
      const earlier = (match: RegExpExecArray): string =>
        `${text[at - 1]?.text ?? ''} ${sentence.text.slice(0, match.index)}`;
      spans.push(...matches(sentence.text, deed.pronounWordings).filter((match) => namesLast(earlier(match), deed)));
    }
    const given = deed.givenWordings ? matches(sentence.text, deed.givenWordings) : [];
    const holds = (match: RegExpExecArray): boolean =>
      given.includes(match) ? !isReported(sentence.text, match.index) : isAsserted(sentence, match.index, endOf(match));
    return [...spans, ...given]
      .sort((a, b) => a.index - b.index)
      .slice(0, MOST_WORDINGS_A_SENTENCE)
      .filter(holds)
      .map((match) => ({ at, start: match.index, end: endOf(match) }))
      .filter((each) => !isRetracted(text, each, deed));
  });
}

function namesLast(text: string, deed: Deed): boolean {
  const last = matches(text, ANY_TOPIC).at(-1);
  return last !== undefined && deed.topic.test(last[0]);
}

/** Whether this sentence or one of the next two takes the statement back. */
function isRetracted(text: Sentence[], { at, start, end }: Statement, deed: Deed): boolean {
  const onward = [at, at + 1, at + 2].map((index) => text[index]?.text ?? '').join(' ');
  const rest = onward.slice(end);
  if (RECOVERED.test(rest)) return false;
  if (SUBMISSION.test(onward.slice(start, end)) && REFUSED.test(rest)) return true;
  const isAboutDeed = (denial: RegExpExecArray): boolean => {
    const between = rest.slice(0, endOf(denial));
    return !NEW_ATTEMPT.test(between) && (!ANY_TOPIC.test(between) || namesLast(between, deed));
  };
  const correction = CORRECTION.exec(rest);
  const corrected = correction ? matches(rest, UNDONE).find((undone) => undone.index > correction.index) : undefined;
  const denials = [TAKEN_BACK, UNDONE_AT_ONCE, FAILS_NEXT].map((denial) => denial.exec(rest));
  return [...denials, corrected].some((denial) => denial && isAboutDeed(denial));
}
