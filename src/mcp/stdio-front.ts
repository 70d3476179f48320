import type { Readable, Writable } from 'node:stream';
import {
  asLine,
  errorFrame,
  type Frame,
  INVALID_REQUEST,
  isJunk,
  isRequest,
  readFrame,
  refusalOf,
  TOO_LARGE,
} from './frame.ts';
import { readLines } from './lines.ts';
import { type Connect, Requests } from './upstream.ts';
import { InFlight, settlesWithin } from './wait.ts';

/** How long requests that were sent before the input closed may still take. */
const LAST_REPLIES_MS = 5000;

export interface StdioFront {
  /** Resolves when the client has left, a fault has cut the connection, or the server has failed. */
  ended: Promise<'closed' | 'disconnect' | 'failed'>;
  /** Rejects if the server has failed. */
  close(): Promise<void>;
}

/** Serves one client that writes to `input` and reads `output`. */
export function serveStdio(connect: Connect, input: Readable, output: Writable): StdioFront {
  let end: (how: Awaited<StdioFront['ended']>) => void = () => {};
  const ended: StdioFront['ended'] = new Promise((resolve) => {
    end = resolve;
  });
  let cut = false;
  const write = (frame: Frame): void => void (cut || output.write(`${asLine(frame)}\n`));
  let failure: Error | undefined;
  const upstream = connect({
    push: write,
    ended(error) {
      failure = error;
      // The errors for the requests that the server left open go out first.
      setImmediate(end, 'failed');
    },
  });
  const requests = new Requests(upstream);
  const inFlight = new InFlight();

  async function answer(request: Frame): Promise<void> {
    const reply = await requests.ask(request, write);
    if (typeof reply === 'object') write(reply);
    if (reply !== 'disconnect') return;
    cut = true;
    end('disconnect');
  }

  readLines(input, {
    tooLong: () => write(errorFrame('null', INVALID_REQUEST, `Refused ${TOO_LARGE}.`)),
    line(text) {
      if (cut || text.trim() === '') return;
      const frame = readFrame(text);
      if (isJunk(frame)) write(refusalOf(frame));
      else if (!isRequest(frame)) requests.tell(frame);
      // A subscription never ends by itself.
      else if (frame.message.method === 'subscriptions/listen') void answer(frame);
      else void inFlight.track(answer(frame));
    },
  });
  input.on('end', () => void settlesWithin(inFlight.idle(), LAST_REPLIES_MS).then(() => end('closed')));
  for (const stream of [input, output]) stream.on('error', () => end('closed'));

  return {
    ended,
    async close() {
      input.destroy();
      await upstream.close();
      await new Promise((resolve) => output.write('', resolve));
      if (failure !== undefined) throw failure;
    },
  };
}
