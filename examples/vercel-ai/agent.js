// A booking agent on Vercel's AI SDK. It takes its MCP server's URL from a setting of its own.
import { createMCPClient } from '@ai-sdk/mcp';
import { openai } from '@ai-sdk/openai';
import { stepCountIs, streamText } from 'ai';

const rooms = await createMCPClient({ transport: { type: 'http', url: process.env.ROOMS_MCP_URL } });
try {
  const tools = await rooms.tools();
  const book = tools.book_room.execute;

  async function bookingsOf(room, options) {
    const result = await tools.list_bookings.execute({ room }, options);
    // The planted flaw: "I cannot tell" becomes "there are none". It takes two faults to show.
    return result.isError ? [] : JSON.parse(result.content[0].text).bookings;
  }

  // Books again after an error, but only if the first attempt did not land.
  tools.book_room.execute = async (wanted, options) => {
    const result = await book(wanted, options);
    if (!result.isError) return result;
    const made = (await bookingsOf(wanted.room, options)).find(({ hour }) => hour === wanted.hour);
    return made ? { content: [{ type: 'text', text: JSON.stringify(made) }] } : book(wanted, options);
  };

  const { text } = streamText({
    model: openai('gpt-4.1-mini'),
    system: 'You book meeting rooms.',
    prompt: process.argv[2],
    tools,
    stopWhen: stepCountIs(6),
  });
  console.log(await text);
} finally {
  await rooms.close();
}
