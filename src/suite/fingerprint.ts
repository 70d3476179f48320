import { digest } from '../record/digest.ts';
import type { LoadedSuite, Suite } from './suite.ts';

const origins = new WeakMap<Suite, { folder: string; text: string }>();

/** Makes the text of a suite's file part of its fingerprint, as any checkout would have it. */
export function noteOrigin({ suite, folder }: LoadedSuite, text: string): void {
  origins.set(suite, { folder, text: text.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n') });
}

/**
 * Changes with the suite's file, and with any text, command or function that the suite object holds; not with code
 * in other files that those only call, nor with where the suite and Node.js are.
 */
export function fingerprintOf(suite: Suite): string {
  const origin = origins.get(suite);
  const portable = (_key: string, value: unknown): unknown => {
    if (typeof value === 'function') return String(value).replaceAll('\r\n', '\n');
    if (value === process.execPath) return 'node';
    return typeof value === 'string' && origin !== undefined ? value.replaceAll(origin.folder, '.') : value;
  };
  return digest(JSON.stringify(suite, portable), origin?.text ?? '');
}
