import { expect, onTestFinished, test, vi } from 'vitest';
import { Progress } from '../../src/campaign/progress.ts';

test('the time left ends at the cap, if that comes before the last trial', () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const progress = new Progress();
  progress.spent = { calls: 10 };
  progress.begin('search', 101);
  vi.advanceTimersByTime(8000);
  progress.spent = { calls: 14 };
  progress.finishTrial();
  expect(progress.secondsLeft).toBe(800);
  progress.callCap = 44;
  expect(progress.secondsLeft).toBe(60);
});
