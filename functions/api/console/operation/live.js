// The operation as it is expected to go, with undecided troubles in it. Any page may show it.

import { ask, askAll } from "../core/api.js";
import { DAY, HOUR, MINUTE, operationNow } from "../core/clock.js";
import { Feed } from "../core/feed.js";
import { memo } from "../core/memo.js";
import { takePulse } from "../core/pulse.js";

/** @typedef {{start: number, end: number}} Span */
/** @typedef {{timeline: Timeline, disruptions: Standing[], whole: Span, pieces: Map<string, Piece>}} Picture */

/** Consoles share their hours for this long, so that the service makes one picture for them all. */
const STEP = 6 * HOUR;
const GRAVEST_FIRST = ["airport", "aircraft_out", "crew_out", "diversion", "cancellation", "delay"];

/** @param {number} time */
function hoursAround(time) {
  const start = Math.floor(time / STEP) * STEP - DAY / 2;
  return { start, end: start + 2 * DAY };
}

/**
 * One list from all the pieces. If none of its own is new, it keeps its identity, and all that was worked out from it.
 * @template T
 * @param {Piece[]} pieces
 * @param {Piece[]} held
 * @param {(piece: Piece) => T[]} listOf
 * @param {Piece | undefined} last The held pieces' lists, joined
 * @returns {T[]}
 */
function joined(pieces, held, listOf, last) {
  const [parts = [], before = []] = [pieces, held].map((all) => all.map(listOf).filter((list) => list.length));
  const isSame = parts.length === before.length && parts.every((part, index) => part === before[index]);
  return last && isSame ? listOf(last) : /** @type {T[]} */ ([]).concat(...parts);
}

/**
 * Fetches only the pieces that the last picture lacks.
 * @param {Span} whole
 * @param {Picture | undefined} last
 * @returns {Promise<Picture>}
 */
async function pictureOf(whole, last) {
  const query = new URLSearchParams({
    from: new Date(whole.start).toISOString(),
    until: new Date(whole.end).toISOString(),
    held: [...(last?.pieces.keys() ?? [])].join("."),
  });
  /** @type {NetworkChanges} */
  const { network, pieces: named, disruptions } = await ask(`network/changes?${query}`);
  /** @type {Map<string, Piece>} */
  const pieces = new Map();
  for (const { name, content = last?.pieces.get(name) } of named) if (content) pieces.set(name, content);
  const [all, held] = [[...pieces.values()], [...(last?.pieces.values() ?? [])]];
  const timeline = {
    ...network,
    aircraft: joined(all, held, (piece) => piece.aircraft, last?.timeline),
    crew: joined(all, held, (piece) => piece.crew, last?.timeline),
    legs: joined(all, held, (piece) => piece.legs, last?.timeline),
    duties: joined(all, held, (piece) => piece.duties, last?.timeline),
    maintenance: joined(all, held, (piece) => piece.maintenance, last?.timeline),
  };
  return { timeline, disruptions, whole, pieces };
}

/** Gives what keeps up a picture of the hours around a time, for as long as a view calls it as it draws. */
function follower() {
  let whole = hoursAround(0);
  /** @type {Feed<Picture>} */
  const feed = new Feed((last) => pictureOf(whole, last), { large: true });
  return (/** @type {number} */ time) => {
    const pulse = takePulse();
    whole = hoursAround(time);
    return { picture: feed.following(pulse && `${pulse.operation} ${whole.start}`), error: feed.error };
  };
}

const present = follower();

/** From half a day ago to at least 30 hours ahead. */
export const liveOperation = () => present(operationNow());

/** The same for another day. Until that has come, the picture is of the day that was last asked for. */
export const operationAround = follower();

/**
 * The disruptions whose end has not passed, the gravest first.
 * @param {Picture} picture
 */
export function inForce({ timeline, disruptions }) {
  const rank = (/** @type {Standing} */ { disruption }) => GRAVEST_FIRST.indexOf(disruption.kind);
  return disruptions
    .filter(({ disruption }) => !("until" in disruption && disruption.until && disruption.until <= timeline.now))
    .sort((one, other) => rank(one) - rank(other));
}

/** @type {Feed<Warning[]>} */
const warnings = new Feed(() => askAll("watch", "warnings"), { costly: true });

/** What is near to breaking, the most urgent first. */
export const watchList = () => ({ warnings: warnings.following(takePulse()?.operation), error: warnings.error });

/**
 * Minutes from the timetable's departure to the expected one.
 * @param {TimelineLeg} leg
 */
export const lateness = (leg) => (Date.parse(leg.expected_departure) - Date.parse(leg.published)) / MINUTE;

/** @param {TimelineLeg} leg */
export const willNotFly = ({ state }) => state === "cancelled" || state === "without_aircraft";

/**
 * Late, diverted or not to be flown, whether or not anybody has decided so.
 * @param {TimelineLeg} leg
 */
export const isOffSchedule = (leg) =>
  willNotFly(leg) || leg.state === "diverted" || leg.expected_departure > leg.published;

/** @param {TimelineLeg[]} legs */
export const byTimetable = (legs) =>
  legs.toSorted((one, other) => Number(one.published > other.published) - Number(one.published < other.published));

export const offSchedule = memo((/** @type {Timeline} */ { legs }) => byTimetable(legs.filter(isOffSchedule)));
