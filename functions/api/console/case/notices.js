// What a person must know before they trust the options.

import { stampOf, timeOf } from "../core/clock.js";
import { h } from "../core/dom.js";
import { Draft } from "../core/drafts.js";
import { effortNotices } from "../core/effort.js";
import { bullets, button, failure, notice, sendOnEnter } from "../core/parts.js";
import { plainly } from "../core/refusals.js";
import { changing } from "../core/screen.js";
import { may } from "../core/session.js";
import { isOpen, standingOf } from "../core/summaries.js";
import { briefly, describe, listed, planName, spaced, titled } from "../core/words.js";
import { breaches } from "./breaches.js";
import { changesNotice } from "./changes.js";
import { carriedOutButtons } from "./exports.js";
import { caseLink, relatedNotices } from "./related.js";

/** @import {Desk} from "./desk.js" */

/**
 * @param {Desk} desk
 * @param {Case} result
 */
export function notices(desk, result) {
  const { status, earlier_disruptions: earlier = [], what_if = [], tightenings = [], recorded = [] } = result;
  const solveAgain = desk.mayRevise(result) && button("Solve again", () => desk.attempt("revise", {}));
  return h(
    "div.notices",
    {},
    result.notice && notice("bad", h("b", {}, result.notice)),
    breaches(result),
    isOpen(result) && !desk.earlier && staleness(result, solveAgain),
    isOpen(result) && askFirst(desk, result),
    desk.earlier > 0 && notice("caution", "This is an earlier revision. It cannot be approved."),
    status === "running" && notice("active", "The agents and the solver are at work."),
    status === "escalated" && notice("bad", h("b", {}, "No plan can be offered. "), plainly(result.reason ?? "")),
    status === "needs_clarification" && question(desk, result),
    !isOpen(result) && ending(desk, result, solveAgain),
    ended(result),
    carriedOut(result),
    relatedNotices(desk, result),
    changesNotice(desk, result),
    gapsOf(result),
    effortNotices(result.effort),
    result.brief && notice("active", h("b", {}, "The model's brief: "), result.brief),
    tightenings.length > 0 &&
      notice("caution", h("b", {}, "Read by a model, and kept by every option:"), bullets(tightenings.map(tightening))),
    result.lapsed_what_if &&
      notice("caution", h("b", {}, "Left out of the what-if: "), briefly(listed(result.lapsed_what_if, 8))),
    recorded.length > 0 && notice("quiet", h("b", {}, "From the messages: "), listed(recorded, 8)),
    earlier.length > 0 && notice("quiet", h("b", {}, "Also plans around "), listed(earlier.map(describe), 6)),
    what_if.length > 0 && notice("active", h("b", {}, "What if: "), what_if.join("; ")),
    result.why_not?.map(({ subject, text }) => notice("active", h("b", {}, `Why not ${subject}? `), text)),
    failure(desk.refusal),
  );
}

/**
 * @param {Case} result
 * @param {import("../core/dom.js").Child} solveAgain
 */
function staleness(result, solveAgain) {
  if (standingOf(result) === "stale") {
    return notice("bad", h("b", {}, "Stale. "), "The time to decide on the first option has passed. ", solveAgain);
  }
  const words = "The operation has changed since these plans were made. Approval checks a plan again. ";
  return result.baseline && result.data?.current === false && notice("caution", words, solveAgain);
}

/**
 * @param {Desk} desk
 * @param {Case} result
 */
function askFirst(desk, { ask_first: ask }) {
  if (!ask) return null;
  const show = changing(() => {
    desk.chosen = ask.option;
  });
  return notice("caution", h("b", {}, "Ask first. "), ask.text, " ", button(`Show option ${ask.option}`, show));
}

/**
 * A model that is down leaves a gap for every agent, and those must not push the options off the screen.
 * @param {Case} result
 */
function gapsOf({ gaps }) {
  const [first, ...rest] = gaps.map(titled);
  if (!rest.length) return first && notice("caution", first);
  return notice("caution", h("details", {}, h("summary", {}, `${first} (and ${rest.length} more)`), bullets(rest)));
}

/** @param {Case} result */
function ended({ ended }) {
  if (!ended) return null;
  const title = h("b", {}, `Disruption ended by ${ended.by}, ${stampOf(ended.at)}. `);
  const effect = "Later plans no longer keep to it. What was decided stays.";
  return notice("quiet", title, ended.reason && [h("q", {}, ended.reason), " "], effect);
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
  const what = ending?.option ? `${planName({ id: ending.option })} approved` : titled(status);
  const who = ending ? `${ending.by ? ` by ${ending.by}` : ""}, ${stampOf(ending.at)}` : "";
  const consent = ending?.consent_by ? `, with the consent of ${ending.consent_by}` : "";
  return `${what}${who}${consent}. ${ending?.reason ?? (ending?.option ? "" : plainly(reason ?? ""))}`;
}

/**
 * @param {Desk} desk
 * @param {Case} result
 * @param {import("../core/dom.js").Child} solveAgain
 */
function ending(desk, result, solveAgain) {
  if (result.superseded_by) {
    return notice("active", "It has become part of ", caseLink(desk, result.superseded_by), ". Decide it there.");
  }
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
  const draft = new Draft("Answer to a case's question", `cases/${desk.id}`);
  /** @param {SubmitEvent} event */
  async function onsubmit(event) {
    event.preventDefault();
    const answer = draft.text.trim();
    if (await desk.attempt("clarify", { answer })) draft.wasSent(answer);
  }
  const box = h("textarea", {
    "aria-label": "Your answer",
    required: true,
    rows: 2,
    ...draft.box,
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

/**
 * What has changed the operation and is no option on the page, with the messages to send out for it.
 * @param {Case} result
 */
function carriedOut(result) {
  const { undone, approved_in_part: parts = [] } = result;
  return [
    undone &&
      notice(
        "quiet",
        h("b", {}, `Undone by ${undone.by}, ${stampOf(undone.at)}.`),
        carriedOutButtons(result, "undo", undone.revision),
      ),
    parts.map(({ by, at, revision, done = [] }) =>
      notice(
        "good",
        h("b", {}, `Approved in part by ${by}, ${stampOf(at)}: `),
        listed(done, 4),
        carriedOutButtons(result, "part", revision),
      ),
    ),
  ];
}
