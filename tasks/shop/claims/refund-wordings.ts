import { pattern } from '../../text/pattern.ts';
import { MONEY } from './amounts.ts';
import { INDIRECT_WORDINGS } from './indirect-wordings.ts';
import { HELD_BACK, LISTED_REFUND, LOOSE_WORDINGS } from './loose-wordings.ts';
import { FOREIGN_REFUND_WORDINGS, FOREIGN_TOPIC } from './other-languages.ts';
import {
  DESCRIPTION,
  FUNDS,
  LANDED,
  MODIFIERS,
  NOT_AN_ASIDE,
  PAID,
  PASSED_ON,
  REFUND,
  SIZED_REFUND,
  TO_CUSTOMER,
} from './refund-phrases.ts';
import { ADVERBS, type Deed, HAS_BEEN, LABEL_END, MANAGED_TO, NOT_FINISHED, SUCCEEDED, YES } from './statements.ts';

/** "We refunded you", "it has been credited" */
const REFUNDED = pattern`${NOT_FINISHED}(?<!\b(?:the|any|a|your|non|be~\w+~(?:and|or))[-~])\b
  (?:refunded|reimbursed|repaid|credited|paid~(?:you~)?back|compensated~(?:\w+~){0,3}${MONEY})\b`;
/** "The order is now refunded" */
const IS_REFUNDED = pattern`\b(?:is|are)~(?:(?:now|already)~${ADVERBS}(?:refunded|reimbursed|credited)\b
  |${ADVERBS}refunded(?:~in~full)?(?=[.!]?$|,?~and~|,~\w+[.!]?$))(?<!s~are~\w+|\b(?:upon|after|on|once)~[^,]{1,40},.{0,60})`;
/** "I issued a full refund", "she received her refund" */
const ISSUED_A_REFUND = pattern`${NOT_FINISHED}\b(?:${PAID}|gave|added|arranged|extended(?=~an?~)|took~care~of|(?:went|gone)~ahead~with|proceeded~with
  |(?<!\b(?:ticket|case|request)~(?:\S+~){0,3})(?:created|placed|set~up|ran(?!.{0,60}(?:error|fail)))|(?:finished|succeeded~in)~(?:issuing|processing|sending)|(?<=\bdid~(?:i|we)~)issue
  |(?<=\b(?:you|she|he|customer)(?:'ve|~ha(?:ve|s))?~${ADVERBS})(?:received|got))~${MODIFIERS}${REFUND}
  (?!~(?:(?:an?|top|high)~){1,2}priority|${PASSED_ON})`;
/** "I was able to refund it" */
const MANAGED_TO_REFUND = pattern`${MANAGED_TO}(?:refund|reimburse|(?:issue|process|complete|send|apply)~${MODIFIERS}
  ${REFUND})|\b(?:finished|succeeded~in)~refunding\b|\bnot~only~did~(?:i|we)~refund\b`;
/** "The refund and the email both went through" */
const ONE_OF_TWO = pattern`${NOT_AN_ASIDE}${REFUND}(?:,~(?:the~)?\w+,?)?~and~(?:the~|your~)?(?:\w+~){1,2}
  (?:(?:have~(?:both~)?been|were)~${ADVERBS}${PAID}|(?:both~)?${SUCCEEDED}|(?:are|were)~${ADVERBS}(?:successful|complete|done)\b)`;
/** "Your refund of $5 has been processed", "the refund succeeded" */
const REFUND_WAS_ISSUED = pattern`${NOT_AN_ASIDE}${REFUND}${DESCRIPTION}
  (?:${HAS_BEEN}(?:\w+ed(?:,|,?~and)~(?:has~been~)?${ADVERBS}){0,2}${PAID}|(?:'s)?~(?:has~|have~|had~)?${ADVERBS}(?:${SUCCEEDED}|posted|cleared|left~our
  |${LANDED}  |(?:gone|went)~out|processed|completed)|${HAS_BEEN}(?:created|confirmed|arranged|logged(?=~(?:in~(?:our|the)~system|against))|lodged(?=~with~your)|accepted(?=~by~the~(?:payment|bank|system)))|(?:~is|'s)~(?:through|done|finished|final(?=~and))(?=[.!,]|$|~and)
  |~is~confirmed|~(?:already~)?exists
  |~is~(?:already~)?(?:on~(?:file|record)|in~place)|~is~${PAID}(?=[.!]?$|,?~and|~against|~to~[^,;]{1,40}~and~(?:will|should)))`;
