// An option in the forms that other systems take.

import { casePath, send } from "../core/api.js";
import { openDialog } from "../core/dialog.js";
import { h } from "../core/dom.js";
import { button, failure } from "../core/parts.js";
import { messageOf, planName } from "../core/words.js";

/** @typedef {{form: string, label: string, file: string, headings: number, whyEmpty: string}} Export */
/** @typedef {{case_id: string, revision: number, id: string, name: string, isApproved: boolean}} Exportable */

/** @type {Export[]} */
const EXPORTS = [
  {
    ...{ form: "asm", label: "ASM", file: "schedule.asm", headings: 0 },
    whyEmpty: "changes no flight's time, aircraft or route, so there is no ASM to send",
  },
  {
    ...{ form: "crew", label: "Crew notices", file: "crew-notices.csv", headings: 1 },
    whyEmpty: "changes nobody's duty, so there are no crew notices",
  },
  {
    ...{ form: "rebookings", label: "Rebookings", file: "rebookings.csv", headings: 1 },
    whyEmpty: "moves no passenger to another flight, so there are no rebookings",
  },
];

/**
 * A plain link would not carry the token.
 * @param {Exportable} plan
 * @param {Export} how
 */
async function download({ case_id, revision, id, name, isApproved }, { form, file, headings, whyEmpty }) {
  try {
    const blob = await (await send(`${casePath(case_id)}/options/${id}/${form}?revision=${revision}`)).blob();
    if ((await blob.text()).split("\n").filter((line) => line.trim()).length <= headings) {
      return openDialog({ title: "Nothing to export", body: h("p", {}, `${name} ${whyEmpty}.`) });
    }
    const href = URL.createObjectURL(blob);
    const download = `${case_id}-${id}${isApproved ? "" : "-not-approved"}-${file}`;
    Object.assign(document.createElement("a"), { href, download }).click();
    URL.revokeObjectURL(href);
  } catch (error) {
    openDialog({ title: "Not exported", body: failure(messageOf(error)) });
  }
}

/**
 * @param {Exportable} plan
 * @param {string} what For a screen reader
 */
function buttonsFor(plan, what) {
  const buttons = EXPORTS.map((how) => button(how.label, () => download(plan, how)));
  return h("div.buttons.exports", { role: "group", "aria-label": `Export ${what}` }, buttons);
}

/**
 * @param {Case} result
 * @param {Plan} plan
 */
export function exportButtons({ case_id, revision, ending }, plan) {
  const { id } = plan;
  const exportable = { case_id, revision, id, name: planName(plan), isApproved: ending?.option === id };
  return buttonsFor(exportable, id === "own" ? "your plan" : `option ${id}`);
}

/**
 * For the part of an option, or the undo, that began a revision.
 * @param {Case} result
 * @param {"part" | "undo"} id
 * @param {number} revision
 */
export const carriedOutButtons = ({ case_id }, id, revision) =>
  buttonsFor({ case_id, revision, id, name: `The ${id}`, isApproved: true }, `the ${id}`);
