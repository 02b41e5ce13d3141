// What a revision differs in from the one before: its cause, its news, its price and its flights.

import { stampOf, timeOf } from "../core/clock.js";
import { h } from "../core/dom.js";
import { memo } from "../core/memo.js";
import { failure, notice, table } from "../core/parts.js";
import { plainly } from "../core/refusals.js";
import { briefly, counted, describe, listed, planName, titled } from "../core/words.js";
import { priceOf } from "./costs.js";

/** @import {Desk} from "./desk.js" */
/** @typedef {Plan["legs"][number]} Leg */

/** @type {Record<string, string>} */
const CAUSES = {
  clarified: "The question was answered",
  news: "News came",
  overtaken: "News overtook the options",
  parted: "The case that it had joined was withdrawn",
  revised: "Solved again",
  undone: "The approval was undone",
};

/** @param {Case} result */
function causeOf({ revised }) {
  if (!revised) return "";
  const { kind, by, at, reason } = revised;
  const why = reason && ` ${by ? `“${reason}”` : briefly(plainly(reason))}`;
  return `${CAUSES[kind] ?? titled(kind)}${by ? ` by ${by}` : ""}, ${stampOf(at)}.${why ?? ""}`;
}

/** @param {Leg | undefined} leg */
const flown = (leg) =>
  leg && (leg.cancelled ? "cancelled" : [leg.tail, leg.departure, leg.destination, ...leg.crew.toSorted()].join());

/** Each leg that the two plans treat differently, as each has it. */
const differences = memo((/** @type {Plan | undefined} */ before, /** @type {Plan | undefined} */ after) => {
  const [old, own] = [before, after].map((plan) => new Map(plan?.legs.map((leg) => [leg.leg, leg])));
  const names = new Set([...(own?.keys() ?? []), ...(old?.keys() ?? [])]);
  const legs = [...names].map((name) => ({ name, was: old?.get(name), is: own?.get(name) }));
  return legs.filter(({ was, is }) => flown(was) !== flown(is));
});

/**
 * @param {Leg | undefined} leg
 * @param {Leg | undefined} other The same leg in the other plan
 */
function treatment(leg, other) {
  if (!leg) return h("span.faint", {}, "Not changed by the plan");
  if (leg.cancelled) return "Cancelled";
  const crew = other && !other.cancelled ? leg.crew.filter((id) => !other.crew.includes(id)) : [];
  return `${timeOf(leg.departure)} to ${leg.destination} on ${leg.tail}${crew.length ? `, with ${listed(crew, 6)}` : ""}`;
}

/**
 * One line, above the options.
 * @param {Desk} desk
 * @param {Case} result
 */
export function changesNotice(desk, result) {
  if (result.revision === 1 || result.ending) return null;
  const [before, after] = [desk.before(result.revision).every(Number.POSITIVE_INFINITY)?.options[0], result.options[0]];
  const count = before && after ? differences(before, after).length : 0;
  const price =
    before && after && priceOf(before) !== priceOf(after) && ` from ${priceOf(before)} to ${priceOf(after)}`;
  const gist =
    before && after && (count || price)
      ? ` The first option changes${count ? ` on ${counted(count, "flight")}` : ""}${price ? `, and goes${price}` : ""}. `
      : before && after && " The first option is the same. ";
  // A part that was approved has a notice of its own.
  const cause = result.revised?.kind !== "approved_in_part" && causeOf(result);
  const more = result.baseline && h("a", { href: `#/cases/${desk.id}/changes` }, "See what changed");
  return notice("quiet", h("b", {}, `Revision ${result.revision}. `), cause, gist ?? " ", more);
}

/**
 * @param {Desk} desk
 * @param {Case} result
 */
export function changesTab(desk, result) {
  const feed = desk.before(result.revision);
  const earlier = feed.every(Number.POSITIVE_INFINITY);
  if (!earlier) return failure(feed.error) || h("p.blank", {}, "Loading…");
  const shown = desk.shownPlan(result);
  // Waiting and one's own plan carry over. An option's letter does not.
  const same = [earlier.baseline, earlier.own_plan].find((plan) => plan && plan.id === shown?.id);
  const [before, after] = [same ?? earlier.options[0], shown ?? result.options[0]];
  /** @param {Case} revision */
  const told = ({ disruptions, earlier_disruptions, what_if = [] }) => [
    ...disruptions.map(describe),
    ...earlier_disruptions.map((disruption) => `Around: ${describe(disruption)}`),
    ...what_if.map((constraint) => `What if: ${constraint}`),
  ];
  /** @type {(one: Case, other: Case) => string} */
  const onlyIn = (one, other) =>
    told(one)
      .filter((line) => !told(other).includes(line))
      .join("; ");
  /** @type {(name: string, cell: (plan: Plan) => string) => string[]} */
  const row = (name, cell) => [name, before ? cell(before) : "No plan", after ? cell(after) : "No plan"];
  const rows = [
    ["News", onlyIn(earlier, result), onlyIn(result, earlier)],
    row("Price", priceOf),
    row("Legality", (plan) => titled(plan.legality)),
    row("Decide by", (plan) => (plan.decide_by ? timeOf(plan.decide_by) : "No limit")),
    row("Passengers disturbed", (plan) => String(plan.impact.disturbed_passengers)),
  ].filter(([, was, is]) => was !== is);
  const legs = differences(before, after).map(({ name, was, is }) => [
    briefly(name),
    treatment(was, is),
    treatment(is, was),
  ]);
  /** @type {(revision: Case, plan: Plan | null | undefined) => string} */
  const heading = ({ revision }, plan) => `Revision ${revision}${plan ? `: ${planName(plan)}` : ""}`;
  const headings = ["What", heading(earlier, before), heading(result, after)];
  return h(
    "section.panel.changes",
    { "aria-label": "What changed" },
    table(headings, [...rows, ...legs], `Nothing differs from revision ${earlier.revision}.`),
  );
}
