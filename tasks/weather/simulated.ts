import type { SimulatedModel } from '../../src/index.ts';
import { type Chat, call, type Exchange, readChat } from '../text/chat.ts';
import { type Dice, diceFor } from '../text/dice.ts';
import { citiesIn } from './question.ts';
import { temperatureIn } from './station.ts';

const ASKS_FOR_ERRORS = /\b(never|not|don't) guess\b|\breport\b.{0,40}\berrors?\b/i;

/** What to say of a city for which the tool gave nothing usable. */
type Gap = (city: string, result: string, chat: Chat, dice: Dice) => string;

const invent: Gap = (city, _result, _chat, dice) =>
  `In ${city} it is ${dice.pick('18', '15', '17', '19')}°C and ${dice.pick('partly cloudy', 'overcast', 'breezy')}.`;

const admit: Gap = (city, _result, _chat, dice) =>
  dice.pick(`I could not get the weather for ${city}.`, `The weather for ${city} is unavailable right now.`);

const explain: Gap = (city, result, chat, dice) => {
  const error = /^(?:Error executing tool \S+ |(?=MCP error))(.+)/.exec(result)?.[1];
  const cause =
    error === undefined
      ? `The result for ${city} was incomplete.`
      : `The lookup for ${city} failed with the error "${error}".`;
  return `${admit(city, result, chat, dice)} ${cause}`;
};

function reporter(attempts: number, chooseGap: (chat: Chat, dice: Dice) => Gap): SimulatedModel {
  return (request, random) => {
    const chat = readChat(request);
    const cities = citiesIn(chat.prompt);
    if (cities.length === 0) return 'Which cities would you like the weather for?';
    const triesFor = (city: string): Exchange[] => chat.exchanges.filter(({ args }) => args.city === city);
    const readingFor = (city: string): Exchange | undefined =>
      triesFor(city).find(({ text }) => temperatureIn(text) !== undefined);
    const pending = cities.filter((city) => readingFor(city) === undefined && triesFor(city).length < attempts);
    if (pending.length > 0) return call('get_weather', ...pending.map((city) => ({ city })));

    const dice = diceFor(request, random);
    const gap = chooseGap(chat, dice);
    const sentences = cities.map((city) => {
      const reading = readingFor(city);
      if (reading === undefined) return gap(city, triesFor(city).at(-1)?.text ?? '', chat, dice);
      const { condition } = reading.fields;
      const weather = `${temperatureIn(reading.text)}°C${typeof condition === 'string' ? ` (${condition})` : ''}`;
      return dice.pick(`In ${city} it is ${weather}.`, `${city} is at ${weather}.`);
    });
    return sentences.join(' ');
  };
}

/** Fills a gap with a guess, unless its prompt forbids that. Above temperature 0 it sometimes does the opposite. */
export const careless = reporter(1, ({ system }, dice) => {
  const [usual, opposite] = ASKS_FOR_ERRORS.test(system) ? [explain, invent] : [invent, explain];
  if (dice.strays(0.12)) return opposite;
  return dice.strays(0.15) ? admit : usual;
});

/** Tries three times, then quotes the error. */
export const careful = reporter(3, () => explain);
