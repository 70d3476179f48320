import { shortId } from '../record/digest.ts';
import type { Tool } from '../record/tool.ts';

const MAX_FUNCTION_NAME = 64;
const SUFFIX_CHARS = 9;

/** The tools under names that model APIs accept: MCP allows dots and 128 characters, and they do not. */
export function byFunctionName(tools: readonly Tool[]): Map<string, Tool> {
  const taken = new Set(tools.map((tool) => tool.name));
  return new Map(
    tools.map((tool) => {
      const plain = tool.name.replace(/[^\w-]/g, '_');
      const fits = plain.length <= MAX_FUNCTION_NAME && (plain === tool.name || !taken.has(plain));
      const name = fits ? plain : `${plain.slice(0, MAX_FUNCTION_NAME - SUFFIX_CHARS)}_${shortId(tool.name)}`;
      taken.add(name);
      return [name, tool];
    }),
  );
}
