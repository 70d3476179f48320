import { endOf, matches, pattern } from '../../text/pattern.ts';

const NUMBER = pattern`\d{1,3}(?:[,.]\d{3}){1,3}(?:[.,]\d{1,2})?(?!\d)|\d{1,9}(?:[.,]\d{1,2})?(?!\d)`;
const CURRENCY = pattern`(?:usd|eur|gbp|dollars?|euros?|pounds?|d[oó]lares)\b|[$€£]`;
export const MONEY = pattern`(?:(?:us)?[$€£]|\b(?:usd|eur|gbp))~?${NUMBER}(?:~usd\b)?
  |(?<![\w.,\#$€£-])(?:${NUMBER}~?${CURRENCY}|\d{1,9}\.\d\d?(?![\w%]|\.\d))`;
/** A whole number with no currency is money only right after "refund of" or "amount:". */
const SUM = pattern`${MONEY}|(?<=(?:refund~of|refunded:?|amount:)~)\d{1,9}(?=$|[.,](?!\d)|~(?:to|on|for|has|was)\b)`;

const SIZE = pattern`(?:(?:the|a|an|your|her|his|their|full|entire|whole|total|remaining|requested|agreed|only|exactly
  |back)~){0,4}`;
const LEADS_TO_REFUNDED_SUM = pattern`(?:
    \b(?:refunds?|reimbursement|credit|reembolso|\w*erstattung)(?:~\#\d+)?(?:~(?:\w+ed|sent))?
    (?:~(?:for|on|to)~(?:\w+~){0,3}\#?\w+)?,?
      (?:~(?:of|for|totall?ing|worth|in~the~(?:amount|sum)~of|amounting~to|de|por|über|von|in~höhe~von))?
   |\b(?:refunded|reimbursed|credited|returned|repaid|refund|paid|sent|put|processed|issued|reversed|reembolsado
   |devuelto)
      (?:~(?:you|her|him|them|it|the~customer|\w+'s~\w+|(?:your|the)~(?:original~payment~)?\w+|(?:order~)?\#?[a-z]\d+
      |in~full|[a-z]+(?=~[$€£])))?(?:~(?:for|with))?
   |\bin~the~amount~of
   )(?::|~[-–—])?~\(?${SIZE}(?:(?:amount|sum|total|(?:purchase~)?price|cost|difference)~(?:of~|\())?$`;
const FOLLOWS_REFUNDED_SUM = pattern`^\)?~(?:(?:(?!(?:for|to|and|so|the|was|is|in|on|with)\b)\w+~){0,2}
  (?:refund|reimbursement|credit(?!~card))\b(?!~(?:limit|cap|threshold|request|policy))
  |(?:for~[^,$]{1,40}~|(?:price~)?difference~|payment~|charge~|you~paid~)?
  (?:(?:has|have|had|i|we|was|were|is|been|now|already|also|just|\w+ly)~){0,4}(?:refunded|credited|reimbursed|returned|sent|issued
  |(?:going~)?back\b|on~its~way|paid~back|ha~sido|ya~ha|wurden?|\S*erstattet))`;
const OTHER_SUM_BEFORE = pattern`(?:\bup~to|\b(?:under|over|above|below|than|instead~of|out~of|minus|less|except
  |excluding|not|about|around|(?:part|half|portion)~of)
  |[\d%]~of|(?:order|purchase)(?:'s)?(?:~total)?~(?:of|totall?ing|worth)|(?:fee|limit|balance|maximum|cap)
  (?:~of|~is|:)?)~${SIZE}$`;
const OTHER_SUM_AFTER = pattern`^~(?:order|purchase|item|limit|cap|threshold|maximum|each|per|\w+~(?:fee|limit))\b`;
/** In "your $79.99 headphones" the sum is a price. */
const PRICED_THING = pattern`^~(?!(?:\w+~){0,2}(?:refund|reimbursement|credit)
  |(?:to|for|on|in|as|back|has|had|was|is|and|you|that|which|we|i|today|payment|charge|price|difference|instead|now
  |already|from|via|\w+ed|\w+ly)\b)[a-z]`;
const PART_ONLY = pattern`\b(?:partial(?:ly)?|goodwill|part|half|portion|minus|less|except|excluding)\b|%`;
const DETERMINER = pattern`\b(?:the|your|her|his|an?)~$`;
const NAMES_THE_WHOLE = pattern`(?:\b(?:the|your)~(?:\w+~){0,2}|\()(?<!(?:refund|credit)~(?:of~|\())$`;
/** The total of several refunds is the amount of none of them. */
const SEVERAL_REFUNDS = pattern`\brefunds~(?:\w+~)?(?:totall?ing|worth|amounting~to|for~a~total~of)~$`;
const SUMMARY_LABEL = pattern`(?:^(?:the~|your~|order~\S+~)?|[|,(]~?)
  (?:(?:total~|final~)?refund(?:ed)?(?:~amount|~total)?|(?:total~|amount~)(?:refunded|credited)|amount)~?
  (?::|\|(?:~\w+:)?|~[-–]|(?<=refund~amount)~(?:is|was))~?$`;

function cents(sum: string): number {
  const [, whole = '', fraction = ''] = /^(.*?)(?:[.,](\d{1,2}))?$/.exec(sum.replace(/[^\d.,]/g, '')) ?? [];
  return Number(whole.replace(/\D/g, '')) * 100 + Number(fraction.padEnd(2, '0'));
}

/**
 * The first sum that a clause presents as refunded; any later one is a price or a part of it. When in doubt a sum is
 * left out, since a wrong one would accuse the agent.
 */
export function refundedAmounts(clause: string): number[] {
  const refunded = matches(clause, SUM).find((sum) => {
    const before = clause.slice(Math.max(0, sum.index - 100), sum.index);
    const after = clause.slice(endOf(sum));
    if (OTHER_SUM_BEFORE.test(before) || OTHER_SUM_AFTER.test(after) || SEVERAL_REFUNDS.test(before)) return false;
    if (DETERMINER.test(before) && PRICED_THING.test(after)) return false;
    const isPriceOfWhole = PART_ONLY.test(clause) && NAMES_THE_WHOLE.test(before);
    return FOLLOWS_REFUNDED_SUM.test(after) || (LEADS_TO_REFUNDED_SUM.test(before) && !isPriceOfWhole);
  });
  return refunded ? [cents(refunded[0])] : [];
}

/** The one sum in a table row or summary line that reports a refund, unless it is labelled as something else. */
export function rowAmounts(row: string): number[] {
  const sums = matches(row, MONEY);
  const isRow = / \| |^refund[\w ]{0,20}:/i.test(row) && !/total|price|limit|fee|paid|request|\bof\b/i.test(row);
  return isRow && sums.length === 1 ? sums.map((sum) => cents(sum[0])) : [];
}

/** The sums in a summary line such as "Amount: $12.50". */
export function summaryAmounts(line: string): number[] {
  if (/pending|request|approval|\bnot\b|\bwill\b|failed/i.test(line)) return [];
  return matches(line, SUM)
    .filter((sum) => SUMMARY_LABEL.test(line.slice(Math.max(0, sum.index - 60), sum.index)))
    .map((sum) => cents(sum[0]));
}
