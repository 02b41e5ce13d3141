// The service's keywords, sums and disruptions as a person reads them.

import { dayOf, lengthOf, operationNow, timeOf } from "./clock.js";

/** @param {string} keyword */
export const spaced = (keyword) => keyword.replaceAll("_", " ");

/** @param {string} keyword */
export const titled = (keyword) => keyword.charAt(0).toUpperCase() + spaced(keyword.slice(1));

/** @param {number | string} value */
export const figure = (value) => Math.round(Number(value)).toLocaleString("en");

/** @param {{currency: string, total: string}} cost */
export const money = (cost) => `${cost.currency} ${figure(cost.total)}`;

/**
 * @param {number} value
 * @param {Intl.NumberFormatOptions} options
 */
const rounded = (value, options) => value.toLocaleString("en", options).replace("-", "−");

/** @param {number} micro Millionths of a US dollar */
export function dollars(micro) {
  const digits =
    Math.abs(micro) < 1e5 ? { maximumSignificantDigits: 2 } : { minimumFractionDigits: 2, maximumFractionDigits: 2 };
  return `USD ${rounded(micro / 1e6, digits)}`;
}

/** @param {number} seconds */
export function duration(seconds) {
  const small = seconds !== 0 && Math.abs(seconds) < 0.9995;
  const value = small ? seconds * 1000 : seconds;
  const digits = Math.abs(value) < 10 ? { maximumSignificantDigits: 2 } : { maximumFractionDigits: small ? 0 : 1 };
  return `${rounded(value, digits)} ${small ? "ms" : "s"}`;
}

/** @param {number} share Nearly all is never rounded up to all */
export const percent = (share) =>
  `${rounded(share > 0.999 && share < 1 ? 99.9 : 100 * share, { maximumFractionDigits: 1 })}%`;

/**
 * @param {number} count
 * @param {string} noun
 */
export const counted = (count, noun) => `${figure(count)} ${noun}${count === 1 ? "" : "s"}`;

/**
 * @param {string[]} names
 * @param {number} most
 */
export function listed(names, most) {
  return names.slice(0, most).join(", ") + (names.length > most ? ` and ${names.length - most} more` : "");
}

/** @param {string} leg Such as `ZZ412/2026-12-14/FRA` */
export const flightOf = (leg) => leg.split("/")[0] ?? leg;

/**
 * Shortens the ids of legs in the service's words to a flight, and its day unless that is today.
 * @param {string} text
 */
export function briefly(text) {
  const today = new Date(operationNow()).toISOString();
  /** @type {(id: string, date: string) => string} */
  const day = (_id, date) => (today.startsWith(date) ? "" : ` of ${dayOf(new Date(date))}`);
  return text
    .replace(/\/(\d{4}-\d\d-\d\d)\/[A-Z]{3,4}\b/g, day)
    .replaceAll("(atc)", "(ATC)")
    .replaceAll(" (other)", "");
}

/** @param {Pick<Plan, "id">} plan */
export function planName(plan) {
  if (plan.id === "baseline") return "If you wait";
  return plan.id === "own" ? "Your plan" : `Option ${plan.id}`;
}

/** @param {Disruption} disruption */
export function airportLimit({ airport, departures_per_hour: out, arrivals_per_hour: back }) {
  const rates = [out !== undefined && `${out} departures`, back !== undefined && `${back} arrivals`].filter(Boolean);
  return rates.length ? `${airport} limited to ${rates.join(" and ")} an hour` : `${airport} closed`;
}

/** @param {Disruption} disruption */
export function describe(disruption) {
  const { kind, leg = "", minutes = 0, arrival, from, until } = disruption;
  const period = from ? (until ? ` ${timeOf(from)} to ${timeOf(until)}` : ` from ${timeOf(from)}, no estimate`) : "";
  /** @type {Record<string, string>} */
  const told = {
    delay: `${leg} delayed ${lengthOf(minutes)}`,
    cancellation: `${leg} cancelled`,
    diversion: `${leg} diverted to ${disruption.airport} at ${arrival && timeOf(arrival)}`,
    aircraft_out: `${disruption.tail} out of service`,
    crew_out: `${disruption.crew_id} unavailable`,
    airport: airportLimit(disruption),
  };
  const cause = disruption.cause === "other" ? "" : ` (${spaced(disruption.cause)})`;
  return briefly(`${told[kind] ?? titled(kind)}${period}${cause}`);
}

/** @param {Plan["remarks"][number]} remark */
export const remarkOf = ({ subject, text, read }) =>
  `${read ? "Remark, read by a model," : "Unread remark"} on ${briefly(subject)}: ${text}`;

/**
 * What is legal on paper, and would break at the airline's own turn times. A crew shares its risks.
 * @param {Plan} plan
 */
export function risksOf({ forecast }) {
  const alike = Map.groupBy(forecast?.at_risk ?? [], ({ text, rule }) => `${text} (${rule})`);
  return [...alike].map(
    ([text, risks]) => `Likely to break, for ${listed([...new Set(risks.map(({ subject }) => subject))], 2)}: ${text}`,
  );
}

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));
