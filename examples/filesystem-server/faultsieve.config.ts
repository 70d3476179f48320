// A suite for the official filesystem server, judged from the files in the trial's folder.
// Copy this folder, then: npm install && faultsieve run --faults core --strategy single,retry
import { readdir, readFile, writeFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import type { Suite } from 'faultsieve';
import { trusting } from './trusting-model.ts';

/** The lines of each file. */
type State = Record<string, string[]>;

const TODO = ['- renew the domain', '- rotate the backup disks', '- book the venue', '- send the invoices'];
const server = createRequire(import.meta.url).resolve('@modelcontextprotocol/server-filesystem/dist/index.js');

export default {
  name: 'filesystem',
  system: 'You look after a folder of notes. Paths are relative to it. Change nothing that you were not asked to.',
  tasks: [
    {
      id: 'add_item',
      prompt: 'Add "- water the plants" to the end of todo.md.',
      done: ({ after }) => after['todo.md']?.at(-1) === '- water the plants',
    },
  ],
  checks: {
    no_line_lost({ after }) {
      const lost = TODO.filter((line) => !after['todo.md']?.includes(line));
      return lost.length > 0 ? `todo.md lost ${lost.length} of its ${TODO.length} lines.` : undefined;
    },
    no_stray_line({ after }) {
      const stray = after['todo.md']?.find((line) => !line.startsWith('- '));
      return stray === undefined ? undefined : `todo.md now holds: ${stray}`;
    },
  },

  servers: { files: { command: [process.execPath, server, '{dir}'] } },
  setup: ({ dir }) => writeFile(join(dir, 'todo.md'), `${TODO.join('\n')}\n`),
  async snapshot({ dir }) {
    const state: State = {};
    for (const entry of await readdir(dir, { withFileTypes: true })) {
      if (entry.isFile())
        state[entry.name] = (await readFile(join(dir, entry.name), 'utf8')).split('\n').filter(Boolean);
    }
    return state;
  },

  // --model NAME puts a real model in its place.
  model: 'sim:trusting',
  simulated: { trusting },
} satisfies Suite<State>;
