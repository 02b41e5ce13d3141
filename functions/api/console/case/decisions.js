// The dialogs in which a controller revises or closes a case, or changes their mind.

import { askAll, isOvertaken } from "../core/api.js";
import { openDialog } from "../core/dialog.js";
import { h } from "../core/dom.js";
import { bullets, failure, field, wordsBox } from "../core/parts.js";
import { counted, describe, messageOf } from "../core/words.js";
import { draftOf } from "./draft.js";

/** @import {Desk} from "./desk.js" */

/** @param {Desk} desk */
export function addNews(desk) {
  openDialog({
    title: "Add news",
    body: field(
      "What has changed",
      wordsBox("report"),
      "It replaces what was said of the same flight, aircraft, crew member or airport. The case is solved again.",
    ),
    submit: { label: "Revise", run: (value) => desk.post("revise", { report: value("report") }) },
  });
}

/**
 * A dialog's ending that decides the case as it was shown. If that has changed, it leads back there and keeps the words.
 * @param {Desk} desk
 * @param {Case} result
 * @param {string} label
 * @param {string} action
 * @param {(value: (name: string) => string) => object} [more] What is sent besides the reason
 * @returns {Pick<import("../core/dialog.js").Form, "submit" | "remedy">}
 */
const deciding = (desk, result, label, action, more) => ({
  submit: {
    label,
    run: (value) => desk.post(action, { reason: value("reason"), ...more?.(value), seen: desk.seen(result) }),
  },
  remedy: (error) => (isOvertaken(error) ? { label: "Keep my words and look again" } : undefined),
});

const CLOSINGS = {
  reject: {
    title: "Reject the options",
    label: "Reject",
    effect: "The disruption still stands, and later cases plan around it.",
  },
  withdraw: {
    title: "Withdraw the report",
    label: "Withdraw",
    effect: "The disruption ends with the case: later cases no longer plan around it.",
  },
};

/**
 * @param {Desk} desk
 * @param {Case} result
 * @param {keyof typeof CLOSINGS} how
 */
export function close(desk, result, how) {
  const { title, label, effect } = CLOSINGS[how];
  openDialog({
    title,
    body: field("Reason", wordsBox("reason"), effect),
    ...deciding(desk, result, label, how),
  });
}

/**
 * @param {Desk} desk
 * @param {Case} result
 */
export function undo(desk, result) {
  const plan = [...result.options, result.own_plan].find((plan) => plan && plan.id === result.ending?.option);
  const done = [
    ...(result.approved_in_part ?? []).flatMap(({ done = [] }) => done),
    ...(plan?.actions ?? []).map(({ text }) => text),
  ];
  const next = result.ended ? "" : " The disruption still stands, so the case is solved again.";
  openDialog({
    title: "Undo the decision",
    body: [
      h("p", {}, `What has not happened yet is taken back, and the reversing messages go to the outbox.${next}`),
      field("Reason", wordsBox("reason"), "What has happened stays, and so does what a later decision builds on."),
      done.length > 0 && h("div", {}, h("h3.heading", {}, "To be taken back"), bullets(done)),
    ],
    ...deciding(desk, result, "Undo it", "undo"),
  });
}

/**
 * Says first what would stop standing, which later news may have made less than the case reported.
 * @param {Desk} desk
 * @param {Case} result
 */
export async function endDisruption(desk, result) {
  const title = "End the disruption";
  /** @type {Standing[]} */
  let standing;
  try {
    standing = await askAll("disruptions", "disruptions");
  } catch (error) {
    return openDialog({ title, body: failure(messageOf(error)) });
  }
  /** @type {(heading: string, ids: string[]) => import("../core/dom.js").Child} */
  const of = (heading, ids) => {
    const lines = standing.filter(({ case_id }) => ids.includes(case_id)).map(({ disruption }) => describe(disruption));
    return lines.length > 0 && h("div", {}, h("h3.heading", {}, heading), bullets(lines));
  };
  const kept = result.can_undo ? " To take those changes back as well, choose Undo afterwards." : "";
  openDialog({
    title,
    body: [
      of("Later plans will no longer keep to", [desk.id]) ||
        h("p", {}, "Nothing of it holds up the operation any more."),
      of("Still stands until you withdraw the case that brought it", result.joined ?? []),
      h("p", {}, `No flight moves back: what was decided stays as it is.${kept}`),
      field("Reason", wordsBox("reason")),
    ],
    ...deciding(desk, result, "End it", "withdraw"),
  });
}

/**
 * @param {Desk} desk
 * @param {Case} result
 */
export function decideOutside(desk, result) {
  const draft = draftOf(result);
  const legs = draft?.edited ?? draft?.plan;
  const apply = legs
    ? h(
        "label",
        {},
        h("input", { name: "apply", type: "checkbox" }),
        ` Put my own plan's ${counted(legs.length, "leg")} into the operation, legal or not`,
      )
    : h("small", {}, "No flight changes. To record changes too, first make them on the chart.");
  openDialog({
    title: "Record a decision taken outside",
    body: [field("What was decided, and why", wordsBox("reason")), apply],
    ...deciding(desk, result, "Record", "outside-decision", (value) =>
      value("apply") ? { legs, as_own_plan: true } : {},
    ),
  });
}
