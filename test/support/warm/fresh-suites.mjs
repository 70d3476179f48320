// Module hooks that give each command its own copy of a suite's files, which a test may have changed since the last.
const BUILD = new URL('../../../dist/', import.meta.url).href;
let commandsDone;

export function initialize(counter) {
  commandsDone = counter;
}

export async function resolve(specifier, context, next) {
  const found = await next(specifier, context);
  const { url } = found;
  const isOfSuite = /^file:.*\.m?js$/.test(url) && !url.startsWith(BUILD) && !url.includes('/node_modules/');
  return isOfSuite ? { ...found, url: `${url}?command=${Atomics.load(commandsDone, 0)}` } : found;
}
