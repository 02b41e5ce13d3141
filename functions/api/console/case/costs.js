// What each plan costs in money, passengers' time and reserves.

import { lengthOf } from "../core/clock.js";
import { h } from "../core/dom.js";
import { figure, planName, titled } from "../core/words.js";
import { plansOf } from "./desk.js";

/** @import {Child} from "../core/dom.js" */

/** @param {string | number | undefined} value */
const amount = (value) => (Number(value) ? figure(value ?? 0) : h("span.faint", {}, "–"));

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
      { class: name === "Total" && "total" },
      h("th", { scope: "row" }, name),
      ...plans.map((plan) => h("td", {}, cell(plan))),
    );
  /** @type {(name: string, ...rows: Child[]) => Child} */
  const part = (name, ...rows) =>
    h("tbody", {}, h("tr.part", {}, h("th", { scope: "rowgroup", colspan: plans.length + 1 }, name)), rows);
  const items = /** @type {CostItem[]} */ ([...new Set(plans.flatMap((plan) => Object.keys(plan.cost.items)))]);
  const table = h(
    "table.costs",
    {},
    h("thead", {}, h("tr", {}, h("td"), ...plans.map((plan) => h("th", { scope: "col" }, planName(plan))))),
    part(
      `Cost in ${plans[0]?.cost.currency}`,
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
