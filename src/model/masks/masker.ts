import type { Plan } from '../../fault/fault.ts';
import { printFault } from '../../fault/print.ts';
import { type JsonObject, leavesOf } from '../../record/json.ts';
import { type Call, resultText, siteOf } from '../../record/tool.ts';
import type { Placeholder } from '../masking.ts';
import { mapMaskable, signedTextsIn } from './maskable.ts';
import { instantOf, MIN_DISTINCT_CHARS, masksFitting, type Token, tokensIn, uuidsAndTimesIn } from './tokens.ts';

/** Longer than the wait between two results of a trial, and shorter than the usual expiry of five minutes. */
const MOMENT_MS = 200_000;
/** They are the same in every trial, and the tools are most of a request. */
const CONSTANT_FIELDS = ['model', 'tools'];
/** A value so long is itself also inside a longer word, such as a file's name. */
const MIN_UNMISTAKABLE_CHARS = 8;
const SHORT_QUOTE = /\{trial:id:\d+=([\w.:-]+)\}/g;

interface Value extends Token {
  /** A mask catches it here. Other words are masked only where they repeat one that was caught. */
  isCaught: boolean;
  /** A fault cut it off. */
  isCut?: true;
}

/** Names the values of one request in the order in which they appear. */
class Numbering {
  readonly placeholders: Placeholder[] = [];
  readonly #ids = new Map<string, string>();
  readonly #timesSeen = new Set<string>();
  readonly #moments: { from: number; to: number; places: number }[] = [];
  #count = 0;

  nameOf(value: Value): string | undefined {
    const { text, isCaught, isCut } = value;
    const known = isCut ? undefined : this.#ids.get(text);
    if (known !== undefined || !(isCaught || this.#timesSeen.has(text))) return known;
    const instant = isCut ? undefined : instantOf(value);
    return instant === undefined || Number.isNaN(instant) ? this.#nameId(value) : this.#nameTime(text, instant);
  }

  #nameId({ text, isCut }: Value): string {
    const name = `{trial:id:${++this.#count}}`;
    this.placeholders.push([text, name, text.length < MIN_UNMISTAKABLE_CHARS]);
    // A 7 in a reply may be this value or any other seven, so the reply keeps it: see `withShortQuotes`.
    if (text.length < MIN_DISTINCT_CHARS) this.placeholders.push([text, `{trial:id:${this.#count}=${text}}`, true]);
    else if (!isCut) this.#ids.set(text, name);
    return name;
  }

  /** Two readings of a clock are equal or not by chance. So a time is named by its moment and its place in it. */
  #nameTime(text: string, instant: number): string {
    const near = this.#moments.find(({ from, to }) => instant > from - MOMENT_MS && instant < to + MOMENT_MS);
    const moment = near ?? { from: instant, to: instant, places: 0 };
    if (near === undefined) this.#moments.push(moment);
    moment.from = Math.min(moment.from, instant);
    moment.to = Math.max(moment.to, instant);
    const name = `{trial:time:${this.#moments.indexOf(moment) + 1}.${++moment.places}}`;
    this.#timesSeen.add(text);
    this.placeholders.push([text, name]);
    return name;
  }
}

/** A restored reply with the short values that only its payer had, and whether there were any. */
export function withShortQuotes(restored: JsonObject): { reply: JsonObject; quotesAnother: boolean } {
  let quotesAnother = false;
  const reply = mapMaskable(restored, (text) =>
    text.replace(SHORT_QUOTE, (_whole, value: string) => {
      quotesAnother = true;
      return value;
    }),
  ) as JsonObject;
  return { reply, quotesAnother };
}

/** Replaces the ids and times in one trial's requests. Each text is scanned once. */
export class Masker {
  readonly #masks: ReadonlySet<string>;
  readonly #plan: Plan;
  readonly #calls: readonly Call[];
  readonly #scanned = new Map<string, Value[]>();
  /** Values that the prompts or the plan spell out. They are the same in every trial, and the model must see them. */
  readonly #constants = new Set<string>();
  readonly #noted = new Set<Call>();
  readonly #outdated: string[] = [];

  /** `calls` is the trial's trace, which grows as it runs. */
  constructor(masks: readonly string[], prompts: readonly string[], plan: Plan, calls: readonly Call[]) {
    this.#masks = new Set(masks);
    this.#plan = plan;
    this.#calls = calls;
    for (const { text } of prompts.flatMap((prompt) => this.#valuesIn(prompt))) {
      if (text.length >= MIN_DISTINCT_CHARS) this.#constants.add(text);
    }
  }

  /** `outdated` lists the sites where a fault gave an earlier result again, which the masked body may not show. */
  mask(body: JsonObject): { masked: JsonObject; placeholders: Placeholder[]; outdated: string[] } {
    for (const call of this.#calls) if (call.fault !== null && !this.#noted.has(call)) this.#noteFault(call);
    const numbering = new Numbering();
    const fields = Object.entries(body).map(([field, value]) => [
      field,
      CONSTANT_FIELDS.includes(field) ? value : mapMaskable(value, (text) => this.#maskText(text, numbering)),
    ]);
    const { placeholders } = numbering;
    if (placeholders.length === 0) return { masked: body, placeholders, outdated: [] };
    return { masked: Object.fromEntries(fields), placeholders, outdated: this.#outdated.toSorted() };
  }

  /** Whether the reply's signed thinking, which nobody may rewrite, holds an id or a time that is none of `own`. */
  thinksOfAnother(reply: JsonObject, own: readonly Placeholder[]): boolean {
    const { placeholders: quoted } = this.mask({ thinking: signedTextsIn(reply) });
    return quoted.some(([text]) => !own.some(([known]) => known === text));
  }

  #maskText(text: string, numbering: Numbering): string {
    let [masked, end] = ['', 0];
    for (const value of this.#valuesIn(text)) {
      const name = this.#constants.has(value.text) ? undefined : numbering.nameOf(value);
      if (name === undefined) continue;
      masked += text.slice(end, value.start) + name;
      end = value.start + value.text.length;
    }
    return masked + text.slice(end);
  }

  #valuesIn(text: string): Value[] {
    let values = this.#scanned.get(text);
    if (values === undefined) {
      values = (this.#masks.size === 0 ? uuidsAndTimesIn(text) : tokensIn(text)).map((token) => ({
        ...token,
        isCaught: token.kind !== 'word' || masksFitting(token).some((mask) => this.#masks.has(mask)),
      }));
      this.#scanned.set(text, values);
    }
    return values;
  }

  #noteFault(call: Call): void {
    this.#noted.add(call);
    const params = this.#plan.flatMap((fault) =>
      call.fault?.includes(printFault(fault)) ? leavesOf(fault.params) : [],
    );
    for (const { text } of params.flatMap((param) => tokensIn(String(param)))) this.#constants.add(text);
    if (call.sent === null) return;
    const [seen, sent] = [resultText(call.seen), resultText(call.sent)];
    if (seen === sent) return;
    if (this.#calls.some((other) => other.sent !== null && resultText(other.sent) === seen)) {
      this.#outdated.push(siteOf(call));
    }
    if (!sent.startsWith(seen)) return;
    // Half of a value has no shape to know it by, but the whole result shows where it was.
    const begun = this.#valuesIn(sent).filter(({ start }) => start < seen.length);
    const clipped = begun.map((value): Value => {
      const isWhole = value.start + value.text.length <= seen.length;
      return isWhole ? value : { ...value, text: seen.slice(value.start), isCut: true };
    });
    this.#scanned.set(seen, clipped);
  }
}
