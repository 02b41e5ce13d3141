// What can be supposed of the flight under the chart's cursor.

import { isAll, names } from "../chart/constraints.js";
import { isAdded } from "../chart/flights.js";
import { MINUTE } from "../core/clock.js";
import { openDialog } from "../core/dialog.js";
import { h } from "../core/dom.js";
import { button } from "../core/parts.js";
import { changing } from "../core/screen.js";
import { asDrawn, checkingOf, draftOf, unlocked, withEdit } from "./draft.js";
import { Boxes, wordsIn } from "./slips.js";

/** @import {Scene} from "../chart/chart.js" */
/** @import {Flight} from "../chart/flights.js" */
/** @import {Desk} from "./desk.js" */

const LONGEST_DELAY_MINUTES = 7 * 24 * 60;

/** @type {["no_swap" | "no_cancel", string, string][]} */
export const BANS = [
  ["no_swap", "No swap", "Keeps its scheduled aircraft, or is cancelled."],
  ["no_cancel", "No cancel", "Is flown."],
];

/**
 * Changes a flight in the person's own plan, which starts from the one on the chart.
 * @param {Desk} desk
 * @param {Case} result
 * @param {Scene} scene
 * @param {Flight} flight
 * @param {import("./draft.js").Edit} edit
 */
export function editFlight(desk, result, scene, flight, edit) {
  const draft = draftOf(result);
  const checked = desk.shownPlan(result)?.aim === "own" ? checkingOf(result)?.changes : undefined;
  const changes = (scene.legs === draft.edited ? draft.changes : checked) ?? [];
  desk.suppose(result, withEdit(draft, { legs: scene.legs ?? [], changes }, flight, edit));
  desk.chosen = "draft";
}

/**
 * @param {Desk} desk
 * @param {Case} result
 * @param {Scene} scene
 * @param {Flight} flight
 */
export function flightActions(desk, result, scene, flight) {
  if (flight.settled) return h("small", {}, flight.cancelled ? "Cancelled for good" : "It has left");
  const draft = draftOf(result);
  const holds = (/** @type {string} */ name) => names(name, flight.leg);
  const isLocked = Boolean(draft.lock?.some(holds) || draft.finish?.some(({ leg }) => holds(leg)));
  const lock = () =>
    desk.suppose(
      result,
      isLocked ? unlocked(draft, flight.leg) : { ...draft, finish: [...(draft.finish ?? []), asDrawn(flight)] },
    );
  const bans = BANS.map(([ban, name, title]) => {
    const legs = draft[ban] ?? [];
    const [all, on] = [legs.some(isAll), legs.some(holds)];
    const flip = () =>
      desk.suppose(result, { ...draft, [ban]: on ? legs.filter((leg) => !holds(leg)) : [...legs, flight.leg] });
    return button(name, changing(flip), { "aria-pressed": all || on, disabled: all, title });
  });
  return [
    button("Lock", changing(lock), { "aria-pressed": isLocked, title: "Every option keeps it as it is drawn here." }),
    !isAdded(flight) && bans,
    button("Change", () => changeFlight(desk, result, scene, flight)),
  ];
}

/**
 * @param {Desk} desk
 * @param {Case} result
 * @param {Scene} scene
 * @param {Flight} flight
 */
function changeFlight(desk, result, scene, flight) {
  const tails = scene.timeline.aircraft.map(({ tail }) => tail);
  const members = scene.timeline.crew.map(({ crew_id }) => crew_id);
  /** @type {(typed: string, known: string[]) => string | undefined} */
  const among = (typed, known) => known.find((name) => name.toUpperCase() === typed.toUpperCase());
  const boxes = new Boxes();
  /** @param {(name: string) => string} value */
  function run(value) {
    const [tail, typedCrew] = [among(value("tail"), tails), wordsIn(value("crew"))];
    const strangers = typedCrew.filter((name) => !among(name, members));
    /** @type {[string, string][]} */
    const slips = strangers.map((name) => ["crew", `Nobody in the crew has the id ${name}.`]);
    boxes.refuse(tail ? slips : [["tail", `The fleet has no aircraft ${value("tail")}.`], ...slips]);
    const crew = [...new Set(typedCrew.flatMap((name) => among(name, members) ?? []))];
    editFlight(desk, result, scene, flight, {
      tail,
      start: flight.scheduled.start + Number(value("delay")) * MINUTE,
      crew: crew.join() === flight.crew.join() ? undefined : crew,
      cancelled: value("cancelled") === "on",
    });
    desk.chart.follow(flight.leg);
  }
  const minutes = { type: "number", min: Math.min(0, flight.delay), max: LONGEST_DELAY_MINUTES, required: true };
  openDialog({
    title: `Change ${flight.number} in a plan of your own`,
    body: [
      h("p", {}, "Your plan starts from the one on the chart. Move the knock-on too, or let the solver finish it."),
      boxes.field("Aircraft", { name: "tail", required: true, value: flight.tail, list: "fleet" }),
      h("datalist", { id: "fleet" }, ...tails.map((tail) => h("option", {}, tail))),
      boxes.field("Minutes late", { name: "delay", ...minutes, value: String(flight.delay) }),
      boxes.field("Crew", { name: "crew", value: flight.crew.join(" ") }),
      h("label", {}, h("input", { name: "cancelled", type: "checkbox", checked: flight.cancelled }), " Cancel it"),
    ],
    submit: { label: "Put in my plan", run },
  });
}
