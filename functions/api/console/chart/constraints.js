// Which flights a what-if binds, however their names were typed.

import { timeOf } from "../core/clock.js";
import { isAdded } from "./flights.js";

/** @import {Flight} from "./flights.js" */
/** @typedef {{leg: string, text: string}} Constraint `leg` is as it was written, or `all` */

/** @param {string} leg */
const plain = (leg) =>
  leg
    .trim()
    .toUpperCase()
    .replace(/^(..[A-Z]?)0+(?=\d)/, "$1");

/**
 * @param {string} written A flight, perhaps with its date and then its origin
 * @param {string} leg
 */
export const names = (written, leg) => `${plain(leg)}/`.startsWith(`${plain(written)}/`);

/** @param {string} written */
export const isAll = (written) => plain(written) === "ALL";

/**
 * @param {OwnLeg} given
 * @param {string} [verb]
 */
export function givenInWords({ cancelled, tail, departure, delay_minutes, crew, positioning }, verb = "locked") {
  if (cancelled) return "to be cancelled";
  const time = departure ? `at ${timeOf(departure)}` : typeof delay_minutes === "number" && `at +${delay_minutes}`;
  const company = [tail ?? [], crew ?? [], positioning ?? []].flat();
  return [verb, time, company.length > 0 && `with ${company.join(", ")}`].filter(Boolean).join(" ");
}

/**
 * @param {WhatIf} whatIf
 * @returns {Constraint[]}
 */
export const constraintsOf = ({ lock = [], no_swap = [], no_cancel = [], finish = [] }) => [
  ...finish.map((given) => ({ leg: given.leg, text: givenInWords(given) })),
  ...lock.map((leg) => ({ leg, text: "locked as if you wait" })),
  ...no_swap.map((leg) => ({ leg, text: "no swap" })),
  ...no_cancel.map((leg) => ({ leg, text: "no cancel" })),
];

/**
 * @param {Flight} flight
 * @param {Constraint[]} constraints
 */
export const constraintsOn = (flight, constraints) =>
  constraints
    .filter(({ leg }) => (isAll(leg) ? !flight.settled && !isAdded(flight) : names(leg, flight.leg)))
    .map(({ text }) => text);
