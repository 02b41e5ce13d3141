// What stands against a plan, on its card and in the dialog that approves it.

import { h } from "../core/dom.js";
import { icon } from "../core/icons.js";
import { listed, remarkOf, risksOf } from "../core/words.js";
import { countsOn } from "./ends.js";
import { gather } from "./findings.js";

const MOST_LINES = 2;

/**
 * Whose consent a plan needs, what it breaks, what it counts on, and the remarks that bear on it.
 * @param {Case} result
 * @param {Plan} plan
 * @param {number} [most] Lines of each kind
 */
export function warningsOf(result, plan, most = MOST_LINES) {
  const faults = gather(plan.findings.filter((finding) => finding.legality !== "legal"));
  /** @type {(shape: import("../core/icons.js").Icon, lines: string[], rest: string) => import("../core/dom.js").Child} */
  const some = (shape, lines, rest) => [
    lines.slice(0, most).map((line) => h("li", {}, icon(shape), h("span", {}, line))),
    lines.length > most && h("li.faint", {}, `and ${lines.length - most} more ${rest}`),
  ];
  return h(
    "ul.warnings",
    {},
    some(
      "person",
      (plan.legality === "needs_consent" ? plan.consents : []).map((whose) => `Needs the consent of ${whose}`),
      "under Agents",
    ),
    some(
      "warning",
      faults.map(({ subjects, finding }) => `${listed(subjects, 2)}: ${finding.text}`),
      "under Agents",
    ),
    some(
      "lock",
      (plan.breaks_what_if ?? []).map((constraint) => `Breaks the what-if: ${constraint}`),
      "of the what-if",
    ),
    some("clock", [countsOn(result, plan) ?? [], risksOf(plan)].flat(), "under Actions"),
    some(
      "note",
      plan.remarks.toSorted((one, other) => Number(one.read) - Number(other.read)).map(remarkOf),
      "under Actions",
    ),
  );
}
