import { existsSync, rmSync, statSync } from 'node:fs';
import Database from 'better-sqlite3';

/** Long enough to outlast another process that only looks whether the lock is held. */
const WAIT_MS = 300;

function inodeOf(path: string): number | undefined {
  return statSync(path, { throwIfNoEntry: false })?.ino;
}

/** Closes the database unless it gets the lock. */
function acquire(sqlite: Database.Database): boolean {
  try {
    sqlite.pragma('journal_mode = MEMORY');
    sqlite.exec('BEGIN EXCLUSIVE');
    return true;
  } catch (error) {
    sqlite.close();
    if (error instanceof Database.SqliteError && error.code === 'SQLITE_BUSY') return false;
    throw error;
  }
}

/**
 * Takes a lock that the system frees when this process dies, however it does, and gives the function that frees it.
 * Undefined when another process has it.
 */
export function takeLock(path: string): (() => void) | undefined {
  const sqlite = new Database(path, { timeout: WAIT_MS });
  const opened = inodeOf(path);
  if (!acquire(sqlite)) return undefined;
  // Its holder removed the file while we waited, so what we hold keeps nobody out.
  if (opened === undefined || inodeOf(path) !== opened) {
    sqlite.close();
    return takeLock(path);
  }
  return () => {
    // Removed while it is held, so that whoever is waiting finds out. Windows removes no open file.
    if (process.platform !== 'win32') rmSync(path, { force: true });
    sqlite.close();
  };
}

export function isLocked(path: string): boolean {
  if (!existsSync(path)) return false;
  const sqlite = new Database(path, { timeout: 0 });
  if (!acquire(sqlite)) return true;
  sqlite.close();
  return false;
}
