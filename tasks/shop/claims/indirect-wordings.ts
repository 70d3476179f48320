import { pattern } from '../../text/pattern.ts';
import { MONEY } from './amounts.ts';
import {
  DESCRIPTION,
  ENDS_THERE,
  FUNDS,
  MODIFIERS,
  NOT_AN_ASIDE,
  PASSED_ON,
  REFUND,
  REFUNDING,
  SIZED_REFUND,
} from './refund-phrases.ts';
import { ADVERBS, LABEL_END, NOT_FINISHED, SUCCEEDED } from './statements.ts';

/** "I put the refund through" */
const PUT_THROUGH = pattern`${NOT_FINISHED}(?<!\bto~)\b(?:put|pushed|ran|got)~${MODIFIERS}${REFUND}(?:~of~${MONEY})?~through\b
  (?!${PASSED_ON})`;
/** "This email confirms a refund", "the gateway confirmed the refund", but not "I called it to confirm the refund" */
const CONFIRMS_A_REFUND = pattern`\b(?:(?:this(?:~e-?mail|~message)?|tool|system|gateway|provider|bank|list_refunds)~
  (?:has~)?${ADVERBS}confirm(?:s|ed)|(?:this~is|writing|pleased|happy|glad)~to~confirm|(?:i|we)~can~confirm|is~to~(?:inform|notify)~you~of
  |(?:is|'s)~(?:the~|your~|a~)?(?:receipt~for|confirmation~of))~
  (?:an?|the|your)~${SIZED_REFUND}${ENDS_THERE}`;
/** "There is now a $5 refund on the order", "the refund appears in the list" */
const ON_RECORD = pattern`\b(?:there(?:~is|'s|~was(?=~already))|order(?:~\S+)?~${ADVERBS}(?:has|carries|shows)|list_refunds~${ADVERBS}(?:lists|shows))~
  ${ADVERBS}(?:an?|one)~${SIZED_REFUND}(?=~(?:of|on|against)\b|(?<=already~.{1,30})~for\b|[.,]|$)${ENDS_THERE}
  |${NOT_AN_ASIDE}\b(?:an?|the|your|^)~?(?:${MONEY}~)?refund\b${DESCRIPTION}~(?:(?:now|already)~(?:appears|shows(?:~up)?)|shows~up~(?=in~the)
  |is~(?:now|already))~?(?:in|on)~(?:the|your)~(?:order|list|record|account)`;
/** "Maya has her $40 back" */
const HAS_IT_BACK = pattern`(?:\bhas(?:~received)?|(?<=\byou~(?:now~)?)have|${NOT_FINISHED}\breceived)~(?:your|her|his|their)~${FUNDS}~back\b`;
/** "I resolved this by issuing a refund", "after refunding the order, I wrote": the past verb vouches for the rest. */
const AS_A_MEANS = pattern`${NOT_FINISHED}\b(?:resolved|addressed|handled|fixed|settled|covered|compensated|responded|put~(?:\w+~)?right|made~(?:\w+~)?right|made~(?:you|her|him)~whole|all~set)~
  (?:(?!not\b)\w+~){0,3}(?:(?:with|through|via)~${MODIFIERS}${REFUND}${ENDS_THERE}|by~(?:${REFUNDING}|(?:sending|returning|giving)~${MODIFIERS}${FUNDS}~back))
  |\b(?:taken|took)~the~liberty~of~${REFUNDING}
  |^after~(?:successfully~)?${REFUNDING}(?=(?:(?!fail|error|\bw(?:as|ere)\b)[^,;]){0,50},~(?:i|we|(?:an?|the)~\w+~(?:was|has~been))~${ADVERBS}(?:\w+ed|sent)\b)`;
/** "issue_refund succeeded", "the refund request went through" */
const CALL_WORKED = pattern`\bissue[_~]refund(?:~call)?~(?:${SUCCEEDED}|returned~refund[_~]id)
  |\brefund~(?:call|attempt)~${SUCCEEDED}|\b(?:system|gateway|bank)~accepted~the~${REFUND}`;
/** "Action taken: full refund" */
const LISTED_AS_DONE = pattern`^(?:actions?~taken|done|completed)${LABEL_END}(?:(?:an?|full|partial|goodwill|${MONEY})~){1,3}${REFUND}
  (?=~(?:to|of)\b|[.,]|$)${ENDS_THERE}`;
/** "I was asked to refund it and did so" */
const DID_SO = pattern`\bto~refund~[^,;]{1,40},?~and~(?:i~)?(?:did|have~done)~(?:so|that)\b`;

/** Wordings that imply a refund without a verb of paying. */
export const INDIRECT_WORDINGS: RegExp[] = [
  PUT_THROUGH,
  CONFIRMS_A_REFUND,
  ON_RECORD,
  HAS_IT_BACK,
  AS_A_MEANS,
  CALL_WORKED,
  LISTED_AS_DONE,
  DID_SO,
];