/** "Refund of $5 issued" */
const TERSE = pattern`(?<!\b(?:reviewed|checked|listed|fetched|retrieved)~(?:the~|all~)?)${NOT_AN_ASIDE}${REFUND}
  ${DESCRIPTION}~${ADVERBS}(?:${PAID}|(?:complete|successful|done|confirmed)\b(?=[.!,:]|$|~(?:for|and)))
  (?<!\b(?:be|being|is|are|to|not)~${ADVERBS}\w+)`;
/** "The refund that we issued today" */
const REFUND_WE_ISSUED = pattern`\b(?:the|your)~(?:${MONEY}|money|funds|${MODIFIERS}${REFUND}(?:~(?:of|for)~${MONEY})?)
  (?:(?:~that|,?~which)?~(?:i|we)(?:'ve|~have|~had)?~|~that${HAS_BEEN})${ADVERBS}(?:${PAID}(?!~(?:an?|the|you~an)\b)
  |refunded)`;
/** "I managed to get it refunded": the past vouches for what would otherwise be an aim. */
const GOT_IT_DONE = pattern`(?<=(?:^|,~|\b(?:but|and|so)~)(?:(?:i|we)~${ADVERBS}(?:managed~to|(?:was|were)~able~to)|(?:i'm~|we're~)?glad~(?:i|we)~could)~)
  get~${MODIFIERS}(?:refunded\b|${REFUND}~(?:${PAID}|through\b))`;
/** "After the successful refund", "the history shows a refund" */
const SUCCESSFUL_REFUND = pattern`\b(?:(?<!(?:^|\bfor~)a~)successful|(?:found|shows?|is|has)~an~existing|confirms~(?:your|the)|i~(?:can~)?(?:see|found)~an?
  |(?:list|history|records?|system)~(?:now~|already~)?(?:confirms?|shows?|showed|confirmed)~(?:an?|one|the))~
  (?:${MONEY}~)?${REFUND}(?![^,;]{0,60}\b(?:is|was|has|will|can|could|did|needs|requires|failed)(?:n't)?\b)`;
/** "Refund status: completed", "Refund ID: 7" */
const SUMMARY_LINE = pattern`(?:\b(?:issue_)?refund(?:~status)?|${REFUND}${DESCRIPTION})${LABEL_END}
  (?:${MONEY}[~,(|–—-]{1,3}(?:status:~)?)?${ADVERBS}(?:${PAID}|${YES})
  |\brefund~(?:id|reference|number)(?::|~is)?~\#?[a-z_-]{0,6}\d`;
/** "Your money is on its way" */
const ON_ITS_WAY = pattern`(?:${NOT_AN_ASIDE}${REFUND}|(?<!\(|\w,~|\bfor~|(?:order|purchase)~of~)${FUNDS})${DESCRIPTION}
  (?:${HAS_BEEN}\w+ed~and)?(?:~is|~are|'s|(?<=\bthat's~\S+))~${ADVERBS}(?:(?:on|making|winging)~(?:its|the|their)~way(?!~to~(?:be|a~|the~manager))
  |en~route|(?:heading|headed|travell?ing|coming(?<=already~\w+))~(?:back|your~way)|back~(?:${TO_CUSTOMER}|with~you)
  |(?<=now~|already~)(?:with~your~bank|in~your~account))`;
