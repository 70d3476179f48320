import { createHash, timingSafeEqual } from 'node:crypto';
import type { MiddlewareHandler } from 'hono';
import { getCookie, setCookie } from 'hono/cookie';
import { UsageError } from '../record/errors.ts';
import { Refusal } from './refusal.ts';

const LOOPBACK = /^(localhost|127(\.\d{1,3}){3}|::1|\[::1\])$/i;
const TOKEN_FORM = /^[\x21-\x7e]{8,}$/;
const COOKIE = 'faultsieve';

/** Who may use the server. */
export interface Access {
  /** The address that it listens on. */
  host: string;
  token: string | undefined;
  /** Host names beside loopback's, such as that of a reverse proxy. */
  allowedHosts: readonly string[];
  /** Other sites whose pages may call it. */
  allowedOrigins: readonly string[];
}

export function checkAccess({ host, token }: Access): void {
  if (token !== undefined && !TOKEN_FORM.test(token)) {
    throw new UsageError('The token must be at least 8 ASCII characters, with no spaces.');
  }
  if (token === undefined && !LOOPBACK.test(host)) {
    throw new UsageError(
      `--host ${host} would let other machines read the reports and spend model calls, so it needs a token. Set FAULTSIEVE_TOKEN, or give --token.`,
    );
  }
}

function urlOf(text: string): URL | undefined {
  return URL.canParse(text) ? new URL(text) : undefined;
}

/** Keeps out the pages of other sites, which a browser would let call loopback directly or under a name of theirs. */
export function hostAndOrigin({ host, allowedHosts, allowedOrigins }: Access): MiddlewareHandler {
  const names = [...allowedHosts, ...allowedOrigins.map((origin) => new URL(origin).hostname)];
  // Off loopback it has names that we cannot know, and there the token keeps strangers out.
  const takesAnyName = !LOOPBACK.test(host) && allowedHosts.length === 0;
  return async (context, next) => {
    const given = context.req.header('host') ?? '';
    const name = urlOf(`http://${given}`)?.hostname ?? '';
    if (!takesAnyName && !LOOPBACK.test(name) && !names.includes(name)) {
      throw new Refusal(403, `This server does not answer to the host ${JSON.stringify(name)}. See --allow-host.`);
    }
    const origin = context.req.header('origin');
    if (origin !== undefined && urlOf(origin)?.host !== given.toLowerCase() && !allowedOrigins.includes(origin)) {
      throw new Refusal(403, `Pages from ${JSON.stringify(origin)} may not call this server. See --allow-origin.`);
    }
    await next();
  };
}

function hashOf(text: string): string {
  return createHash('sha256').update(text).digest('hex');
}

function isSame(given: string | undefined, secret: string): boolean {
  return given !== undefined && timingSafeEqual(Buffer.from(hashOf(given)), Buffer.from(hashOf(secret)));
}

/** Programs send a bearer token. A browser brings it once in the URL, and trades it for a cookie. */
export function tokenGuard(token: string, prefix: string): MiddlewareHandler {
  const pass = hashOf(`cookie ${token}`);
  return async (context, next) => {
    if (context.req.method === 'GET' && isSame(context.req.query('token'), token)) {
      setCookie(context, COOKIE, pass, { httpOnly: true, sameSite: 'Lax', path: prefix || '/' });
      // Two slashes at the start would name another site.
      return context.redirect(new URL(context.req.url).pathname.replace(/^\/+/, '/'), 303);
    }
    const bearer = /^Bearer +(\S+)$/i.exec(context.req.header('authorization') ?? '')?.[1];
    if (isSame(bearer, token) || isSame(getCookie(context, COOKIE), pass)) return next();
    context.header('WWW-Authenticate', 'Bearer');
    throw new Refusal(
      401,
      'This server needs its token: add ?token=TOKEN to the address, or send it as a bearer token.',
    );
  };
}
