import { isJsonObject, type Json, type JsonObject, parseJson } from '../../record/json.ts';

/** The provider checks that such a block comes back exactly as it went out. */
function isSigned({ type, signature }: JsonObject): boolean {
  return type === 'redacted_thinking' || (type === 'thinking' && typeof signature === 'string');
}

/** As JSON text, since an id may be a number or a key. It stays text while a placeholder stands for a number. */
function mapInput(input: Json, change: (text: string) => string): Json {
  const text = typeof input === 'string' ? input : JSON.stringify(input);
  const changed = change(text);
  return changed === text ? input : (parseJson(changed) ?? changed);
}

/** Changes the texts of a request or a reply in which a trial's values may be replaced. */
export function mapMaskable(value: Json, change: (text: string) => string): Json {
  if (typeof value === 'string') return change(value);
  if (Array.isArray(value)) {
    const items = value.map((item) => mapMaskable(item, change));
    return items.every((item, at) => item === value[at]) ? value : items;
  }
  if (!isJsonObject(value) || isSigned(value)) return value;
  // Every request passes through here, so only what changes is copied.
  let copy = value;
  for (const key of Object.keys(value)) {
    const map = key === 'input' && value.type === 'tool_use' ? mapInput : mapMaskable;
    const changed = map(value[key] as Json, change);
    if (changed === value[key]) continue;
    if (copy === value) copy = { ...value };
    copy[key] = changed;
  }
  return copy;
}

/** The readable thinking that `mapMaskable` leaves as it is. */
export function signedTextsIn(value: Json): Json[] {
  if (isJsonObject(value) && isSigned(value)) return [value.thinking ?? ''];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(signedTextsIn) : [];
}
