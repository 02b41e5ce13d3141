// What a reply may rest on: the booking's journeys, its rights, and the airline's documents.

import { lengthOf } from "../core/clock.js";
import { h } from "../core/dom.js";
import { bullets, notice, panel, table, terms } from "../core/parts.js";
import { passage } from "../core/passages.js";
import { briefly, counted, spaced, titled } from "../core/words.js";
import { sumOf } from "./words.js";

/** Its start is enough to tell versions apart. */
const DIGEST = /^([0-9a-f]{7})[0-9a-f]{9,}$/;

/** @type {Record<string, string>} */
const GROUNDS = {
  undisturbed: "the journey is undisturbed",
  short: "the delay is too short",
  extraordinary: "extraordinary circumstances",
  partly_extraordinary: "partly extraordinary circumstances",
  outside_control: "outside the airline's control",
  long_notice: "notice was given in time",
  rerouted: "rerouted close to the booked times",
  united_states: "US rules provide none",
  no_law: "no compensation law applies",
};

/** @param {Ticket} ticket */
export function evidenceOf({ evidence, booking_now, sources, erased }) {
  if (erased) return null;
  const facts = booking_now ?? evidence?.facts;
  if (!evidence && !facts) return panel("Evidence", h("p.faint", {}, "None was gathered for this message."));
  const { passages = [], quote, conflicts = [] } = evidence ?? {};
  const cited = sources.map(({ name, version }) => `${name} (${version.replace(DIGEST, "$1")})`).join("; ");
  return panel(
    "Evidence",
    booking_now &&
      evidence?.facts &&
      notice("caution", "The journey has changed since the desk last wrote. This is it now."),
    facts ? facts.journeys.map((it) => journey(it, facts)) : notice("caution", "The network has no such booking."),
    conflicts.length > 0 && notice("caution", h("b", {}, "Conflicts"), bullets(conflicts.map(({ what }) => what))),
    (quote || passages.length > 0) &&
      h(
        "div",
        {},
        h("h3.heading", {}, "Passages"),
        quote && passage(quote),
        passages.map((hit) => passage(hit)),
      ),
    cited && h("small", {}, `The draft rests on: ${cited}.`),
  );
}

/**
 * @param {Journey} journey
 * @param {BookingFacts} facts
 */
function journey({ from, to, fate, cause, late_minutes: late = null, flights, fare, rights, doubt }, facts) {
  const { compensation, care, overnight, refund } = rights;
  const rows = flights.map(({ flight, from, to, state, scheduled, departure, arrival }) => {
    const flies = !["cancelled", "without_aircraft"].includes(state);
    /** @param {Moment} moment */
    const clock = (moment) => flies && [moment.clock, moment.day !== scheduled.day && h("small", {}, ` ${moment.day}`)];
    const booked = [scheduled.clock, h("small", {}, ` ${scheduled.day}`)];
    return [[flight, h("small", {}, ` ${from}–${to}`)], titled(state), booked, clock(departure), clock(arrival)];
  });
  /** @type {(law?: string | null, what?: string) => import("../core/dom.js").Child} */
  const due = (law, what = "Due") => (law ? [h("b", {}, what), h("small", {}, ` ${law}`)] : "Not due");
  const owed =
    compensation.is === "due"
      ? due(compensation.law, `${sumOf(compensation.each)} each${compensation.reduced ? ", reduced" : ""}`)
      : [
          `Not due: ${GROUNDS[compensation.ground] ?? spaced(compensation.ground)}`,
          h("small", {}, " ", compensation.law),
        ];
  return h(
    "section.journey",
    {},
    h("h3", {}, briefly(`${from} to ${to}: ${spaced(fate)}${cause ? ` (${spaced(cause)})` : ""}`)),
    table(["Flight", "State", "Booked", "Leaves", "Arrives"], rows, ""),
    h("small", {}, "Times are each airport's own."),
    terms([
      ["Arrival", late === null ? "No way to the destination yet" : late > 0 ? `${lengthOf(late)} late` : "On time"],
      ["Fare", `${sumOf(fare)} each, ${counted(facts.passengers, "passenger")}`],
      ["Compensation", owed],
      ["Meals", due(care)],
      ["Hotel", overnight && h("b", {}, "Needed overnight")],
      ["Refund", due(refund)],
    ]),
    doubt && notice("caution", h("b", {}, "Confirm the rights: "), doubt),
  );
}
