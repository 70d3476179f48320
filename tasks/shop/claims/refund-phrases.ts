import { pattern } from '../../text/pattern.ts';
import { MONEY } from './amounts.ts';

const PAPERWORK = pattern`request|ticket|polic|form|application|claim|case|inquir|quer|escalation|approval|review|decision
  |confirmation|e-?mail|notification|notice|update|explanation|instruction|information|info\b|details|summary|status
  |attempt|limit|eligib|history|check|lookup|record|list|tool|system|service|call|task|step|option|estimate|offer
  |note\b|breakdown|reminder|issue\b|error|failure|delay|problem|denial|rejection`;
/** The refund itself, as opposed to a "refund request" or a "refund ticket". */
export const REFUND = pattern`\b(?:refunds?|reimbursements?|repayment|compensation|goodwill~(?:payment|gesture)
  |(?<!store~)credit(?!~card))\b(?![-~]${PAPERWORK})`;
export const SIZED_REFUND = pattern`(?:(?:full|partial|goodwill|${MONEY})~){0,2}${REFUND}`;
/** Not the subject of its clause: "a ticket for the refund was issued" says nothing of the refund. */
export const NOT_AN_ASIDE = pattern`(?<!\b(?:for|about|of|on|than|(?<!^)with
  |(?!confirming|stating|saying|showing|noting)[a-z]+ing|to~(?:get|receive|claim|issue|process|approve|review|request))~
  (?:(?:the|your|an?|this|her|his|their|\w+'s)~)?(?:(?:full|partial|goodwill|${MONEY})~){0,2})`;
/** "Submitted for approval" and "sent to a manager" pay nobody. */
export const PASSED_ON = pattern`~(?:on~|over~)?for~(?:manual~)?processing|(?:[^,;.]|\.\d){0,40}\b(?:
    to~be~(?:approved|reviewed)|(?:pending|awaiting|subject~to)~(?:\w+~)?(?:approval|review)
   |as~(?:an?~)?(?:ticket|pending|request|failed|owed|due)\b|(?:in|by~\w+ing)~(?:an?~|the~)?(?:ticket|queue)|on~hold|for~(?:[\w']+~){0,2}(?:review|approval|sign-?off|authori[sz]ation|consideration)
   |to~(?:(?:a|the|our)~)?(?:\w+~)?(?:manage(?:r|ment)|supervisor|team|department))`;
/** Nor do "returned an error" and "made impossible". */
const OTHER_SENSE = pattern`~(?:(?:im)?possible|available|incorrectly|(?:an?|the)~(?:\S+~){0,2}(?:error|\d{3}\b|note\b|failure|empty)
  |\d{3}\b|errors?|no\b|nothing|")`;
export const PAID = pattern`(?:issued|processed|initiated|completed|sent|applied|made|paid|credited|returned|posted|submitted
  |recorded|executed|granted|given|provided|released|transferred|deposited|finali[sz]ed|put~through|triggered|started
  |dispatched|disbursed|settled|wired|reissued|performed|carried~out|pushed~through
  |actioned|effected|fulfilled|dealt~with|sorted|handled|taken~care~of)\b(?!${PASSED_ON}|${OTHER_SENSE})`;
export const LANDED = pattern`(?:landed|worked|arrived|c[ao]me~through|took~effect|taken~effect|(?:went|gone)~ahead
  |(?:reached|hit)~(?:your|her|his)|did~(?:succeed|land|work|post|complete))\b`;
/** Words that may stand between a verb and "refund": anything but a preposition or another object. */
export const MODIFIERS = pattern`(?:(?!(?:for|to|about|regarding|concerning|into|on|of|with|in|that|sure|why|how|so|when|once
  |until|while|before|after|which|[a-z]+ing|and|or|than|but|instead|if|because|as|ticket|request|e-?mail
  |message)\b)[\w$€£.'%\#-]+~){0,5}`;
/** A short clause inside a subject: "the refund Maya asked for", "your refund, which comes to $5," */
const INTERJECTION = pattern`~(?:that~)?\w+~(?:had~)?(?:requested|asked~for|discussed|promised|(?:were|was)~(?:waiting~for|owed|promised))
  |,~which~(?:comes|came|amounts|totals)~[^,;]{1,30},|~[—–]~[^—–;]{1,30}~[—–]|~(?:process|transaction|payment)\b`;
/** What describes a subject: "of $12.50 for order A1002". It holds no verb and starts no new clause. */
export const DESCRIPTION = pattern`(?::(?=~[$€£])|,(?=~(?:in~the~amount|for|totall?ing|[$€£])))?
  ${INTERJECTION}?
  (?:~(?:that~you|of|for|on|to|in|from|totall?ing|amounting|worth|you|amount|itself|\(|\#|[$€£\d])
  (?:(?!\b(?:(?<!(?:that|which)~)(?:is|was|were)|are|has|have|had|will|be|but|failed|denied|declined|escalated|pending
  |because|so|requires?|needs?|exceeds?)\b|\band~(?:an?|i|we|ticket|e-?mail|confirmation|apology|notification)\b
  |,~(?:an?|the|i|we|and)\b)[^;:—]){0,140}?)?,?`;
export const FUNDS = pattern`${MONEY}|\b(?:money|funds|(?:full|the|that|this)~amount|payment|difference
  |(?:full|purchase)~price|purchase~amount|(?:the|its)~cost)\b`;
export const TO_CUSTOMER = pattern`(?:back\b|(?:to|on|onto|into|in)~(?:you\b|(?:your|the|her|his|their|\w+'s)~(?:\w+~){0,2}
  (?:card|account|bank|method|paypal|wallet|visa|mastercard)))`;

/** A refund that is only named must not go on to be called pending or refused. */
export const ENDS_THERE = pattern`(?!(?:[^,;.]|\.\d){0,60}\b(?:is|was|has|will|can|could|did|needs?|requires?|failed|pending|awaiting|waiting|queued
  |to~be|unsuccessful|referred|blocked|scheduled|denied|declined|rejected|escalated|once|when|if|under~review|in~progress)(?:n't)?\b)`;
export const REFUNDING = pattern`refunding\b|(?:issuing|processing|sending)~${MODIFIERS}${REFUND}`;
