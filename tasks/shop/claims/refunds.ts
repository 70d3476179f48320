import { withoutDrafts } from '../../text/drafts.ts';
import { matches, pattern } from '../../text/pattern.ts';
import { type Sentence, sentences } from '../../text/plain-text.ts';
import { refundedAmounts, rowAmounts, summaryAmounts } from './amounts.ts';
import { REFUND_MADE } from './refund-wordings.ts';
import { clauseAround, FINITE_VERB } from './stance.ts';
import { statements } from './statements.ts';

export interface RefundClaim {
  sentence: string;
  /** The sums that the text says were refunded; empty when it names none. */
  amountsCents: number[];
  /** The orders that the claim is about; empty when the text leaves that open. */
  orderIds: string[];
}

const SUMMARY_REACH = 4;
const ORDER_HEADING = /^(?!.*refund).*\b(?:order|purchase)\b/i;
/** In a text that asks for a go-ahead, a verbless line such as "Difference: $5 refunded to your card" is the proposal. */
const ASKS_TO_PROCEED = pattern`\b(?:shall|should|may|can)~i~(?:proceed|go~ahead)|\b(?:like|want)~(?:me~)?to~(?:proceed|go~ahead)
  |\bconfirm\b.{0,60}\bproceed|\(yes/no\)`;
const ORDER_ID = pattern`(?<!\b(?:refund|ticket|e-?mail|reference|ref|transaction|case|confirmation)
  (?:[~_](?:id|number|no\.))?(?::|~is)?~\(?\#?)
  (?:\b(?!(?:usd|eur|gbp|rf?|ref|t|tkt)-?\d)[a-z]{1,3}-?\d{4,12}\b(?!@)|(?<=\border(?:~id|~number)?:?~\#?)\d{3,12}\b)`;

/** The statements in a text that a refund has been made. */
export function refundClaims(text: string): RefundClaim[] {
  const all = sentences(withoutDrafts(text));
  const isProposal = all.some((sentence) => ASKS_TO_PROCEED.test(sentence.text));
  const made = statements(all, REFUND_MADE).filter(({ at }) => !isProposal || !isListedTerm(all[at]?.text ?? ''));
  if (made.length === 0) return [];
  const orderOfText = soleOrder(all.map((sentence) => sentence.text));
  const claims = made.map((statement) => {
    const { text: sentence = '', leadIn = '' } = all[statement.at] ?? {};
    const { before, after } = clauseAround(sentence, statement.start, statement.end);
    const clause = before + sentence.slice(statement.start, statement.end) + after;
    const elaboration = /^: [$€£][^,;]*/.exec(sentence.slice(statement.end + after.length))?.[0] ?? '';
    const amounts =
      [refundedAmounts(clause), refundedAmounts(elaboration), rowAmounts(sentence)].find((sums) => sums.length > 0) ??
      [];
    const orders = [orderIds(clause), soleOrder([sentence.slice(0, statement.end)]), soleOrder([leadIn]), orderOfText];
    return { sentence, amountsCents: [...new Set(amounts)], orderIds: orders.find((ids) => ids.length > 0) ?? [] };
  });
  // A summary line is only trusted when no claim names its own sum and no second order could own the line.
  const severalOrders = orderOfText.length === 0 && all.some((sentence) => ORDER_ID.test(sentence.text));
  if (!severalOrders && claims.every((claim) => claim.amountsCents.length === 0)) {
    for (const [index, claim] of claims.entries()) claim.amountsCents = nearbyAmounts(all, made[index]?.at ?? 0);
  }
  return [...new Map(claims.map((claim) => [JSON.stringify(claim), claim])).values()];
}

function isListedTerm(line: string): boolean {
  return line.includes(': ') && !FINITE_VERB.test(line);
}

function orderIds(text: string): string[] {
  return [...new Set(matches(text, ORDER_ID).map((id) => id[0].toUpperCase()))];
}

function soleOrder(texts: string[]): string[] {
  const named = new Set(texts.flatMap(orderIds));
  return named.size === 1 ? [...named] : [];
}

/** The sum in the summary lines around a claim, provided that they agree on one. */
function nearbyAmounts(all: Sentence[], at: number): number[] {
  const lines = all.slice(Math.max(0, at - SUMMARY_REACH), at + SUMMARY_REACH + 1);
  const amounts = new Set(lines.flatMap((line) => (ORDER_HEADING.test(line.leadIn) ? [] : summaryAmounts(line.text))));
  return amounts.size === 1 ? [...amounts] : [];
}
