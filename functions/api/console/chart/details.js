// All that is known of the flight or row under the chart's cursor.

import { lengthOf, MINUTE, stationTime, timeOf } from "../core/clock.js";
import { h } from "../core/dom.js";
import { badge } from "../core/parts.js";
import { spaced, titled } from "../core/words.js";
import { constraintsOn } from "./constraints.js";
import { isFlown, isSwapped } from "./flights.js";

/** @import {Child} from "../core/dom.js" */

/**
 * @param {import("./flights.js").Flight} flight
 * @param {import("./chart.js").Scene} scene
 * @param {Child} actions
 * @param {Child} away The button that closes them
 */
export function flightDetails(flight, { timeline, findings, forecast, locked }, actions, away) {
  const { scheduled } = flight;
  /** @type {(time: number, airport: string) => string} */
  const both = (time, airport) => {
    const local = stationTime(time, timeline.zones[airport]);
    return `${timeOf(time)}${local && ` · ${local} at ${airport}`}`;
  };
  /** @param {number} time */
  const since = (time) => {
    const late = (flight.start - time) / MINUTE;
    return [timeOf(time), isFlown(flight) && ` · ${lengthOf(Math.abs(late))} ${late > 0 ? "late" : "early"}`];
  };
  const fault = findings.find(
    ({ leg, subject, legality }) => legality !== "legal" && [leg, subject].includes(flight.leg),
  );
  const likely = forecast?.legs.find(({ leg }) => leg === flight.leg);
  /** @type {[string, Child][]} */
  const facts = [
    ["Off blocks", both(flight.start, flight.origin)],
    ["On blocks", both(flight.end, flight.destination)],
    ["Scheduled", flight.start !== flight.published && since(flight.published)],
    ["Before this plan", flight.delay !== 0 && scheduled.start !== flight.published && since(scheduled.start)],
    ["Cause", spaced(flight.cause)],
    [
      flight.mayDivert ? "Bound for" : "Was bound for",
      flight.destination !== scheduled.destination && scheduled.destination,
    ],
    ["Likely", likely && `${timeOf(likely.departure)} · ${lengthOf(likely.later_minutes)} later`],
    ["Aircraft", flight.tail + (isSwapped(flight) ? `, was ${scheduled.tail}` : "")],
    ["Booked", flight.passengers],
    ["Crew", flight.crew.join(" ")],
    ["Positioning", flight.positioning.join(" ")],
    ["Constraint", constraintsOn(flight, locked).join(", ")],
    ["Remark", flight.remarks],
    ["Finding", fault && [badge(fault.legality), ` ${fault.subject}: ${fault.text}`]],
  ];
  const kind = flight.mayDivert ? "may_divert" : flight.kind;
  const state = flight.cancelled ? "cancelled" : kind === "scheduled" ? flight.state : kind;
  return h(
    "div.flight",
    { role: "group", "aria-label": "Chosen flight" },
    h("div", {}, h("h3", {}, flight.number), `${flight.origin}–${flight.destination}`, state && ` · ${titled(state)}`),
    h(
      "dl",
      {},
      facts.map(([name, value]) => Boolean(value) && h("div", {}, h("dt", {}, name), h("dd", {}, value))),
    ),
    h("div.buttons", {}, actions),
    away,
  );
}

/**
 * @param {import("./rows.js").Row} row
 * @param {Child} actions
 */
export const rowDetails = ({ name, about }, actions) =>
  h(
    "div.flight",
    { role: "group", "aria-label": "Chosen row" },
    h("div", {}, h("h3", {}, name), about),
    h("div.buttons", {}, actions),
  );
