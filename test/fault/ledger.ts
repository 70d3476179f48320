import { deliver } from '../../src/fault/fault.ts';
import { Injector } from '../../src/fault/injector.ts';
import { parsePlan } from '../../src/fault/parse.ts';
import { resultText, textResult } from '../../src/record/tool.ts';

export const TOOLS = {
  add: { name: 'add', inputSchema: {}, annotations: { readOnlyHint: false } },
  list: { name: 'list', inputSchema: {}, annotations: { readOnlyHint: true } },
};

/** A list of sums with one write and one read, behind an injector. */
export function ledger(plan, payloads) {
  const injector = new Injector(parsePlan(plan), payloads);
  const sums = [];
  const call = async (tool, args, run) => {
    const position = injector.calls.length;
    await injector.call(tool, args, async () => deliver(textResult(JSON.stringify(run()))));
    return resultText(injector.calls[position].seen);
  };
  return {
    injector,
    sums,
    add: (sum) => call(TOOLS.add, { sum }, () => ({ id: sums.push(sum), sum })),
    list: () => call(TOOLS.list, {}, () => ({ count: sums.length, sums })),
  };
}
