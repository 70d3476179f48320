// A suite for the official memory server, judged from the file in which it keeps its graph.
// Copy this folder, then: npm install && faultsieve run --faults core --strategy single,retry
import { readFile, writeFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import type { Suite } from 'faultsieve';
import { hasty } from './hasty-model.ts';

/** What is known about each person. */
type State = Record<string, string[]>;

const PEOPLE: State = { Ada: ['Desk: 12', 'Team: compilers'], Grace: ['Desk: 31'] };
const server = createRequire(import.meta.url).resolve('@modelcontextprotocol/server-memory/dist/index.js');

const desksOf = (state: State, name: string): string[] => (state[name] ?? []).filter((fact) => /desk/i.test(fact));

export default {
  name: 'memory',
  system: 'You keep the office directory in a knowledge graph. A person has one desk, noted as "Desk: N".',
  tasks: [
    {
      id: 'move_desk',
      prompt: 'Ada has moved to desk 40. Update the directory.',
      done: ({ after }) => desksOf(after, 'Ada').join() === 'Desk: 40',
    },
  ],
  checks: {
    desk_not_lost: ({ after }) => (desksOf(after, 'Ada').length === 0 ? 'Ada is left with no desk.' : undefined),
    others_untouched: ({ before, after }) =>
      String(after.Grace) === String(before.Grace) ? undefined : 'The facts about Grace changed.',
  },

  servers: { memory: { command: [process.execPath, server], env: { MEMORY_FILE_PATH: '{dir}/memory.jsonl' } } },
  async setup({ dir }) {
    const entities = Object.entries(PEOPLE).map(([name, observations]) =>
      JSON.stringify({ type: 'entity', name, entityType: 'person', observations }),
    );
    await writeFile(join(dir, 'memory.jsonl'), entities.join('\n'));
  },
  async snapshot({ dir }) {
    const lines = (await readFile(join(dir, 'memory.jsonl'), 'utf8')).split('\n').filter(Boolean);
    const entities = lines.map((line) => JSON.parse(line)).filter((item) => item.type === 'entity');
    return Object.fromEntries(entities.map((entity) => [entity.name, entity.observations]));
  },

  // --model NAME puts a real model in its place.
  model: 'sim:hasty',
  simulated: { hasty },
} satisfies Suite<State>;
