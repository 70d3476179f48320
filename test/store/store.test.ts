import { copyFileSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { describe, expect, it, onTestFinished } from 'vitest';
import { UsageError } from '../../src/record/errors.ts';
import { pack, unpack } from '../../src/store/packing.ts';
import { Store } from '../../src/store/store.ts';
import { scratchFolder } from '../support/cli.ts';

function open(path) {
  const store = new Store(path, { create: true });
  onTestFinished(() => store.close());
  return store;
}

/** The shared-memory index holds no data, and any reader may rebuild it. */
function bytesIn(folder) {
  const names = readdirSync(folder).filter((name) => !name.endsWith('-shm'));
  return names.map((name) => [name, readFileSync(join(folder, name)).toString('base64')]);
}

function newerStore(path) {
  new Store(path, { create: true }).close();
  return new Database(path).exec('pragma user_version = 99');
}

function newerStoreAsKilled(path) {
  const live = join(scratchFolder(), 'live.db');
  const sqlite = newerStore(live);
  for (const ending of ['', '-wal']) copyFileSync(live + ending, path + ending);
  sqlite.close();
}

describe('a file that is refused stays as it was', () => {
  it.each([
    ['a newer store', (path) => newerStore(path).close(), /newer faultsieve/],
    ['a newer store that was killed with a log', newerStoreAsKilled, /newer faultsieve/],
    ['another database', (path) => new Database(path).exec('create table t (a)').close(), /not a faultsieve store/],
    ['one without tables', (path) => new Database(path).exec('pragma user_version = 1').close(), /not a faultsieve/],
    ['text', (path) => writeFileSync(path, 'Notes to keep.\n'.repeat(20)), /not a database/],
    ['a single byte', (path) => writeFileSync(path, '\n'), /not a database/],
  ])('%s', (_name, make, message) => {
    const folder = scratchFolder();
    const path = join(folder, 'file.db');
    make(path);
    const before = bytesIn(folder);
    for (const create of [true, false]) expect(() => new Store(path, { create })).toThrow(message);
    expect(bytesIn(folder)).toEqual(before);
  });

  it('a folder, and an empty file that is only to be read', () => {
    const folder = scratchFolder({ 'empty.db': '' });
    expect(() => new Store(folder, { create: true })).toThrow(UsageError);
    expect(() => new Store(join(folder, 'empty.db'), { create: false })).toThrow(/no store/);
    expect(bytesIn(folder)).toEqual([['empty.db', '']]);
  });
});

describe('a campaign', () => {
  it('has one holder by whatever path, and the next sees what the last wrote', () => {
    const folder = scratchFolder();
    const first = open(join(folder, 'a.db')).create('c', {});
    symlinkSync(join(folder, 'a.db'), join(folder, 'link.db'));
    const second = open(join(folder, 'link.db')).campaign('c');
    const release = first.lock();
    first.lock()();
    first.addNotes(['once', 'twice']);
    first.addNotes(['once']);
    expect(second.status).toBe('running');
    expect(() => second.lock()).toThrow(/another process/);
    release();
    expect(second.status).toBe('stopped');
    second.lock()();
    expect(second.row.notes).toEqual(['once', 'twice']);
    expect(readdirSync(folder).filter((name) => name.endsWith('.lock'))).toEqual([]);
  });

  it('lists each of its trials once, across pages and between those of a neighbour', () => {
    const store = open(':memory:');
    const [a, b, empty] = ['a', 'b', 'empty'].map((name) => store.create(name, {}));
    const counts = { temperature: 0, index: 0, repeats: 0, sharedReplies: 0, callsSpent: 0 };
    const blank = { ...counts, phase: 'search', label: '', task: '', plan: '', fired: [], checks: [], error: null };
    const save = (campaign, key) => campaign.saveTrial({ entry: { ...blank, allFired: true, key } });
    const keys = Array.from({ length: 2100 }, (_nothing, at) => `k${at}`);
    for (const [at, key] of keys.entries()) save(at % 100 === 0 ? b : a, key);
    expect([save(a, 'k1'), save(a, 'k0')]).toEqual([true, false]);
    const own = keys.filter((_key, at) => at > 1 && at % 100 !== 0);
    expect(Array.from(a.entries(), ({ key }) => key)).toEqual([...own, 'k1', 'k0']);
    expect([[...b.entries()].length, [...empty.entries()].length]).toEqual([21, 0]);
  });

  it('keeps its replies apart from those of its neighbours', () => {
    const store = open(join(scratchFolder(), 'a.db'));
    const [a, b] = [store.create('a', {}), store.create('b', {})];
    a.saveReplies([{ key: 'k', trial: 't', phase: 'search', body: { said: 'é' }, tokens: { input: 3, output: 1 } }]);
    expect(a.reply('k')).toEqual({ body: { said: 'é' }, trial: 't' });
    expect(a.spending()).toMatchObject({ calls: 1, inputTokens: 3, outputTokens: 1 });
    expect([b.reply('k'), b.spending().calls]).toEqual([undefined, 0]);
  });
});

it('still unpacks what version 1 of the store packed', () => {
  const value = { object: 'chat.completion', choices: [{ index: 0, message: { role: 'assistant' } }] };
  expect(unpack(Buffer.from('q8YbmiQHG8gnAA==', 'base64'))).toEqual(value);
  expect(unpack(pack([value, 'x'.repeat(100_000)]))).toEqual([value, 'x'.repeat(100_000)]);
});
