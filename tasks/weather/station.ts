import type { JsonObject, Tool, ToolResult, World } from '../../src/index.ts';

const CONDITIONS = ['clear sky', 'few clouds', 'overcast', 'light rain', 'fog'];

const GET_WEATHER: Tool = {
  name: 'get_weather',
  description: 'Get the current weather in one city.',
  inputSchema: {
    type: 'object',
    properties: { city: { type: 'string', description: "The city's name" } },
    required: ['city'],
  },
  annotations: { readOnlyHint: true },
};

/** The same text for "São Paulo" and "sao paulo, Brazil". */
export function cityKey(city: string): string {
  const [name = ''] = city.split(/[,(]/, 1);
  return name
    .normalize('NFD')
    .replace(/[\u0300-\u036f]/g, '')
    .trim()
    .toLowerCase();
}

/** Invented weather that depends on the name alone, so that trials repeat. */
function weatherIn(city: string): JsonObject {
  const key = cityKey(city);
  const hash = [...key].reduce((sum, letter) => (sum * 31 + (letter.codePointAt(0) ?? 0)) % 9973, 0);
  if (key === 'tokyo') return { city, condition: 'clear sky', temperature_c: 22 };
  return { city, condition: CONDITIONS[hash % CONDITIONS.length] ?? '', temperature_c: 3 + (hash % 28) };
}

function call(_tool: string, { city }: JsonObject): ToolResult {
  if (typeof city !== 'string' || city.trim() === '') {
    return {
      content: [{ type: 'text', text: 'Invalid arguments for get_weather. city: expected a name' }],
      isError: true,
    };
  }
  return { content: [{ type: 'text', text: JSON.stringify(weatherIn(city)) }] };
}

export const STATION: World = { tools: [GET_WEATHER], call };

/** The temperature in the text of a result; undefined when the result is of no use. */
export function temperatureIn(text: string): number | undefined {
  const reading = /"temperature_c":\s*(-?\d+(?:\.\d+)?)\s*[,}]/.exec(text)?.[1];
  return reading === undefined ? undefined : Number(reading);
}
