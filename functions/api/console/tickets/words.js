// The desk's keywords as a person reads them.

import { badge } from "../core/parts.js";
import { titled } from "../core/words.js";

/** @type {Record<string, string>} */
const REASONS = {
  safety: "A safety matter",
  security: "A security matter",
  welfare: "Someone may be unwell or at risk",
  untranslated: "Tells of something other than the journey, in another language",
  legal: "A legal request",
  personal_data: "A request about personal data",
  large_refund: "A refund above the threshold",
  exception: "An exception to policy",
  tampering: "Orders aimed at the desk",
  other_passenger: "About another passenger",
  assistance: "Special assistance",
  no_seat: "No seat to the destination",
  change: "A change of booking",
  payment: "A payment to be made",
  other_service: "Another service's matter",
  no_record: "A question that the booking cannot answer",
  person: "Asks for a person",
  repeated: "Keeps writing",
  unknown_booking: "No such booking",
  other_flight: "About another flight",
  uncertain_rights: "The rights are uncertain",
  unclear_news: "The news of the flight is unclear",
  no_policy: "No policy answers it",
  language: "In another language",
  not_understood: "Not all of it was understood",
  failed_check: "The draft failed its check",
  agent_failed: "An agent failed",
};

/** @param {string} reason */
export const reasonOf = (reason) => REASONS[reason] ?? titled(reason);

/** @param {TicketSummary} ticket */
export const bookingOf = ({ booking_id, erased }) => (erased ? "Erased" : `Booking ${booking_id}`);

/** @param {TicketSummary} ticket */
export function subjectOf({ reasons: [reason], topics, case_id, turns }) {
  if (reason) return reasonOf(reason);
  return case_id && turns < 2 ? "Notice of a change" : titled(topics.join(", ")) || "A message";
}

/** @param {TicketSummary} ticket */
export const isWaiting = ({ state }) => state === "escalated";

/** @param {TicketSummary} ticket */
export const isRunning = ({ state }) => !["escalated", "completed", "cancelled"].includes(state);

/** @param {TicketSummary} ticket */
export function standingOf(ticket) {
  if (isWaiting(ticket)) return badge(`${ticket.priority ?? "normal"}_priority`);
  return badge(isRunning(ticket) ? "drafting" : ticket.state);
}

/** @param {Sum} sum */
export const sumOf = ({ currency, amount }) =>
  `${currency} ${Number(amount).toLocaleString("en", { minimumFractionDigits: Number(amount) % 1 ? 2 : 0 })}`;

/** @param {DeskAction} action */
export const actionOf = ({ remedy, amount, legs }) =>
  [titled(remedy), amount && sumOf(amount), legs.map((leg) => leg.split("/")[0]).join(", ")].filter(Boolean).join(": ");
