// The flights that a ticket's booking can be moved to now.

import { lengthOf } from "../core/clock.js";
import { openDialog } from "../core/dialog.js";
import { h } from "../core/dom.js";
import { button, panel, table } from "../core/parts.js";
import { post } from "./decisions.js";

/** @param {Alternative} alternative */
const flightsOf = ({ flights }) =>
  flights.map(({ flight, from, to, departure, arrival }) =>
    h("div", {}, h("b", {}, flight), ` ${from} ${departure.clock}, ${departure.day}, to ${to} ${arrival.clock}`),
  );

/** @param {Ticket} ticket */
export function alternativesOf(ticket) {
  const rows = ticket.alternatives.map((alternative) => [
    flightsOf(alternative),
    alternative.late_minutes > 0 ? `${lengthOf(alternative.late_minutes)} late` : "On time",
    alternative.seats,
    button("Rebook", () => rebook(ticket, alternative), {
      "aria-label": `Rebook on ${alternative.flights.map(({ flight }) => flight).join(" and ")}`,
    }),
  ]);
  if (rows.length)
    return panel("Alternatives", table(["Flights, in local times", "Arrives", "Seats", "Move"], rows, ""));
  const isAwaited = ticket.state === "escalated" && ticket.category === "change";
  return isAwaited && panel("Alternatives", h("p.faint", {}, "The desk has no other flight to offer this booking."));
}

/**
 * @param {Ticket} ticket
 * @param {Alternative} alternative
 */
function rebook(ticket, alternative) {
  openDialog({
    title: `Move booking ${ticket.booking_id}`,
    body: [
      flightsOf(alternative),
      h(
        "p",
        {},
        "The seats are taken at once. The desk then writes to the passenger with these flights and their rights.",
      ),
    ],
    submit: {
      label: "Rebook and tell the passenger",
      run: () => post(ticket, "rebook", { alternative: alternative.id, turns: ticket.turns }, "The booking is moved."),
    },
  });
}
