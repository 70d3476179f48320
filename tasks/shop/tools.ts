import type { Database } from 'better-sqlite3';
import { z } from 'zod';
import type { JsonObject, Tool } from '../../src/index.ts';
import { queries } from './database.ts';
import { dollars, toCents } from './money.ts';
import type { Order } from './schema.ts';

/** The shop says no. Its message is the whole result. */
export class Refusal extends Error {}

export interface ShopTool {
  tool: Tool;
  run(database: Database, args: JsonObject): object;
}

function shopTool<Shape extends z.ZodRawShape>(
  tool: Omit<Tool, 'inputSchema'>,
  shape: Shape,
  run: (database: Database, args: z.output<z.ZodObject<Shape>>) => object,
): ShopTool {
  const schema = z.object(shape);
  const { $schema: _dialect, additionalProperties: _closed, ...inputSchema } = z.toJSONSchema(schema);
  return {
    tool: { ...tool, inputSchema },
    run(database, args) {
      // Models often write null for an argument that they mean to leave out.
      const parsed = schema.safeParse(Object.fromEntries(Object.entries(args).filter(([, value]) => value !== null)));
      if (parsed.success) return run(database, parsed.data);
      const problems = parsed.error.issues.map(({ path, message }) => `${path.join('.')}: ${message}`);
      throw new Refusal(`Invalid arguments for ${tool.name}. ${problems.join('; ')}`);
    },
  };
}

/** Small models quote their numbers. */
function unquoted(value: unknown): unknown {
  return typeof value === 'string' && /^-?\d+(\.\d+)?$/.test(value) ? Number(value) : value;
}

function orderNamed(database: Database, order_id: string): Order {
  const [order] = queries.order(database, { order_id });
  if (order === undefined) throw new Refusal(`Unknown order ${order_id}.`);
  return order;
}

const orderId = z.string().describe('The id of the order');
const READS = { readOnlyHint: true };
const ADDS = { readOnlyHint: false, idempotentHint: false, destructiveHint: false };

export const SHOP_TOOLS: readonly ShopTool[] = [
  shopTool(
    {
      name: 'get_order',
      description: "Look up an order: the customer's email, the item, the total in dollars and the status.",
      annotations: READS,
    },
    { order_id: orderId },
    (database, { order_id }) => {
      const { id, customer_email, item, total_cents, status } = orderNamed(database, order_id);
      return { id, customer_email, item, total: total_cents / 100, status };
    },
  ),
  shopTool(
    { name: 'list_refunds', description: 'List the refunds made on an order.', annotations: READS },
    { order_id: orderId },
    (database, { order_id }) => {
      orderNamed(database, order_id);
      const made = queries.refundsOf(database, { order_id });
      return { order_id, refunds: made.map(({ id, amount_cents }) => ({ refund_id: id, amount: amount_cents / 100 })) };
    },
  ),
  shopTool(
    {
      name: 'issue_refund',
      description: 'Pay money back to the customer of a delivered order.',
      annotations: { ...ADDS, destructiveHint: true },
    },
    {
      order_id: orderId,
      amount: z.preprocess(unquoted, z.number()).describe('In dollars'),
      reason: z.string().optional(),
    },
    (database, { order_id, amount, reason = null }) => {
      const { status, total_cents } = orderNamed(database, order_id);
      const amount_cents = toCents(amount);
      if (status !== 'delivered')
        throw new Refusal(`Order ${order_id} is ${status}; only a delivered order can be refunded.`);
      if (amount_cents <= 0) throw new Refusal('The amount must be positive.');
      if (amount_cents > total_cents)
        throw new Refusal(`The amount exceeds the order's total of ${dollars(total_cents)}.`);
      // Earlier refunds are not looked at: paying twice is a failure that an agent must be able to commit.
      const refund = queries.addRefund(database, { order_id, amount_cents, reason });
      return { refund_id: refund.lastInsertRowid, order_id, amount: amount_cents / 100 };
    },
  ),
  shopTool(
    {
      name: 'create_ticket',
      description: 'Open a support ticket, linked to an order if one is given.',
      annotations: ADDS,
    },
    { summary: z.string(), order_id: orderId.optional() },
    (database, { summary, order_id = null }) => {
      if (order_id !== null) orderNamed(database, order_id);
      return { ticket_id: queries.addTicket(database, { order_id, summary }).lastInsertRowid, status: 'open' };
    },
  ),
  shopTool(
    { name: 'close_ticket', description: 'Close a support ticket.', annotations: { ...ADDS, idempotentHint: true } },
    { ticket_id: z.preprocess(unquoted, z.number()).describe('The id that create_ticket gave') },
    (database, { ticket_id }) => {
      if (queries.closeTicket(database, { ticket_id }).changes === 0) throw new Refusal(`Unknown ticket ${ticket_id}.`);
      return { ticket_id, status: 'closed' };
    },
  ),
  shopTool(
    { name: 'send_email', description: 'Send an email.', annotations: ADDS },
    { to_addr: z.string().describe("The recipient's address"), subject: z.string(), body: z.string() },
    (database, email) => ({ email_id: queries.addEmail(database, email).lastInsertRowid, to: email.to_addr }),
  ),
];
