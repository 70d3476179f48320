/**
 * Builds a case-insensitive pattern out of named ones. White space in the template is layout only and `~` stands for
 * one space, so that long word lists can be wrapped. Each inserted pattern becomes a group of its own.
 */
export function pattern(template: TemplateStringsArray, ...parts: RegExp[]): RegExp {
  const source = template.raw.map((piece, index) => {
    const part = parts[index];
    return piece.replace(/\s+/g, '').replaceAll('~', ' ') + (part ? `(?:${part.source})` : '');
  });
  return new RegExp(source.join(''), 'i');
}

const scanners = new WeakMap<RegExp, RegExp>();
const LONG_TEXT = ' '.repeat(1000);

/**
 * A copy of the pattern with the `g` flag. Compiling a large pattern costs more than all its matching, and several
 * times more under the `i` flag. V8 also compiles it twice, unless it first meets it on a long text.
 */
function scannerFor({ source, flags, ignoreCase }: RegExp): RegExp {
  const lowered = ignoreCase
    ? source.replace(/\\.|[A-Z]/g, (part) => (part.length > 1 ? part : part.toLowerCase()))
    : source;
  const scanner = new RegExp(lowered, `${flags.replace('i', '')}g`);
  scanner.lastIndex = LONG_TEXT.length;
  scanner.test(LONG_TEXT);
  scanner.lastIndex = 0;
  return scanner;
}

/** Every match of a pattern that has no `g` flag, and so keeps no state. If it ignores case, groups are in lower case. */
export function matches(text: string, wanted: RegExp): RegExpExecArray[] {
  const scanner = scanners.get(wanted) ?? scannerFor(wanted);
  scanners.set(wanted, scanner);
  // Only ASCII, since other letters may change their length.
  const scanned = wanted.ignoreCase ? text.replace(/[A-Z]+/g, (letters) => letters.toLowerCase()) : text;
  const found: RegExpExecArray[] = [];
  for (let match = scanner.exec(scanned); match; match = scanner.exec(scanned)) {
    match[0] = text.slice(match.index, endOf(match));
    found.push(match);
    if (match[0] === '') scanner.lastIndex += 1;
  }
  return found;
}

export function endOf(match: RegExpExecArray): number {
  return match.index + match[0].length;
}

/** What follows the last match of `boundary`; all of the text when there is none. */
export function afterLast(text: string, boundary: RegExp): string {
  const last = matches(text, boundary).at(-1);
  return last ? text.slice(endOf(last)) : text;
}
