// The other cases that bear on this one, and solving them together.

import { openDialog } from "../core/dialog.js";
import { h } from "../core/dom.js";
import { button, notice } from "../core/parts.js";
import { listed } from "../core/words.js";
import { openCases } from "../shell/inbox.js";

/** @import {Desk} from "./desk.js" */

/**
 * @param {Desk} desk
 * @param {string} id
 */
export const caseLink = (desk, id) => h("a", { href: `#/cases/${id}` }, desk.nameOf(id));

/** @param {Desk} desk */
const joinable = (desk) =>
  (openCases.value ?? []).filter(
    ({ case_id, status }) => case_id !== desk.id && ["awaiting_approval", "escalated"].includes(status),
  );

/**
 * @param {Desk} desk
 * @param {Case} result
 */
export const togetherButton = (desk, result) =>
  desk.mayRevise(result) && joinable(desk).length > 0 && button("Solve together", () => solveTogether(desk, result));

/**
 * @param {Desk} desk
 * @param {Case} result
 */
function solveTogether(desk, { rivals = [] }) {
  const others = joinable(desk);
  const boxes = others.map(({ case_id, headline }) => {
    const over = rivals.find((rival) => rival.case_id === case_id)?.over;
    const box = h("input", { type: "checkbox", name: case_id, checked: Boolean(over) });
    return h("label", {}, box, ` ${headline}`, over && h("small", {}, ` Also wants ${listed(over, 4)}`));
  });
  /** @param {(name: string) => string} value */
  function run(value) {
    const chosen = others.map(({ case_id }) => case_id).filter(value);
    if (!chosen.length) throw new Error("Tick at least one other case.");
    return desk.post("revise", { with: chosen });
  }
  openDialog({
    title: "Solve together",
    body: [h("p", {}, "The ticked cases become part of this one, and one set of options deals with them all."), boxes],
    submit: { label: "Solve as one case", run },
  });
}

/**
 * @param {Desk} desk
 * @param {Case} result
 */
export function relatedNotices(desk, { rivals = [], joined = [], status }) {
  const links = joined.map((id, place) => [place > 0 && "; ", caseLink(desk, id)]);
  return [
    rivals.map(({ case_id, over }) =>
      notice(
        "caution",
        h("b", {}, `Another case wants ${listed(over, 4)} too: `),
        caseLink(desk, case_id),
        ". Only one can have its first option. Solve them together to share what there is.",
      ),
    ),
    links.length > 0 && status !== "withdrawn" && notice("quiet", h("b", {}, "Also deals with "), links),
  ];
}
