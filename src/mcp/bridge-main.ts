import { HttpUpstream } from './http-upstream.ts';
import { serveStdio } from './stdio-front.ts';
import type { Connect } from './upstream.ts';

// Arguments after the URL are those of the command whose place the bridge has taken.
const [url = ''] = process.argv.slice(2);
if (!URL.canParse(url)) {
  process.stderr.write('usage: bridge-main URL\n');
  process.exit(2);
}

const connect: Connect = (peer) => {
  const upstream = new HttpUpstream({ label: 'The faultsieve relay', url }, peer);
  return {
    // A cut connection to the relay is a cut connection to the client.
    request: (frame, exchange) => upstream.request(frame, exchange).catch(() => 'disconnect'),
    send: (frame) => upstream.send(frame),
    close: () => upstream.close(),
  };
};

const front = serveStdio(connect, process.stdin, process.stdout);
const ending = await front.ended;
await front.close();
process.exit(ending === 'closed' ? 0 : 1);
