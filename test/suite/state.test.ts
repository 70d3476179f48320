import { mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { sqliteState } from '../../src/index.ts';
import { requireConsentToRealWrites } from '../../src/suite/shared-state.ts';
import { slotsFor } from '../../src/trial/executor.ts';
import { notesSuite } from '../agent/trial.ts';

const folder = mkdtempSync(join(tmpdir(), 'state-test-'));
const fresh = () => ({ dir: mkdtempSync(join(folder, 'trial-')), folder });
afterAll(() => rmSync(folder, { recursive: true }));

describe('sqliteState', () => {
  const sql = `CREATE TABLE "odd ""name" (id INTEGER PRIMARY KEY AUTOINCREMENT, big, bytes, price, note);
    INSERT INTO "odd ""name" VALUES (1, 9007199254740993, x'00ff', 1.5, NULL); CREATE TABLE empty (a);`;
  writeFileSync(join(folder, 'seed.sql'), `\uFEFF${sql}`);

  test.each([sql, 'seed.sql'])('seeds a file and gives every table as JSON', async (seed) => {
    const { setup, snapshot } = sqliteState({ file: 'a.db', seed });
    const trial = fresh();
    await setup(trial);
    expect(await snapshot(trial)).toEqual({
      empty: [],
      'odd "name': [{ id: 1, big: '9007199254740993', bytes: 'AP8=', price: 1.5, note: null }],
    });
  });

  test('leaves a database that the server has yet to make unmade', async () => {
    const trial = fresh();
    expect(await sqliteState({ file: 'a.db' }).snapshot(trial)).toEqual({});
    expect(readdirSync(trial.dir)).toEqual([]);
  });

  test.each([
    ['CREATE TABEL a', /seed of a\.db failed: near "TABEL"/],
    ['absent.sql', /seed of a\.db failed: .*absent\.sql/],
  ])('names the trouble with the seed %s', async (seed, message) => {
    await expect(sqliteState({ file: 'a.db', seed }).setup(fresh())).rejects.toThrow(message);
  });
});

describe('a server given by URL', () => {
  const at = (allowRealWrites?: boolean) =>
    notesSuite({ servers: { desk: { url: 'http://127.0.0.1/mcp', allowRealWrites } } });

  test('needs consent, by the flag or in the suite', () => {
    expect(() => requireConsentToRealWrites(at(), false)).toThrow(
      /server desk is given by URL[\s\S]*--allow-real-writes/,
    );
    expect(() => requireConsentToRealWrites(at(), true)).not.toThrow();
    expect(() => requireConsentToRealWrites(at(true), false)).not.toThrow();
    expect(() => requireConsentToRealWrites(notesSuite(), false)).not.toThrow();
  });

  test('gets one trial at a time, and processes get fewer than a world', () => {
    expect(slotsFor(at(true), 8)).toBe(1);
    expect(slotsFor(notesSuite({ agent: { command: ['a'] } }), 8)).toBeLessThanOrEqual(8);
    expect(slotsFor(notesSuite(), 8)).toBe(15);
  });
});
