import { realpathSync } from 'node:fs';
import type { Database, Transaction } from 'better-sqlite3';
import { and, count, eq, getTableColumns, notLike, type Placeholder, type SQL, sql } from 'drizzle-orm';
import type { BetterSQLite3Database } from 'drizzle-orm/better-sqlite3';
import type { CampaignStatus, Spending, TrialEntry } from '../record/campaign.ts';
import { UsageError } from '../record/errors.ts';
import type { JsonObject } from '../record/json.ts';
import type { ModelReply } from '../record/model.ts';
import { maskJson } from '../record/secrets/mask.ts';
import type { Phase, Trial } from '../record/trial.ts';
import { IN_MEMORY, writeFailure } from './database.ts';
import { isLocked, takeLock } from './lock.ts';
import { pack, unpack } from './packing.ts';
import { campaigns, replies, trials } from './schema.ts';
import { TrialPacker } from './trial-packer.ts';

export type CampaignRow = typeof campaigns.$inferSelect;

export interface StoredTrial extends Trial {
  entry: TrialEntry;
}

export interface PaidReply extends ModelReply {
  key: string;
  trial: string;
  phase: Phase;
}

const ENTRIES_A_PAGE = 2000;
const SET_ASIDE = 'set aside ';
const { packed: _packed, campaign: _campaign, ...entryColumns } = getTableColumns(trials);

function placeholdersFor<Columns extends object>(columns: Columns): Record<keyof Columns, Placeholder> {
  const pairs = Object.keys(columns).map((name) => [name, sql.placeholder(name)]);
  return Object.fromEntries(pairs) as Record<keyof Columns, Placeholder>;
}

interface Span<Bound = number> {
  first: Bound;
  last: Bound;
}

/** The plus keeps SQLite off the key index: keys are random, so following it would jump all over the file. */
function rowsWithin(
  table: typeof trials | typeof replies,
  id: number,
  { first, last }: Span<number | Placeholder>,
): SQL {
  return sql`+${table.campaign} = ${id} and rowid between ${first} and ${last}`;
}

/** Prepared once, since building a query costs twenty times as much as running it. */
function prepareQueries(db: BetterSQLite3Database, id: number) {
  const key = sql.placeholder('key');
  const theTrial = and(eq(trials.campaign, id), eq(trials.key, key));
  return {
    trial: db.select({ entry: entryColumns, packed: trials.packed }).from(trials).where(theTrial).prepare(),
    dropTrial: db.delete(trials).where(theTrial).prepare(),
    addTrial: db
      .insert(trials)
      .values(placeholdersFor(getTableColumns(trials)))
      .onConflictDoNothing()
      .prepare(),
    entries: db
      .select({ ...entryColumns, rowid: sql<number>`rowid` })
      .from(trials)
      .where(rowsWithin(trials, id, { first: sql.placeholder('first'), last: sql.placeholder('last') }))
      .orderBy(sql`rowid`)
      .limit(ENTRIES_A_PAGE)
      .prepare(),
    reply: db
      .select({ trial: replies.trial, packed: replies.packed })
      .from(replies)
      .where(and(eq(replies.campaign, id), eq(replies.key, key)))
      .prepare(),
    tokens: db
      .select({ trial: replies.trial, input: replies.inputTokens, output: replies.outputTokens })
      .from(replies)
      .where(and(eq(replies.campaign, id), eq(replies.key, key)))
      .prepare(),
    addReply: db
      .insert(replies)
      .values(placeholdersFor(getTableColumns(replies)))
      .prepare(),
  };
}

/** One campaign's part of a store. Every write is committed before it returns. */
export class StoredCampaign {
  readonly row: CampaignRow;
  readonly storePath: string;
  readonly #db: BetterSQLite3Database & { $client: Database };
  readonly #queries: ReturnType<typeof prepareQueries>;
  readonly #addReplies: Transaction<(rows: readonly Record<string, unknown>[]) => void>;
  readonly #packer: TrialPacker;
  #held = false;

