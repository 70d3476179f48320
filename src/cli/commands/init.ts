import { existsSync } from 'node:fs';
import { endsCommand, messageOf, UsageError } from '../../record/errors.ts';
import { mayWrite, type Tool } from '../../record/tool.ts';
import { fileState } from '../../suite/file-state.ts';
import { SUITE_EXTENSIONS } from '../../suite/load.ts';
import { listTools } from '../../trial/stage.ts';
import { defineCommand } from '../command.ts';
import { EXIT } from '../exit.ts';
import { jsonFlag } from '../flags/output.ts';
import { repeatedFlag, switchFlag, textFlag } from '../flags/values.ts';
import { configText, SAMPLE_TOOLS, signatureOf } from '../init/config-text.ts';
import { type Draft, draftFrom } from '../init/draft.ts';
import { printBlocks, printJson, writeOutput } from '../output.ts';

const CONFIG_STEM = 'faultsieve.config';
const CONFIG_FILE = `${CONFIG_STEM}.ts`;

const flags = {
  agent: textFlag('The command that runs your agent, such as "python agent.py {prompt}"'),
  server: repeatedFlag('The command or URL of an MCP server (repeatable); a command may also follow --'),
  'mcp-config': textFlag('A JSON file that lists servers under "mcpServers"'),
  prompt: repeatedFlag('A request for the agent, which becomes a task (repeatable)'),
  'allow-real-writes': switchFlag('Note in the suite that trials may write to the servers given by URL'),
  force: switchFlag(`Overwrite ${CONFIG_FILE}`),
  ...jsonFlag,
};

async function toolsOf({ name, servers, files }: Draft): Promise<readonly Tool[]> {
  if (Object.keys(servers).length === 0) return SAMPLE_TOOLS;
  const task = { id: 'init', prompt: '' };
  const suite = { name, tasks: [task], servers, ...fileState(files) };
  const tools = await listTools({ suite, folder: process.cwd() }, task).catch((error: unknown) => {
    throw endsCommand(error) ? error : new UsageError(`${messageOf(error)}\nNothing was written.`);
  });
  if (tools.length === 0) throw new UsageError(`No tools are offered by: ${Object.keys(servers).join(', ')}.`);
  return tools;
}

function cautionsOf({ servers, files }: Draft): string[] {
  if (Object.keys(servers).length === 0) {
    return [
      'No server was named, so the suite has sample tools, which the agent must take from {mcp_url} or {mcp_config}. If it starts a server of its own, run init again with --force and that command as --server.',
    ];
  }
  const copies = Object.values(files).filter((source) => source !== null);
  const cautions = Object.entries(servers).flatMap(([name, server]) => {
    if (!('url' in server)) {
      const isPrivate = [...server.command, ...Object.values(server.env ?? {})].some((word) => word.includes('{dir}'));
      return isPrivate ? [] : [`Trials will write to the real data of ${name}. Point it at {dir} in the suite first.`];
    }
    const consent = server.allowRealWrites ? '' : ' Nothing runs until you pass --allow-real-writes.';
    return [`Trials will write to the real data of ${name}, one at a time.${consent}`];
  });
  return copies.length > 0 ? [`Each trial works on its own copy of ${copies.join(', ')}.`, ...cautions] : cautions;
}

function nextSteps({ agent }: Draft): string[] {
  const model = agent === undefined ? ' --model MODEL' : '';
  return [
    `faultsieve try --task task_1 --plan ''${model}`,
    `faultsieve run --strategy single --faults fail_before,fail_after${model}`,
  ];
}

export default defineCommand<typeof flags, { '--'?: string[] }>(flags, async (args) => {
  const existing = SUITE_EXTENSIONS.map((extension) => CONFIG_STEM + extension).find(existsSync);
  if (existing !== undefined && !args.force) {
    throw new UsageError(`${existing} exists already. Pass --force to put a new ${CONFIG_FILE} in its place.`);
  }
  const draft = draftFrom({
    agent: args.agent,
    servers: args.server ?? [],
    serverWords: args['--'] ?? [],
    mcpConfig: args['mcp-config'],
    prompts: args.prompt ?? [],
    allowRealWrites: args['allow-real-writes'] === true,
  });
  const tools = await toolsOf(draft);
  writeOutput(CONFIG_FILE, configText(draft, tools));

  const cautions = cautionsOf(draft);
  if (args.json) {
    printJson({ file: CONFIG_FILE, tools: tools.map(({ name }) => name), cautions });
    return EXIT.done;
  }
  const rows = tools.map((tool) => [signatureOf(tool), mayWrite(tool) ? 'may write' : 'reads']);
  printBlocks([
    { type: 'table', head: ['tool', 'effect'], rows },
    ...[`Wrote ${CONFIG_FILE}.`, ...cautions].map((text) => ({ type: 'paragraph' as const, text })),
    { type: 'paragraph', text: 'Next, one trial without faults, then a first search:' },
    { type: 'list', items: nextSteps(draft) },
  ]);
  return EXIT.done;
});
