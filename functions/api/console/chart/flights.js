// The timeline's legs as they are expected to go, or with a plan laid over them.

import { MINUTE } from "../core/clock.js";
import { memo } from "../core/memo.js";
import { flightOf } from "../core/words.js";

/** @typedef {Pick<Timeline, "aircraft" | "crew" | "legs" | "duties" | "maintenance" | "zones">} Network */
/** @typedef {{crew: string[], positioning: string[]}} Seats Who works a leg, and who travels on it */
/** @typedef {Seats & {start: number, end: number, tail: string, destination: string}} Course */

/**
 * @typedef {object} Identity
 * @property {string} leg
 * @property {string} number
 * @property {string} kind
 * @property {string} origin
 * @property {boolean} cancelled
 * @property {TimelineLeg["state"] | null} state Only in the operation itself
 * @property {boolean} [mayDivert] Its diversion is only expected: no message has said so
 * @property {string} cause
 * @property {boolean} settled It has left, or its cancellation is a fact, so no plan can change it
 * @property {number} delay Minutes after the scheduled departure
 * @property {number} published The departure in the timetable
 * @property {boolean} highlighted Whether its delay or cancellation is what the chart is about
 * @property {number | null} passengers
 * @property {string} remarks
 * @property {Course} scheduled The timetable, or under a plan what was decided before it
 */

/** @typedef {Course & Identity} Flight */

/** @type {Seats} */
const NOBODY = { crew: [], positioning: [] };
const SETTLED = ["departed", "arrived", "diverted", "cancelled"];

/**
 * @param {Network} timeline
 * @param {PlanLeg[] | null} changes Null for the operation itself
 * @returns {Flight[]}
 */
export function flightsOf(timeline, changes) {
  if (!changes) return timeline.legs.map(expectedWith(timeline.duties));
  const flights = new Map(decided(timeline));
  const diversions = changes.filter(({ kind }) => kind === "diverted");
  for (const change of changes) {
    /** @param {PlanLeg} first */
    const leadsHere = (first) => first.destination === change.origin && change.leg.startsWith(flightOf(first.leg));
    const diverted = change.kind === "continuation" ? diversions.find(leadsHere) : undefined;
    const before = flights.get(change.leg) ?? asAdded(change, flights.get(diverted?.leg ?? "")?.scheduled);
    flights.set(change.leg, changed(before, change));
  }
  return [...flights.values()];
}

/** A message changes few legs, and the rest keep their flights. */
const expectedWith = memo((/** @type {Network["duties"]} */ duties) => {
  const seats = seatsOf(duties);
  /** @type {WeakMap<TimelineLeg, Flight>} */
  const known = new WeakMap();
  return (/** @type {TimelineLeg} */ leg) => {
    let flight = known.get(leg);
    if (!flight) {
      flight = asExpected(leg, seats.get(leg.leg) ?? NOBODY);
      known.set(leg, flight);
    }
    return flight;
  };
});

/** All of a case's plans start from these. */
const decided = memo((/** @type {Network} */ { legs, duties }) => {
  const seats = seatsOf(duties);
  return new Map(legs.map((leg) => [leg.leg, asDecided(leg, seats.get(leg.leg) ?? NOBODY)]));
});

/** @param {Network["duties"]} duties */
function seatsOf(duties) {
  /** @type {Map<string, Seats>} */
  const all = new Map();
  for (const { crew_id, legs, positioning } of duties) {
    for (const leg of legs) {
      let seats = all.get(leg);
      if (!seats) {
        seats = { crew: [], positioning: [] };
        all.set(leg, seats);
      }
      (positioning?.includes(leg) ? seats.positioning : seats.crew).push(crew_id);
    }
  }
  return all;
}

/**
 * @param {TimelineLeg} leg
 * @param {Seats} seats
 * @returns {Flight}
 */
