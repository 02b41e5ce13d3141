// What requests take and cost, against their targets and budgets.

import { ask } from "../core/api.js";
import { stampOf, wallNow } from "../core/clock.js";
import { h } from "../core/dom.js";
import { Feed } from "../core/feed.js";
import { memo } from "../core/memo.js";
import { choice, facts, failure, notice } from "../core/parts.js";
import { changing } from "../core/screen.js";
import { figure } from "../core/words.js";
import { budgetAlerts, budgets, savings } from "../monitoring/budgets.js";
import { cache } from "../monitoring/cache.js";
import { experiment } from "../monitoring/experiment.js";
import { byDay, tiles } from "../monitoring/overview.js";
import { quality } from "../monitoring/quality.js";
import { byAgent, byTier } from "../monitoring/times.js";

/** @type {[string, string][]} */
const PERIODS = [
  ["1", "Today"],
  ["7", "7 days"],
  ["30", "30 days"],
  ["90", "90 days"],
];

let days = "7";

/** @type {(days: string) => Feed<Stats>} */
const statsOver = memo((days) => new Feed(() => ask(`stats?days=${days}`), { costly: true }));

const choose = changing((/** @type {string} */ chosen) => {
  days = chosen;
});

export function monitoringPage() {
  const feed = statsOver(days);
  const stats = feed.every(30);
  return h(
    "article.case.monitoring",
    {},
    h(
      "header.case-head",
      {},
      h("h1", {}, "Monitoring"),
      choice("Period", PERIODS, days, choose),
      facts([
        stats && `As at ${stampOf(wallNow() - (Date.now() - feed.readAt))}`,
        "Days and months are UTC",
        "Costs are at the configured prices, not from a bill",
      ]),
    ),
    failure(feed.error),
    stats ? figures(stats, feed) : !feed.error && h("p.blank", {}, "Loading…"),
  );
}

const figures = memo((/** @type {Stats} */ stats, /** @type {Feed<Stats>} */ feed) => {
  const cut = `The period holds more requests than can be read. These are the latest ${figure(stats.requests)}.`;
  return [
    h("div.notices", {}, budgetAlerts(stats.spending), stats.cut_off && notice("caution", cut)),
    stats.requests
      ? [tiles(stats), h("div.pair", { key: "days" }, byDay(stats)), byTier(stats.tiers)]
      : h("p.panel.faint", {}, "No requests in this period. Each recovery, message and question is counted here."),
    stats.quality && quality(stats.quality),
    h("div.pair", { key: "spend" }, budgets(stats.spending), savings(stats.tiers)),
    stats.agents.length > 0 && byAgent(stats.agents),
    h("div.pair", { key: "controls" }, experiment(stats.experiment, feed), cache(stats.cache, feed)),
  ];
});
