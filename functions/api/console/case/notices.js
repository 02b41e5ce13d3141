// What a person must know before they trust the options.

import { stampOf, timeOf } from "../core/clock.js";
import { h } from "../core/dom.js";
import { effortNotices } from "../core/effort.js";
import { bullets, button, failure, notice, sendOnEnter, typed } from "../core/parts.js";
import { may } from "../core/session.js";
import { isOpen } from "../core/summaries.js";
import { describe, listed, spaced, titled } from "../core/words.js";

/** @import {Desk} from "./desk.js" */

/**
 * @param {Desk} desk
 * @param {Case} result
 */
export function notices(desk, result) {
  const { status, earlier_disruptions: earlier = [], what_if = [], tightenings = [], recorded = [] } = result;
  const solveAgain = desk.mayRevise(result) && button("Solve again", () => desk.attempt("revise", {}));
  const stale = isOpen(result) && result.baseline && result.data?.current === false && !desk.earlier;
  return h(
    "div.notices",
    {},
    result.notice && notice("bad", h("b", {}, result.notice)),
    isOpen(result) && result.ask_first && notice("caution", h("b", {}, "Ask first. "), result.ask_first.text),
    desk.earlier > 0 && notice("caution", "This is an earlier revision. It cannot be approved."),
    status === "running" && notice("active", "The agents and the solver are at work."),
    status === "escalated" && notice("bad", h("b", {}, "No plan can be offered. "), result.reason),
    status === "needs_clarification" && question(desk, result),
    !isOpen(result) && ending(result, solveAgain),
    stale &&
      notice(
        "caution",
        "The network has changed since these plans were made. Approval checks a plan again. ",
        solveAgain,
      ),
    result.gaps.length > 0 && notice("caution", bullets(result.gaps.map(titled))),
    effortNotices(result.effort),
    result.brief && notice("active", h("b", {}, "The model's brief: "), result.brief),
    tightenings.length > 0 &&
      notice("caution", h("b", {}, "Read by a model, and kept by every option:"), bullets(tightenings.map(tightening))),
    recorded.length > 0 && notice("quiet", h("b", {}, "From the messages: "), listed(recorded, 8)),
    earlier.length > 0 && notice("quiet", h("b", {}, "Also plans around "), listed(earlier.map(describe), 6)),
    what_if.length > 0 && notice("active", h("b", {}, "What if: "), what_if.join("; ")),
    result.why_not?.map(({ subject, text }) => notice("active", h("b", {}, `Why not ${subject}? `), text)),
    failure(desk.refusal),
  );
}

/** @param {NonNullable<Case["tightenings"]>[number]} tightening */
function tightening({ kind, subject, from, until, source, quote }) {
  return [
    `${subject}${["departures", "arrivals"].includes(kind) ? ` ${kind}` : ""} ruled out, ${timeOf(from)} to ${timeOf(until)}. From ${source}: `,
    h("q", {}, quote),
  ];
}

/** @param {Case} result */
export function endingOf({ status, ending, reason }) {
  const what = ending?.option ? `Option ${ending.option} approved` : titled(status);
  const who = ending ? `${ending.by ? ` by ${ending.by}` : ""}, ${stampOf(ending.at)}` : "";
  const consent = ending?.consent_by ? `, with the consent of ${ending.consent_by}` : "";
  return `${what}${who}${consent}. ${ending?.reason ?? (ending?.option ? "" : (reason ?? ""))}`;
}

/**
 * @param {Case} result
 * @param {import("../core/dom.js").Child} solveAgain
 */
function ending(result, solveAgain) {
  const applied = result.status === "applied";
  const next = applied
    ? [
        h("a", { href: "#/operation" }, "See the operation"),
        " · ",
        h("a", { href: `#/cases/${result.case_id}/actions` }, "Send out the changes"),
      ]
    : solveAgain;
  return notice(applied ? "good" : "quiet", endingOf(result), " ", next, bullets(result.ending?.notes ?? []));
}

/**
 * @param {Desk} desk
 * @param {Case} result
 */
function question(desk, result) {
  /** @param {SubmitEvent} event */
  async function onsubmit(event) {
    event.preventDefault();
    if (await desk.attempt("clarify", { answer: desk.answer })) desk.answer = "";
  }
  const oninput = (/** @type {Event} */ event) => {
    desk.answer = typed(event);
  };
  const box = h("textarea", {
    "aria-label": "Your answer",
    required: true,
    rows: 2,
    value: desk.answer,
    oninput,
    onkeydown: sendOnEnter,
  });
  const { choices = [], understood = [] } = result.clarification ?? {};
  const offered = choices.map(({ label, answer }) => button(label, () => desk.attempt("clarify", { answer })));
  const mayAnswer = may("reporter") && !desk.earlier;
  return notice(
    "caution",
    result.question,
    understood.length > 0 && h("p", {}, h("b", {}, "Understood: "), understood.join("; ")),
    mayAnswer && offered.length > 0 && h("div.buttons.candidates", { role: "group", "aria-label": "Choices" }, offered),
    mayAnswer && h("form.answer", { onsubmit }, box, h("button.primary", {}, "Answer")),
  );
}

/** @param {Case} result */
export function caveats({ not_checked, estimates }) {
  return h(
    "p.caveats",
    {},
    not_checked.length > 0 &&
      h("span", {}, h("b", {}, "Not checked in any plan: "), `${not_checked.map(spaced).join(", ")}. `),
    estimates.length > 0 && h("span", {}, h("b", {}, "Estimated: "), estimates.join(" ")),
  );
}
