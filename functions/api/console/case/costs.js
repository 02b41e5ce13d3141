// What each plan costs in money, passengers' time and reserves.

import { lengthOf, timeOf } from "../core/clock.js";
import { h } from "../core/dom.js";
import { figure, money, percent, planName, titled } from "../core/words.js";
import { plansOf } from "./desk.js";

/** @import {Child} from "../core/dom.js" */

/** @param {string | number | undefined} value */
const amount = (value) => (Number(value) ? figure(value ?? 0) : h("span.faint", {}, "–"));

/** @param {Plan} plan As options are ranked */
export const totalOf = (plan) => Number(plan.expected_total ?? plan.cost.total);

/** @param {Plan} plan */
export const priceOf = (plan) => money({ ...plan.cost, total: String(totalOf(plan)) });

/** @typedef {NonNullable<Plan["outcomes"]>[number]} End */

/** @param {End} end */
const endName = ({ until, probability }) => `Ends ${timeOf(until)} (${percent(probability)})`;

/** @param {End | undefined} end */
const endCost = (end) => (end?.stuck ? "No legal way on" : amount(end?.total));

/**
 * What a plan costs for each end that its trouble may have.
 * @param {Plan} plan
 */
export function endsOf({ outcomes = [] }) {
  const ends = outcomes.map((end) => h("div", {}, h("dt", {}, endName(end)), h("dd", {}, endCost(end))));
  return ends.length > 0 && h("div.ends", {}, h("small", {}, "The price is the mean of:"), h("dl", {}, ends));
}

/**
 * @param {import("./desk.js").Desk} _desk
 * @param {Case} result
 */
export function costsTab(_desk, result) {
  const plans = plansOf(result);
  /** @type {(name: string, cell: (plan: Plan) => Child) => Child} */
  const row = (name, cell) =>
    h(
      "tr.sum",
      { class: ["Total", "Mean"].includes(name) && "total" },
      h("th", { scope: "row" }, name),
      ...plans.map((plan) => h("td", {}, cell(plan))),
    );
  /** @type {(name: string, ...rows: Child[]) => Child} */
  const part = (name, ...rows) =>
    h("tbody", {}, h("tr.part", {}, h("th", { scope: "rowgroup", colspan: plans.length + 1 }, name)), rows);
  const items = /** @type {CostItem[]} */ ([...new Set(plans.flatMap((plan) => Object.keys(plan.cost.items)))]);
  const ends = plans.find((plan) => plan.outcomes?.length)?.outcomes ?? [];
  const table = h(
    "table.costs",
    {},
    h("thead", {}, h("tr", {}, h("td"), ...plans.map((plan) => h("th", { scope: "col" }, planName(plan))))),
    ends.length > 0 &&
      part(
        `Cost in ${plans[0]?.cost.currency} for each possible end`,
        ends.map((end, place) => row(endName(end), (plan) => endCost(plan.outcomes?.[place]))),
        row("Mean", (plan) => figure(totalOf(plan))),
      ),
    part(
      `Cost in ${plans[0]?.cost.currency}${ends.length ? " for the end that the plan counts on" : ""}`,
      ends.length > 0 && row("Counts on", ({ assumes_until }) => assumes_until && timeOf(assumes_until)),
      items.map((item) => row(titled(item), (plan) => amount(plan.cost.items[item]))),
      row("Total", (plan) => figure(plan.cost.total)),
    ),
    part(
      "Passengers",
      row("Disturbed", (plan) => amount(plan.impact.disturbed_passengers)),
      row("Time lost", (plan) => lengthOf(plan.impact.passenger_minutes)),
      row("Miss a connection", (plan) => amount(plan.impact.missed_connections)),
      row("Stranded", (plan) => amount(plan.impact.stranded_passengers)),
      row("Compensation owed", (plan) => amount(plan.cost.compensation)),
    ),
    part(
      "Resources",
      row("Spare aircraft", (plan) => amount(plan.impact.spares_used)),
      row("Ferries", (plan) => amount(plan.impact.ferries)),
      row("Duties changed", (plan) => amount(plan.impact.changed_duties)),
    ),
  );
  return h("div.panel", { key: "costs" }, table);
}
