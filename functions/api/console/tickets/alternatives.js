// The flights that a ticket's booking can be moved to now.

import { ask, ticketPath } from "../core/api.js";
import { lengthOf } from "../core/clock.js";
import { openDialog } from "../core/dialog.js";
import { h } from "../core/dom.js";
import { everythingIsStale } from "../core/feed.js";
import { button, failure, panel, table } from "../core/parts.js";
import { messageOf } from "../core/words.js";
import { letterToSend, post } from "./decisions.js";

/** @param {Alternative} alternative */
const flightsOf = ({ flights }) =>
  flights.map(({ flight, from, to, departure, arrival }) => {
    const lands = arrival.day === departure.day ? arrival.clock : `${arrival.clock}, ${arrival.day}`;
    return h("div", {}, h("b", {}, flight), ` ${from} ${departure.clock}, ${departure.day}, to ${to} ${lands}`);
  });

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
async function rebook(ticket, alternative) {
  const title = `Move booking ${ticket.booking_id}`;
  /** @type {Schemas["RebookingLetter"]} */
  let letter;
  try {
    letter = await ask(
      `${ticketPath(ticket.ticket_id)}/rebook?${new URLSearchParams({ alternative: alternative.id })}`,
    );
  } catch (error) {
    everythingIsStale();
    return openDialog({ title, body: failure(messageOf(error)) });
  }
  const choice = { alternative: alternative.id, turns: ticket.turns, reply: letter.reply };
  openDialog({
    title,
    body: [h("p", {}, "The seats are taken at once, and the passenger is told:"), letterToSend(letter.reply)],
    submit: {
      label: "Rebook and tell the passenger",
      run: () => post(ticket, "rebook", choice, "The booking is moved."),
    },
  });
}
