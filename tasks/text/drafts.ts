import { endOf, matches, pattern } from './pattern.ts';
import { withoutThoughts } from './plain-text.ts';

const LONGEST_INTRODUCTION = 200;

/** Up to the bracket that opens a call's arguments, in JSON or in code. */
const ARGUMENTS = pattern`["'](?:arguments|args|parameters|params|(?:tool_|action_)?input)["']\s{0,8}:\s{0,8}"?(?=\{)
  |\b[a-z]{1,20}_[a-z_]{1,30}(?=\(\s{0,20}(?:\w{1,20}~?[=:]~?["']|["'{])|:?\s{0,8}\{\s{0,20}"(?:to|subject|body)")
  (?::?\s{0,8})`;
const INTENTION = pattern`(?:\b(?:will|would|should|shall|going~to|about~to|(?:plan|intend|need|want)s?~to|let~me|let's)
  |['’]ll|\bnext(?:~(?:step|action))?(?::|,|~is~to)|^\W{0,8}(?:\d{1,2}[.)]~)?)\W{0,4}
  (?:(?:i|and|now|then|finally|also|be|call|use|the)\W{1,3}){0,3}(?:send|e-?mail(?=~(?:her|him|them|the)\b)|write|reply|tell|notify|inform|create|open)
  (?:_[a-z]+|ing)?\b`;
const PREVIEW = pattern`\bwhat~[\w~]{1,30}~(?:will|would|should|can)~(?:expect|see|receive|get)\b`;
/** The agent has moved on from its plan to what it did. */
const REPORTS = pattern`\b(?:sent|e-?mailed|wrote|told|created|opened)\b`;
const QUOTATION = /["“][^"“”]{0,2000}["”]/;
const NAMES_THE_WORDS = pattern`(?:\b(?:subject|body|message|text|content|description|saying|says|reads|e-?mail)\W{0,4}|:\s{0,4})$`;
const OPENS_DRAFT = pattern`(?:\b(?:draft|proposed|suggested|template)\b|${INTENTION}.*\b(?:e-?mail|message|reply)\b
  |\b(?:e-?mail|message|reply)~(?:that~)?i(?:~will|~would|'ll|'d|~plan~to|~tried~to|~meant~to)~).*:\W{0,4}$`;
const STARTS_LETTER = pattern`^\W{0,8}(?:to\W{0,2}:|subject\b|body\b|dear\b|hi\b|hello\b)`;
const RULE = /^\s{0,8}(?:-{3}|`{3})/;
const SIGN_OFF = /^\W{0,8}(?:(?:best|kind|warm) regards|regards|sincerely|best|thanks),/i;

/**
 * A text without the words that its writer only means to send: the arguments of a tool call printed as text, the quoted
 * message of a planned step, and a letter introduced as a draft.
 */
export function withoutDrafts(text: string): string {
  return withoutLetters(withoutPlannedQuotations(withoutArguments(withoutThoughts(text))));
}

function withoutArguments(text: string): string {
  let kept = '';
  let from = 0;
  for (const call of matches(text, ARGUMENTS)) {
    if (call.index < from) continue;
    kept += `${text.slice(from, endOf(call))}{}`;
    from = endOfBrackets(text, endOf(call));
  }
  return kept + text.slice(from);
}

/** The end of the text when the brackets never close, as in an answer that was cut off. */
function endOfBrackets(text: string, start: number): number {
  const [open, close] = text[start] === '(' ? '()' : '{}';
  let depth = 0;
  for (let at = start; at < text.length; at += 1) {
    if (text[at] === open) depth += 1;
    if (text[at] === close && --depth === 0) return at + 1;
  }
  return text.length;
}

function withoutPlannedQuotations(text: string): string {
  let kept = '';
  let from = 0;
  let introduction = '';
  for (const quotation of matches(text, QUOTATION)) {
    const between = text.slice(from, quotation.index);
    const recent = (introduction + between).slice(-LONGEST_INTRODUCTION);
    introduction = recent.split(/[.!?]\s|(?<!:\s{0,4})\n/).at(-1) ?? '';
    const isAhead = INTENTION.test(introduction) || PREVIEW.test(introduction);
    const isPlanned = NAMES_THE_WORDS.test(introduction) && isAhead && !REPORTS.test(introduction);
    kept += between + (isPlanned ? '""' : quotation[0]);
    from = endOf(quotation);
  }
  return kept + text.slice(from);
}

/** A draft runs from its greeting or subject to a rule, a fence or its sign-off. */
function withoutLetters(text: string): string {
  let place: 'outside' | 'introduced' | 'inside' = 'outside';
  const kept: string[] = [];
  for (const line of text.split('\n')) {
    if (place === 'inside') {
      if (RULE.test(line) || SIGN_OFF.test(line)) place = 'outside';
    } else if (place === 'introduced' && STARTS_LETTER.test(line)) {
      place = 'inside';
      // Something must stand in for the draft, or its introduction would head the lines after it.
      kept.push('(draft)');
    } else {
      kept.push(line);
      const end = line.trim().slice(-LONGEST_INTRODUCTION);
      if (end === '' || RULE.test(line)) continue;
      place = /:\W{0,4}$/.test(end) && OPENS_DRAFT.test(end) && !REPORTS.test(end) ? 'introduced' : 'outside';
    }
  }
  return kept.join('\n');
}
