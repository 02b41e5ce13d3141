// An option in the forms that other systems take.

import { casePath, send } from "../core/api.js";
import { openDialog } from "../core/dialog.js";
import { h } from "../core/dom.js";
import { button, failure } from "../core/parts.js";
import { messageOf, planName } from "../core/words.js";

/** @typedef {{form: string, label: string, file: string, headings: number, whyEmpty: string}} Export */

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
 * @param {Case} result
 * @param {Plan} plan
 * @param {Export} how
 */
async function download({ case_id, revision, ending }, plan, { form, file, headings, whyEmpty }) {
  try {
    const blob = await (await send(`${casePath(case_id)}/options/${plan.id}/${form}?revision=${revision}`)).blob();
    if ((await blob.text()).split("\n").filter((line) => line.trim()).length <= headings) {
      return openDialog({ title: "Nothing to export", body: h("p", {}, `${planName(plan)} ${whyEmpty}.`) });
    }
    const href = URL.createObjectURL(blob);
    const name = `${case_id}-${plan.id}${ending?.option === plan.id ? "" : "-not-approved"}-${file}`;
    Object.assign(document.createElement("a"), { href, download: name }).click();
    URL.revokeObjectURL(href);
  } catch (error) {
    openDialog({ title: "Not exported", body: failure(messageOf(error)) });
  }
}

/**
 * @param {Case} result
 * @param {Plan} plan
 */
export function exportButtons(result, plan) {
  const buttons = EXPORTS.map((how) => button(how.label, () => download(result, plan, how)));
  const name = plan.id === "own" ? "your plan" : `option ${plan.id}`;
  return h("div.buttons.exports", { role: "group", "aria-label": `Export ${name}` }, buttons);
}
