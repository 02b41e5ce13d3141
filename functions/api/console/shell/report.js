// The box in which a disruption is reported in words.

import { ask } from "../core/api.js";
import { h } from "../core/dom.js";
import { Draft } from "../core/drafts.js";
import { everythingIsStale } from "../core/feed.js";
import { failure, sendOnEnter } from "../core/parts.js";
import { redraw } from "../core/screen.js";
import { randomHex } from "../core/session.js";
import { messageOf } from "../core/words.js";

const draft = new Draft("Report of a disruption");
/** The same words keep their id until they are accepted, so sending them again opens no second case. */
let event = { id: "", report: "" };
let busy = false;
let error = "";

/** @param {SubmitEvent} submission */
async function onsubmit(submission) {
  submission.preventDefault();
  const report = draft.text.trim();
  if (busy || !report) return;
  if (report !== event.report) event = { id: `console-${randomHex(12)}`, report };
  [busy, error] = [true, ""];
  redraw();
  try {
    /** @type {{case_id: string}} */
    const { case_id } = await ask("disruptions", event);
    event = { id: "", report: "" };
    location.hash = `#/cases/${case_id}`;
    draft.wasSent(report);
    if (!draft.text) document.querySelector("main")?.focus();
  } catch (thrown) {
    error = messageOf(thrown);
  }
  busy = false;
  everythingIsStale();
}

/** The last beginning that was put into the box. */
let begun = "";

/**
 * Puts a name into the box for the person to go on from. What they have typed there stays.
 * @param {string} name
 */
export function beginReport(name) {
  const typed = draft.text === begun ? "" : draft.text.trimEnd();
  draft.text = `${typed && `${typed}\n`}${name} `;
  begun = typed ? "" : draft.text;
  document.getElementById("report")?.focus();
}

export function reportBox() {
  return h(
    "form.report",
    { onsubmit },
    h("label.heading", { for: "report" }, "Report a disruption"),
    h("textarea", {
      id: "report",
      rows: 2,
      required: true,
      placeholder: "ZZ412 delayed 3 hours, hydraulic leak",
      ...draft.box,
      onkeydown: sendOnEnter,
      "aria-keyshortcuts": "r",
    }),
    failure(error),
    h("button", { "aria-disabled": busy }, "Find options"),
  );
}
