// What each plan asks of whom, and by when, in a column under its card.

import { timeOf } from "../core/clock.js";
import { h } from "../core/dom.js";
import { bullets } from "../core/parts.js";
import { briefly, planName, remarkOf, risksOf, titled } from "../core/words.js";
import { plansOf } from "./desk.js";
import { exportButtons } from "./exports.js";
import { isOffered } from "./own-plan.js";
import { dueSooner, waitingForNews } from "./timing.js";

/** @import {Child} from "../core/dom.js" */
/** @typedef {{control?: (action: Action) => Child, needed?: Map<number, string>}} Choosing `needed` says why each is */

/**
 * @param {Plan} plan
 * @param {Action[]} actions
 * @param {Choosing} [choosing]
 */
function listOf(plan, actions, { control, needed } = {}) {
  const urgent = waitingForNews(plan) ? plan.do_now : [];
  const items = actions.map((action) => {
    const { id, by, who, text, why, because } = action;
    const marks = [
      urgent?.includes(id) && h("b.action-tag.active", {}, "Now"),
      needed?.has(id) && h("b.action-tag.caution", {}, "Needed"),
    ];
    return h(
      "li",
      { key: id },
      control?.(action),
      h("time", { datetime: by }, timeOf(by)),
      h(
        "span",
        {},
        marks,
        text,
        h("small", {}, ` ${titled(who)}${because ? `. No later: ${because}` : ""}.`),
        needed?.has(id) && h("small.tie", {}, needed.get(id)),
        why && h("small.reason", {}, briefly(why)),
      ),
    );
  });
  return h("ol.actions", { class: control && "choosing" }, items);
}

/** @param {Plan} plan */
export const actionsOf = (plan) =>
  plan.actions.length ? listOf(plan, plan.actions) : h("p.faint", {}, "Nothing to do.");

/**
 * The actions in order of time, with the moment at which the plan is lost in its place among them.
 * @param {Plan} plan
 * @param {Choosing} [choosing]
 */
export function timetable(plan, choosing) {
  const { actions, decide_by, decide_by_reason } = plan;
  if (!actions.length) return actionsOf(plan);
  const sooner = dueSooner(plan);
  const [rest, news] = [actions.filter((action) => !sooner.includes(action)), waitingForNews(plan)];
  const limit = decide_by && [
    h("b", {}, `Decide by ${timeOf(decide_by)}`),
    `, or the plan is lost: ${decide_by_reason}.`,
  ];
  return h(
    "div.timetable",
    {},
    news && h("p", {}, news),
    sooner.length > 0 && [
      h("p.sooner", {}, h("b", {}, "Due sooner."), " If these are late, the plan can still be approved."),
      listOf(plan, sooner, choosing),
    ],
    limit && h("p.limit", {}, limit),
    rest.length > 0 && listOf(plan, rest, choosing),
  );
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
      isOffered(result, plan) && exportButtons(result, plan),
      remarks && h("div", {}, h("h3.heading", {}, "Bear in mind"), remarks),
      plan === result.baseline || result.ending ? actionsOf(plan) : timetable(plan),
    );
  });
  return h("div.columns", {}, columns);
}
