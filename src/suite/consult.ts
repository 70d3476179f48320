import { messageOf } from '../record/errors.ts';

/** Runs a function of the suite, so that what it throws says whose it is. */
export async function consult<T>(what: string, run: () => T | Promise<T>): Promise<T> {
  try {
    return await run();
  } catch (error) {
    throw new Error(`${what} threw: ${messageOf(error)}`);
  }
}
