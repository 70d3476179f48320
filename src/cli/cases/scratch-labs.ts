import { Budget } from '../../campaign/budget.ts';
import { Lab, type Order } from '../../campaign/lab.ts';
import type { Progress } from '../../campaign/progress.ts';
import { DEFAULT_METHOD, type Limits } from '../../record/settings.ts';
import type { StoredCampaign, StoredTrial } from '../../store/campaign.ts';
import { Store } from '../../store/store.ts';
import { sharedProviders } from '../shared-providers.ts';
import type { Resolved } from './case-subject.ts';

export interface ScratchOptions {
  limits: Limits;
  seed: number | undefined;
  progress: Progress;
  signal?: AbortSignal | undefined;
}

/** Trials of several subjects under one budget. None is kept. */
export class ScratchLabs {
  readonly #options: ScratchOptions;
  readonly #store = Store.inMemory();
  readonly #budget: Budget;
  readonly #providerFor: ReturnType<typeof sharedProviders>;
  readonly #labs = new Map<string, { label: string; lab: Promise<Lab> }>();
  #campaign: StoredCampaign | undefined;

  constructor(options: ScratchOptions) {
    this.#options = options;
    this.#budget = new Budget(options.limits, { calls: 0, inputTokens: 0, outputTokens: 0 });
    this.#providerFor = sharedProviders(options.limits);
  }

  get usage(): { trials: number; modelCalls: number } {
    return { trials: this.#campaign?.trialCount() ?? 0, modelCalls: this.#budget.spent.calls };
  }

  /** Equal orders for equal subjects are one trial. */
  async run(resolved: Resolved, order: Omit<Order, 'label' | 'sample'>): Promise<StoredTrial> {
    const key = JSON.stringify(resolved.subject);
    const known = this.#labs.get(key) ?? { label: String(this.#labs.size), lab: this.#open(resolved) };
    this.#labs.set(key, known);
    const { lab, label } = known;
    return (await lab).run({ ...order, label });
  }

  /** Resolves to what the providers made us change. */
  async close(): Promise<string[]> {
    for (const opened of await Promise.allSettled([...this.#labs.values()].map(({ lab }) => lab))) {
      if (opened.status === 'fulfilled') await opened.value.close();
    }
    this.#store.close();
    return this.#campaign?.row.notes ?? [];
  }

  async #open({ loaded, subject }: Resolved): Promise<Lab> {
    const { limits, seed = DEFAULT_METHOD.seed, progress, signal } = this.#options;
    const method = { ...DEFAULT_METHOD, tasks: [], seed };
    this.#campaign ??= this.#store.create('scratch', {
      subject,
      method,
      limits,
      gate: { failOn: null, strict: false },
    });
    const provider = await this.#providerFor(subject, loaded.suite);
    return new Lab({ campaign: this.#campaign, loaded, subject, provider, budget: this.#budget, progress, signal });
  }
}
