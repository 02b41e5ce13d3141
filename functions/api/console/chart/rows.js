// What each row of the chart holds: one row for each aircraft, or for each crew member.

import { memo } from "../core/memo.js";
import { spaced, titled } from "../core/words.js";
import { aboard, isFlown, isMoved, isRecrewed, isSwapped } from "./flights.js";

/** @import {Flight, Network} from "./flights.js" */
/** @typedef {"aircraft" | "crew"} Resource */
/** @typedef {"outage" | "doubt" | "maintenance" | "standby" | "duty" | "call" | "ride" | "hotel"} BlockKind */
/** @typedef {{kind: BlockKind, label: string, from: string, until?: string | null}} Block It may have no end in sight */
/** @typedef {Disruption & {counted?: string}} Trouble `counted` is the end that the plan takes for one with no estimate */
/** @typedef {{flight: Flight, left: boolean}} Ghost Where a flight was scheduled; `left` if it is no longer in this row */

/**
 * @typedef {object} Bar
 * @property {Flight} flight
 * @property {boolean} joined The plan brings the flight to this row
 * @property {boolean} rides The member travels on it as a passenger
 */

/**
 * @typedef {object} Row
 * @property {string} name
 * @property {string} about
 * @property {string} remarks
 * @property {Bar[]} bars In order of departure
 * @property {Ghost[]} ghosts
 * @property {Block[]} blocks
 * @property {number} weight 0 if nothing touches it; heavier rows come first
 */

const WEIGHT = { recrewed: 1, moved: 2, reassigned: 3, disrupted: 4 };
/** @type {Partial<Record<BlockKind, number>>} */
const WEIGHT_OF_BLOCK = { outage: WEIGHT.disrupted, call: WEIGHT.moved, ride: WEIGHT.moved, hotel: WEIGHT.moved };

const inOrder = memo((/** @type {Flight[]} */ flights) => flights.toSorted((one, other) => one.start - other.start));

/**
 * There are thousands of rows, so whatever only a row's drawing needs is left to that.
 * @param {Resource} resource
 * @param {Network} timeline
 * @param {Flight[]} flights
 * @param {Trouble[]} disruptions
 * @param {Particulars | null | undefined} particulars
 * @returns {Row[]}
 */
export function rowsOf(resource, timeline, flights, disruptions, particulars) {
  const heads =
    resource === "aircraft"
      ? timeline.aircraft.map(({ tail, type, remarks }) => ({ name: tail, about: type, remarks }))
      : timeline.crew.map(({ crew_id, role, base, remarks }) => ({
          name: crew_id,
          about: `${spaced(role)} ${base}`,
          remarks,
        }));
  /** @type {Map<string, Row>} */
  const rows = new Map();
  for (const { name, about, remarks } of heads)
    rows.set(name, { name, about, remarks, bars: [], ghosts: [], blocks: [], weight: 0 });

  const disrupted = new Set(disruptions.map((disruption) => disruption.leg));
  for (const flight of inOrder(flights)) place(flight, resource, rows, disrupted.has(flight.leg));
  const blocks =
    resource === "aircraft" ? hangarBlocks(timeline, particulars?.hangar_slots) : crewBlocks(timeline, particulars);
  for (const [name, block] of [...blocks, ...outages(resource, disruptions)]) {
    const row = rows.get(name);
    if (!row) continue;
    row.blocks.push(block);
    row.weight = Math.max(row.weight, WEIGHT_OF_BLOCK[block.kind] ?? 0);
  }
  return [...rows.values()].sort((one, other) => other.weight - one.weight);
}

/**
 * @param {Flight} flight
 * @param {Resource} resource
 * @param {Map<string, Row>} rows
 * @param {boolean} disrupted
 */
function place(flight, resource, rows, disrupted) {
  const ofAircraft = resource === "aircraft";
  const { scheduled } = flight;
  // Nearly every flight keeps its aircraft and crew, and then one list serves for both.
  const isKept = ofAircraft ? !isSwapped(flight) : !isRecrewed(flight);
  const now = ofAircraft ? [flight.tail] : aboard(flight);
  const before = isKept ? now : ofAircraft ? [scheduled.tail] : aboard(scheduled);
  const isElsewhere = isFlown(flight) && (flight.delay !== 0 || flight.destination !== scheduled.destination);
  const weight = Math.max(
    !isFlown(flight) && flight.highlighted ? WEIGHT.reassigned : 0,
    isMoved(flight) && flight.state !== "arrived" ? WEIGHT.moved : 0,
    ofAircraft && isRecrewed(flight) ? WEIGHT.recrewed : 0,
  );
  for (const name of isKept ? now : new Set([...now, ...before])) {
    const row = rows.get(name);
    if (!row) continue;
    const has = isKept || now.includes(name);
    const had = isKept || before.includes(name);
    const rides = !ofAircraft && flight.positioning.includes(name);
    if (has) row.bars.push({ flight, joined: !had, rides });
    if (had && (!has || isElsewhere)) row.ghosts.push({ flight, left: !has });
    const changesSeat = !ofAircraft && !isKept && rides !== scheduled.positioning.includes(name);
    row.weight = Math.max(
      row.weight,
      weight,
      disrupted && had ? WEIGHT.disrupted : 0,
      (has !== had || changesSeat) && flight.state !== "arrived" ? WEIGHT.reassigned : 0,
    );
  }
}

