// What is illegal, above all else on the page. Each line opens to its findings and their working.

import { h } from "../core/dom.js";
import { notice } from "../core/parts.js";
import { briefly, listed } from "../core/words.js";
import { findingList, gather } from "./findings.js";

/**
 * @param {string} title
 * @param {Finding[]} [findings]
 */
function breach(title, findings = []) {
  const illegal = findings.filter(({ legality }) => legality === "illegal");
  const [worst, ...rest] = gather(illegal);
  if (!worst) return null;
  const line = briefly(`${listed(worst.subjects, 2)}: ${worst.finding.text}`);
  const summary = h("summary", {}, h("b", {}, `${title} `), line, rest.length > 0 && ` (and ${rest.length} more)`);
  return notice("bad", h("details.breach", { key: title }, summary, findingList(illegal, true)));
}

/** @param {Case} result */
export function breaches({ status, warnings, own_plan, baseline }) {
  const isUndecided = ["awaiting_approval", "escalated", "rejected", "expired"].includes(status);
  return [
    breach("Illegal elsewhere, and no option here mends it.", warnings),
    isUndecided && breach("Your plan is illegal.", own_plan?.findings),
    isUndecided && breach("Waiting is illegal.", baseline?.findings),
  ];
}
