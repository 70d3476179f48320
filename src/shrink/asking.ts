/** Work that yields each subset that it wants tried, and waits for the answer. Whoever holds it decides when to go on. */
export type Asking<T, Answer, Result> = Generator<readonly T[], Result, Answer>;

/** Answers each question as soon as it is asked. */
export async function answerAll<T, Answer, Result>(
  asking: Asking<T, Answer, Result>,
  answer: (subset: readonly T[]) => Promise<Answer>,
): Promise<Result> {
  let step = asking.next();
  while (!step.done) step = asking.next(await answer(step.value));
  return step.value;
}
