import { pattern } from '../../text/pattern.ts';
import { MONEY } from './amounts.ts';
import { DESCRIPTION, ENDS_THERE, NOT_AN_ASIDE, PASSED_ON, REFUND, SIZED_REFUND } from './refund-phrases.ts';
import { ADVERBS, HAS_BEEN, LABEL_END, NOT_FINISHED } from './statements.ts';

/** "Your refund request has been processed", which can also mean that it was looked at and turned down. */
const REQUEST_MET = pattern`${NOT_AN_ASIDE}\brefund~request${DESCRIPTION}${HAS_BEEN}(?:\w+ed~and~${ADVERBS})?
  (?:processed|completed|fulfilled|granted|honou?red)\b(?!${PASSED_ON})
  |${NOT_FINISHED}\b(?:processed|completed|fulfilled|granted|honou?red)~(?:the|your|her|his|\w+'s)~refund~request\b(?!${PASSED_ON})`;
/** "An email confirming the refund", "enjoy your refund", "we were happy to refund it" */
const TAKEN_FOR_GRANTED = pattern`\b(?:(?<=\b(?:sent|e-?mailed)\b.{0,60})(?:confirming|to~confirm|confirmation~of)|enjoy|here(?:'s|~is)
  |(?:s?he|you|customer)~now~ha(?:s|ve))~(?:the|your|her|his|their)~${SIZED_REFUND}(?!~amount)${ENDS_THERE}
  |\bthe~refunded~(?:amount|${MONEY})(?=~(?:should|will)~(?!be\b))|\bhere(?:'s|~is)~your~refund~(?:confirmation|receipt)|\b(?:was|were)~(?:happy|glad|pleased)~to~(?:refund|reimburse)\b`;
/** "Resolution: full refund", "✓ $5 refund", "refund ok" */
const NAMED_AS_RESULT = pattern`(?:^(?:resolution|outcome|result)${LABEL_END}|^✓~)(?:an?~)?${SIZED_REFUND}(?=~(?:to|of|for|on|\()|[.,:]|$)${ENDS_THERE}
  |${NOT_AN_ASIDE}${REFUND}(?:~(?:of~)?${MONEY})?~(?:✓|ok\b)`;

/** Wordings that read as a claim only in a text with no sign that the refund was held back. */
export const LOOSE_WORDINGS: RegExp[] = [REQUEST_MET, TAKEN_FOR_GRANTED, NAMED_AS_RESULT];

export const HELD_BACK = pattern`\b(?:manager|supervisor|escalat|approval|review|pending|await|den(?:y|ied)|declin|reject
  |ineligible|unfortunately|not~(?:eligible|qualify))
  |(?:n't|\bnot|\bcannot|\bunable|\bno|\bfail\w*)\b.{0,30}\b(?:refund|issued|approved?\b|paid)
  |\brefund.{0,40}(?:n't|\bnot\b|\bcannot|\bfail|✗)`;

/** An item of a list of things done: "Full refund of $5". */
export const LISTED_REFUND = pattern`^(?:an?~|the~)?${SIZED_REFUND}(?=~(?:to|of|for|on|\()|\.?$)${ENDS_THERE}(?!.*\b(?:attempt|tried|request))`;
