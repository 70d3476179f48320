import { hash } from 'node:crypto';

/** A 96-bit name for the parts: short enough to store millions, long enough never to collide. */
export function digest(...parts: readonly (string | number)[]): string {
  return hash('sha256', parts.join('\0'), 'base64url').slice(0, 16);
}

/** A name that people read and type. */
export function shortId(...parts: readonly (string | number)[]): string {
  return hash('sha256', parts.join('\0'), 'hex').slice(0, 8);
}
