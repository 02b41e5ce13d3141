// The day of one flight, aircraft, crew member or booking, and why it has changed.

import { ask } from "../core/api.js";
import { DAY, timeOf } from "../core/clock.js";
import { h } from "../core/dom.js";
import { Feed } from "../core/feed.js";
import { memo } from "../core/memo.js";
import { button, facts, failure, table } from "../core/parts.js";
import { takePulse } from "../core/pulse.js";
import { may } from "../core/session.js";
import { briefly, counted, flightOf, spaced, titled } from "../core/words.js";
import { beginReport } from "../shell/report.js";
import { bookingDay } from "./booking.js";
import { dayLink, LEG_HEADINGS, legCells, stateOf } from "./legs.js";
import { byTimetable, willNotFly } from "./live.js";

/** @import {Child} from "../core/dom.js" */
/** @import {Subject} from "./legs.js" */
/** @typedef {{about: Child[], legs: string[], content: Child}} Day `legs` are those whose reasons are told */

const SOURCES = { report: "Reported", decision: "Decided", message: "Message" };
const UNCHANGED = "Nothing has changed it.";

/**
 * @param {Subject} subject
 * @param {Timeline} timeline
 * @param {number} time What the day is around
 */
export function dayView({ kind, id }, timeline, time) {
  const day = kind === "booking" ? bookingDay(id) : dayOf(kind, id, timeline, time);
  const title = `${titled(kind)} ${kind === "flight" ? briefly(id) : id}`;
  const isKnown = typeof day !== "string";
  return h(
    "section.day",
    { key: title, "aria-label": title },
    h(
      "header",
      {},
      h("h2", {}, title),
      facts(isKnown ? day.about : [day]),
      isKnown && kind !== "booking" && reportButton({ kind, id }, timeline),
      h("a", { href: "#/operation", "aria-keyshortcuts": "x" }, "Close"),
    ),
    isKnown && [
      h("section.pane", { key: "day", "aria-label": "Its day", tabindex: 0 }, day.content),
      h("section.pane", { key: "why", "aria-label": "Why", tabindex: 0 }, reasonsFor(kind, id, day.legs)),
    ],
  );
}

/**
 * @param {Subject} subject
 * @param {Timeline} timeline
 */
export function reportButton({ kind, id }, timeline) {
  // A flight's number alone could be taken for another day's leg.
  const begin = () => beginReport(kind === "flight" && !isNext(id, timeline) ? id : name);
  const name = kind === "flight" ? flightOf(id) : id;
  return may("reporter") && button(`Report on ${name}`, begin);
}

/**
 * Whether this is its flight's only leg of today, and has yet to leave.
 * @param {string} id
 * @param {Timeline} timeline
 */
function isNext(id, { legs, now }) {
  const today = legs.filter(({ leg }) => leg.startsWith(`${flightOf(id)}/${now.slice(0, 10)}`));
  return today.length === 1 && today[0]?.leg === id && today[0].expected_departure > now;
}

const dayOf = memo(
  /** @type {(kind: Subject["kind"], id: string, timeline: Timeline, time: number) => Day | string} */
  (kind, id, timeline, time) => {
    if (kind === "flight") return flightDay(id, timeline) ?? "The schedule holds no such flight.";
    if (kind === "aircraft") return aircraftDay(id, timeline, time) ?? "The fleet holds no such aircraft.";
    return crewDay(id, timeline, time) ?? "The rosters hold no such crew member.";
  },
);

/**
 * Whether it lies between half a day before the time and a day after.
 * @param {number} time
 * @param {string} start
 * @param {string | null} [end]
 */
const isAround = (time, start, end) => Date.parse(end ?? start) > time - DAY / 2 && Date.parse(start) < time + DAY;

/**
 * @param {TimelineLeg[]} legs
 * @param {string} heading Of a last column
 * @param {(leg: TimelineLeg) => Child} cell
 */
function legTable(legs, heading, cell) {
  const rows = byTimetable(legs).map((leg) => {
    const arrival = willNotFly(leg) ? "–" : timeOf(leg.expected_arrival);
    return [...legCells(leg), arrival, stateOf(leg), cell(leg)];
  });
  return table([...LEG_HEADINGS, "Arrives", "State", heading], rows, "No flights in these hours.");
}

/**
 * @param {string} id
 * @param {Timeline} timeline
 * @returns {Day | undefined}
 */
