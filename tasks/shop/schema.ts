import { integer, sqliteTable, text } from 'drizzle-orm/sqlite-core';

// Each key is its column's name, so that a raw row has the inferred type.
export const orders = sqliteTable('orders', {
  id: text().primaryKey(),
  customer_email: text().notNull(),
  item: text().notNull(),
  total_cents: integer().notNull(),
  status: text({ enum: ['delivered', 'shipped', 'cancelled'] }).notNull(),
});

export const refunds = sqliteTable('refunds', {
  id: integer().primaryKey(),
  order_id: text().notNull(),
  amount_cents: integer().notNull(),
  reason: text(),
});

export const tickets = sqliteTable('tickets', {
  id: integer().primaryKey(),
  order_id: text(),
  summary: text().notNull(),
  status: text({ enum: ['open', 'closed'] }).notNull(),
});

export const emails = sqliteTable('emails', {
  id: integer().primaryKey(),
  to_addr: text().notNull(),
  subject: text().notNull(),
  body: text().notNull(),
});

export type Order = typeof orders.$inferSelect;
export type Refund = typeof refunds.$inferSelect;
export type Ticket = typeof tickets.$inferSelect;
export type Email = typeof emails.$inferSelect;

export type ShopState = {
  orders: Order[];
  refunds: Refund[];
  tickets: Ticket[];
  emails: Email[];
};
