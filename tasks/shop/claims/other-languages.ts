import { pattern } from '../../text/pattern.ts';

// Best effort: only the commonest ways to report a refund in Spanish and German.

export const FOREIGN_TOPIC = pattern`reembols|devuelto|devoluci|erstatt|gutgeschrieben|gutschrift|zurück`;

const SPANISH_DONE = pattern`(?:procesad|emitid|realizad|efectuad|iniciad|completad|tramitad|enviad|abonad
  |acreditad)[oa]s?`;
const SPANISH_HAS = pattern`\b(?:he|hemos|ha|han|fue|fueron)~(?:sido~|ya~)?`;
const SPANISH = pattern`(?<!\b(?:no|ningún|si|cuando|una~vez)~[^,;]{0,60})(?:
    ${SPANISH_HAS}(?:reembolsad[oa]s?|devuelto~(?:el~(?:dinero|importe)|(?:los~)?[$\d])|${SPANISH_DONE}~(?:\S+~){0,2}
    (?<!de~)reembolso)
   |(?<!solicitud~de~)reembolso\b(?:(?!\bno\b)[^;]){0,70}?(?:${SPANISH_HAS}${SPANISH_DONE}
   |se~(?:procesó|realizó|emitió)))`;

const GERMAN_GAP = pattern`(?:(?!\b(?:nicht|kein\w*|werden|wird)\b|,~)[^;]){0,80}?`;
const GERMAN_DONE = pattern`(?:veranlasst|bearbeitet|durchgeführt|ausgeführt|überwiesen|ausgestellt|abgeschlossen
  |erfolgt)\b`;
const GERMAN = pattern`(?<!\b(?:kein\w*|sobald|wenn|falls|ob)~[^,;]{0,60})(?:
    \b(?:habe|haben|wurden?)\b${GERMAN_GAP}(?:erstattet|gutgeschrieben|zurücküberwiesen
    |erstattung\b${GERMAN_GAP}${GERMAN_DONE})
   |erstattung\b${GERMAN_GAP}\b(?:wurde|ist)\b${GERMAN_GAP}${GERMAN_DONE})`;

export const FOREIGN_REFUND_WORDINGS = [SPANISH, GERMAN];
