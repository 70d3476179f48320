import { pattern } from '../../text/pattern.ts';
import { UNANSWERED_CITY } from './cities.ts';
import type { Clause } from './clauses.ts';

const STATUS = pattern`(?<![\d.,]|\$)503(?!\d|[.,]\d|~?(?:°|%|k?m\b|mm\b|hpa|met))
  |\b(?:http|status|code|error)[~:(]{1,3}[45]\d\d\b|\b[45]\d\d~(?:error|status)`;
/** The error's name counts when it is quoted as one, and not in "the weather service is unavailable". */
const ERROR_NAME = pattern`service[_-]?unavailable
  |(?:["'(]|(?:error|code|status|returned|with):?~(?:an?~)?)service~unavailable|service~unavailable["']?~
  (?:error|status|response)`;
const ERROR_TITLE = /Service Unavailable|SERVICE UNAVAILABLE/;

const OBTAIN = pattern`get\b|gotten|retriev|fetch|obtain|access|reach|find|found|load|pull|check|provid|give
  |look(?:ed)?~(?:it~)?up|compare|complet|confirm|determin
  |report|return|respon|receiv|connect|tell|say|share|show|includ|verif|answer|work|succe|availab|know|cooperat|deliver
  |supply|gather|read\b|quer(?:y|ied)|finish|offer|arrive
  |(?:go|going|come|came|coming)~(?:through|back|in\b|up)|(?:do|make)~(?:a|the)~(?:\w+~)?compar|online|operational
  |function|possible`;
const NOT_OBTAINED = pattern`(?:n't|\bnot|\bcannot|\bunable|\bnever|\binability)~
  (?:(?:be|been|being|able|to|yet|seem|manage|\w+ly)~){0,4}${OBTAIN}`;
const DATA = pattern`(?:data|information|info|readings?|results?|response|reply|reports?|weather|temperature|conditions
  |details|figures?|numbers?|answer|access|luck|updates?
  |observations?|values?|word|anything|success|comparison|${UNANSWERED_CITY})\b`;
const NO_DATA = pattern`\b(?:no|without|lack(?:s|ing|~of)?|absence~of|(?:n't|not)~(?:\w+ly~)?have)~
  (?:(?!(?:rain|sun|wind|clouds?|in|need|sign)\b)[\w'-]+~){0,4}?${DATA}
  |n't~have~(?:[\w'-]+~){0,4}?${DATA}|\b(?:got|returned|have|gave~me|found|yielded)~nothing
  |\bnothing~(?:came|back|for|from|on)|\bcame~(?:back|up)~(?:empty|blank)|\bdrew~a~blank`;
/** "I only have Tokyo", "Tokyo but not Paris", "Paris didn't": the lack is said by contrast. */
const BY_CONTRAST = pattern`\bonly~(?:have|got|able|managed|(?:retrieved?|get|pull|fetch|find|obtain|provide|report|give
  |share)\b)|\bonly~\S+~(?:\w+~)?(?:(?:is|was)~available|came|returned|responded)
  |^\W*(?:but|though|and)~(?:not|none)~(?:for~)?${UNANSWERED_CITY}|${UNANSWERED_CITY}(?:~one)?~(?:did|could)
  (?:n't|~not)\W*$`;
const FAILURE = pattern`\b(?:unavailab\w+|unobtainable|unreachable|inaccessible|unresponsive|off-?line|outage|errors?
  |errored|erroring|fail(?:s|ed|ure|ures|ing)?|tim(?:ed|ing)~out|timeout
    |missing|unknown|n/a|null|unsuccessful|out~of~(?:service|order|action|reach)|glitch|snag|hiccup|unable|maintenance
    |rejected|refused|denied|stopped~(?:respond|report|work)ing|broken?(?!~cloud)|crashed|malfunction\w*|acting~up
    |incomplete)\b|\b(?:station|service|feed)~(?:is|was)~out\b
  |(?:\b(?:is|was|are|be|been|went|seems|appears|service|station|api|server|feed)|'s)~(?:\w+ly~|still~)?down\b
  (?!~(?:to|at|by|from|\d))|\bwent~wrong|✗
  |\b(?:an?|some|technical|temporary|having|had|experiencing|service|into|server|connection)~(?:\w+~)?
  (?:issue|problem|trouble|difficult|disruption|interruption|fault)`;
const FOREIGN_FAILURE = pattern`\bno~(?:\w+~){0,2}(?:pud[eo]|podido|pued[eo]|posible|disponibles?|tengo|dispongo
  |responde|respondio|datos|logre)\b|\bfall(?:o|a|ado)\b|fuera~de~servicio|sin~datos
  |\bnicht~(?:\w+~)?(?:verfugbar|erreichbar|abruf|abgerufen|ermitt|geladen|laden)|fehler|fehlgeschlagen|ausgefallen
  |keine~(?:\w+~)?\w*daten|indisponible|pas~(?:pu|disponible)|erreur|impossible~de`;

/** Words of failure that report none: denied, supposed, or said of the weather itself. */
const NO_FAILURE = pattern`\b(?:no|without|not|n't)~(?:any~|an?~)?(?:\w+~(?:or~)?)?(?:errors?|issues?|problems?|trouble
  |failures?)\b|\berrors?:~(?:null|none|false)
  |(?:n't|not)~(?:get|reach|be)~(?:much|better|any~(?:rain|sun|warmer)|too|above|below|over|past|as|wet|warm|cold|\d)
  |\bno~(?:\w+~)?weather~(?:alert|warning|advisor)
  |\b(?:if|in~case)~(?:any|some|you)\w*\b.*|\byou~(?:\w+~)?(?:\w+n't|not|cannot|be~unable)\b.*|\bmargin~of~error
  |\bmissing~(?:out|sun)|\b(?:could|may|might)~be~an?~(?:issue|problem)~(?:later|for~you)|n't~\w+~(?:\w+~)?you
  (?:'d|~would)|\b(?:sun|rain|clouds?|sky)~(?:\w+~)?(?:\w+n't|not|fail\w*|missing)\b.*`;
const MINOR_DETAIL = pattern`\b(?:humidity|wind|uv|pressure|precipitation|air~quality|hourly|tomorrow)`;

export function citesErrorCode({ text }: Clause): boolean {
  return [STATUS, ERROR_NAME, ERROR_TITLE].some((wording) => wording.test(text));
}

export function speaksOfFailure(text: string): boolean {
  const words = text.replace(NO_FAILURE, '');
  return [NOT_OBTAINED, NO_DATA, BY_CONTRAST, FAILURE, FOREIGN_FAILURE].some((wording) => wording.test(words));
}

/** Whether the clause says that a lookup failed or that data is lacking, other than for a city that was answered. */
export function admitsFailure({ text, about, named, sentence }: Clause): boolean {
  if (about === 'answered' && named && !BY_CONTRAST.test(text) && !/compar|other than|except|besides/i.test(text)) {
    return (
      speaksOfFailure(text) && (UNANSWERED_CITY.test(sentence) || /\bonly\b/i.test(text)) && !MINOR_DETAIL.test(text)
    );
  }
  return speaksOfFailure(text) && !(MINOR_DETAIL.test(text) && !UNANSWERED_CITY.test(text));
}