function asDecided(leg, { crew, positioning }) {
  const { destination, tail } = leg;
  const [start, end] = [Date.parse(leg.departure), Date.parse(leg.arrival)];
  return {
    leg: leg.leg,
    number: leg.flight,
    kind: leg.flight.startsWith("FERRY") ? "ferry" : "scheduled",
    origin: leg.origin,
    destination,
    tail,
    start,
    end,
    crew,
    positioning,
    cancelled: leg.cancelled,
    state: null,
    cause: "",
    settled: SETTLED.includes(leg.state),
    delay: 0,
    published: leg.published === leg.departure ? start : Date.parse(leg.published),
    highlighted: false,
    passengers: leg.passengers,
    remarks: leg.remarks,
    scheduled: { start, end, tail, destination, crew, positioning },
  };
}

/**
 * @param {TimelineLeg} leg
 * @param {Seats} seats
 * @returns {Flight}
 */
function asExpected(leg, seats) {
  const flight = asDecided(leg, seats);
  const { published, scheduled } = flight;
  scheduled.destination = leg.bound_for ?? scheduled.destination;
  scheduled.start = published;
  scheduled.end = published + flight.end - flight.start;
  scheduled.tail = leg.published_tail ?? leg.tail;
  flight.state = leg.state;
  flight.cause = leg.cause ?? "";
  flight.highlighted = true;
  flight.cancelled = leg.state === "cancelled";
  if (isFlown(flight) && (leg.expected_departure !== leg.departure || leg.expected_arrival !== leg.arrival))
    [flight.start, flight.end] = [Date.parse(leg.expected_departure), Date.parse(leg.expected_arrival)];
  if (leg.diverted_to)
    [flight.kind, flight.destination, flight.mayDivert] = ["diverted", leg.diverted_to, Boolean(leg.assumed)];
  flight.delay = (flight.start - published) / MINUTE;
  return flight;
}

/**
 * A leg that is in no schedule.
 * @param {PlanLeg} change
 * @param {Course | undefined} carriesOn The diverted flight whose aircraft and crew it would have
 * @returns {Flight}
 */
function asAdded({ leg, kind, origin, destination, tail, departure, arrival, delay_minutes }, carriesOn) {
  const [start, end] = [Date.parse(departure) - delay_minutes * MINUTE, Date.parse(arrival) - delay_minutes * MINUTE];
  const scheduled = { ...NOBODY, tail, ...carriesOn, destination, start, end };
  return {
    ...scheduled,
    ...{ leg, number: flightOf(leg), kind, origin, cancelled: false, passengers: null, remarks: "", scheduled },
    ...{ state: null, cause: "", settled: false, highlighted: true, delay: 0, published: start },
  };
}

/**
 * @param {Flight} flight
 * @param {PlanLeg} change
 * @returns {Flight}
 */
function changed(flight, change) {
  if (change.cancelled) return { ...flight, cancelled: true, highlighted: true };
  const { destination, tail, crew = flight.crew, positioning = flight.positioning } = change;
  const [start, end] = [Date.parse(change.departure), Date.parse(change.arrival)];
  return {
    ...flight,
    ...{ kind: change.kind === "scheduled" ? flight.kind : change.kind, destination, tail, crew, positioning },
    ...{ start, end, delay: (start - flight.scheduled.start) / MINUTE, cancelled: false, highlighted: true },
  };
}

/** @param {Flight} flight */
export const isSwapped = (flight) => flight.tail !== flight.scheduled.tail;

/** @param {Seats} seats */
export const aboard = ({ crew, positioning }) => (positioning.length ? [...crew, ...positioning] : crew);

/** @param {Flight} flight */
export const isFlown = (flight) => !flight.cancelled && flight.state !== "without_aircraft";

/** @param {{kind: string}} flight Only a plan puts it into the day */
export const isAdded = ({ kind }) => kind === "ferry" || kind === "restart";

/** @param {Flight} flight */
export const isMoved = (flight) =>
  flight.highlighted && (!isFlown(flight) || flight.delay !== 0 || flight.kind !== "scheduled");

/** @type {(some: string[], others: string[]) => boolean} */
const differ = (some, others) =>
  some !== others && (some.length !== others.length || some.some((member) => !others.includes(member)));

/** @param {Flight} flight */
export const isRecrewed = ({ crew, positioning, scheduled }) =>
  differ(crew, scheduled.crew) || differ(positioning, scheduled.positioning);
