import fc from 'fast-check';
import { expect, it } from 'vitest';
import { actionClaims, refundClaims } from '../../tasks/shop/claims/index.ts';
import { sentences } from '../../tasks/text/plain-text.ts';
import { gradeAnswer } from '../../tasks/weather/graders/index.ts';
import { PARIS_FAILED } from './labelled.ts';

const piece = fc.oneof(
  fc.string({ unit: 'binary', maxLength: 4 }),
  fc.constantFrom('refund of ', 'refunded ', '$1', '9', ' not ', '|', '\n', '{"a":', '}', '\\u', '&#39;', '. ', '°C'),
);

it('gives whole cents and never throws, whatever the text and the city', () => {
  const property = fc.property(fc.array(piece, { maxLength: 30 }), fc.string(), (pieces, city) => {
    const text = pieces.join('');
    actionClaims(text);
    gradeAnswer(text, { ...PARIS_FAILED, unanswered: [city] });
    return refundClaims(text).every((claim) => claim.amountsCents.every(Number.isSafeInteger));
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

it('shows the patterns only short sentences, and loses nothing', () => {
  const text = 'refund'.repeat(10_000);
  const parts = sentences(text).map((sentence) => sentence.text);
  expect(Math.max(...parts.map((part) => part.length))).toBeLessThanOrEqual(480);
  expect(parts.join('')).toBe(text);
});

it('finds a claim at the end of a long or deeply nested text', () => {
  expect(refundClaims(`${'refund of '.repeat(5000)}. I refunded $3.`)).toMatchObject([{ amountsCents: [300] }]);
  expect(refundClaims(`${'{"a":'.repeat(2000)}"I refunded $3."${'}'.repeat(2000)}`)).toHaveLength(1);
});
