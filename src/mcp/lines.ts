import type { Readable } from 'node:stream';
import { MAX_MESSAGE_BYTES } from './frame.ts';

const NEWLINE = 0x0a;

export interface LineReader {
  /** Without its newline. */
  line(text: string): void;
  /** Called once for a line past the limit, which is then skipped without being held. */
  tooLong(): void;
}

export function readLines(stream: Readable, reader: LineReader): void {
  let parts: Buffer[] = [];
  let size = 0;

  const add = (part: Buffer): void => {
    if (size > MAX_MESSAGE_BYTES) return;
    size += part.length;
    parts.push(part);
    if (size <= MAX_MESSAGE_BYTES) return;
    parts = [];
    reader.tooLong();
  };
  const endLine = (): void => {
    const [first] = parts;
    const whole = parts.length > 1 ? Buffer.concat(parts) : first;
    parts = [];
    size = 0;
    if (whole !== undefined) reader.line(whole.toString());
  };

  stream.on('data', (chunk: Buffer) => {
    let from = 0;
    for (let at = chunk.indexOf(NEWLINE); at >= 0; at = chunk.indexOf(NEWLINE, from)) {
      add(chunk.subarray(from, at));
      endLine();
      from = at + 1;
    }
    if (from < chunk.length) add(chunk.subarray(from));
  });
  stream.on('end', endLine);
}
