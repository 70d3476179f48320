import { messageOf, UsageError } from '../../record/errors.ts';
import type { TrialSpec } from '../../record/trial.ts';

// The parts of ioredis and BullMQ that are used, spelled out so that the project also compiles without them.

export interface Redis {
  readonly status: string;
  connect(): Promise<void>;
  disconnect(): void;
  on(event: 'error', listener: (error: Error) => void): unknown;
  exists(key: string): Promise<number>;
  set(key: string, value: string, unit: 'PX', milliseconds: number): Promise<unknown>;
  mget(keys: string[]): Promise<(string | null)[]>;
  del(key: string): Promise<number>;
  sadd(key: string, member: string): Promise<number>;
  srem(key: string, member: string): Promise<number>;
  smembers(key: string): Promise<string[]>;
}

export interface TrialQueue {
  add(name: string, spec: TrialSpec, options: { jobId: string }): Promise<unknown>;
  toKey(jobId: string): string;
  obliterate(options: { force: boolean }): Promise<void>;
  on(event: 'error', listener: (error: Error) => void): unknown;
  close(): Promise<void>;
}

export interface QueueConsumer {
  concurrency: number;
  on(event: 'error', listener: (error: Error) => void): unknown;
  close(): Promise<void>;
}

export interface Libraries {
  Redis: new (options: object) => Redis;
  Queue: new (name: string, options: object) => TrialQueue;
  Worker: new (name: string, run: (job: { data: TrialSpec }) => Promise<void>, options: object) => QueueConsumer;
}

const PACKAGES = ['ioredis', 'bullmq'];

export async function loadLibraries(): Promise<Libraries> {
  try {
    const [{ Redis }, { Queue, Worker }] = await Promise.all(PACKAGES.map((name) => import(name)));
    return { Redis, Queue, Worker };
  } catch (error) {
    throw new UsageError(
      `--redis needs the optional packages bullmq and ioredis. Install them with: npm install bullmq ioredis\n(${messageOf(error)})`,
    );
  }
}
