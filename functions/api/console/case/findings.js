// Findings, worst first, each opening to its working.

import { lengthOf } from "../core/clock.js";
import { h } from "../core/dom.js";
import { badge, bullets } from "../core/parts.js";
import { listed, titled } from "../core/words.js";

/** @typedef {{finding: Finding, subjects: string[]}} Gathered */

const WORST_FIRST = ["illegal", "unknown", "needs_consent", "legal"];
const MOST_SHOWN = 4;

/**
 * A whole crew often shares one finding, down to its working; it is told once.
 * @param {Finding[]} findings
 * @returns {Gathered[]}
 */
export function gather(findings) {
  const alike = Map.groupBy(findings, (finding) => JSON.stringify({ ...finding, subject: "", cure: "" }));
  const gathered = [...alike.values()].flatMap((same) =>
    same.slice(0, 1).map((first) => {
      const cure = [...new Set(same.flatMap(({ cure }) => cure ?? []))].join("; ");
      return { finding: { ...first, cure }, subjects: same.map(({ subject }) => subject) };
    }),
  );
  /** @param {Gathered} gathered */
  const severity = ({ finding }) => WORST_FIRST.indexOf(finding.legality);
  /** @param {Gathered} gathered */
  const margin = ({ finding }) => finding.margin_minutes ?? Number.MAX_SAFE_INTEGER;
  return gathered.sort((one, other) => severity(one) - severity(other) || margin(one) - margin(other));
}

/**
 * @param {Finding[]} findings
 * @param {boolean} binding Whether they are verdicts, rather than a business agent's notes
 */
export function findingList(findings, binding) {
  const items = gather(findings).map((gathered) => item(gathered, binding));
  const rest = items.slice(MOST_SHOWN);
  return h(
    "div.findings",
    {},
    items.slice(0, MOST_SHOWN),
    rest.length > 0 && h("details.more", {}, h("summary", {}, `${rest.length} more`), rest),
  );
}

/**
 * @param {Gathered} gathered
 * @param {boolean} binding
 */
function item({ finding, subjects }, binding) {
  const { working, margin_minutes: margin = null } = finding;
  const facts = Object.entries({
    applies_to: subjects.join(", "),
    leg: finding.leg,
    ...working.inputs,
    table_row: working.table_row,
    working: bullets(working.arithmetic),
    consent_of: finding.consent_by,
    cure: finding.cure,
    source: working.citation,
  });
  return h(
    "details.finding",
    {},
    h(
      "summary",
      {},
      binding && badge(finding.legality),
      h("span.said", {}, h("b", {}, listed(subjects, 3)), ` ${finding.text} `, h("small", {}, finding.rule)),
      margin !== null && h("small.margin", {}, `${lengthOf(Math.abs(margin))} ${margin < 0 ? "over" : "to spare"}`),
    ),
    h(
      "dl.working",
      {},
      facts.map(([name, value]) => value && [h("dt", {}, titled(name)), h("dd", {}, value)]),
    ),
  );
}
