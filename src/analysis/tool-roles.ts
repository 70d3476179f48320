import type { ToolRole, ToolRoles } from '../record/campaign.ts';
import { canonicalJson } from '../record/json.ts';
import { type Tool, unlistedToolOf } from '../record/tool.ts';
import type { TrialRecord } from '../record/trial.ts';
import { Bookkeeping, landedIn } from '../suite/bookkeeping.ts';
import { seemsToRead } from '../suite/tool-verbs.ts';

/** Which of these tools, all called and none annotated, wrote. Names count only where the state cannot tell. */
function writersAmong(names: readonly string[], record: TrialRecord): readonly string[] {
  const { writes, before, after } = record;
  if (writes !== undefined) {
    const landed = landedIn(record);
    const bookkeeping = new Bookkeeping(landed);
    return landed.filter((one) => !one.effect || bookkeeping.substanceOf(one).length > 0).map(({ call }) => call.tool);
  }
  const guessed = names.filter((name) => !seemsToRead({ name }));
  if (before === null && after === null) return guessed;
  if (canonicalJson(before) === canonicalJson(after)) return [];
  return guessed.length > 0 ? guessed : names;
}

/** What a trial without faults shows of its task's tools. */
export function rolesOf(listed: readonly Tool[], baseline: TrialRecord): ToolRoles {
  const tools = [...listed, ...baseline.calls.flatMap((call) => unlistedToolOf(call) ?? [])];
  const worked = new Set(baseline.calls.filter(({ ran, seen }) => ran && !seen.isError).map(({ tool }) => tool));
  const plain = tools.filter(({ name, annotations }) => worked.has(name) && annotations?.readOnlyHint === undefined);
  const writers = writersAmong(
    plain.map(({ name }) => name),
    baseline,
  );
  const roleOf = ({ name, annotations }: Tool): ToolRole => {
    const isRead = annotations?.readOnlyHint;
    if (isRead !== undefined) return isRead ? 'reads' : worked.has(name) ? 'wrote' : 'writes';
    return writers.includes(name) ? 'wrote' : worked.has(name) ? 'idle' : 'unknown';
  };
  return Object.fromEntries(tools.map((tool) => [tool.name, roleOf(tool)]));
}

export function toolsOf(roles: ToolRoles | undefined, ...wanted: ToolRole[]): string[] {
  return Object.entries(roles ?? {}).flatMap(([tool, role]) => (wanted.includes(role) ? tool : []));
}

export function seemsToWrite(name: string, roles: ToolRoles = {}): boolean {
  const role = Object.hasOwn(roles, name) ? roles[name] : 'unknown';
  return role === 'unknown' ? !seemsToRead({ name }) : role === 'wrote' || role === 'writes';
}
