// A booking's other tickets: a notice and a later question are one story to the passenger.

import { ask } from "../core/api.js";
import { stampOf } from "../core/clock.js";
import { h } from "../core/dom.js";
import { Feed } from "../core/feed.js";
import { memo } from "../core/memo.js";
import { failure, panel, table } from "../core/parts.js";
import { standingOf, subjectOf } from "./words.js";

/** @type {(booking: string, shown: string) => Feed<{tickets: TicketSummary[]}>} */
const ticketsOf = memo(
  (booking, _shown) =>
    new Feed(() => ask(`tickets?${new URLSearchParams({ status: "all", booking })}`), { costly: true }),
);

/** @param {Ticket} ticket */
export function otherTicketsOf({ ticket_id: shown, booking_id, erased }) {
  if (erased) return null;
  const feed = ticketsOf(booking_id, shown);
  const rows = (feed.every(30)?.tickets ?? [])
    .filter(({ ticket_id }) => ticket_id !== shown)
    .map((other) => [
      stampOf(other.opened_at),
      h("a", { href: `#/desk/${other.ticket_id}` }, subjectOf(other)),
      standingOf(other),
    ]);
  const content = failure(feed.error) || (rows.length > 0 && table(["Opened", "About", "State"], rows, ""));
  return content && panel("The booking's other tickets", content);
}
