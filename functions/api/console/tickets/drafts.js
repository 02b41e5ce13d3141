// What the desk has typed about tickets. It goes when the ticket's own words do.

import { ask, ticketPath } from "../core/api.js";
import { allDrafts, Draft, dropDrafts } from "../core/drafts.js";
import { Feed } from "../core/feed.js";

const PAGE = "desk/";

/** @param {TicketSummary} ticket */
export const replyTo = ({ ticket_id }) => new Draft("Reply to a passenger", PAGE + ticket_id);

/** @param {TicketSummary} ticket */
export function forgetIfErased({ ticket_id, erased }) {
  if (erased) dropDrafts(({ page }) => page === PAGE + ticket_id);
}

/** For tickets that are erased from another screen, or by the retention period. */
export const erasures = new Feed(
  async () => {
    const pages = new Set(allDrafts().map(({ page }) => page));
    for (const page of pages) if (page.startsWith(PAGE)) forgetIfErased(await ask(ticketPath(page.slice(PAGE.length))));
  },
  { costly: true },
);
