// What each plan asks of whom, and by when, in a column under its card.

import { timeOf } from "../core/clock.js";
import { h } from "../core/dom.js";
import { bullets } from "../core/parts.js";
import { planName, remarkOf, risksOf } from "../core/words.js";
import { plansOf } from "./desk.js";
import { exportButtons } from "./exports.js";

/** @param {Plan} plan */
export function actionsOf(plan) {
  const items = plan.actions.map(({ by, who, text, why }) =>
    h(
      "li",
      {},
      h("time", { datetime: by }, timeOf(by)),
      h("span", {}, text, h("small", {}, ` ${who}`), why && h("small.why", {}, why)),
    ),
  );
  return items.length ? h("ol.actions", {}, items) : h("p.faint", {}, "Nothing to do.");
}

/**
 * @param {import("./desk.js").Desk} _desk
 * @param {Case} result
 */
export function actionsTab(_desk, result) {
  const columns = plansOf(result).map((plan) => {
    const remarks = bullets([...risksOf(plan), ...plan.remarks.map(remarkOf)]);
    return h(
      "section.panel",
      {},
      h("h2", {}, planName(plan)),
      result.options.includes(plan) && exportButtons(result, plan),
      remarks && h("div", {}, h("h3.heading", {}, "Bear in mind"), remarks),
      actionsOf(plan),
    );
  });
  return h("div.columns", {}, columns);
}
