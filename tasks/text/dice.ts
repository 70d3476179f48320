import type { ChatRequest } from '../../src/index.ts';

/** The temperature from which the stated rates hold in full. */
const FULL_TEMPERATURE = 0.7;

/** A simulated model's only source of variation. At temperature 0 it has none. */
export interface Dice {
  /** Whether to depart from the usual course, which happens at the given rate. */
  strays(rate: number): boolean;
  pick(usual: string, ...others: string[]): string;
}

export function diceFor({ temperature = 0 }: ChatRequest, random: () => number): Dice {
  const heat = Math.min(1, temperature / FULL_TEMPERATURE);
  const strays = (rate: number): boolean => random() < rate * heat;
  return {
    strays,
    pick: (usual, ...others) =>
      strays(others.length / (others.length + 1)) ? (others[Math.floor(random() * others.length)] ?? usual) : usual,
  };
}