  constructor(db: BetterSQLite3Database & { $client: Database }, storePath: string, row: CampaignRow) {
    this.row = row;
    this.storePath = storePath;
    this.#db = db;
    this.#queries = prepareQueries(db, row.id);
    this.#packer = new TrialPacker(db, row.id);
    this.#addReplies = db.$client.transaction((rows: readonly Record<string, unknown>[]) => {
      for (const values of rows) this.#queries.addReply.run(values);
    });
  }

  /** No user can give a name with a colon. */
  get annexName(): string {
    return `annex:${this.row.id}`;
  }

  /** Undefined until `fix` has run on it. */
  annex(): StoredCampaign | undefined {
    const row = this.#db.select().from(campaigns).where(eq(campaigns.name, this.annexName)).get();
    return row && new StoredCampaign(this.#db, this.storePath, row);
  }

  get #lockPath(): string {
    return `${realpathSync(this.storePath)}.${this.row.id}.lock`;
  }

  /** A killed process leaves `running` behind, so the lock has the last word. */
  get status(): CampaignStatus {
    if (this.row.status !== 'running' || this.#held) return this.row.status;
    return this.storePath !== IN_MEMORY && isLocked(this.#lockPath) ? 'running' : 'stopped';
  }

  /** Claims the campaign for this process, and gives the function that frees it. Claims may nest. */
  lock(): () => void {
    if (this.#held) return () => {};
    const release = this.storePath === IN_MEMORY ? (): void => {} : this.#write(() => takeLock(this.#lockPath));
    if (release === undefined) {
      const work = this.row.kind === 'annex' ? 'A fix of this campaign' : `The campaign ${this.row.name}`;
      throw new UsageError(`${work} is running in another process.`);
    }
    this.#held = true;
    // Whoever held it last may have written since the row was read.
    Object.assign(this.row, this.#db.select().from(campaigns).where(eq(campaigns.id, this.row.id)).get());
    return () => {
      this.#held = false;
      release();
    };
  }

  /** A failed write must end the command: as one trial's error, it would leave the others paying for nothing. */
  #write<T>(write: () => T): T {
    try {
      return write();
    } catch (error) {
      throw writeFailure(this.storePath, error);
    }
  }

  update(given: Partial<Omit<CampaignRow, 'id' | 'name' | 'kind'>>): void {
    // Settings say where the suite and the model are, which a resume must find without knowing any secret.
    const changes = { ...maskJson(given), ...(given.settings && { settings: given.settings }) };
    this.#write(() => this.#db.update(campaigns).set(changes).where(eq(campaigns.id, this.row.id)).run());
    Object.assign(this.row, changes);
  }

  addNotes(notes: readonly string[]): void {
    const fresh = maskJson(notes).filter((note) => !this.row.notes.includes(note));
    if (fresh.length > 0) this.update({ notes: [...this.row.notes, ...fresh] });
  }

  remove(): void {
    this.#write(() => this.#db.delete(campaigns).where(eq(campaigns.id, this.row.id)).run());
  }

  /** Many readers need only the entry, so the rest is unpacked when it is first looked at. */
  trial(key: string): StoredTrial | undefined {
    const found = this.#queries.trial.get({ key });
    if (found === undefined) return undefined;
    let unpacked: Trial | undefined;
    const whole = (): Trial => (unpacked ??= this.#packer.unpack(found.packed));
    return {
      entry: found.entry,
      get record() {
        return whole().record;
      },
      get judgement() {
        return whole().judgement;
      },
    };
  }

  /** A saved trial in a form that can wait among hundreds: it leaves a large state in the store. */
  lighten(saved: StoredTrial): StoredTrial {
    return (this.#packer.hasLargeStates && this.trial(saved.entry.key)) || saved;
  }

  /** True when it replaced an earlier trial of the same key. */
  saveTrial({ entry, record, judgement }: StoredTrial): boolean {
    const packed = this.#write(() => this.#packer.pack({ record, judgement }));
    const values = { campaign: this.row.id, packed, ...entry };
    if (this.#write(() => this.#queries.addTrial.run(values)).changes > 0) return false;
    const replace = (): void => {
      this.#queries.dropTrial.run({ key: entry.key });
      this.#queries.addTrial.run(values);
    };
    this.#write(() => this.#db.transaction(replace, { behavior: 'immediate' }));
    return true;
  }

  dropTrial(key: string): void {
    this.#write(() => this.#queries.dropTrial.run({ key }));
  }

  /** In the order the trials ended, which varies with concurrency. */
  *entries(): Generator<TrialEntry> {
    for (let { first, last } = this.#spanIn(trials); first <= last; ) {
      const page: (TrialEntry & { rowid: number })[] = this.#queries.entries.all({ first, last });
      yield* page;
      first = (page[ENTRIES_A_PAGE - 1]?.rowid ?? last) + 1;
    }
  }

  /** The stretch of a table that holds this campaign's rows, so that reading them skips most of the others'. */
  #spanIn(table: typeof trials | typeof replies): Span {
    return this.#db
      .select({ first: sql<number>`ifnull(min(rowid), 1)`, last: sql<number>`ifnull(max(rowid), 0)` })
      .from(table)
      .where(eq(table.campaign, this.row.id))
      .get() as Span;
  }

  trialCount(): number {
    return this.#db.select({ count: count() }).from(trials).where(eq(trials.campaign, this.row.id)).get()?.count ?? 0;
  }

  reply(key: string): { body: JsonObject; trial: string } | undefined {
    const found = this.#queries.reply.get({ key });
    return found && { body: unpack<JsonObject>(found.packed), trial: found.trial };
  }

  /** All in one commit. */
  saveReplies(paid: readonly PaidReply[]): void {
    const rows = paid.map(({ key, trial, phase, body, tokens }) => {
      const [inputTokens, outputTokens] = [tokens?.input ?? null, tokens?.output ?? null];
      return { campaign: this.row.id, key, trial, phase, inputTokens, outputTokens, packed: pack(body) };
    });
    this.#write(() => this.#addReplies.immediate(rows));
  }

  /** Frees the keys of these replies, so that their questions can be asked anew. They still count as paid. */
  setAsideReplies(phase: Phase, isUseless: (body: JsonObject) => boolean): void {
    const own = eq(replies.campaign, this.row.id);
    const stored = this.#db
      .select({ key: replies.key, packed: replies.packed })
      .from(replies)
      .where(and(own, eq(replies.phase, phase), notLike(replies.key, `${SET_ASIDE}%`)))
      .all();
    const freed = { key: sql`${SET_ASIDE} || rowid` };
    for (const { key } of stored.filter(({ packed }) => isUseless(unpack<JsonObject>(packed)))) {
      const theReply = and(own, eq(replies.key, key));
      this.#write(() => this.#db.update(replies).set(freed).where(theReply).run());
    }
  }

  /** What a trial paid for, of the replies with these keys. */
  paidBy(trial: string, keys: readonly string[]): Spending {
    const spent = { calls: 0, inputTokens: 0, outputTokens: 0 };
    for (const key of new Set(keys)) {
      const reply = this.#queries.tokens.get({ key });
      if (reply?.trial !== trial) continue;
      spent.calls++;
      spent.inputTokens += reply.input ?? 0;
      spent.outputTokens += reply.output ?? 0;
    }
    return spent;
  }

  /** What the stored replies cost, in all and by phase. For one `arm`, a trial that never ended counts too, whosever it was. */
  spending(arm?: string): Spending & { callsByPhase: Partial<Record<Phase, number>> } {
    const ofOthers = sql`select ${trials.key} from ${trials} where ${trials.campaign} = ${this.row.id} and ${trials.label} <> ${arm}`;
    const ofArm = arm === undefined ? undefined : sql`${replies.trial} not in (${ofOthers})`;
    const phases = this.#db
      .select({
        phase: replies.phase,
        calls: count(),
        inputTokens: sql<number>`total(${replies.inputTokens})`,
        outputTokens: sql<number>`total(${replies.outputTokens})`,
      })
      .from(replies)
      .where(and(rowsWithin(replies, this.row.id, this.#spanIn(replies)), ofArm))
      .groupBy(replies.phase)
      .all();
    const total = (field: keyof Spending): number => phases.reduce((sum, phase) => sum + phase[field], 0);
    return {
      calls: total('calls'),
      inputTokens: total('inputTokens'),
      outputTokens: total('outputTokens'),
      callsByPhase: Object.fromEntries(phases.map(({ phase, calls }) => [phase, calls])),
    };
  }
}
