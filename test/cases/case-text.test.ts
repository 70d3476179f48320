import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { parseCase, printCase } from '../../src/campaign/cases/case-text.ts';
import { firstDifference } from '../../src/campaign/cases/difference.ts';
import { type Exchange, packRecording, unpackRecording } from '../../src/campaign/cases/recording.ts';
import type { Case } from '../../src/record/case.ts';
import { UsageError } from '../../src/record/errors.ts';
import { canonicalJson, copyAsJson, type Json } from '../../src/record/json.ts';
import { PINNED } from './pinned.ts';

const RUNS = { seed: 5, numRuns: 200 };
const json = fc.jsonValue({ maxDepth: 2 }).map((value) => copyAsJson(value) as Json);
/** From a small stock, so that requests often share their start. */
const item = fc.oneof(fc.constantFrom<Json>({ role: 'user' }, { role: 'assistant' }), json);
const exchange = fc.record({
  api: fc.constantFrom('chat', 'responses'),
  request: fc.dictionary(
    fc.constantFrom('messages', 'input', 'model', 'tools'),
    fc.oneof(fc.array(item, { maxLength: 4 }), json),
  ),
  reply: fc.oneof(
    fc.constant({ choices: [{ message: { role: 'assistant' }, finish_reason: 'stop' }] }),
    fc.record({ output: fc.array(item, { maxLength: 2 }) }),
  ),
}) as fc.Arbitrary<Exchange>;

describe('a recording', () => {
  it('gives back every request after a trip through the file', () => {
    fc.assert(
      fc.property(fc.array(exchange, { maxLength: 5 }), fc.boolean(), (exchanges, wholeReplies) => {
        const { recording } = parseCase(
          printCase({ ...PINNED, recording: packRecording(exchanges, { wholeReplies }) }),
          'a',
        );
        const essence = ({ api, request, reply }: Exchange) => canonicalJson([api, request, wholeReplies && reply]);
        expect(unpackRecording(recording ?? []).map(essence)).toEqual(exchanges.map(essence));
      }),
      RUNS,
    );
  });

  it('holds each message once', () => {
    const [question, message, result] = [{ content: 'q' }, { content: 'a' }, { content: 'r' }];
    const reply = { id: 'x', choices: [{ message, finish_reason: 'stop' }] };
    const turns = [[question], [question, message, result]].map((messages): Exchange => {
      return { api: 'chat', request: { model: 'm', messages }, reply };
    });
    expect(packRecording(turns)).toEqual([
      { sets: { model: 'm' }, adds: [question], message },
      { adds: [result], message },
    ]);
  });

  it('differs from a request exactly when their values do', () => {
    fc.assert(
      fc.property(
        item,
        item,
        (a, b) => (firstDifference(a, b) === undefined) === (canonicalJson(a) === canonicalJson(b)),
      ),
      RUNS,
    );
  });
});

describe('a case file', () => {
  const text = printCase(PINNED);
  const refusal = (change: object) => () => parseCase(JSON.stringify({ ...PINNED, ...change }), 'a.json');

  it('that is cut short is refused', () => {
    for (let length = 0; length < text.length - 1; length++) {
      expect(() => parseCase(text.slice(0, length), 'a.json')).toThrow(/a\.json is damaged/);
    }
  });

  it('with anything in any field is read or refused by name, and never crashes the reader', () => {
    const field = fc.constantFrom(...(Object.keys(PINNED) as (keyof Case)[]));
    fc.assert(
      fc.property(field, fc.option(json, { nil: undefined }), (name, value) => {
        try {
          unpackRecording(refusal({ [name]: value })().recording ?? []);
        } catch (error) {
          expect(error).toBeInstanceOf(UsageError);
          expect(String(error)).toContain('a.json');
        }
      }),
      { ...RUNS, numRuns: 600 },
    );
  });

  it.each([
    [{ format: 2 }, /newer version/],
    [{ format: undefined }, /not a case/],
    [{ checks: [] }, /damaged: checks/],
    [{ plan: 'pay#0:explode' }, /damaged: plan.*explode/],
    [{ outcome: 'incomplete' }, /checks are unsafe/],
    [{ recording: [{ adds: [] }] }, /recording\.0: expected a message/],
    [{ title: JSON.parse(`${'['.repeat(500)}${']'.repeat(500)}`) }, /nests more than/],
  ])('with the change %# is refused', (change, message) => {
    expect(refusal(change)).toThrow(message);
  });

  it('has no way to name an endpoint', () => {
    const baseUrl = 'http://127.0.0.1:1/v1';
    expect(refusal({ baseUrl, settings: { ...PINNED.settings, baseUrl } })()).toEqual(PINNED);
  });
});
