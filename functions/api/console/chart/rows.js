// What each row of the chart holds: one row for each aircraft, or for each crew member.

import { spaced, titled } from "../core/words.js";
import { aboard, isMoved, isRecrewed, isSwapped } from "./flights.js";

/** @import {Flight} from "./flights.js" */
/** @typedef {"aircraft" | "crew"} Resource */
/** @typedef {{flight: Flight, joined: boolean}} Bar `joined` if the plan brings the flight to this row */
/** @typedef {{flight: Flight, movedTo: string}} Ghost Where a flight was scheduled */
/** @typedef {{kind: "outage" | "maintenance" | "standby" | "duty" | "call", label: string, start: number, end: number}} Block */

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

/**
 * @param {Resource} resource
 * @param {Timeline} timeline
 * @param {Flight[]} flights
 * @param {Disruption[]} disruptions
 * @param {Call[]} calls
 * @returns {Row[]}
 */
export function rowsOf(resource, timeline, flights, disruptions, calls) {
  const heads =
    resource === "aircraft"
      ? timeline.aircraft.map(({ tail, type, remarks }) => ({ name: tail, about: type, remarks }))
      : timeline.crew.map(({ crew_id, role, base, remarks }) => ({
          name: crew_id,
          about: `${spaced(role)} ${base}`,
          remarks,
        }));
  /** @type {Map<string, Row>} */
  const rows = new Map(heads.map((head) => [head.name, { ...head, bars: [], ghosts: [], blocks: [], weight: 0 }]));

  const disrupted = new Set(disruptions.map((disruption) => disruption.leg));
  for (const flight of flights) place(flight, resource, rows, disrupted.has(flight.leg));
  for (const [name, block] of blocksOf(resource, timeline, disruptions)) {
    const row = rows.get(name);
    row?.blocks.push(block);
    if (row && block.kind === "outage") row.weight = WEIGHT.disrupted;
  }
  for (const { crew_id, airport, report } of resource === "crew" ? calls : []) {
    const start = Date.parse(report);
    rows.get(crew_id)?.blocks.push({ kind: "call", label: `Reports at ${airport}`, start, end: start });
  }
  for (const row of rows.values()) row.bars.sort((one, other) => one.flight.start - other.flight.start);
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
  const [now, before] = ofAircraft ? [[flight.tail], [flight.scheduled.tail]] : [aboard(flight), flight.scheduled.crew];
  for (const name of new Set([...now, ...before])) {
    const row = rows.get(name);
    if (!row) continue;
    const [has, had] = [now.includes(name), before.includes(name)];
    if (has) row.bars.push({ flight, joined: !had });
    if (had && !has) row.ghosts.push({ flight, movedTo: ofAircraft && isSwapped(flight) ? flight.tail : "others" });
    if (had && has && flight.highlighted && flight.delay !== 0 && !flight.cancelled)
      row.ghosts.push({ flight, movedTo: "" });
    const weights = [
      disrupted && had ? WEIGHT.disrupted : 0,
      has !== had || (flight.cancelled && flight.highlighted) ? WEIGHT.reassigned : 0,
      isMoved(flight) ? WEIGHT.moved : 0,
      ofAircraft && isRecrewed(flight) ? WEIGHT.recrewed : 0,
    ];
    row.weight = Math.max(row.weight, ...weights);
  }
}

/**
 * @param {Resource} resource
 * @param {Timeline} timeline
 * @param {Disruption[]} disruptions
 * @returns {Generator<[string, Block]>}
 */
function* blocksOf(resource, timeline, disruptions) {
  /** @type {(kind: Block["kind"], label: string, start: string, end?: string | null) => Block} */
  const block = (kind, label, start, end) => ({ kind, label, start: Date.parse(start), end: Date.parse(end ?? start) });
  if (resource === "aircraft") {
    for (const { tail, airport, start, end } of timeline.maintenance) {
      yield [tail, block("maintenance", `Maintenance ${airport}`, start, end)];
    }
  } else {
    for (const { crew_id, kind, start, end } of timeline.duties) {
      yield [
        crew_id,
        kind === "flight" ? block("duty", "Rostered duty", start, end) : block("standby", titled(kind), start, end),
      ];
    }
  }
  for (const { tail, crew_id, cause, from, until } of disruptions) {
    const name = resource === "aircraft" ? tail : crew_id;
    if (name && from && until) yield [name, block("outage", `Out: ${spaced(cause)}`, from, until)];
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
