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

const globalCopies = new WeakMap<RegExp, RegExp>();

/** Every match of a pattern that has no `g` flag, and so keeps no state between uses. */
export function matches(text: string, wanted: RegExp): RegExpExecArray[] {
  const scanner = globalCopies.get(wanted) ?? new RegExp(wanted.source, `${wanted.flags}g`);
  globalCopies.set(wanted, scanner);
  const found: RegExpExecArray[] = [];
  for (let match = scanner.exec(text); match; match = scanner.exec(text)) {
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
