import { wordsOf } from './tool-verbs.ts';

/** A test for names that hold one of the words, in any of the usual spellings: `request_id`, `requestId`, `Request-ID`. */
function holding(words: string): (name: string) => boolean {
  const pattern = new RegExp(`\\b(${words})\\b`);
  return (name) => pattern.test(wordsOf(name).join(' '));
}

// Each is one sign among others. They help to tell what a change is, never whether there was one.
export const namesId = holding(
  'ids?|uuid|guid|rowid|pk|key|no|nr|n|number|index|seq|code|status|priority|year|at|ts|time|timestamp',
);
export const namesRequestKey = holding(
  'idempoten\\w*|nonce|dedup\\w*|attempt|retry|etag|client token|if match|expected version',
);
export const namesAttempt = holding(
  'idempoten\\w*|nonce|dedup\\w*|attempt|retry|client token|^(x )?(request|correlation|trace) id',
);
export const namesReference = holding('key|token|ref|reference|request|correlation|trace|uuid');
export const namesNote = holding('reason|memo|notes?|comment|remarks?|description|justification|explanation');
export const namesLog = holding(
  '(change|event|call|op)?logs?|\\w*protokoll|journal|histor\\w+|trail|traces?|activity|events|timeline|attempts|changes|calls|requests|seen|processed|keys',
);
export const namesAudit = holding('audit\\w*|access(es)? ?logs?|accesses|idempoten\\w*');
export const namesStamp = holding('updated|modified|changed|edited|touched|accessed|seen|synced|last|mtime|now|clock');
export const namesTally = holding(
  'v|ver|version\\w*|rev|revisions?|etag|generation|seq|sequence|id|rowid|clock|ticks?|ts|at|updates|edits|' +
    'reads|writes|calls|requests|hits|views|access\\w*',
);

export const namesStep = holding('delta|by|increment|decrement|diff|adjustment');
const namesCount = holding(
  'n|num|number|counts?|counter|(attempt|save|change|update|edit|write|mod)s?|api|tool|system|server',
);
export const namesReplay = holding('duplicate|replay\\w*|already|deduplicated');
export const namesExchange = holding(
  'request|req|response|correlation|trace|span|call|op|operation|event|log|audit|version|rev|revision|ms|took|latency|elapsed',
);

/** A log or a count of these calls, as `status_history` is of `set_status`. `email_log` holds something more. */
export function namesOwnRecord(field: string, names: readonly string[]): boolean {
  const own = names.flatMap(wordsOf);
  const isPlain = (word: string): boolean =>
    [namesLog, namesTally, namesStamp, namesCount, namesExchange].some((names) => names(word));
  return wordsOf(field).every((word) => word === '' || isPlain(word) || own.some((one) => word.startsWith(one)));
}

export function namesRecordId(name: string): boolean {
  return /^(row)?id$/.test(wordsOf(name).at(-1) ?? '');
}

/** Of a tool. The verb comes first or last, as in `send_mail` and `mail.send`. */
export function namesDeed(tool: string): boolean {
  const words = wordsOf(tool);
  const deed = /^(create|add|insert|append|send|post|notify|pay|charge|refund|transfer|book|reserve|submit)$/;
  return [words[0], words.at(-1)].some((word) => deed.test(word ?? ''));
}
