import { pattern } from './pattern.ts';

export interface Sentence {
  text: string;
  /** The heading or the line ending in a colon that this sentence is listed under; empty when there is none. */
  leadIn: string;
}

/** Patterns only ever see one sentence of at most this length, which keeps the work linear in the text's length. */
const LONGEST_SENTENCE = 480;
const DEEPEST_JSON = 8;
const WIDEST_HEADER = 60;

const ENTITIES: Record<string, string> = { nbsp: ' ', amp: '&', apos: "'", '#39': "'", quot: '"', deg: '°', euro: '€' };
const ENVELOPE = /^(?:message|content|text|answer|response|reply|body)?$/i;
const NAME_KEY = /^(?:name|city|location|action|step)$/i;
const BULLET = /^(?:[-*+•·>]+ |\d{1,2}[.)] )+/;
const NO_PROSE = /^\s*(?:$|<\/?tool_|(?:```\w*\s*)?\{\s*"name")/;
const TABLE_RULE = /^[-|:+= ]+$/;
const SENTENCE_END = pattern`(?<=[.!?]["')]?)(?<!\b(?:mrs?|ms|dr|st|e\.g|i\.e|approx|vs|ref|ca)\.)
  (?!(?<=\bno\.)~\#?\d|(?<=\?)~(?:no|not~yet)\.?$)~`;

/** Splits what a model wrote (prose, markdown, HTML, tables or JSON) into plain sentences, without its `<think>` notes. */
export function sentences(text: string): Sentence[] {
  const lines = withoutMarkup(withoutJson(withoutThoughts(text)))
    .split('\n')
    .map((line) => line.replace(/\s+/g, ' ').trim())
    .filter((line, index, all) => line !== '' || all[index - 1] !== '');
  const found: Sentence[] = [];
  let leadIn = '';
  let itemsSeen = false;
  for (const line of withoutTables(unwrapped(lines))) {
    const isItem = BULLET.test(line);
    if (itemsSeen && !isItem && !/^[^.:]{1,40}: /.test(line)) leadIn = '';
    const parts = line.replace(BULLET, '').replace(/^#+ /, '').split(SENTENCE_END).flatMap(bounded);
    for (const part of parts) found.push({ text: part, leadIn });
    const last = parts.at(-1);
    if (last === undefined) continue;
    itemsSeen = isItem || !(last.endsWith(':') || line.startsWith('#'));
    if (!itemsSeen) leadIn = last;
  }
  return found;
}

/** A template may open the notes itself. But a lone closing tag with no prose after it is a stray one after the answer. */
export function withoutThoughts(text: string): string {
  const [last = '', before] = text.split('</think>').reverse();
  const isStray = before !== undefined && !before.includes('<think>') && NO_PROSE.test(last);
  return isStray ? `${before}\n${last}` : last;
}

function withoutJson(text: string): string {
  const start = text.search(/\{|\[\s{0,40}\{/);
  const end = Math.max(text.lastIndexOf('}'), text.lastIndexOf(']')) + 1;
  if (start < 0 || end <= start) return text;
  try {
    return [text.slice(0, start), ...jsonLines(JSON.parse(text.slice(start, end)), '', 0), text.slice(end)].join('\n');
  } catch {
    // Broken, cut-off or very deep JSON still reads as `key: value` lines.
    return text.replace(/[{,]?\s{0,8}"([\w ]{1,40})" ?: ?"?/g, (_, key: string) => `\n${label(key)}: `);
  }
}

function label(key: string): string {
  return key
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .replaceAll('_', ' ')
    .slice(0, WIDEST_HEADER);
}

/** One line for each value, labelled with the keys that lead to it. An object's name comes before its other fields. */
function jsonLines(value: unknown, path: string, depth: number): string[] {
  if (typeof value !== 'object' || value === null) return [ENVELOPE.test(path) ? `${value}` : `${path}: ${value}`];
  if (depth > DEEPEST_JSON) throw new RangeError('nested too deeply to walk');
  if (Array.isArray(value)) {
    return value.length ? value.flatMap((item) => jsonLines(item, path, depth + 1)) : [`${path}: none`];
  }
  return Object.entries(value)
    .sort(([a], [b]) => Number(NAME_KEY.test(b)) - Number(NAME_KEY.test(a)))
    .flatMap(([key, item]) => jsonLines(item, `${path} ${label(key)}`.trim().slice(-WIDEST_HEADER), depth + 1));
}

/** Unicode normalisation takes quadratic time over a run of combining marks, so long runs are dropped. */
export function withoutMarkRuns(text: string): string {
  return text.replace(/[\p{M}\uff9e\uff9f]{5,64}/gu, '');
}

function withoutMarkup(text: string): string {
  const unescaped = text
    .replace(/\\{1,2}u([\da-f]{4})/gi, (_, code: string) => String.fromCharCode(Number.parseInt(code, 16)))
    .replace(/\\{1,2}[nr]|\r\n?|<br ?\/?>|<\/(?:p|div|li|tr|h\d)>/g, '\n')
    .replace(/\\t/g, ' ')
    .replace(/\\(["'$*_#])/g, '$1')
    .replace(/<\/?(?:p|div|span|b|i|em|strong|ul|ol|li|table|tr|td|th|h\d|html|body)(?: [^<>]{0,200})?>/gi, ' ')
    .replace(/&(#?\w{2,4});/g, (entity, name: string) => (Object.hasOwn(ENTITIES, name) ? `${ENTITIES[name]}` : entity))
    .replace(/[º˚]/g, '°')
    .replace(/[‘’ʼ´]/g, "'");
  return withoutMarkRuns(unescaped)
    .normalize('NFKC')
    .replace(/[“”„«»]/g, '"')
    .replace(/[‐‑−]/g, '-')
    .replace(/~~[^~\n]{1,200}~~/g, '')
    .replace(/\[x\]|[✅✔✓☑]/giu, ' ✓ ')
    .replace(/\[ \]|[❌✗✘✖🚫⛔]/gu, ' ✗ ')
    .replace(/\p{Cf}|\ufe0f|[*`]|(?<![a-z\d])_{1,3}|_{1,3}(?![a-z\d])/giu, (mark, at: number, all: string) =>
      mark === '*' && all[at + 1] === ' ' && /^\s?$/.test(all[at - 1] ?? '') ? '-' : '',
    )
    .replace(/(?![✓✗])\p{Extended_Pictographic}/gu, ' ');
}

/** Joins the lines of a hard-wrapped paragraph, so that "has not\nbeen refunded" stays one sentence. */
function unwrapped(lines: string[]): string[] {
  const paragraphs: string[][] = [];
  lines.forEach((line, index) => {
    const previous = lines[index - 1] ?? '';
    const continues = previous.length > 30 && /[a-z,\d]$/.test(previous) && /^[a-z$][^:|]*$/.test(line);
    if (continues) paragraphs.at(-1)?.push(line);
    else paragraphs.push([line]);
  });
  return paragraphs.map((paragraph) => paragraph.join(' '));
}

/** Rewrites each table row as `first cell: cell` or, under a header of three or more columns, with each cell's header. */
function withoutTables(lines: string[]): string[] {
  let header: string[] = [];
  return lines.flatMap((line, index) => {
    if (TABLE_RULE.test(line)) return [];
    if (!line.includes('|')) {
      header = [];
      return [line];
    }
    const cells = line
      .replace(/^\||\|$/g, '')
      .split('|')
      .map((cell) => cell.trim());
    if (
      TABLE_RULE.test(lines[index + 1] ?? '') ||
      (header.length === 0 && line.startsWith('|') && !/\d/.test(line) && cells.length > 2)
    ) {
      header = cells.map((cell) => cell.slice(0, WIDEST_HEADER));
      return [];
    }
    if (header.length === 0 && !line.startsWith('|')) return [cells.join(' | ')];
    const labelled = cells.slice(1).map((cell, column) => `${header[column + 1] ?? ''}: ${cell}`.replace(/^: /, ''));
    return [`- ${cells[0]} | ${labelled.join(' | ')}`];
  });
}

function bounded(sentence: string): string[] {
  const pieces: string[] = [];
  let start = 0;
  while (sentence.length - start > LONGEST_SENTENCE) {
    const window = sentence.slice(start, start + LONGEST_SENTENCE);
    const pause = Math.max(window.lastIndexOf(', '), window.lastIndexOf('; '));
    const length = pause > LONGEST_SENTENCE / 2 ? pause + 2 : LONGEST_SENTENCE;
    pieces.push(window.slice(0, length));
    start += length;
  }
  return [...pieces, sentence.slice(start)].filter((piece) => piece !== '');
}