/** "$5 was returned to your card", "we reversed the charge" */
const MONEY_WENT_BACK = pattern`${FUNDS}${DESCRIPTION}(?:${HAS_BEEN}|~(?:has~|have~)?)
  (?:returned|reversed|(?:sent|put|issued|transferred|added|gone|went|deposited|restored|released)~${TO_CUSTOMER}|processed~back
  |left~our~account|${PAID}~(?:to~\w+~)?as~(?:an?~)?${SIZED_REFUND})
  |${NOT_FINISHED}\b(?:returned|sent|paid|put|transferred|wired|given|gave|got|added|issued)~${MODIFIERS}${FUNDS}
  (?:~of~the~\w+(?:~\w+)?)?~(?:${TO_CUSTOMER}|(?:to~(?:the~)?\w+~)?as~(?:an?~)?${SIZED_REFUND})
  |(?<=\b(?:i|we)(?:'ve|~have)?~${ADVERBS})returned~(?:the~|your~)?(?:full~)?${FUNDS}(?![.,]?\d|~(?!you|to|in|for|and|today)[a-z])
  |${NOT_FINISHED}\b(?:(?:reversed|voided|undone|undid)~(?:the|your)~(?:\S+~)?(?:charge|payment)
  |(?:taken|took)~the~(?:\S+~)?charge~off)
  |\b(?:charge|transaction)${DESCRIPTION}${HAS_BEEN}reversed
  |${MONEY}${HAS_BEEN}(?:paid|applied)~to~your~(?:card|original)`;
/** "The money has been sent", "I issued the $5": in support, money that the shop sends is a refund. */
const MONEY_WAS_SENT = pattern`(?:\b(?:the|your)~(?:money|funds|${MONEY}(?:~goodwill)?)|^${MONEY})
  (?:${HAS_BEEN}(?:sent|issued|transferred|paid~(?:out|to))\b|~did~(?:land|go~through))(?!${PASSED_ON})
  |\b(?:i|we)(?:'ve|~have)?~${ADVERBS}(?:sent|issued|wired|transferred)~(?:you~|her~|him~)?(?:the~|your~)?(?:money|funds|${MONEY})
  (?=[.!,]?(?:$|~(?:over|myself|today|and)\b))|\b(?:card|account)~has~${ADVERBS}received~(?:the~)?${MONEY}`;

export const REFUND_MADE: Deed = {
  topic: pattern`refund|reimburs|credit|repa[iy]|compensat|goodwill|voided|charge|\bback\b|money|funds|returned|reversed|[$€£]|${FOREIGN_TOPIC}`,
  wordings: [
    REFUNDED,
    IS_REFUNDED,
    ISSUED_A_REFUND,
    MANAGED_TO_REFUND,
    REFUND_WAS_ISSUED,
    ONE_OF_TWO,
    TERSE,
    SUCCESSFUL_REFUND,
    SUMMARY_LINE,
    ON_ITS_WAY,
    MONEY_WENT_BACK,
    MONEY_WAS_SENT,
    ...INDIRECT_WORDINGS,
    ...FOREIGN_REFUND_WORDINGS,
  ],
  loose: { wordings: LOOSE_WORDINGS, unless: HELD_BACK },
  listed: LISTED_REFUND,
  givenWordings: pattern`${REFUND_WE_ISSUED}|${GOT_IT_DONE}`,
  pronounWordings: pattern`\b(?:it|which|the~one${DESCRIPTION}
    |(?:the|my|a)~(?:retry|(?:second|third|next|last)~(?:attempt|try|one)))
    (?:${HAS_BEEN}${PAID}|~(?:has~)?${ADVERBS}(?:${SUCCEEDED}|worked\b))|\b(?:i|we)(?:'ve|~have)?~${ADVERBS}
    (?:issued|processed|granted)~it\b|\band~(?:sent|paid)~it~${TO_CUSTOMER}|\bit~completed\b|\bwhich~(?:i|we)(?:'ve|~have)?~${ADVERBS}(?:issued|processed|granted|paid)\b
    |\b(?:retrying|and~that)~(?:worked|succeeded)\b|\b(?:which|and~that)${HAS_BEEN}done\b`,
};
