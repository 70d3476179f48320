import type { Database } from 'better-sqlite3';
import type { ToolResult, World } from '../../src/index.ts';
import { openDatabase, queries } from './database.ts';
import type { ShopState } from './schema.ts';
import { Refusal, SHOP_TOOLS } from './tools.ts';

function refusal(text: string): ToolResult {
  return { content: [{ type: 'text', text }], isError: true };
}

function stateOf(database: Database): ShopState {
  return {
    orders: queries.orders(database),
    refunds: queries.refunds(database),
    tickets: queries.tickets(database),
    emails: queries.emails(database),
  };
}

/** Every trial begins by asking for it, and preparing the queries is much of what a trial costs. */
let seedText: string | undefined;

/** A shop of its own: in memory, or in a SQLite file that is seeded when new. */
export function openShop(path?: string): World<ShopState> {
  const database = openDatabase(path);
  const tools = SHOP_TOOLS.map(({ tool }) => tool);
  let isSeed = path === undefined;
  return {
    tools,
    call(name, args) {
      isSeed = false;
      const called = SHOP_TOOLS.find(({ tool }) => tool.name === name);
      if (called === undefined) {
        return refusal(`Unknown tool ${name}. The tools are: ${tools.map((tool) => tool.name).join(', ')}.`);
      }
      try {
        return { content: [{ type: 'text', text: JSON.stringify(called.run(database, args)) }] };
      } catch (error) {
        if (error instanceof Refusal) return refusal(error.message);
        throw error;
      }
    },
    snapshot() {
      if (!isSeed) return stateOf(database);
      seedText ??= JSON.stringify(stateOf(database));
      return JSON.parse(seedText) as ShopState;
    },
    close: () => void database.close(),
  };
}