/**
 * The bars whose place another flight has, and that are drawn below it.
 * @param {Bar[]} bars
 */
export function coveredAmong(bars) {
  /** @type {Set<Bar>} */
  const covered = new Set();
  for (const [index, bar] of bars.entries()) {
    const { start, end } = bar.flight;
    // Of two that both fly, the later gives way.
    const rivals = (isFlown(bar.flight) ? bars.slice(0, index) : bars).filter((rival) => !covered.has(rival));
    if (rivals.some(({ flight }) => isFlown(flight) && flight.start < end && flight.end > start)) covered.add(bar);
  }
  return covered;
}

/** @type {(kind: BlockKind, label: string, from: string, until: Block["until"]) => Block} */
const block = (kind, label, from, until) => ({ kind, label, from, until });

/**
 * @param {Network} timeline
 * @param {Particulars["hangar_slots"]} moved
 * @returns {Generator<[string, Block]>}
 */
function* hangarBlocks({ maintenance }, moved = []) {
  for (const { tail, airport, start, end } of maintenance) {
    const isMovedSlot = moved.some((slot) => slot.tail === tail && slot.booked_from === start);
    if (!isMovedSlot) yield [tail, block("maintenance", `Maintenance ${airport}`, start, end)];
  }
  for (const { tail, airport, from, until } of moved) {
    if (from) yield [tail, block("maintenance", `Maintenance ${airport}, moved`, from, until ?? from)];
  }
}

/**
 * @param {Network} timeline
 * @param {Particulars | null | undefined} particulars
 * @returns {Generator<[string, Block]>}
 */
function* crewBlocks({ duties }, particulars) {
  for (const { crew_id, kind, start, end } of duties) {
    const flies = kind === "flight";
    yield [crew_id, block(flies ? "duty" : "standby", flies ? "Rostered duty" : titled(kind), start, end ?? start)];
  }
  for (const { crew_id, airport, from, until } of particulars?.hotels ?? []) {
    yield [crew_id, block("hotel", `Hotel ${airport}`, from, until)];
  }
  for (const { crew_id, number, mode, origin, destination, departure, arrival } of particulars?.rides ?? []) {
    yield [crew_id, block("ride", `${number ?? titled(mode)} ${origin}–${destination}`, departure, arrival)];
  }
  for (const { crew_id, airport, report } of particulars?.calls ?? []) {
    yield [crew_id, block("call", `Reports at ${airport}`, report, report)];
  }
}

/**
 * @param {Resource} resource
 * @param {Trouble[]} disruptions
 * @returns {Generator<[string, Block]>}
 */
function* outages(resource, disruptions) {
  for (const { tail, crew_id, cause, from, until, counted } of disruptions) {
    const name = resource === "aircraft" ? tail : crew_id;
    const label = `Out: ${spaced(cause)}${until || counted ? "" : ", no estimate"}`;
    if (name && from) yield [name, block("outage", label, from, until ?? counted)];
    if (name && counted) yield [name, block("doubt", "No estimate: may still be out", counted, null)];
  }
}

/**
 * @param {Flight} flight
 * @param {string} word In capitals
 */
export const flightMatches = ({ number, origin, destination }, word) =>
  number.toUpperCase().includes(word) || origin === word || destination === word;

/**
 * @param {Row[]} rows
 * @param {string} search Every word must be in the row's name or in one of its flights
 */
export function matching(rows, search) {
  const words = search.toUpperCase().split(/\s+/).filter(Boolean);
  /** @type {(row: Row, word: string) => boolean} */
  const holds = (row, word) =>
    `${row.name} ${row.about}`.toUpperCase().includes(word) ||
    [...row.bars, ...row.ghosts].some(({ flight }) => flightMatches(flight, word));
  return words.length ? rows.filter((row) => words.every((word) => holds(row, word))) : rows;
}
