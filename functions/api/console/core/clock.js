// The two clocks, and times in words. Deadlines run on the wall clock; the operation's clock may be fixed.
// Times are in UTC, as they are in the service's sentences and the airline's messages. Any other names its zone.

export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;
const MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(" ");

let skew = 0;
/** @type {number | null} */
let ofDrill = null;
let isStopped = false;

/**
 * Follows the service's clock where this computer's is wrong, so that a countdown ends when its case does.
 * @param {string | null} date An answer's Date header
 */
export function learnSkew(date) {
  const difference = Date.parse(date ?? "") - Date.now();
  // The header is only to the second, and the answer took time to come.
  if (Math.abs(difference - skew) > 5000) skew = difference;
}

/** @param {Me["now"]} now */
export function fixClock(now) {
  isStopped = Boolean(now);
  if (now) followClock(now);
}

/**
 * A drill on another day's data goes by its last event.
 * @param {Pulse["now"]} now
 */
export function followClock(now) {
  ofDrill = now ? Date.parse(now) : null;
  isStopped &&= ofDrill !== null;
}

export const isFixed = () => isStopped;
export const isDrill = () => ofDrill !== null;
export const wallNow = () => Date.now() + skew;
export const operationNow = () => ofDrill ?? wallNow();

/** @param {number} value */
const two = (value) => String(value).padStart(2, "0");

/** @param {Date} date */
export const dayOf = (date) => `${date.getUTCDate()} ${MONTHS[date.getUTCMonth()]}`;

/** @param {Date} date */
export const hourOf = (date) => `${two(date.getUTCHours())}:${two(date.getUTCMinutes())}`;

/**
 * `11:45Z`, with the day unless it is the operation's today.
 * @param {string | number} time
 */
export function timeOf(time) {
  const date = new Date(time);
  return `${sameDay(date, new Date(operationNow())) ? "" : `${dayOf(date)} `}${hourOf(date)}Z`;
}

/**
 * @param {Date} one
 * @param {Date} other
 */
const sameDay = (one, other) => Math.floor(one.getTime() / DAY) === Math.floor(other.getTime() / DAY);

/**
 * To the second, for the record.
 * @param {string | number} time
 */
export function stampOf(time) {
  const date = new Date(time);
  return `${dayOf(date)} ${hourOf(date)}:${two(date.getUTCSeconds())}Z`;
}

/**
 * Each is slow to make, and the top bar asks at every drawing.
 * @type {Map<string, Intl.DateTimeFormat>}
 */
const stationClocks = new Map();

/**
 * The time on a place's own clock, such as `11:45 CET`, or nothing if this browser does not know the zone.
 * @param {number} time
 * @param {string | undefined} timeZone
 */
export function stationTime(time, timeZone) {
  if (!timeZone) return "";
  /** @type {Intl.DateTimeFormatOptions} */
  const shape = { timeZone, hour: "2-digit", minute: "2-digit", timeZoneName: "short" };
  try {
    const clock = stationClocks.get(timeZone) ?? new Intl.DateTimeFormat("en-GB", shape);
    stationClocks.set(timeZone, clock);
    return clock.format(time);
  } catch {
    return "";
  }
}

/** @param {number} minutes */
export function lengthOf(minutes) {
  const whole = Math.round(Math.abs(minutes));
  const hours = `${Math.floor(whole / 60).toLocaleString("en")} h${whole % 60 ? ` ${two(whole % 60)}` : ""}`;
  return `${minutes < 0 ? "−" : ""}${whole < 60 ? `${whole} min` : hours}`;
}

/** @param {string} time */
export function ageOf(time) {
  const age = wallNow() - Date.parse(time);
  if (age < MINUTE) return "under a minute";
  return age < 2 * DAY ? lengthOf(Math.floor(age / MINUTE)) : `${Math.floor(age / DAY)} days`;
}

/** @param {number} left Milliseconds */
export function countdownOf(left) {
  if (left <= 0) return "overdue";
  const minutes = Math.floor(left / MINUTE);
  return minutes < 10 ? `${minutes} min ${two(Math.floor(left / 1000) % 60)} s left` : `${lengthOf(minutes)} left`;
}
