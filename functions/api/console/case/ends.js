// A trouble with no estimate has several possible ends, and a plan's flights count on one of them.

import { timeOf } from "../core/clock.js";

/**
 * A person's own plan names none. Like waiting, it is checked for the soonest.
 * @param {Case} result
 * @param {Plan | undefined} plan
 */
const endCountedOn = (result, plan) => plan?.assumes_until ?? result.baseline?.assumes_until ?? undefined;

/** @param {Case} result */
const troublesOf = ({ disruptions, earlier_disruptions = [] }) => [...disruptions, ...earlier_disruptions];

/**
 * The service gives the ends of one trouble, and does not say whose they are if there are several.
 * @param {Case} result
 * @returns {Disruption | undefined}
 */
function onlyUnended(result) {
  const unended = troublesOf(result).filter((/** @type {Disruption} */ { from, until }) => from && !until);
  return unended.length === 1 ? unended[0] : undefined;
}

/**
 * All that the case plans around, for the chart.
 * @param {Case} result
 * @param {Plan | undefined} plan
 * @returns {import("../chart/rows.js").Trouble[]}
 */
export function troublesUnder(result, plan) {
  const [unended, counted] = [onlyUnended(result), endCountedOn(result, plan)];
  return troublesOf(result).map((trouble) => (trouble === unended ? { ...trouble, counted } : trouble));
}

/**
 * @param {Case} result
 * @param {Plan} plan
 */
export function countsOn(result, plan) {
  const [end, { tail, crew_id, airport } = {}] = [endCountedOn(result, plan), onlyUnended(result)];
  const name = tail ?? crew_id;
  const what = name ? `${name} back` : airport ? `${airport} clear` : "an end";
  return end && `Assumes ${what} by ${timeOf(end)}`;
}
