import { Halt, messageOf } from '../../record/errors.ts';
import type { Cell } from './cells.ts';

/** Cells that share an endpoint and a key share its rate limit, so they take turns. Lanes run side by side. */
export function lanesOf(cells: readonly Cell[]): Cell[][] {
  const lanes = new Map<string, Cell[]>();
  for (const cell of cells) {
    const { baseUrl } = cell.settings.subject;
    const lane = baseUrl === null ? 'simulated' : `${baseUrl} ${cell.membership.keyVariable}`;
    lanes.set(lane, [...(lanes.get(lane) ?? []), cell]);
  }
  return [...lanes.values()];
}

/** What `work` gave, or what it threw, or what the cell that went before it threw. */
export type CellOutcome<T> = { value: T } | { error: unknown; skipped: boolean };

/** A cap belongs to one cell. Anything else that stops a cell would stop the next of its model too. */
function stopsTheModel(error: unknown): boolean {
  return !(error instanceof Halt) || error.reason !== 'budget';
}

/** Gives every cell its outcome. Trouble with one model leaves the other models to finish, on any endpoint. */
export async function runLanes<T>(
  lanes: readonly (readonly Cell[])[],
  signal: AbortSignal,
  work: (cell: Cell) => Promise<T>,
): Promise<Map<Cell, CellOutcome<T>>> {
  const outcomes = new Map<Cell, CellOutcome<T>>();
  const stoppers = new Map<string, unknown>();
  const runLane = async (lane: readonly Cell[]): Promise<void> => {
    for (const cell of lane) {
      const { model } = cell.membership;
      const stopper: unknown = signal.aborted ? signal.reason : stoppers.get(model);
      try {
        outcomes.set(cell, stopper === undefined ? { value: await work(cell) } : { error: stopper, skipped: true });
      } catch (error) {
        outcomes.set(cell, { error, skipped: false });
        if (stopsTheModel(error)) stoppers.set(model, error ?? new Error(messageOf(error)));
      }
    }
  };
  await Promise.all(lanes.map(runLane));
  return outcomes;
}
