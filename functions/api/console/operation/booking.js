// A booking's journeys as they stand.

import { ask } from "../core/api.js";
import { lengthOf, timeOf } from "../core/clock.js";
import { h } from "../core/dom.js";
import { Feed } from "../core/feed.js";
import { memo } from "../core/memo.js";
import { table } from "../core/parts.js";
import { takePulse } from "../core/pulse.js";
import { counted, flightOf, titled } from "../core/words.js";
import { dayLink, LEG_HEADINGS } from "./legs.js";

/** @import {Day} from "./day.js" */

/** @type {(id: string) => Feed<Booking>} */
const feedOf = memo((id) => new Feed(() => ask(`bookings/${encodeURIComponent(id)}`), { costly: true }));

/**
 * @param {string} id
 * @returns {Day | string} Or why there is none
 */
export function bookingDay(id) {
  const feed = feedOf(id);
  const booking = feed.following(takePulse()?.operation);
  if (!booking) return feed.error || "Loading…";
  const { passengers, journeys, legs } = booking;
  const about = [counted(passengers, "passenger"), feed.error && `This may be out of date. ${feed.error}`];
  const unlinked = [...legs];
  return { about, legs, content: journeys.map((journey) => journeyView(journey, unlinked)) };
}

/**
 * @param {Journey} journey
 * @param {string[]} legs In the order of the flights, each of which takes its own out
 */
function journeyView({ from, to, flights, late_minutes: late, due }, legs) {
  const rows = flights.map(({ flight, from, to, scheduled, departure, state }) => {
    const place = legs.findIndex((leg) => flightOf(leg) === flight);
    const [leg] = place < 0 ? [] : legs.splice(place, 1);
    const expected = state === "cancelled" || state === "without_aircraft" ? "–" : timeOf(departure.at);
    return [
      leg ? dayLink("flight", leg, flight) : flight,
      `${from}–${to}`,
      timeOf(scheduled.at),
      expected,
      titled(state),
    ];
  });
  const arrival = typeof late !== "number" ? "has no way there yet" : late > 0 ? `${lengthOf(late)} late` : "on time";
  return [h("h3", {}, `${from} to ${to}, due ${timeOf(due)}: ${arrival}`), table([...LEG_HEADINGS, "State"], rows, "")];
}
