// The home screen: the operation as it is expected to go, kept up by itself.

import { Chart } from "../chart/chart.js";
import { ageOf, DAY, HOUR, MINUTE, operationNow, timeOf } from "../core/clock.js";
import { h } from "../core/dom.js";
import { memo } from "../core/memo.js";
import { button, facts, failure, notice } from "../core/parts.js";
import { changing } from "../core/screen.js";
import { counted, figure } from "../core/words.js";
import { board } from "../operation/board.js";
import { dayView, reportButton } from "../operation/day.js";
import { finder } from "../operation/find.js";
import { dayLink } from "../operation/legs.js";
import { liveOperation, offSchedule, operationAround, willNotFly } from "../operation/live.js";

/** @import {Additions, Scene} from "../chart/chart.js" */
/** @import {Subject} from "../operation/legs.js" */
/** @import {Picture} from "../operation/live.js" */

/** @type {Subject["kind"][]} */
const KINDS = ["flight", "aircraft", "crew", "booking"];

/** A screen that is left alone for this long brings its chart back to now. */
const LEFT_ALONE = 15 * MINUTE;

const chart = new Chart();
/** The time that the page is drawn around, once a person has left the present. */
let anchor = 0;
/** The subject that the chart was last taken to. */
let pointedAt = "";

/** When a person last touched the page, or the chart last caught up with the clock. */
let touchedAt = Date.now();

function touch() {
  touchedAt = Date.now();
}

const sceneOf = memo(
  /** @type {(picture: Picture) => Scene} */
  ({ timeline, disruptions, whole }) => ({
    timeline,
    whole,
    opening: (anchor || operationNow()) - HOUR,
    disruptions: disruptions.map(({ disruption }) => disruption),
    ...{ legs: null, findings: [], locked: [] },
  }),
);

const moveTo = changing((/** @type {number} */ time) => {
  anchor = time;
  chart.goTo(time || operationNow());
});

/**
 * An address may go on with `KIND/ID`, and a leg's id has slashes of its own.
 * @param {string[]} rest
 * @returns {Subject | undefined}
 */
function subjectOf([first, ...parts]) {
  const kind = KINDS.find((kind) => kind === first);
  const id = new URLSearchParams(`id=${parts.join("/")}`).get("id");
  return kind && id ? { kind, id } : undefined;
}

/**
 * Takes the chart to a new subject, and first the page to a flight's day. Says whether that day is still to come.
 * @param {Subject | undefined} subject
 * @param {Picture} picture
 */
function pointAt(subject, { timeline, whole }) {
  const name = subject ? `${subject.kind} ${subject.id}` : "";
  if (name === pointedAt) return false;
  if (subject?.kind === "flight") {
    const leg = timeline.legs.find(({ leg }) => leg === subject.id);
    const date = Date.parse(subject.id.split("/")[1] ?? "");
    if (!leg && date && whole.start !== date - DAY / 2) {
      if (anchor !== date) moveTo(date);
      return true;
    }
    if (leg) chart.choose("aircraft", leg.tail, leg.leg);
  } else if (subject && subject.kind !== "booking") {
    chart.choose(subject.kind, subject.id);
  }
  pointedAt = name;
  return false;
}

/** @param {...string} rest */
export function operationPage(...rest) {
  const { picture, error } = anchor ? operationAround(anchor) : liveOperation();
  const subject = subjectOf(rest);
  const isAwaited = !picture || pointAt(subject, picture);
  const airline = picture?.timeline.airline;
  const time = anchor || operationNow();
  const days = [
    button("Day before", () => moveTo(time - DAY)),
    button("Today", () => moveTo(0), { "aria-pressed": !anchor }),
    button("Day after", () => moveTo(time + DAY)),
  ];
  const title = h("h1", {}, airline ? `${airline.name || airline.code}: the operation` : "The operation");
  const head = h("header.case-head", {}, title, h("div.buttons", {}, finder(), days), picture && factsOf(picture));
  if (isAwaited) return h("article.case.operation", {}, head, failure(error) || h("p.blank", {}, "Loading…"));
  const { timeline } = picture;
  if (!anchor && !subject && Date.now() - touchedAt > LEFT_ALONE) {
    touch();
    chart.goTo(time);
  }
  return h(
    "article.case.operation",
    { onpointermove: touch, onkeydown: touch },
    head,
    h("div.notices", {}, failure(error && `This may be out of date. ${error}`), elsewhere(timeline)),
    subject ? dayView(subject, timeline, anchor || Date.parse(timeline.now)) : board(picture),
    chart.view(sceneOf(picture), operationNow(), additions(timeline)),
  );
}

/** @param {Picture} picture */
function factsOf({ timeline, whole }) {
  const off = offSchedule(timeline);
  /** @param {(leg: TimelineLeg) => boolean} test */
  const count = (test) => off.filter(test).length;
  const unflown = count(({ state }) => state === "without_aircraft");
  const diverted = count(({ state }) => state === "diverted");
  const mayDivert = count(({ state, assumed }) => state === "diverted" && Boolean(assumed));
  return facts([
    `${timeOf(whole.start)} to ${timeOf(whole.end)}`,
    counted(timeline.legs.length, "leg"),
    `${figure(off.length - count(willNotFly) - diverted)} late`,
    `${figure(count(({ state }) => state === "cancelled"))} cancelled`,
    unflown > 0 && `${figure(unflown)} without an aircraft`,
    diverted > mayDivert && `${figure(diverted - mayDivert)} diverted`,
    mayDivert > 0 && `${figure(mayDivert)} may divert`,
    timeline.updated_at && `Data ${ageOf(timeline.updated_at)} old`,
  ]);
}

/** @param {Timeline} timeline */
function elsewhere({ legs, first, last }) {
  const text = `No flights in these hours. The schedule runs from ${timeOf(first)} to ${timeOf(last)}. `;
  const go = button("Go there", () => moveTo(Date.parse(first)));
  return !legs.length && notice("caution", text, go);
}

/**
 * @param {Timeline} timeline
 * @returns {Additions}
 */
const additions = (timeline) => ({
  toNow: () => moveTo(0),
  actions: ({ leg, number }) =>
    // The onward leg of a diversion is drawn before the schedule holds it.
    timeline.legs.some((own) => own.leg === leg) && [
      dayLink("flight", leg, `Day of ${number}`),
      reportButton({ kind: "flight", id: leg }, timeline),
    ],
  rowActions: (id, kind) => [dayLink(kind, id, `Day of ${id}`), reportButton({ kind, id }, timeline)],
});
