// What happened, how long is left, how old the data is, and what can be done with the case as a whole.

import { ageOf, stampOf } from "../core/clock.js";
import { h } from "../core/dom.js";
import { badge, button, countdown, typed } from "../core/parts.js";
import { changing } from "../core/screen.js";
import { isOpen, standingOf } from "../core/summaries.js";
import { briefly, counted, describe, dollars, listed } from "../core/words.js";
import { addNews, close, decideOutside, endDisruption, undo } from "./decisions.js";
import { togetherButton } from "./related.js";
import { openWhatIf } from "./what-if.js";

/** @import {Desk} from "./desk.js" */

/**
 * A revision that is being solved, or that never was, has no disruptions of its own yet.
 * @param {Case} result
 */
function headlineOf({ disruptions, headline, report, question }) {
  return listed(disruptions.map(describe), 3) || (question && report) || briefly(headline) || report || "New case";
}

/**
 * @param {Desk} desk
 * @param {Case} result
 */
export function caseHeader(desk, result) {
  const { data, deadline, report, seconds } = result;
  const facts = [
    report && result.disruptions.length > 0 && h("q", {}, report),
    h("span", { title: result.case_id }, `Received ${stampOf(result.received_at)}`),
    data?.updated_at && h("span", { title: `Network ${data.version}` }, `Data ${ageOf(data.updated_at)} old`),
    result.tier && h("span", {}, `Tier ${result.tier}${seconds ? `, ${seconds.toFixed(1)} s` : ""}`),
    result.tier && h("span", {}, modelUse(result)),
    desk.revisions > 1 && revisionPicker(desk),
  ];
  return h(
    "header.case-head",
    {},
    h(
      "div.title",
      {},
      h("h1", {}, headlineOf(result)),
      badge(standingOf(result)),
      result.ended && badge("ended"),
      isOpen(result) && deadline && countdown(deadline),
    ),
    h("div.buttons", {}, controls(desk, result)),
    h("p.facts", {}, facts),
  );
}

/**
 * @param {Desk} desk
 * @param {Case} result
 */
function controls(desk, result) {
  /** @param {...string} statuses */
  const when = (...statuses) => desk.mayAct() && statuses.includes(result.status);
  const undecided = ["awaiting_approval", "needs_clarification", "escalated", "rejected", "expired"];
  return [
    desk.mayRevise(result) && [
      button("Add news", () => addNews(desk), { "aria-keyshortcuts": "n" }),
      button("What if", () => openWhatIf(desk, result)),
    ],
    togetherButton(desk, result),
    desk.mayAct() && result.can_undo && result.status !== "running" && button("Undo", () => undo(desk, result)),
    when("awaiting_approval", "escalated") && button("Reject", () => close(desk, result, "reject")),
    when("running", "superseded", ...undecided) && button("Withdraw", () => close(desk, result, "withdraw")),
    when(...undecided) && button("Decided outside", () => decideOutside(desk, result)),
    when("applied", "decided_outside") &&
      !result.ended &&
      button("End the disruption", () => endDisruption(desk, result)),
  ];
}

/** @param {Case} result */
function modelUse({ usage }) {
  if (!usage?.calls.length) return "No model used";
  return `${counted(usage.calls.length, "model call")}, ${dollars(usage.micro_dollars)}`;
}

/** @param {Desk} desk */
function revisionPicker(desk) {
  const { revisions } = desk;
  const options = Array.from({ length: revisions }, (_, index) =>
    h("option", { value: index + 1 < revisions ? String(index + 1) : "0" }, `Revision ${index + 1} of ${revisions}`),
  );
  const onchange = changing((/** @type {Event} */ event) => {
    desk.earlier = Number(typed(event));
  });
  return h("select", { "aria-label": "Revision", value: String(desk.earlier), onchange }, options);
}
