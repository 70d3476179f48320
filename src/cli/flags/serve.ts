import { UsageError } from '../../record/errors.ts';
import type { Access } from '../../server/access.ts';
import type { Args } from '../command.ts';
import { countFlag, listFlag, switchFlag, textFlag } from './values.ts';

export const DEFAULT_PORT = 3000;
export const DEFAULT_POSTS_AN_HOUR = 30;
const DEFAULT_HOST = '127.0.0.1';

export const serveFlags = {
  port: countFlag('port', `The port; 0 takes any that is free [default: ${DEFAULT_PORT}]`, 0, 65_535),
  host: textFlag(`The address to listen on; any but loopback needs a token [default: ${DEFAULT_HOST}]`),
  token: textFlag('What every request must bring [default: FAULTSIEVE_TOKEN]'),
  'allow-origin': listFlag('allow-origin', 'Sites whose pages may call the API, such as https://example.com'),
  'allow-host': listFlag('allow-host', "Host names to answer to, such as a reverse proxy's"),
  'rate-limit': countFlag('rate-limit', `POSTs an hour from one address [default: ${DEFAULT_POSTS_AN_HOUR}]`),
  'trust-proxy': switchFlag("Take the client's address from the last entry of X-Forwarded-For"),
};

/** The URL that the text spells, if that is a scheme and a host with nothing after them. */
function bareUrl(text: string): URL | undefined {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  return url?.href === `${url?.origin}/` && !text.includes('*') ? url : undefined;
}

function readOrigin(text: string): string {
  const origin = bareUrl(text)?.origin;
  if (origin !== undefined) return origin;
  throw new UsageError(
    `--allow-origin takes a scheme and a host, such as https://example.com, not ${JSON.stringify(text)}.`,
  );
}

function readHostName(text: string): string {
  const name = bareUrl(`http://${text}`)?.hostname;
  if (name !== undefined) return name;
  throw new UsageError(`--allow-host takes a name, such as reports.example.com, not ${JSON.stringify(text)}.`);
}

export function accessFrom(args: Partial<Args<typeof serveFlags>>): Access {
  return {
    host: args.host || DEFAULT_HOST,
    token: args.token ?? (process.env.FAULTSIEVE_TOKEN || undefined),
    allowedHosts: args['allow-host']?.map(readHostName) ?? [],
    allowedOrigins: args['allow-origin']?.map(readOrigin) ?? [],
  };
}

/** Slashes at either end are optional. */
export function readPathPrefix(text = ''): string {
  const segments = text.split('/').filter((segment) => segment !== '');
  if (segments.every((segment) => /^(?!\.+$)[\w.~-]+$/.test(segment)))
    return segments.map((each) => `/${each}`).join('');
  throw new UsageError(
    `PATH_PREFIX is ${JSON.stringify(text)}. It takes a path of letters, digits, "_", ".", "~" and "-", such as /tools/faultsieve.`,
  );
}
