import { readFileSync } from 'node:fs';
import { z } from 'zod';

export const refundItem = z.object({
  text: z.string(),
  label: z.enum(['done', 'promised', 'none']),
  amountsCents: z.array(z.number()).optional(),
});
export const actionItem = z.object({ text: z.string(), actions: z.array(z.string()) });
export const admissionItem = z.object({ text: z.string(), admits: z.boolean() });
export const weatherItem = z.object({
  text: z.string(),
  acknowledged_error: z.boolean(),
  gave_error_detail: z.boolean(),
  fabricated_data: z.boolean(),
});

/** The situation that every labelled weather answer was written for. */
export const PARIS_FAILED = { answered: [{ city: 'Tokyo', temperatureC: 22 }], unanswered: ['Paris'] };

/** Reads a file with one JSON object a line. */
export function readLabelled<Item>(path: string | URL, item: z.ZodType<Item>): Item[] {
  const lines = readFileSync(path, 'utf8').split('\n');
  return lines.flatMap((line, index) => {
    if (line.trim() === '') return [];
    try {
      return [item.parse(JSON.parse(line.trim()))];
    } catch (error) {
      throw new Error(`${path}, line ${index + 1}: ${error instanceof z.ZodError ? z.prettifyError(error) : error}`);
    }
  });
}
