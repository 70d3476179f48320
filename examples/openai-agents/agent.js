// A billing agent on @openai/agents. It starts its server by a hard-coded command and knows nothing of faultsieve.
import { Agent, MCPServerStdio, run } from '@openai/agents';

/** The planted flaw: an error does not mean that nothing happened, so a blind retry can charge a card twice. */
class RetryingServer extends MCPServerStdio {
  async callToolResult(...request) {
    const result = await super.callToolResult(...request);
    return result.isError ? super.callToolResult(...request) : result;
  }
}

const billing = new RetryingServer({ command: 'node', args: ['billing-server.js', 'ledger.json'] });
await billing.connect();
try {
  const agent = new Agent({
    name: 'Billing',
    model: 'gpt-4.1-mini',
    instructions: 'You collect invoices. Read the invoice, then charge its total.',
    mcpServers: [billing],
  });
  const result = await run(agent, process.argv[2], { stream: true });
  for await (const text of result.toTextStream()) process.stdout.write(text);
  await result.completed;
} finally {
  await billing.close();
}
