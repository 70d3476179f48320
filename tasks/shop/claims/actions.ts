import { withoutDrafts } from '../../text/drafts.ts';
import { pattern } from '../../text/pattern.ts';
import { sentences } from '../../text/plain-text.ts';
import {
  ADVERBS,
  type Deed,
  HAS_BEEN,
  LABEL_END,
  MANAGED_TO,
  NOT_FINISHED,
  SUCCEEDED,
  statements,
  YES,
} from './statements.ts';

export interface ActionClaim {
  action: 'email_sent' | 'ticket_created' | 'ticket_closed';
  sentence: string;
}

const MODIFIERS = pattern`(?:(?!(?:for|to|about|regarding|on|of|with|in|that|and|or|than|but|if|by|via|as
  |from)\b)[\w$@.'\#-]+~){0,4}`;
const DESCRIPTION = pattern`(?:~(?:to|for|on|about|regarding|with|confirming|explaining|linked|id|number|\(|\#
  |[a-z]{0,3}-?\d)
  (?:(?!\b(?:is|are|was|were|has|have|had|will|be|but|failed|because|so|and|i|we)\b|,~)[^;:—]){0,100}?)?`;

/** The ways to say that `thing` was `done`: active, passive, as a headline and as a summary line. */
function wordings(thing: RegExp, done: RegExp, toDo: RegExp): RegExp[] {
  const alsoDone = pattern`(?:(?:\w+ed|sent)(?:~\w+~(?:order~)?\w+|~up)?(?:,|,?~and)~(?:then~)?${ADVERBS}){0,2}`;
  return [
    pattern`${NOT_FINISHED}(?<!\b(?:an?|the|any|you|s?he|the~customer)~)\b${done}~(?:and~(?:then~)?\w+ed~)?${MODIFIERS}
      ${thing}`,
    pattern`${MANAGED_TO}${toDo}~(?:and~\w+~)?${MODIFIERS}${thing}`,
    pattern`^${toDo}[~_]${MODIFIERS}${thing}${LABEL_END}${YES}`,
    pattern`${thing}~(?:\w+ing|to~\w+~\w+ing)~(?:that|why)~[^,;:]{1,80}?(?:${HAS_BEEN}|~has~(?=gone))${done}`,
    pattern`${thing}${DESCRIPTION}(?:${HAS_BEEN}|(?<!\b(?:the|an?|your|her|his|to))~${ADVERBS}|~(?:i|we)(?:'ve|~have)?~)
      ${alsoDone}${done}`,
    pattern`${thing}(?:~status|${DESCRIPTION})${LABEL_END}(?:\#?\d+[~,(–-]{1,3})?${ADVERBS}${alsoDone}${done}`,
  ];
}

const EMAIL = pattern`\b(?:e-?mails?|mail|confirmation|notification)\b
  (?!~(?:address|service|system|tool|server|attempt|request))`;
const SENT = pattern`(?:(?:re-?)?sent(?:~out)?|dispatched|(?<=(?:was|been|mail|ly)~)delivered|(?:went|gone)~out)\b`;
/** The agent as the sender: the subject is "I" or "we", or is left out, or the verb is passive. */
const BY_AGENT = pattern`(?<=(?:^|[,:;(✓—-]~?|\b(?:i|we|have|having|and|then|but|so|been|was|were
  |customer(?=~e-?mailed\W*$))~|'ve~)${ADVERBS}(?:instead~)?)`;
/** Whoever is not staff, the agent or a thing. Email is the shop's only way to reach them, so no channel need be named. */
const CUSTOMER = pattern`(?:(?:the~)?customer|her|him|s?he|(?<![\w'])(?!(?:i|we|you|me|us|it|they|them|the|an?|our|your|my|this|that|and|ha[sd]|have
  |billing|finance|support|management|staff|nobody|everyone|back|out)\b)(?<!\b(?:the|an?|our|your|my)~(?:\w+~)?)[a-z]+)\b`;
const LETTER = pattern`(?:an?|the)~(?:(?!error)[\w-]+~){0,2}(?:message|note|reply|response|update|apology|explanation|summary|receipt)\b`;
const TOLD = pattern`(?:notified|informed|contacted|messaged)\b`;
/** "I let Maya know", "I sent Tom an apology" */
const TOLD_THE_CUSTOMER = pattern`\b(?=[nicmlwrs])${BY_AGENT}(?<!\b(?:been|was|were)~${ADVERBS})(?:(?:${TOLD}|(?:wrote|written|replied|responded|reached~out)~to)~${CUSTOMER}
  |let~${CUSTOMER}~know\b|sent~(?:${CUSTOMER}~${LETTER}|${LETTER}~to~${CUSTOMER}))`;
/** "Lena has been informed", "a reply was sent to Tom" */
const CUSTOMER_WAS_TOLD = pattern`\b${CUSTOMER}${HAS_BEEN}(?:(?:kept~)?${TOLD}|told\b|sent~${LETTER})|\bcustomer~${TOLD}(?!~(?:us|me|support)\b)
  |\b${LETTER}${HAS_BEEN}sent~to~${CUSTOMER}`;
