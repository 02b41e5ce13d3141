// The period at a glance, and day by day.

import { DAY, dayOf, wallNow } from "../core/clock.js";
import { h } from "../core/dom.js";
import { icon } from "../core/icons.js";
import { panel } from "../core/parts.js";
import { columns } from "../core/plots.js";
import { counted, dollars, figure, percent } from "../core/words.js";

/** The stack's alarms go off past the same shares. */
const [MOST_MISSED, LEAST_SERVED] = [0.01, 0.999];

/**
 * @param {TierFigures[]} tiers
 * @param {Exclude<keyof TierFigures, "kind" | "seconds" | "quality">} name
 */
export const totalOf = (tiers, name) => tiers.reduce((total, tier) => total + tier[name], 0);

/** @param {Stats} stats */
export function tiles({ requests, tiers }) {
  const [recoveries, questions] = [tiers.filter(isOf("recovery")), tiers.filter(isOf("question"))];
  const [cost, missed] = [totalOf(tiers, "micro_dollars"), totalOf(tiers, "missed_targets")];
  const served = totalOf(tiers, "served");
  const fallbacks = totalOf(tiers, "fallbacks");
  return h(
    "div.tiles",
    {},
    tile("Requests", figure(requests), `${figure(totalOf(recoveries, "requests"))} for a recovery`),
    share("Served", served, requests, served / requests < LEAST_SERVED && `under ${percent(LEAST_SERVED)}`),
    share("Missed targets", missed, requests, missed / requests > MOST_MISSED && `over ${percent(MOST_MISSED)}`),
    share("First option approved", totalOf(recoveries, "right"), totalOf(recoveries, "judged")),
    tile("Model cost", dollars(cost), `${dollars(cost / requests)} a request`),
    share("Cache hits", totalOf(questions, "cache_hits"), totalOf(questions, "requests")),
    share("Escalated a tier", totalOf(tiers, "escalations"), requests),
    tile("Model fallbacks", figure(fallbacks), `${counted(totalOf(tiers, "throttled"), "call")} throttled`),
  );
}

/** @param {TierFigures["kind"]} kind */
const isOf = (kind) => (/** @type {TierFigures} */ tier) => tier.kind === kind;

/** @type {(name: string, part: number, whole: number, alarm?: string | false) => import("../core/dom.js").Child} */
const share = (name, part, whole, alarm) =>
  whole
    ? tile(name, percent(part / whole), `${figure(part)} of ${figure(whole)}`, alarm)
    : tile(name, "–", "None to count yet");

/** @type {(name: string, value: string, detail: string, alarm?: string | false) => import("../core/dom.js").Child} */
const tile = (name, value, detail, alarm) =>
  h(
    "div",
    { class: alarm && "bad", role: "group", "aria-label": name },
    h("p.name", {}, name),
    h("p", {}, h("b", {}, value, alarm && icon("warning")), h("small", {}, detail, alarm && `: ${alarm}`)),
  );

/** @param {Stats} stats */
export function byDay({ days, period_days }) {
  const all = Array.from({ length: period_days }, (_, index) => {
    const date = new Date(wallNow() - (period_days - 1 - index) * DAY);
    return { name: dayOf(date), day: days.find((day) => date.toISOString().startsWith(day.date)) };
  });
  const requests = all.map(({ name, day }) => ({ name, values: day?.requests ?? [0, 0, 0] }));
  const costs = all.map(({ name, day }) => ({ name, values: [day?.micro_dollars ?? 0] }));
  return [
    panel("Requests by day", columns("Requests by day", requests, figure, ["Tier 1", "Tier 2", "Tier 3"])),
    panel(
      "Model cost by day",
      days.some((day) => day.micro_dollars)
        ? columns("Model cost by day", costs, dollars)
        : h("p.faint.nothing", {}, "No model was paid in this period."),
    ),
  ];
}
