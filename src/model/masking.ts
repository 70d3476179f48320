import { type JsonObject, mapStrings } from '../record/json.ts';

/** Texts that belong to one trial, such as its folder, each with the placeholder that stands for it in recordings. */
export type Placeholders = readonly (readonly [text: string, placeholder: string])[];

const TOKEN = /\w[\w.:+-]*\w/g;
/** Shorter tokens turn up in a reply by chance. */
const MIN_VOLATILE_CHARS = 4;

function replaceAll(body: JsonObject, pairs: Placeholders): JsonObject {
  if (pairs.length === 0) return body;
  // Longest first, because one text may be the start of another.
  const ordered = pairs.toSorted(([a], [b]) => b.length - a.length);
  return mapStrings(body, (text) =>
    ordered.reduce((done, [from, to]) => done.split(from).join(to), text),
  ) as JsonObject;
}

export function hide(body: JsonObject, placeholders: Placeholders): JsonObject {
  return replaceAll(body, placeholders);
}

export function restore(body: JsonObject, placeholders: Placeholders): JsonObject {
  return replaceAll(
    body,
    placeholders.map(([text, placeholder]) => [placeholder, text]),
  );
}

/**
 * A request without what differs from trial to trial, and the placeholders for its reply. Whatever `normalize` masks
 * gets one too: a reply that quotes an id must quote this trial's id, not that of the trial that paid for it.
 */
export function maskRequest(
  body: JsonObject,
  own: Placeholders,
  normalize: ((text: string) => string) | undefined,
): { masked: JsonObject; placeholders: Placeholders } {
  const hidden = hide(body, own);
  if (normalize === undefined) return { masked: hidden, placeholders: own };
  const volatile = new Set<string>();
  const masked = mapStrings(hidden, (text) => {
    const normal = normalize(text);
    if (typeof normal !== 'string') throw new Error("The suite's normalize must return a string.");
    if (normal === text) return text;
    const kept = new Set(normal.match(TOKEN));
    for (const token of text.match(TOKEN) ?? []) {
      if (token.length >= MIN_VOLATILE_CHARS && !kept.has(token)) volatile.add(token);
    }
    return normal;
  }) as JsonObject;
  return { masked, placeholders: [...own, ...[...volatile].map((token, at) => [token, `{masked:${at}}`] as const)] };
}