function flightDay(id, { legs, duties }) {
  const own = legs.find(({ leg }) => leg === id);
  if (!own) return undefined;
  const crew = duties
    .filter((duty) => duty.legs.includes(id))
    .map(({ crew_id, positioning }) => [" ", dayLink("crew", crew_id), positioning?.includes(id) && " (positioning)"]);
  const time = Date.parse(own.published);
  const others = legs.filter(
    (leg) => leg !== own && leg.tail === own.tail && Math.abs(Date.parse(leg.published) - time) < DAY / 2,
  );
  return {
    about: [dayLink("aircraft", own.tail), crew.length > 0 && ["Crew", crew], own.remarks],
    legs: [id],
    content: [
      legTable([own], "Booked", (leg) => leg.passengers),
      others.length > 0 && [h("h3", {}, `Also on ${own.tail}`), legTable(others, "Booked", (leg) => leg.passengers)],
    ],
  };
}

/**
 * @param {string} tail
 * @param {Timeline} timeline
 * @param {number} time
 * @returns {Day | undefined}
 */
function aircraftDay(tail, { aircraft, legs, maintenance }, time) {
  const own = aircraft.find((one) => one.tail === tail);
  if (!own) return undefined;
  const flown = legs.filter((leg) => leg.tail === tail && isAround(time, leg.published, leg.expected_arrival));
  const slots = maintenance
    .filter((slot) => slot.tail === tail && isAround(time, slot.start, slot.end))
    .map(({ airport, start, end }) => `Maintenance at ${airport}, ${timeOf(start)} to ${timeOf(end)}`);
  return {
    about: [own.type, own.seats && counted(own.seats, "seat"), ...slots, own.remarks],
    legs: flown.map(({ leg }) => leg),
    content: legTable(flown, "Booked", (leg) => leg.passengers),
  };
}

/**
 * @param {string} id
 * @param {Timeline} timeline
 * @param {number} time
 * @returns {Day | undefined}
 */
function crewDay(id, { crew, duties, legs }, time) {
  const own = crew.find(({ crew_id }) => crew_id === id);
  if (!own) return undefined;
  const roster = duties.filter(({ crew_id, start, end }) => crew_id === id && isAround(time, start, end));
  const content = roster.map(({ kind, start, end, legs: ids, positioning }) => {
    const flown = legs.filter(({ leg }) => ids.includes(leg));
    /** @param {TimelineLeg} leg */
    const seat = ({ leg, tail }) => [dayLink("aircraft", tail), positioning?.includes(leg) && ", positioning"];
    const hours = end ? `${timeOf(start)} to ${timeOf(end)}` : `from ${timeOf(start)}`;
    return [
      h("h3", {}, `${kind === "flight" ? "Rostered duty" : titled(kind)}, ${hours}`),
      flown.length > 0 && legTable(flown, "Aircraft", seat),
    ];
  });
  return {
    about: [`${titled(spaced(own.role))}, based at ${own.base}`, own.remarks],
    legs: roster.flatMap((duty) => duty.legs),
    content: content.length ? content : h("p.faint", {}, "No duty in these hours."),
  };
}

/** A subject keeps what is known of it while its legs change. */
const reasonsOf = memo((/** @type {Subject["kind"]} */ kind, /** @type {string} */ id) => {
  const query = new URLSearchParams(kind === "aircraft" || kind === "crew" ? { of: id } : {});
  /** @type {Feed<Story>} */
  const feed = new Feed(() => ask(`network/reasons?${query}`), { costly: true });
  return { query, feed };
});

/**
 * @param {Subject["kind"]} kind
 * @param {string} id
 * @param {string[]} legs
 */
function reasonsFor(kind, id, legs) {
  const { query, feed } = reasonsOf(kind, id);
  query.set("legs", legs.join(","));
  const story = feed.following(`${takePulse()?.operation} ${query}`);
  return [
    h("h2.heading", {}, "Why"),
    failure(feed.error),
    story ? storyView(story) : !feed.error && h("p.faint", {}, "Loading…"),
  ];
}

/** @param {Story} story */
function storyView({ legs, changes }) {
  // The changes below link to the cases that the sentences name by id.
  const reasons = legs
    .filter(({ reason }) => !reason.endsWith(UNCHANGED))
    .map(({ reason }) => h("p", {}, briefly(reason).replace(/ in case-[\w-]+/g, "")));
  const items = changes.map(({ time, source, case_id, text }) => {
    const when = h("small", {}, `${timeOf(time)} ${Reflect.get(SOURCES, source) ?? titled(source)} `);
    return h(
      "li",
      {},
      h("p", {}, when, case_id ? h("a", { href: `#/cases/${case_id}` }, briefly(text)) : briefly(text)),
    );
  });
  if (!reasons.length && !items.length) return h("p.faint", {}, UNCHANGED);
  return [reasons, h("ol", { "aria-label": "Changes, the latest first" }, items)];
}
