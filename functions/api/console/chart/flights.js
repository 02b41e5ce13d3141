// The timeline's legs with a plan laid over them.

import { MINUTE } from "../core/clock.js";
import { flightOf } from "../core/words.js";

/**
 * @typedef {object} Flight
 * @property {string} leg
 * @property {string} number
 * @property {string} kind
 * @property {string} origin
 * @property {string} destination
 * @property {string} tail
 * @property {number} start
 * @property {number} end
 * @property {boolean} cancelled
 * @property {number} delay Minutes after the published time
 * @property {boolean} highlighted Whether its delay or cancellation is what the chart is about
 * @property {string[]} crew
 * @property {string[]} positioning
 * @property {number | null} passengers
 * @property {string} remarks
 * @property {{start: number, end: number, tail: string, destination: string, crew: string[]}} scheduled
 */

/**
 * @param {Timeline} timeline
 * @param {PlanLeg[] | null} changes Null for the operation itself, where what stands out is what approvals have done
 * @returns {Flight[]}
 */
export function flightsOf(timeline, changes) {
  /** @type {Map<string, string[]>} */
  const rostered = new Map();
  for (const duty of timeline.duties) {
    for (const leg of duty.legs) rostered.set(leg, [...(rostered.get(leg) ?? []), duty.crew_id]);
  }
  const flights = new Map(
    timeline.legs.map((leg) => [leg.leg, asItStands(leg, rostered.get(leg.leg) ?? [], !changes)]),
  );
  for (const change of changes ?? []) {
    const added = { ...change, flight: flightOf(change.leg), published: null, passengers: null, remarks: "" };
    const flight = flights.get(change.leg) ?? asItStands(added, [], true);
    const { kind, origin, destination, tail, cancelled, crew = flight.crew, positioning = [] } = change;
    const [start, end] = [Date.parse(change.departure), Date.parse(change.arrival)];
    const flown = {
      kind,
      origin,
      destination,
      tail,
      crew,
      positioning,
      start,
      end,
      delay: (start - flight.scheduled.start) / MINUTE,
    };
    flights.set(change.leg, { ...flight, ...(cancelled ? { delay: 0 } : flown), cancelled, highlighted: true });
  }
  return [...flights.values()];
}

/**
 * @param {Omit<TimelineLeg, "published" | "passengers" | "state" | "assumed" | `expected_${string}`> & {published: string | null, passengers: number | null}} leg
 * @param {string[]} crew
 * @param {boolean} highlighted
 * @returns {Flight}
 */
function asItStands(leg, crew, highlighted) {
  const { origin, destination, tail, cancelled, passengers, remarks } = leg;
  const [start, end] = [Date.parse(leg.departure), Date.parse(leg.arrival)];
  const late = leg.published ? start - Date.parse(leg.published) : 0;
  return {
    ...{
      leg: leg.leg,
      number: leg.flight,
      kind: leg.flight.startsWith("FERRY") ? "ferry" : "scheduled",
      origin,
      destination,
      tail,
      start,
      end,
    },
    ...{ cancelled, delay: late / MINUTE, crew, positioning: [], passengers, remarks, highlighted },
    scheduled: { start: start - late, end: end - late, tail, destination, crew },
  };
}

/** @param {Flight} flight */
export const isSwapped = (flight) => flight.tail !== flight.scheduled.tail;

/** @param {Flight} flight */
export const aboard = (flight) => [...flight.crew, ...flight.positioning];

/** @param {Flight} flight */
export const isMoved = (flight) =>
  flight.highlighted && (flight.cancelled || flight.delay !== 0 || flight.kind !== "scheduled");

/** @param {Flight} flight */
export function isRecrewed(flight) {
  const [now, before] = [aboard(flight), flight.scheduled.crew];
  return now.length !== before.length || now.some((member) => !before.includes(member));
}
