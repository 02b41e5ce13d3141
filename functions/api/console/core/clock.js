// The two clocks, and times in words. Deadlines run on the wall clock; the operation's clock may be fixed.

import { prefers } from "./preferences.js";

export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;
const MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(" ");

let skew = 0;
/** @type {number | null} */
let fixed = null;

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
  fixed = now ? Date.parse(now) : null;
}

export const isFixed = () => fixed !== null;
export const wallNow = () => Date.now() + skew;
export const operationNow = () => fixed ?? wallNow();

/** @param {number} value */
const two = (value) => String(value).padStart(2, "0");

/**
 * A date whose UTC fields read as the chosen clock does.
 * @param {string | number} time
 * @param {boolean} [local]
 */
export function onClock(time, local = prefers("local-time")) {
  const date = new Date(time);
  return local ? new Date(date.getTime() - date.getTimezoneOffset() * MINUTE) : date;
}

/** @param {Date} date From {@link onClock} */
export const dayOf = (date) => `${date.getUTCDate()} ${MONTHS[date.getUTCMonth()]}`;

/** @param {Date} date From {@link onClock} */
export const hourOf = (date) => `${two(date.getUTCHours())}:${two(date.getUTCMinutes())}`;

/** @param {boolean} local */
const suffix = (local) => (local ? " LT" : "Z");

/**
 * `11:45Z`, with the day unless it is the operation's today.
 * @param {string | number} time
 * @param {boolean} [local]
 */
export function timeOf(time, local = prefers("local-time")) {
  const date = onClock(time, local);
  const today = sameDay(date, onClock(operationNow(), local));
  return `${today ? "" : `${dayOf(date)} `}${hourOf(date)}${suffix(local)}`;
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
  const date = onClock(time);
  return `${dayOf(date)} ${hourOf(date)}:${two(date.getUTCSeconds())}${suffix(prefers("local-time"))}`;
}

/**
 * The time on an airport's own clock, or nothing if this browser does not know the zone.
 * @param {number} time
 * @param {string | undefined} timeZone
 */
export function stationTime(time, timeZone) {
  try {
    return timeZone ? new Date(time).toLocaleTimeString("en-GB", { timeZone, timeStyle: "short" }) : "";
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
