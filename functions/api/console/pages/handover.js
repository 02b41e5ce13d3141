// What the next shift must know, on a page that prints.

import { actionsOf } from "../case/actions.js";
import { priceOf } from "../case/costs.js";
import { endingOf } from "../case/notices.js";
import { askCase } from "../core/api.js";
import { DAY, HOUR, operationNow, stampOf, timeOf, wallNow } from "../core/clock.js";
import { h } from "../core/dom.js";
import { Feed } from "../core/feed.js";
import { memo } from "../core/memo.js";
import { badge, bullets, button, choice, countdown, facts, failure, table } from "../core/parts.js";
import { changing } from "../core/screen.js";
import { session } from "../core/session.js";
import { askCases, isOpen, standingOf } from "../core/summaries.js";
import { briefly, describe, planName } from "../core/words.js";
import { notesOf } from "../handover/notes.js";
import { LEG_HEADINGS, legCells, stateOf } from "../operation/legs.js";
import { inForce, liveOperation, offSchedule, watchList } from "../operation/live.js";

/** @import {Child} from "../core/dom.js" */
/** @typedef {{summary: Summary, result: Case, plan: Plan | undefined}} Entry */

/** A page that nobody can read through hands nothing over. The operation's page has the rest. */
const MOST_ROWS = 40;
/** @type {[string, string][]} */
const SHIFTS = ["8", "12", "24"].map((length) => [length, `${length} h`]);

let hours = "12";

const chooseShift = changing((/** @type {string} */ chosen) => {
  hours = chosen;
});

/**
 * A result can be megabytes, so each is read once for each change, and only its gist is kept.
 * @param {Summary} summary
 * @param {Entry[]} known
 * @returns {Promise<Entry>}
 */
async function entryOf(summary, known) {
  const same = known.find((entry) => JSON.stringify(entry.summary) === JSON.stringify(summary));
  if (same) return same;
  /** @type {Case} */
  const { options, own_plan, baseline: _, ...result } = await askCase(summary.case_id);
  const plan = isOpen(summary)
    ? options[0]
    : [...options, own_plan ?? undefined].find((plan) => plan?.id === result.ending?.option);
  return { summary, result: { ...result, options: [] }, plan: plan && { ...plan, legs: [], findings: [] } };
}

/** @type {(hours: number) => Feed<Entry[]>} */
const entriesOver = memo(
  (hours) =>
    new Feed(async (known = []) => {
      /** @type {(time: string, slack: number) => boolean} */
      const inShift = (time, slack) => Date.parse(time) > wallNow() - hours * HOUR - slack;
      // The list is in order of arrival, and a case may close well after it came.
      const enough = (/** @type {Summary[]} */ all) => all.some(({ received_at }) => !inShift(received_at, 2 * DAY));
      const closed = (/** @type {Summary[]} */ all) =>
        all.filter((summary) => !isOpen(summary) && inShift(summary.updated_at, 0));
      const summaries = await Promise.all([askCases("open"), askCases("all", enough, closed)]);
      const entries = [];
      for (const summary of summaries.flat()) entries.push(await entryOf(summary, known));
      return entries;
    }),
);

export function handoverPage() {
  const feed = entriesOver(Number(hours));
  const [entries, { picture, error }, watch] = [feed.every(60), liveOperation(), watchList()];
  const timeline = picture?.timeline;
  const fault = feed.error || error || watch.error;
  const about = [
    timeline && (timeline.airline.name || timeline.airline.code),
    `From ${session.me?.user}`,
    `As at ${stampOf(operationNow())}`,
    timeline?.updated_at && `Data of ${stampOf(timeline.updated_at)}`,
  ];
  const [open, closed] = [true, false].map((wanted) => entries?.filter(({ summary }) => isOpen(summary) === wanted));
  const print = button("Print", () => window.print(), { class: "primary" });
  return h(
    "article.handover",
    {},
    h(
      "header.case-head",
      {},
      h("h1", {}, "Shift handover"),
      h("div.buttons", {}, choice("Length of the shift", SHIFTS, hours, chooseShift), print),
      facts(about),
    ),
    failure(fault && `This page may be out of date. ${fault}`),
    part("Notes", notesOf(Number(hours))),
    part(
      "Still to decide",
      open && table(["Decide by", "Case", "Where it stands"], open.map(openRow), "No case is open."),
    ),
    part("Disruptions that stand", picture && disruptionsOf(inForce(picture))),
    part("Watch list", watch.warnings && some(["Act by", "Warning"], watch.warnings, warningRow)),
    part("Flights off schedule", timeline && flightsOf(timeline)),
    part(
      `Closed in the last ${hours} hours`,
      closed && table(["Outcome", "Case", "Decision"], closed.map(closedRow), "None."),
    ),
    h(
      "p.printed.signatures",
      {},
      ["Handed over by", "Taken over by", "Time"].map((line) => h("span", {}, line)),
    ),
  );
}

/**
 * @param {string} title
 * @param {Child} content Undefined until it is read
 */
const part = (title, content) =>
  h("section", { key: title, "aria-label": title }, h("h2", {}, title), content ?? h("p.faint", {}, "Not read yet."));

/**
 * @template T
 * @param {string[]} headings
 * @param {T[]} items
 * @param {(item: T) => Child[]} row
 */
function some(headings, items, row) {
  const rest = h("a", { href: "#/operation" }, `${items.length - MOST_ROWS} later ones are on the operation's page.`);
  return [table(headings, items.slice(0, MOST_ROWS).map(row), "None."), items.length > MOST_ROWS && h("p", {}, rest)];
}

/** @param {Standing[]} standing */
const disruptionsOf = (standing) =>
  bullets(standing.map(({ disruption }) => describe(disruption))) || h("p.faint", {}, "None.");

/** @param {Warning} warning */
const warningRow = ({ act_by, text }) => [timeOf(act_by), briefly(text)];

/** @param {Summary} summary */
const linkTo = (summary) => h("a", { href: `#/cases/${summary.case_id}` }, summary.headline);

/** @param {Entry} entry */
function openRow({ summary, result, plan }) {
  const state = plan
    ? `${planName(plan)} of ${summary.options}, ${priceOf(plan)}. ${plan.reason}`
    : (result.question ?? result.reason);
  // As on the case's page: the time is the operation's, and the countdown the wall clock's.
  const by = [plan?.decide_by && h("div", {}, timeOf(plan.decide_by)), summary.deadline && countdown(summary.deadline)];
  return [by.some(Boolean) ? by : "None", linkTo(summary), [badge(standingOf(summary)), " ", state]];
}

/** @param {Entry} entry */
function closedRow({ summary, result, plan }) {
  return [badge(summary.status), linkTo(summary), [endingOf(result), plan && [priceOf(plan), actionsOf(plan)]]];
}

/** @param {Timeline} timeline */
function flightsOf(timeline) {
  const now = operationNow();
  const ahead = offSchedule(timeline).filter(
    (leg) => Date.parse(leg.expected_arrival) > now && Date.parse(leg.published) < now + DAY,
  );
  return some([...LEG_HEADINGS, "State", "Aircraft"], ahead, (leg) => [...legCells(leg), stateOf(leg), leg.tail]);
}
