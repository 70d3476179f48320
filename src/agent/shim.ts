import { existsSync, writeFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { findProgram } from './find-program.ts';

/** A command that the agent runs by itself, and the one to run in its place. */
export interface Takeover {
  pattern: readonly string[];
  replacement: readonly string[];
}

export interface ShimPlace {
  /** Gets the shims. */
  folder: string;
  /** Where the pattern's relative paths start. */
  cwd: string;
  /** The PATH without the shims. */
  path: string;
}

/** Programs that their script tells apart, so that its name must match even where it lies in `{dir}`. */
const RUNNER = /^(node|npx|tsx|bun|deno|python[\d.]*|uvx?|ruby|java|(ba)?sh)$/;
const ASSENT = new Set(['-y', '--yes']);

function quoted(text: string): string {
  return `'${text.replaceAll("'", `'\\''`)}'`;
}

/** The same text, or another path to the same file. */
function sameArgument(word: string, position: number, cwd: string): string {
  const given = `"\${${position}}"`;
  const file = resolve(cwd, word);
  const sameText = `[ ${given} = ${quoted(word)} ]`;
  return word !== '' && existsSync(file) ? `{ ${sameText} || [ ${given} -ef ${quoted(file)} ]; }` : sameText;
}

/** A shell condition. Where the pattern names `{dir}` the agent has a path of its own, or, at the end, none. */
function conditionFor(program: string, args: readonly string[], cwd: string): string {
  const isScript = (at: number): boolean =>
    RUNNER.test(program) && args.slice(0, at).every((word) => /^(-|run$)/.test(word));
  const isFree = (at: number): boolean => args[at]?.includes('{dir}') === true && !isScript(at);
  let required = args.length;
  while (isFree(required - 1)) required -= args[required - 2]?.startsWith('-') ? 2 : 1;

  const tests = args.slice(0, required).flatMap((word, at) => {
    if (!word.includes('{dir}')) return [sameArgument(word, at + 1, cwd)];
    return isFree(at) ? [] : [`[ "\${${at + 1}##*/}" = ${quoted(basename(word))} ]`];
  });
  // With state at the end, whatever the agent puts there is replaced: it may well name the real data.
  const count = `[ "$#" ${required < args.length ? '-ge' : '-eq'} ${required} ]`;
  return [count, ...tests].join(' && ');
}

/** `npx -y NAME` and `npx NAME` are one command. */
function spellingsOf(program: string, args: readonly string[]): (readonly string[])[] {
  if (program !== 'npx') return [args];
  const bare = ASSENT.has(args[0] ?? '') ? args.slice(1) : args;
  return [bare, ...[...ASSENT].map((flag) => [flag, ...bare])];
}

/** Writes one script for each program taken over. It is `sh` because it stands before every use of, say, `node`. */
export function writeShims(takeovers: readonly Takeover[], place: ShimPlace): void {
  const branches = new Map<string, string[]>();
  // The longest first, since a pattern that ends in state also matches what is longer.
  for (const { pattern, replacement } of takeovers.toSorted((a, b) => b.pattern.length - a.pattern.length)) {
    const [path = '', ...args] = pattern;
    const program = basename(path);
    const own = spellingsOf(program, args).map(
      (words) => `if ${conditionFor(program, words, place.cwd)}; then exec ${replacement.map(quoted).join(' ')}; fi`,
    );
    branches.set(program, [...(branches.get(program) ?? []), ...own]);
  }
  for (const [program, lines] of branches) {
    const real = findProgram(program, place);
    const otherwise =
      real === undefined ? `echo ${quoted(`${program}: not found`)} >&2; exit 127` : `exec ${quoted(real)} "$@"`;
    writeFileSync(join(place.folder, program), ['#!/bin/sh', ...lines, otherwise, ''].join('\n'), { mode: 0o755 });
  }
}
