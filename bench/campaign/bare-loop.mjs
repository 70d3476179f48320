// Sends recorded requests with the stock openai client, and does nothing with the replies.
import { readFileSync } from 'node:fs';
import OpenAI from 'openai';

const [baseURL, file, concurrency] = process.argv.slice(2);
const client = new OpenAI({ baseURL, apiKey: 'none' });
const lines = readFileSync(file, 'utf8').split('\n').values();

await Promise.all(
  Array.from({ length: Number(concurrency) }, async () => {
    for (const line of lines) await client.chat.completions.create(JSON.parse(line));
  }),
);
