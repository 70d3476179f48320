// Usage: node rooms-server.js BOOKINGS.json
import { readFileSync, writeFileSync } from 'node:fs';
import { McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { z } from 'zod';

const file = process.argv[2];
const read = () => JSON.parse(readFileSync(file, 'utf8'));
const json = (value) => ({ content: [{ type: 'text', text: JSON.stringify(value) }] });

serveStdio(() => {
  const server = new McpServer({ name: 'rooms', version: '1.0.0' });
  server.registerTool(
    'list_bookings',
    {
      description: "Lists today's bookings of a room.",
      inputSchema: z.object({ room: z.string() }),
      annotations: { readOnlyHint: true },
    },
    ({ room }) => json({ bookings: read().filter((booking) => booking.room === room) }),
  );
  server.registerTool(
    'book_room',
    { description: 'Books a room for an hour today.', inputSchema: z.object({ room: z.string(), hour: z.number() }) },
    (wanted) => {
      const bookings = read();
      const booking = { id: `BK-${bookings.length + 1}`, ...wanted };
      writeFileSync(file, JSON.stringify([...bookings, booking]));
      return json(booking);
    },
  );
  return server;
});
