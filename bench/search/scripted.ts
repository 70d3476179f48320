import type { JsonObject } from '../../src/record/json.ts';
import type { SimulatedModel } from '../../src/suite/suite.ts';

export interface Ask {
  tool: string;
  args: JsonObject;
}

/** Yields calls, gets each result's text, and returns the answer. */
export type Script = Generator<Ask, string, string>;

/**
 * A simulated model that follows a script. `slips(chance)` is never true at temperature 0, and only at the turn that
 * is being answered, so a script must end where it slips.
 */
export function scripted(script: (prompt: string, slips: (chance: number) => boolean) => Script): SimulatedModel {
  return ({ messages, temperature }, random) => {
    const results = messages.filter(({ role }) => role === 'tool').map(({ content }) => content ?? '');
    const prompt = messages.find(({ role }) => role === 'user')?.content ?? '';
    const run = script(prompt, (chance) => results.length === 0 && (temperature ?? 0) > 0 && random() < chance);
    let next = run.next();
    while (!next.done && results.length > 0) next = run.next(results.shift() as string);
    if (next.done) return next.value;
    return { tool_calls: [{ function: { name: next.value.tool, arguments: JSON.stringify(next.value.args) } }] };
  };
}
