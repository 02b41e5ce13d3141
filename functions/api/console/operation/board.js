// What needs a controller's eye: what is broken or closed, what is near to breaking, and the flights that suffer.

import { ask } from "../core/api.js";
import { timeOf } from "../core/clock.js";
import { openDialog } from "../core/dialog.js";
import { h } from "../core/dom.js";
import { everythingIsStale } from "../core/feed.js";
import { memo } from "../core/memo.js";
import { badge, button, failure, table } from "../core/parts.js";
import { changing } from "../core/screen.js";
import { may } from "../core/session.js";
import { standingOf } from "../core/summaries.js";
import { briefly, describe, figure, flightOf } from "../core/words.js";
import { openCases } from "../shell/inbox.js";
import { dayLink, LEG_HEADINGS, legCells, stateOf } from "./legs.js";
import { inForce, offSchedule, watchList } from "./live.js";

/** @import {Child} from "../core/dom.js" */
/** @import {Picture} from "./live.js" */

/** A closed hub puts thousands of flights off schedule, so each list grows only when asked. */
const AT_ONCE = 30;
const shown = { troubles: AT_ONCE, warnings: AT_ONCE, flights: AT_ONCE };

/** @param {Picture} picture */
export function board(picture) {
  const { warnings, error } = watchList();
  return h(
    "div.board",
    {},
    troublesPane(picture, openCases.value, shown.troubles),
    watchPane(warnings, error, shown.warnings),
    flightsPane(picture.timeline, shown.flights),
  );
}

/**
 * @param {string} title
 * @param {keyof typeof shown} list
 * @param {number | undefined} count
 * @param {Child} content
 */
function pane(title, list, count, content) {
  const showMore = changing(() => {
    shown[list] *= 3;
  });
  return h(
    "section.pane",
    { key: title, "aria-label": title, tabindex: 0 },
    h("h2.heading", {}, title, h("span", {}, count !== undefined && figure(count))),
    content,
    (count ?? 0) > shown[list] && button("Show more", showMore, { class: "more" }),
  );
}

const troublesPane = memo(
  /** @type {(picture: Picture, open: Summary[] | undefined, most: number) => Child} */
  (picture, open, most) => {
    const current = inForce(picture);
    const items = current.slice(0, most).map(({ case_id, disruption }) => {
      const summary = open?.find((summary) => summary.case_id === case_id);
      const link = h("a", { href: `#/cases/${case_id}` }, describe(disruption));
      return h("li", { key: `${case_id} ${describe(disruption)}` }, link, " ", summary && badge(standingOf(summary)));
    });
    const content = items.length ? h("ol", {}, items) : h("p.faint", {}, "Nothing is broken or closed.");
    return pane("Broken or closed", "troubles", current.length, content);
  },
);

const watchPane = memo(
  /** @type {(warnings: Warning[] | undefined, error: string, most: number) => Child} */
  (warnings, error, most) => {
    const none = h("p.faint", {}, warnings ? "Nothing is near to breaking." : "Loading…");
    const content = warnings?.length ? h("ol", {}, warnings.slice(0, most).map(warningItem)) : !error && none;
    return pane("Watch list", "warnings", warnings?.length, [failure(error), content]);
  },
);

/** @param {Warning} warning */
function warningItem(warning) {
  const { id, leg, text, act_by } = warning;
  const label = { "aria-label": `Open a case about ${flightOf(leg)}` };
  return h(
    "li",
    { key: id },
    dayLink("flight", leg, flightOf(leg)),
    h("b", {}, ` Act by ${timeOf(act_by)}. `),
    `${briefly(text)} `,
    may("reporter") && button("Open a case", () => openCaseAbout(warning), label),
  );
}

/** @param {Warning} warning */
function openCaseAbout({ id, text, disruption }) {
  async function run() {
    /** @type {{case_id: string}} */
    const { case_id } = await ask(`watch/${encodeURIComponent(id)}/open`, {});
    location.hash = `#/cases/${case_id}`;
    everythingIsStale();
  }
  openDialog({
    title: "Open a case",
    body: [h("p", {}, briefly(text)), h("p", {}, "This will be reported: ", h("b", {}, describe(disruption)), ".")],
    submit: { label: "Find options", run },
  });
}

const flightsPane = memo(
  /** @type {(timeline: Timeline, most: number) => Child} */
  (timeline, most) => {
    const ahead = offSchedule(timeline).filter((leg) => leg.expected_arrival > timeline.now);
    const rows = ahead.slice(0, most).map((leg) => [...legCells(leg), stateOf(leg)]);
    const content = table([...LEG_HEADINGS, "State"], rows, "Every flight still to come is on time.");
    return pane("Off schedule", "flights", ahead.length, content);
  },
);
