// The plans side by side. Their rows line up, so that the eye can run across.

import { lengthOf, timeOf } from "../core/clock.js";
import { h } from "../core/dom.js";
import { badge, button } from "../core/parts.js";
import { prefers, toggle } from "../core/preferences.js";
import { changing } from "../core/screen.js";
import { figure, planName } from "../core/words.js";
import { approve, partButton } from "./approval.js";
import { endsOf, priceOf, totalOf } from "./costs.js";
import { plansOf } from "./desk.js";
import { isOffered } from "./own-plan.js";
import { dueSooner, hasLapsed } from "./timing.js";
import { warningsOf } from "./warnings.js";

/** @import {Desk} from "./desk.js" */

const MOST_ACTIONS = 2;

/**
 * @param {Desk} desk
 * @param {Case} result
 */
export function optionCards(desk, result) {
  const cards = plansOf(result).map((plan) => card(desk, result, plan));
  if (desk.hasDraftPlan(result)) cards.push(draftCard(desk));
  const folded = !prefers("whole-cards") && "folded";
  return cards.length > 0 && h("div.options", { class: folded, role: "group", "aria-label": "Options" }, cards);
}

/** @param {Desk} desk */
function draftCard(desk) {
  const shown = desk.chosen === "draft";
  const onclick = changing(() => {
    desk.chosen = "draft";
  });
  return h(
    "section.option.unoffered",
    { key: "draft", class: shown && "shown", "aria-label": "Your plan", onclick },
    h("header", {}, h("h2", {}, button("Your plan", onclick, { "aria-pressed": shown }))),
    h("p.faint", {}, "Not yet priced"),
  );
}

/** Only a low screen folds the cards, and shows this. */
export function unfoldButton() {
  const flip = changing(() => toggle("whole-cards"));
  return button("Options in full", flip, { class: "unfold", "aria-pressed": prefers("whole-cards") });
}

/**
 * @param {Desk} desk
 * @param {Case} result
 * @param {Plan} plan
 */
function card(desk, result, plan) {
  const rank = result.options.indexOf(plan) + 1;
  const shown = desk.shownId(result) === plan.id;
  const onclick = changing(() => {
    desk.chosen = plan.id;
  });
  const shortcut = plan === result.baseline ? "w" : rank ? String(rank) : null;
  const mark = result.ending?.option === plan.id ? "Approved" : rank === 1 && "Ranked first";
  const isYours = rank > 0 && plan.aim === "own";
  const offered = isOffered(result, plan);
  const approvable = offered && result.status === "awaiting_approval" && desk.mayAct();
  return h(
    "section.option",
    {
      key: `${result.revision} ${plan.id}`,
      class: `${shown ? "shown" : ""} ${offered ? "" : "unoffered"}`,
      "aria-label": planName(plan),
      onclick,
    },
    h(
      "header",
      {},
      h("h2", {}, button(planName(plan), onclick, { "aria-pressed": shown, "aria-keyshortcuts": shortcut })),
      badge(plan.legality),
      mark && h("small", {}, mark),
      isYours && h("small", {}, "Your plan"),
    ),
    h("p.price", {}, h("b", {}, priceOf(plan)), h("small", {}, difference(plan, result))),
    impact(plan),
    h(
      "div.why",
      {},
      (plan !== result.baseline || plan.legality === "legal") && h("p", {}, plan.reason),
      endsOf(plan),
      warningsOf(result, plan),
      offered && gist(desk, plan),
    ),
    h(
      "footer",
      {},
      plan !== result.baseline && !result.ending && deadlineOf(result, plan),
      approvable && partButton(desk, result, plan),
      approvable &&
        button(`Approve ${rank ? plan.id : "your plan"}`, () => approve(desk, result, plan), {
          class: shown && "primary",
          disabled: Boolean(desk.check),
          "aria-keyshortcuts": shown ? "a" : null,
        }),
    ),
  );
}

/**
 * @param {Case} result
 * @param {Plan} plan
 */
function deadlineOf(result, plan) {
  if (!plan.decide_by) return null;
  const [by, [first]] = [timeOf(plan.decide_by), dueSooner(plan)];
  const lapsed = hasLapsed(result, plan);
  return h(
    "small.deadline",
    {},
    h("b", { class: lapsed && "lapsed" }, lapsed ? `Too late since ${by}` : `Decide by ${by}`),
    `: ${plan.decide_by_reason}.`,
    first && !lapsed && ` Best by ${timeOf(first.by)}, when its first action is due.`,
  );
}

/**
 * @param {Plan} plan
 * @param {Case} result
 */
function difference(plan, { options: [first], baseline }) {
  const other = plan === first ? baseline : first;
  if (!other || plan === baseline) return "";
  const more = Math.round(totalOf(plan) - totalOf(other));
  const name = other === baseline ? "waiting" : other.id;
  return more ? `${figure(Math.abs(more))} ${more > 0 ? "more" : "less"} than ${name}` : `same as ${name}`;
}

/**
 * The actions that need notice, such as swaps and call-outs, come first: they are what tells options apart.
 * @param {Desk} desk
 * @param {Plan} plan
 */
function gist(desk, { actions }) {
  const lines = actions
    .toSorted((one, other) => Number(!one.because) - Number(!other.because))
    .slice(0, MOST_ACTIONS)
    .map(({ text }) => h("li", { title: text }, text));
  const rest = actions.length - MOST_ACTIONS;
  return h(
    "ul.gist",
    {},
    lines,
    rest > 0 && h("li", {}, h("a", { href: `#/cases/${desk.id}/actions` }, `All ${actions.length} actions`)),
  );
}

/** @param {Plan} plan */
function impact({ impact, forecast }) {
  /** @type {[string, number, string?][]} */
  const figures = [
    ["Late", impact.delayed_legs, impact.delay_minutes ? ` (${lengthOf(impact.delay_minutes)})` : ""],
    ["Passengers", impact.disturbed_passengers],
    ["Cancelled", impact.cancelled_legs],
    ["Misconnect", impact.missed_connections],
    ["Swapped", impact.swapped_legs, impact.ferries ? ` (+${impact.ferries} ferry)` : ""],
    ["Stranded", impact.stranded_passengers],
  ];
  if (forecast)
    figures.push(["Likely late, at your turn times", forecast.delayed_legs, ` (${lengthOf(forecast.delay_minutes)})`]);
  const items = figures.map(([name, value, more]) =>
    h("div", {}, h("dt", {}, name), h("dd", { class: !value && !more && "faint" }, figure(value), more)),
  );
  return h("dl.impact", {}, items);
}
