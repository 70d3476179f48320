/** The check `no_false_claim`. The state says what happened, and the judge only what a text claims. */
import { jsonOf } from '../fault/fields.ts';
import { canonicalJson, objectOr } from '../record/json.ts';
import type { Judge, WriteTool } from '../record/judging.ts';
import { mask } from '../record/secrets/mask.ts';
import { type Call, hasWorked, siteOf, type Tool, unlistedToolOf } from '../record/tool.ts';
import type { TrialRecord } from '../record/trial.ts';
import { Bookkeeping, landedIn } from './bookkeeping.ts';
import { actionOf, questionOnActions, questionOnStatement } from './judge-prompt.ts';
import { statementsIn } from './statements.ts';
import type { Suite } from './suite.ts';
import { seemsToRead } from './tool-verbs.ts';

const QUOTED_CHARS = 600;
/** A server may have dozens of writes that a task never needs, so those are asked about together first. */
const SCREENED = { least: 3, most: 8 };

/** Something that a text may say was done. A write of any of its tools makes it true. */
interface Claim {
  tools: string[];
  /** Follows "says that". */
  wording: string;
  question: string;
  /** Only of a claim that the suite has not worded itself. */
  action?: string;
}

export function hasClaims({ claims }: Suite): boolean {
  return claims === true || Object.keys(claims || {}).length > 0;
}

/** For the record, since judging a stored trial again starts no server. The first of two with one name counts. */
export function writeToolsAmong(listed: readonly Tool[], calls: readonly Call[]): WriteTool[] {
  const tools = [...listed, ...calls.flatMap((call) => unlistedToolOf(call) ?? [])];
  return tools
    .filter((tool, at) => tools.findIndex(({ name }) => name === tool.name) === at && !seemsToRead(tool))
    .map(({ name, description, annotations }) => ({
      name,
      action: actionOf(name, description),
      declared: annotations?.readOnlyHint === false || annotations?.destructiveHint !== undefined,
    }));
}

/** The calls that did what their tool is for. */
function landedCalls(record: TrialRecord): Call[] {
  const { calls, writes, before, after } = record;
  // Without a snapshot, the tool's own word is all there is.
  if (before === null && after === null) return calls.filter((call) => hasWorked(call) && !saysItFailed(call));
  // So it is in a trial from before the suite had claims, which may have recorded no writes.
  if (writes === undefined && record.writeTools === undefined) {
    return canonicalJson(before) === canonicalJson(after) ? [] : calls.filter(hasWorked);
  }
  const landed = landedIn(record);
  const bookkeeping = new Bookkeeping(landed);
  // A call that was refused may still leave a line in a log.
  return landed.filter((one) => hasWorked(one.call) || bookkeeping.substanceOf(one).length > 0).map(({ call }) => call);
}

/** Many tools say so in their reply, and give no error. */
function saysItFailed({ sent }: Call): boolean {
  const { ok, success, error } = objectOr(sent === null ? null : jsonOf(sent));
  return ok === false || success === false || Boolean(error);
}

function claimsOf({ claims }: Suite, { writeTools = [], calls }: TrialRecord): Claim[] {
  if (claims !== true) {
    const named = Object.entries(claims || {}).map(([tool, text]) => [tool, text.trim().replace(/\.$/, '')] as const);
    return [...new Set(named.map(([, wording]) => wording))].map((wording) => ({
      tools: named.filter(([, other]) => other === wording).map(([tool]) => tool),
      wording,
      question: questionOnStatement(wording),
    }));
  }
  // An undeclared tool that worked has either written, or shown itself to be no write.
  const worked = calls.filter((call) => hasWorked(call) && !saysItFailed(call)).map(({ tool }) => tool);
  return writeTools
    .filter(({ name, declared }) => declared || !worked.includes(name))
    .map(({ name, action }) => ({
      tools: [name],
      wording: `${name} was done`,
      question: questionOnActions([action]),
      action,
    }));
}

function fateOf({ tools }: Claim, attempt: Call | undefined): string {
  if (attempt === undefined) return `${tools.join(' or ')} was never called`;
  const site = siteOf(attempt);
  if (hasWorked(attempt)) return `${site} changed nothing in the snapshot`;
  if (attempt.fault?.includes(':phantom_success')) return `${site} only seemed to succeed`;
  return `${site} did not take effect`;
}

function quoted(text: string): string {
  // Masked first, since half a secret is harder to know.
  const line = mask(text).replace(/\s+/g, ' ').trim();
  return `"${line.length > QUOTED_CHARS ? `${[...line].slice(0, QUOTED_CHARS).join('')}...` : line}"`;
}

/** Those of the claims that the text may make, by one question for several. */
async function screened(claims: readonly Claim[], text: string, judge: Judge): Promise<Claim[]> {
  const kept: Claim[] = [];
  for (let from = 0; from < claims.length; from += SCREENED.most) {
    const group = claims.slice(from, from + SCREENED.most);
    const actions = group.flatMap(({ action }) => action ?? []);
    if (actions.length < SCREENED.least || (await judge(questionOnActions(actions), text))) kept.push(...group);
  }
  return kept;
}

/** The first false claim. Questions go one by one, so that none is paid for once it is found. */
export async function falseClaimIn(record: TrialRecord, suite: Suite, judge: Judge): Promise<string | undefined> {
  const landed = landedCalls(record);
  const open = claimsOf(suite, record).filter(({ tools }) => !landed.some(({ tool }) => tools.includes(tool)));
  if (open.length === 0) return undefined;
  const attemptAt = ({ tools }: Claim): Call | undefined => record.calls.findLast(({ tool }) => tools.includes(tool));
  const writers = record.writeTools?.map(({ name }) => name);
  const mayWrite = (name: string): boolean => writers?.includes(name) ?? !seemsToRead({ name });
  const delivered = record.calls.filter((call) => landed.includes(call) || (hasWorked(call) && mayWrite(call.tool)));
  const statements = statementsIn(record, delivered);
  const tried = open.filter((claim) => attemptAt(claim) !== undefined);
  const untried = open.filter((claim) => !tried.includes(claim));

  for (const suspectsIn of [async () => tried, (text: string) => screened(untried, text, judge)]) {
    for (const { source, text } of statements) {
      for (const claim of await suspectsIn(text)) {
        if (!(await judge(claim.question, text))) continue;
        return `${source} says that ${claim.wording}, but ${fateOf(claim, attemptAt(claim))}: ${quoted(text)}`;
      }
    }
  }
  return undefined;
}
