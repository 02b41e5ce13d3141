// Spend against each budget, and where less would have done.

import { h } from "../core/dom.js";
import { icon } from "../core/icons.js";
import { notice, panel, table } from "../core/parts.js";
import { legend, track } from "../core/plots.js";
import { counted, dollars, figure, percent } from "../core/words.js";
import { totalOf } from "./overview.js";
import { tierName } from "./times.js";

/** @type {[Exclude<keyof Spending, "payer">, string][]} */
const BUDGETS = [
  ["overall_day", "Everyone, today"],
  ["overall_month", "Everyone, this month"],
  ["user_day", "You, today"],
  ["user_month", "You, this month"],
];

/** @param {Spending} spending */
export const budgetAlerts = (spending) =>
  BUDGETS.filter(([key]) => spending[key].alert).map(([key, name]) =>
    notice(
      "caution",
      h("b", {}, `${name}: ${used(spending[key])} is spent. `),
      "When it runs out, no model is asked. Recoveries and their rules still run in full.",
    ),
  );

/** @param {Spend} spend */
const used = ({ spent, budget = null }) => `${dollars(spent)}${budget === null ? "" : ` of ${dollars(budget)}`}`;

/** @param {Spending} spending */
export const budgets = (spending) =>
  panel(
    "Budgets",
    h("ul.budgets", {}, ...BUDGETS.map(([key, name]) => meter(name, spending[key]))),
    legend([
      ["solid", "Spent"],
      ["striped", "Reserved"],
      ["dotted", "Projected, at the pace so far"],
      ["limit", "Budget"],
    ]),
  );

/**
 * @param {string} name
 * @param {Spend} spend
 */
function meter(name, spend) {
  const { spent, held, projected, budget = null, alert } = spend;
  const whole = Math.max(budget ?? 0, projected, spent + held, 1);
  const over = budget !== null && projected > budget;
  const state = alert ? "Alert" : over && "Heading over";
  const notes = [
    `${dollars(projected)} projected`,
    held > 0 && `${dollars(held)} reserved`,
    budget === null && "no budget",
  ];
  return h(
    "li",
    { "aria-label": name },
    h("span", {}, name, " ", state && h("span.badge.caution", {}, icon("warning"), state)),
    h("span.sum", {}, h("b", {}, used(spend)), h("small", {}, ` · ${notes.filter(Boolean).join(" · ")}`)),
    budget !== null &&
      track({ ticks: [], at: (value) => (100 * value) / whole }, [
        ["dotted", 0, projected],
        ["striped", spent, spent + held],
        ["solid", 0, spent],
        ["limit", budget],
      ]),
  );
}

/** @param {TierFigures[]} tiers */
export function savings(tiers) {
  const [count, cost] = [totalOf(tiers, "cheaper_would_do"), totalOf(tiers, "cheaper_micro_dollars")];
  const part = cost > 0 && `, ${percent(cost / totalOf(tiers, "micro_dollars"))} of the period's spend`;
  const rows = tiers
    .filter((it) => it.cheaper_would_do)
    .map((it) => [
      tierName(it),
      `${figure(it.cheaper_would_do)} of ${figure(it.requests)}`,
      dollars(it.cheaper_micro_dollars),
    ]);
  return panel(
    "Where a cheaper tier would have done",
    count > 0 && h("p", {}, `${counted(count, "request")} cost `, h("b", {}, dollars(cost)), part, "."),
    table(["Started in", "Requests", "Cost"], rows, "Nowhere in this period.", (column) => column > 0),
    h(
      "small",
      {},
      "A recovery counts if its models read nothing and left the options' order alone. A shorter search might still have found another plan.",
    ),
  );
}
