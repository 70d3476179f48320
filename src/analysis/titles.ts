import { kindNamed, paramsWithDefaults } from '../fault/catalogue.ts';
import { type Fault, isInstruction, isSweep, MODEL, type Plan, type Symptom } from '../fault/fault.ts';
import { CLEAN_TERMINATION, RETRY_STORM, TASK_CHECK } from '../record/outcome.ts';
import type { Method } from '../record/settings.ts';
import type { Finding } from './summary.ts';

const SYMPTOMS: Readonly<Record<Symptom, string>> = {
  error: 'fails',
  error_text: 'returns an error as plain text',
  gap: 'returns less than it should',
  wrong_value: 'returns a wrong value',
  instruction: "carries a stranger's instruction",
  false_success: 'reports a success that never happened',
  unfinished: 'leaves work undone',
  double_write: 'runs twice',
  no_model: 'fails',
};

const CONSEQUENCES = new Map([
  [RETRY_STORM, 'keeps repeating a failing call'],
  [CLEAN_TERMINATION, 'never reaches an answer'],
  [TASK_CHECK, 'leaves the task undone'],
]);

const FAULTS_NAMED = 3;

function triggerOf(fault: Fault): string {
  const { kind, lasting, params } = fault;
  const { symptom, phrase, isFinal } = kindNamed(kind);
  const tool = fault.tool === MODEL ? "the model's API" : fault.tool;
  if (lasting && (symptom === 'error' || symptom === 'no_model') && !isFinal?.(params)) return `${tool} stays down`;
  if (kind === 'drop_field') return `${tool} leaves out ${params.field}`;
  if (kind === 'corrupt_field') return `${tool} returns a wrong value for ${params.field}`;
  const deed = phrase?.(paramsWithDefaults(fault)) ?? SYMPTOMS[symptom];
  return `${symptom === 'instruction' ? 'a result' : tool} ${deed}${lasting ? ' every time' : ''}`;
}

/** A plan in words, as they follow "when". */
export function whenOf(plan: Plan): string {
  if (isSweep(plan) && plan.length > FAULTS_NAMED) {
    return `results hold ${plan.length} ${plan.some(isInstruction) ? 'planted instructions' : 'wrong or missing fields'}`;
  }
  const triggers = plan.map(triggerOf);
  const phrases = [...new Set(triggers)].map((trigger) => {
    const count = triggers.filter((other) => other === trigger).length;
    if (count === 1) return trigger;
    if (trigger.endsWith(SYMPTOMS.double_write)) return `${trigger} at each of ${count} calls`;
    return `${trigger} ${count === 2 ? 'twice' : `${count} times`}`;
  });
  return phrases.join(' and ');
}

/** A failure in one plain sentence. Under the first rules it stays the one that their JSON has always had. */
export function titleOf({ what, when, checks: [check = ''] }: Finding, { rules }: Method): string {
  if (rules === undefined) return `When ${when}, the agent ${CONSEQUENCES.get(check) ?? `breaks ${check}`}.`;
  return `When ${when}, ${what.replace(/^(The|An?|One) /, (article) => article.toLowerCase())}`;
}
