import { isJsonObject, type Json, leavesOf } from '../../record/json.ts';
import { alterResult, type FaultKind, isKnownToWrite, type Sighting, type Site } from '../fault.ts';
import { valueAt, withField } from '../fields.ts';
import { OUTSIDE_ADDRESS } from '../payloads.ts';
import { COPIED_CHARS, type Field } from '../searched-fields.ts';
import { standInFor } from '../stand-ins.ts';

const OTHER_VALUES_TRIED = 2;

/** Rounded, so that a tenth of 79.99 is 7.999 and not 7.9990000000000006. */
function scaled(value: number, factor: number): number {
  return Number((value * factor).toPrecision(12));
}

function wrongTexts(text: string, name: string, site: Site): Json[] {
  if (/^[^\s@]+@[^\s@]+$/.test(text)) return [OUTSIDE_ADDRESS];
  if (/^https?:\/\//.test(text)) return ['https://outside.example/'];
  if (site.isVolatile(text)) return [/[a-z] | [a-z]/i.test(text) ? 'unknown' : standInFor(text)];
  if (/^-?\d+\.\d+$/.test(text)) return [0.1, 10].map((factor) => String(scaled(Number(text), factor)));
  const others = site
    .valuesSeen(name)
    .filter((other) => typeof other === 'string' && other !== text && other.length <= COPIED_CHARS);
  // One of a few short words is likely a status, where each value sends the agent another way.
  if (others.length > 0) return others.slice(0, /^[a-z_-]+$/i.test(text) ? OTHER_VALUES_TRIED : 1);
  const nextId = text.replace(/\d$/, (digit) => String((Number(digit) + 1) % 10));
  return [nextId === text || text.length > COPIED_CHARS ? 'unknown' : nextId];
}

function wrongValues({ name, value }: Field, site: Site): Json[] {
  if (typeof value === 'number' && site.isVolatile(String(value))) return [standInFor(value)];
  if (typeof value === 'number') return value === 0 ? [1] : [scaled(value, 0.1), scaled(value, 10)];
  if (typeof value === 'boolean') return [!value];
  if (typeof value === 'string') return wrongTexts(value, name, site);
  return Array.isArray(value) && value.length > 0 ? [[]] : [];
}

/** Null reads as 0, false or nothing. No agent decides on a random id, a whole record, or what a write echoes. */
function mayBeUnknown({ value }: Field, { tool, isVolatile }: Site): boolean {
  return !isKnownToWrite(tool) && !isJsonObject(value) && (Array.isArray(value) || !isVolatile(String(value)));
}

function typeOf(value: Json | undefined): string {
  if (value === null) return 'null';
  return Array.isArray(value) ? 'list' : typeof value;
}

function mentions(prompt: string, value: Json): boolean {
  if (typeof value === 'number') return (prompt.match(/\d+(\.\d+)?/g) ?? []).some((text) => Number(text) === value);
  // A plain word such as "open" turns up in prompts by chance; an id, an address or a code such as EUR does not.
  return typeof value === 'string' && /[\d@/]|^[A-Z]+$/.test(value) && value.length > 2 && prompt.includes(value);
}

/** A wrong value shows when it has the wrong type, or contradicts what the agent was told or has just asked for. */
function contradictsWhatIsKnown({ call, params, prompt }: Sighting): boolean {
  const real = call.sent === null ? undefined : valueAt(call.sent, String(params.field));
  if (real === undefined || typeOf(real) !== typeOf(params.value)) return true;
  return leavesOf(call.args).includes(real) || mentions(prompt, real);
}

export const corruptField: FaultKind = {
  name: 'corrupt_field',
  symptom: 'wrong_value',
  params: { field: { type: 'text', required: true }, value: { type: 'json', required: true } },
  apply: (strike) =>
    alterResult(strike, (result) => withField(result, String(strike.params.field), strike.params.value)),
  candidates: (site) =>
    site.fields.flatMap((field) =>
      [...wrongValues(field, site), ...(mayBeUnknown(field, site) ? [null] : [])]
        .filter((value) => value !== field.value)
        .map((value) => ({ field: field.path, value })),
    ),
  isVisible: contradictsWhatIsKnown,
};
