// Legs in a table, scheduled beside expected, and the links to the days of flights, aircraft and crew.

import { lengthOf, timeOf } from "../core/clock.js";
import { h } from "../core/dom.js";
import { titled } from "../core/words.js";
import { lateness, willNotFly } from "./live.js";

/** @import {Child} from "../core/dom.js" */
/** @typedef {{kind: Sighting["kind"], id: string}} Subject Whose day is shown */

/** @param {Subject} subject */
export const dayAddress = ({ kind, id }) => `#/operation/${kind}/${id.split("/").map(encodeURIComponent).join("/")}`;

/**
 * @param {Subject["kind"]} kind
 * @param {string} id
 * @param {string} [text]
 */
export const dayLink = (kind, id, text = id) => h("a", { href: dayAddress({ kind, id }) }, text);

/** @param {TimelineLeg} leg */
export function stateOf(leg) {
  const { state, assumed, diverted_to } = leg;
  /** @type {(tone: string, text: string) => Child} */
  const marked = (tone, text) => h("span.badge", { class: tone }, text);
  if (willNotFly(leg)) return marked("bad", state === "cancelled" ? "Cancelled" : "No aircraft");
  if (state === "diverted") return marked("bad", `${assumed ? "May divert" : "Diverted"} to ${diverted_to}`);
  const late = lateness(leg) > 0 && marked("caution", `${lengthOf(lateness(leg))} late`);
  if (state === "scheduled" || state === "delayed") return late || "On time";
  return [late, late && " ", titled(state), assumed && h("small", {}, " by the clock")];
}

export const LEG_HEADINGS = ["Flight", "Route", "Scheduled", "Expected"];

/**
 * @param {TimelineLeg} leg
 * @returns {Child[]}
 */
export const legCells = (leg) => [
  dayLink("flight", leg.leg, leg.flight),
  `${leg.origin}–${leg.destination}`,
  timeOf(leg.published),
  willNotFly(leg) ? "–" : timeOf(leg.expected_departure),
];
