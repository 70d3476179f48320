import { Lab } from '../campaign/lab.ts';
import { Progress } from '../campaign/progress.ts';
import type { Settings } from '../record/settings.ts';
import { Store } from '../store/store.ts';
import type { LoadedSuite } from '../suite/suite.ts';
import { interruptSignal } from './interrupt.ts';
import { showingProgress } from './progress-display.ts';
import { providerFor } from './subject.ts';

/** A lab for trials that belong to no campaign, and are not kept. */
export async function withScratchLab<T>(
  loaded: LoadedSuite,
  settings: Settings,
  work: (lab: Lab) => Promise<T>,
): Promise<T> {
  const provider = await providerFor(settings.subject, loaded.suite, settings.limits);
  const store = Store.inMemory();
  const progress = new Progress();
  const lab = new Lab({
    campaign: store.create('scratch', settings),
    loaded,
    provider,
    progress,
    signal: interruptSignal(),
  });
  try {
    return await showingProgress(progress, () => work(lab));
  } finally {
    await lab.close();
    store.close();
  }
}
