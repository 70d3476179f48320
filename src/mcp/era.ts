import type { JsonObject } from '../record/json.ts';
import { type Frame, frameOf, idOf, objectAt, paramsOf, withMember } from './frame.ts';

/** The old era opens with `initialize`. In the new one, every request says in `_meta` what a handshake would. */
export const NEW_VERSION = '2026-07-28';
export const OLD_VERSIONS = ['2025-11-25', '2025-06-18', '2025-03-26', '2024-11-05'] as const;
export const OWN_INFO = { name: 'faultsieve', version: '1' };

const PREFIX = 'io.modelcontextprotocol/';
const VERSION_KEY = `${PREFIX}protocolVersion`;
const CAPABILITIES_KEY = `${PREFIX}clientCapabilities`;
const CLIENT_KEY = `${PREFIX}clientInfo`;
export const SERVER_KEY = `${PREFIX}serverInfo`;
export const SUBSCRIPTION_KEY = `${PREFIX}subscriptionId`;
const CACHEABLE = /^(server\/discover|resources\/read|.*\/list)$/;

/** What a server says about itself. */
export interface Identity {
  serverInfo: JsonObject;
  capabilities: JsonObject;
  instructions?: string | undefined;
  /** The latest old-era version that it speaks. */
  protocolVersion?: string | undefined;
}

export function metaOf(frame: Frame): JsonObject {
  return objectAt(paramsOf(frame), '_meta');
}

/** The version that a new-era request claims. */
export function versionOf(request: Frame): string | undefined {
  const version = metaOf(request)[VERSION_KEY];
  return typeof version === 'string' ? version : undefined;
}

export function isNewEra(request: Frame): boolean {
  return versionOf(request) !== undefined;
}

export function isOpening({ message: { method } }: Frame): boolean {
  return method === 'initialize' || method === 'server/discover';
}

/** Whether the client offers to answer a server's questions. */
export function takesQuestions(request: Frame): boolean {
  const offered = isNewEra(request)
    ? objectAt(metaOf(request), CAPABILITIES_KEY)
    : objectAt(paramsOf(request), 'capabilities');
  return ['elicitation', 'sampling', 'roots'].some((capability) => capability in offered);
}

export function toNewEra(request: Frame): Frame {
  const envelope = { [VERSION_KEY]: NEW_VERSION, [CLIENT_KEY]: OWN_INFO, [CAPABILITIES_KEY]: {} };
  return withMember(request, 'params', { ...paramsOf(request), _meta: { ...metaOf(request), ...envelope } });
}

export function toOldEra(request: Frame): Frame {
  const { [VERSION_KEY]: _version, [CLIENT_KEY]: _client, [CAPABILITIES_KEY]: _offered, ..._meta } = metaOf(request);
  return withMember(request, 'params', { ...paramsOf(request), _meta });
}

/** The result with what the era of the request demands of it. */
export function resultFor(request: Frame, result: JsonObject): JsonObject {
  if (!isNewEra(request)) return result;
  const caching = CACHEABLE.test(String(request.message.method)) && { ttlMs: 0, cacheScope: 'private' };
  return { resultType: 'complete', ...caching, ...result };
}

export function answer(request: Frame, result: JsonObject): Frame {
  return frameOf({ result: resultFor(request, result) }, idOf(request));
}

/** Answers `initialize` or `server/discover` in a server's name. */
export function answerOpening(request: Frame, identity: Identity): Frame {
  const { serverInfo, capabilities, instructions, protocolVersion: latest = OLD_VERSIONS[0] } = identity;
  const common = { capabilities, ...(instructions !== undefined && { instructions }) };
  if (request.message.method === 'server/discover') {
    return answer(request, { supportedVersions: [NEW_VERSION], ...common, _meta: { [SERVER_KEY]: serverInfo } });
  }
  const wanted = OLD_VERSIONS.find((version) => version === paramsOf(request).protocolVersion);
  const protocolVersion = wanted !== undefined && wanted < latest ? wanted : latest;
  return answer(request, { protocolVersion, ...common, serverInfo });
}
