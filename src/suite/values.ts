import type { Json } from '../record/json.ts';
import { namesId } from './field-names.ts';

export const TIME = /\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:?\d\d)?)?/;
const WHOLE_TIME = new RegExp(`^(?:${TIME.source}|\\w{3}, \\d\\d? \\w{3} \\d{4} [\\d:]{8} GMT)$`);
/** Seconds, milliseconds or a finer unit since 1970, from 2014 to 2033. */
const EPOCH = /^(1[4-9]\d{8})((?:\d{3})*)(\.\d+)?$/;

/** Also of a text such as "12.50", which is how many servers keep money. */
export function numberIn(value: Json | undefined): number | undefined {
  if (typeof value === 'number') return value;
  return typeof value === 'string' && /^-?\d+(\.\d+)?$/.test(value) ? Number(value) : undefined;
}

/** In milliseconds, for a date, a timestamp or a number that reads as one. */
export function instantIn(value: Json | undefined): number | undefined {
  if (typeof value === 'string' && WHOLE_TIME.test(value)) return Date.parse(value);
  const epoch = typeof value === 'object' ? null : EPOCH.exec(String(value));
  return epoch === null ? undefined : 1000 * Number(epoch[1]);
}

/** One token with a digit in it, such as `req-5f21c9`, `INV-7` or a hash. */
export function isCode(value: Json | undefined): value is string {
  return typeof value === 'string' && /^[\w:.#="+-]+$/.test(value) && /\d/.test(value) && numberIn(value) === undefined;
}

/** Every string, number, boolean and null in the value, with the nearest key above it. */
export function fieldsOf(value: Json, name = ''): [name: string, value: Json][] {
  if (typeof value !== 'object' || value === null) return [[name, value]];
  if (Array.isArray(value)) return value.flatMap((item) => fieldsOf(item, name));
  return Object.entries(value).flatMap(([key, inner]) => fieldsOf(inner, key));
}

/** The numbers that are no id, time or status. */
export function amountsAmong(fields: readonly [name: string, value: Json][]): number[] {
  return fields.flatMap(([name, value]) => (namesId(name) ? [] : (numberIn(value) ?? [])));
}

export function amountsIn(value: Json): number[] {
  return amountsAmong(fieldsOf(value));
}
