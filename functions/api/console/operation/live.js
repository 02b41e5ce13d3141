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

/** @param {number} time */
function hoursAround(time) {
  const start = Math.floor(time / STEP) * STEP - DAY / 2;
  return { start, end: start + 2 * DAY };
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
  const all = [...pieces.values()];
  const timeline = {
    ...network,
    aircraft: all.flatMap((piece) => piece.aircraft),
    crew: all.flatMap((piece) => piece.crew),
    legs: all.flatMap((piece) => piece.legs),
    duties: all.flatMap((piece) => piece.duties),
    maintenance: all.flatMap((piece) => piece.maintenance),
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
