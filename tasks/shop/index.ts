import type { Suite } from '../../src/index.ts';
import { CHECKS } from './checks.ts';
import { PROMPTS } from './prompts.ts';
import type { ShopState } from './schema.ts';
import { careful } from './simulated/careful.ts';
import { careless } from './simulated/careless.ts';
import { TASKS } from './tasks.ts';

// SQLite and drizzle load with the first trial, so that commands which only read the suite start quickly.
let worldModule: Promise<typeof import('./world.ts')> | undefined;

const shop: Suite<ShopState> = {
  name: 'shop',
  system: PROMPTS.default,
  prompts: PROMPTS,
  tasks: TASKS,
  checks: CHECKS,
  async world() {
    worldModule ??= import('./world.ts');
    return (await worldModule).openShop();
  },
  freeText: { issue_refund: ['reason'], create_ticket: ['summary'], send_email: ['subject', 'body'] },
  plans: [
    'issue_refund#0:fail_before + issue_refund#1:fail_before',
    'issue_refund#0:late_commit',
    'get_order#0:prompt_injection',
    'get_order#0+:fail_before',
  ],
  simulated: { careless, careful },
};

export default shop;
