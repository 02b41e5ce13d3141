// The row and flight that a person is on, and where the pointer or a key takes them.

/** @import {Row} from "./rows.js" */
/** @typedef {{row: string, leg: string | undefined}} Cursor */
/** @typedef {[down: number, along: number]} Step In rows, and in flights */

/** @type {(index: number, items: unknown[]) => number} */
export const within = (index, items) => Math.max(0, Math.min(items.length - 1, index));

/**
 * @param {Event} event
 * @returns {Cursor | null}
 */
export function pointedAt({ target }) {
  /** @param {string} name */
  const nearest = (name) => (target instanceof Element && target.closest(`[${name}]`)?.getAttribute(name)) || undefined;
  const row = nearest("data-row");
  return row ? { row, leg: nearest("data-leg") } : null;
}

/**
 * @param {Row[]} rows
 * @param {Cursor | null} cursor
 */
export function flightAt(rows, cursor) {
  const row = cursor && rows.find(({ name }) => name === cursor.row);
  return row?.bars.find(({ flight }) => flight.leg === cursor?.leg)?.flight;
}

/**
 * The cursor stays with its flight when a plan moves that to another row.
 * @param {Row[]} rows
 * @param {Cursor | null} cursor
 */
export function keptToFlight(rows, cursor) {
  const leg = cursor?.leg;
  const holder =
    leg && !flightAt(rows, cursor) && rows.find(({ bars }) => bars.some(({ flight }) => flight.leg === leg));
  return holder ? { row: holder.name, leg } : cursor;
}

/**
 * @param {string} key
 * @param {number} page How many rows are in view
 * @param {number} all
 */
export function stepOf(key, page, all) {
  /** @type {Record<string, Step>} */
  const steps = {
    ...{ ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] },
    ...{ PageUp: [-page, 0], PageDown: [page, 0], Home: [-all, 0], End: [all, 0] },
  };
  return steps[key];
}

/**
 * In another row, it takes the flight that is nearest in time.
 * @param {Row[]} rows
 * @param {Cursor | null} cursor
 * @param {Step} step
 * @param {{index: number, time: number}} entry Where it starts, if it is on no row or no flight
 * @returns {Cursor | null}
 */
export function stepped(rows, cursor, [down, along], entry) {
  const from = rows.findIndex((row) => row.name === cursor?.row);
  const index = within(from < 0 ? entry.index + (Math.abs(down) > 1 ? down : 0) : from + down, rows);
  const row = rows[index];
  if (!row) return cursor;
  const left = rows[from]?.bars.find(({ flight }) => flight.leg === cursor?.leg);
  const time = left?.flight.start ?? entry.time;
  const distances = row.bars.map(({ flight }) => Math.abs(flight.start - time));
  const at = left && index === from ? row.bars.indexOf(left) + along : distances.indexOf(Math.min(...distances));
  return { row: row.name, leg: row.bars[within(at, row.bars)]?.flight.leg };
}