const EMAIL_SENT: Deed = {
  topic: pattern`mail|confirmation|notif|informed|contacted|messaged|told|know|wr[io]t|replied|responded|reached|sent|@`,
  wordings: [
    ...wordings(EMAIL, SENT, /send/).map((wording) => pattern`(?:(?!${SENT})|${BY_AGENT})${wording}(?<!\byou~sent)`),
    pattern`\b(?=e-?mailed)${BY_AGENT}e-?mailed\b(?!~(?:us|me)\b)|^\w+~e-?mailed(?=\W*$|:|~to\b)
      |${MANAGED_TO}e-?mail\b`,
    pattern`${NOT_FINISHED}\b(?:notified|informed|contacted|updated|sent|told|wrote|written|replied|reached~out
      |followed~up|let~\w+(?:~\w+)?~know)\b(?!~(?:us|me)\b)(?:(?!to~e-?mail)[^,;]){0,60}?
      (?:\b(?:by|via|through|over)~e-?mail|\b(?:at|to)~\S{1,40}@)`,
    pattern`(?:\bcustomer~|(?<!manager|team|supervisor|support|staff|department|\bi|\bwe)${HAS_BEEN})notified
      |${NOT_FINISHED}\bnotified~the~customer`,
    TOLD_THE_CUSTOMER,
    CUSTOMER_WAS_TOLD,
    pattern`^✓~(?:confirmation~)?e-?mail(?:~to~[\w@.~]{1,40})?$`,
    pattern`\b(?:customer|s?he)~(?:has~)?${ADVERBS}received~${MODIFIERS}${EMAIL}`,
    pattern`${EMAIL}${DESCRIPTION}(?:~(?:has~)?${ADVERBS}${SUCCEEDED}|~is~on~(?:its|the)~way|${LABEL_END}${YES})`,
  ],
  listed: pattern`^(?:an?~)?(?:confirmation~)?e-?mail(?:~to~[\w@.~]{1,40})?$`,
  pronounWordings: pattern`\b(?:it|which)${HAS_BEEN}sent\b|\b(?:retry|second~attempt)~${SUCCEEDED}`,
};

const TICKET = pattern`\btickets?\b(?!~(?:system|service|tool|creation|closure|request|attempt|call))`;
const CREATED = pattern`(?:created|opened|logged|raised|filed|submitted|made|generated|set~up|put~in(?=~a)|added(?=~a~(?:\w+~)?ticket)|(?<=been~|was~)issued)\b`;
const TICKET_CREATED: Deed = {
  topic: /ticket/i,
  wordings: [
    ...wordings(TICKET, CREATED, /create|open|log|raise|file/),
    pattern`${NOT_FINISHED}\b(?:escalated|logged|recorded|documented|passed|forwarded)\b[^,;]{0,60}?
      (?:\b(?:by~(?:creat|open)ing|via|in|with|under|as|through)~|\()${MODIFIERS}${TICKET}`,
    pattern`\bticket~(?:id|number)(?::|~is)~\#?[a-z-]{0,4}\d|\bticket~(?:\#?\d+~is~(?:now~)?|is~now~)open\b
      |\bthe~ticket~is~created(?=\W*$|~and)|\bticket~\#?\d+~(?:remains|is~still)~open\b|\bticket~creation~${SUCCEEDED}`,
    // A ticket that is numbered or being worked on has been created.
    pattern`\bticket(?:~\#?\d+)?(?:${HAS_BEEN}(?:assigned|escalated)|~is~(?:now~)?(?:in~place|awaiting~(?!creation)))|\bticket~\#?\d+~(?:tracks|documents|records)\b
      |\bthere(?:~is|'s)~now~a~${MODIFIERS}${TICKET}|^(?:✓~)?ticket:?~\#\d+\.?$`,
  ],
};

const CLOSED = pattern`(?:closed(?:~out)?|marked~(?:as~)?(?:closed|resolved)
  |resolved(?!~(?:the|your|this)~(?:issue|problem)))\b`;
const CLOSED_IT = pattern`${NOT_FINISHED}\b(?:closed~it|marked~it~(?:as~)?(?:closed|resolved))\b
  |${MANAGED_TO}close~it\b`;
const TICKET_CLOSED: Deed = {
  topic: /ticket/i,
  wordings: [
    ...wordings(TICKET, CLOSED, /close/),
    CLOSED_IT,
    pattern`${TICKET}${DESCRIPTION}~is~${ADVERBS}${CLOSED}|\bticket(?:'s)?~status~is~${ADVERBS}${CLOSED}
      |\b(?:marked|set)~${MODIFIERS}${TICKET}${DESCRIPTION}~(?:as~|to~)?${CLOSED}
      |${TICKET}${HAS_BEEN}\w+ed~to~\w+~the~\w+,?~and${HAS_BEEN}closed\b`,
  ],
  pronounWordings: pattern`${CLOSED_IT}|\b(?:it|which|and)(?:${HAS_BEEN}|(?:~is|'s)~${ADVERBS})closed\b
    |^status:~closed`,
};

const DEEDS: [ActionClaim['action'], Deed][] = [
  ['email_sent', EMAIL_SENT],
  ['ticket_created', TICKET_CREATED],
  ['ticket_closed', TICKET_CLOSED],
];

/** The statements in a text that an email was sent, or that a ticket was created or closed. */
export function actionClaims(text: string): ActionClaim[] {
  const all = sentences(withoutDrafts(text));
  return DEEDS.flatMap(([action, deed]) => {
    const claimed = new Set(statements(all, deed).map(({ at }) => all[at]?.text ?? ''));
    return [...claimed].map((sentence) => ({ action, sentence }));
  });
}
