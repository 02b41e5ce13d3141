// The open cases, nearest deadline first, and those lately closed.

import { ageOf } from "../core/clock.js";
import { h } from "../core/dom.js";
import { everythingIsStale, Feed } from "../core/feed.js";
import { badge, countdown, linkList } from "../core/parts.js";
import { takePulse } from "../core/pulse.js";
import { announce } from "../core/screen.js";
import { askCases, isOpen, standingOf } from "../core/summaries.js";
import { counted, money } from "../core/words.js";

const MOST_CLOSED = 15;

/** @type {Feed<Summary[]>} */
export const openCases = new Feed(async (last) => {
  const cases = await askCases("open");
  if (last && JSON.stringify(cases) !== JSON.stringify(last)) {
    const known = new Set(last.map((summary) => summary.case_id));
    const arrived = cases.filter((summary) => !known.has(summary.case_id));
    if (arrived.length) announce(`${counted(arrived.length, "new case")}: ${arrived[0]?.headline}`);
    everythingIsStale();
  }
  return cases;
});

export const readOpenCases = () => openCases.following(takePulse()?.cases);

/** @type {Feed<Summary[]>} */
const closedCases = new Feed(() => {
  /** @param {Summary[]} cases */
  const closed = (cases) => cases.filter((summary) => !isOpen(summary)).slice(0, MOST_CLOSED);
  return askCases("all", (cases) => closed(cases).length === MOST_CLOSED, closed);
});

/** @param {string | undefined} shown The case on the screen */
export function inbox(shown) {
  const open = readOpenCases();
  const closed = (closedCases.every(30) ?? []).filter(
    ({ case_id }) => !open?.some((other) => other.case_id === case_id),
  );
  const ids = [...(open ?? []), ...closed].map(({ case_id }) => case_id);
  const linked = linkList("cases", ids, shown);
  /** @param {Summary} summary */
  const item = (summary) => linked(summary.case_id, entry(summary));
  return h(
    "div.inbox",
    {},
    h("h2.heading", {}, "Open, by deadline", h("span", {}, open?.length)),
    open?.length === 0 && h("p.faint", {}, "Nothing awaits a decision."),
    h("ol", { key: "open", "aria-label": "Open cases" }, open?.map(item)),
    closed.length > 0 && h("h2.heading", {}, "Closed"),
    h("ol.closed", { "aria-label": "Closed cases" }, closed.map(item)),
  );
}

/** @param {Summary} summary */
function entry(summary) {
  const { status, deadline, cost } = summary;
  const when = isOpen(summary) && deadline ? countdown(deadline) : h("small", {}, `${ageOf(summary.updated_at)} ago`);
  return [
    h("span.spread", {}, badge(standingOf(summary)), when),
    h("span.headline", {}, summary.headline),
    status === "awaiting_approval" &&
      cost &&
      h("small", {}, `${counted(summary.options, "option")} · first ${money(cost)}`),
  ];
}
