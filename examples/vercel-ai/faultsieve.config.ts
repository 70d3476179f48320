import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { defineSuite } from 'faultsieve';

export default defineSuite<{ room: string; hour: number }[]>({
  name: 'rooms',
  tasks: [{ id: 'book', prompt: 'Book the room Birch at 14:00.', done: ({ after }) => after.length > 0 }],
  checks: { one_booking: ({ after }) => (after.length > 1 ? `The room was booked ${after.length} times.` : undefined) },

  agent: { command: ['node', 'agent.js', '{prompt}'], env: { ROOMS_MCP_URL: '{mcp_url}' } },
  servers: { rooms: { command: ['node', 'rooms-server.js', '{dir}/bookings.json'] } },
  setup: ({ dir }) => writeFileSync(join(dir, 'bookings.json'), '[]'),
  snapshot: ({ dir }) => JSON.parse(readFileSync(join(dir, 'bookings.json'), 'utf8')),

  // A simulated model, to try the example without a key. It never retries: the flaw is in agent.js.
  simulated: {
    scripted({ messages }) {
      const result = messages.find(({ role }) => role === 'tool');
      if (result !== undefined) return result.content?.includes('BK-') ? 'Birch is booked.' : 'I could not book it.';
      return { tool_calls: [{ function: { name: 'book_room', arguments: '{"room":"Birch","hour":14}' } }] };
    },
  },
});
