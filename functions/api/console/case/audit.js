// The audit trail, and the replay that checks a stored case.

import { openDialog } from "../core/dialog.js";
import { h } from "../core/dom.js";
import { badge, button, failure, notice, table } from "../core/parts.js";
import { redraw } from "../core/screen.js";
import { may } from "../core/session.js";
import { figure, messageOf, spaced } from "../core/words.js";

/** @import {Desk} from "./desk.js" */

let replaying = false;

/**
 * @param {Desk} desk
 * @param {Case} result
 */
export function auditTab(desk, result) {
  const events = desk.trail.every(result.status === "running" ? 1 : 20);
  return h(
    "div.panel",
    { key: "audit" },
    h(
      "p.spread",
      {},
      h("small", {}, result.case_id),
      may("controller") &&
        result.baseline &&
        button(replaying ? "Replaying…" : "Replay", () => replay(desk, result), {
          key: "replay",
          "aria-disabled": replaying,
        }),
    ),
    failure(desk.trail.error),
    desk.trailFilter.view(events),
  );
}

/**
 * @param {Desk} desk
 * @param {Case} result
 */
async function replay(desk, result) {
  if (replaying) return;
  replaying = true;
  redraw();
  /** @param {Replay} replayed */
  const outcome = ({ matches, options, search }) => [
    matches
      ? notice("good", "Checked again on the data and rules that it used, the case gives the same verdicts and costs.")
      : notice("bad", "Checked again, the case does not give the same result."),
    table(
      ["Option", "Legality", "Cost", "As stored"],
      options.map((option) => [option.id, badge(option.legality), figure(option.total), option.matches ? "Yes" : "No"]),
      "It had no options.",
    ),
    h("p", {}, `The search: ${spaced(search)}.`),
  ];
  const body = await /** @type {Promise<Replay>} */ (desk.post(`replay?revision=${result.revision}`, {})).then(
    outcome,
    (error) => failure(messageOf(error)),
  );
  replaying = false;
  openDialog({ title: "Replay", body });
}
