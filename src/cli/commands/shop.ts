import { once } from 'node:events';
import { openShop } from '../../../tasks/shop/world.ts';
import { serveTools } from '../../mcp/sdk-server.ts';
import { messageOf, UsageError } from '../../record/errors.ts';
import { defineCommand } from '../command.ts';
import { EXIT } from '../exit.ts';
import { textFlag } from '../flags/values.ts';
import { tell } from '../output.ts';

const flags = { db: textFlag('Keep the shop in this SQLite file, which is seeded when new [default: in memory]') };

function open(path: string | undefined): ReturnType<typeof openShop> {
  try {
    return openShop(path);
  } catch (error) {
    throw new UsageError(messageOf(error));
  }
}

export default defineCommand(flags, async ({ db }) => {
  const shop = open(db);
  serveTools('shop', shop, (error) => tell(`faultsieve: ${error.message}`));
  // Nothing is left to do once stdin has closed and the last reply is out.
  await once(process, 'beforeExit');
  await shop.close?.();
  return EXIT.done;
});
