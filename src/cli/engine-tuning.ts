import { setFlagsFromString } from 'node:v8';

const V8_FLAGS = [
  // Where memory is plentiful, V8 otherwise lets garbage grow to several times the live heap.
  '--heap-growing-percent=100',
  // A campaign makes short-lived garbage from its first second, so the young generation may as well grow at once.
  '--semi-space-growth-factor=16',
  // Checks that read prose use large patterns on short texts: compiling them twice, with analysis, costs far more
  // than all their matching.
  '--no-regexp-tier-up',
  '--no-regexp-optimization',
];

/** For the command's own process. A program that imports the package keeps its settings. */
export function tuneEngine(): void {
  for (const flag of V8_FLAGS) setFlagsFromString(flag);
}
