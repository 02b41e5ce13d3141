// The tickets that await a person, nearest deadline first. On the desk's page it takes the inbox's place.

import { ageOf } from "../core/clock.js";
import { h } from "../core/dom.js";
import { choice, countdown, failure, linkList } from "../core/parts.js";
import { changing } from "../core/screen.js";
import { may } from "../core/session.js";
import { newTicketButton } from "./decisions.js";
import { erasures } from "./drafts.js";
import { Tickets } from "./list.js";
import { availability } from "./presence.js";
import { bookingOf, isWaiting, standingOf, subjectOf } from "./words.js";

export const waiting = new Tickets({ status: "waiting" });
const LISTS = { waiting, mine: new Tickets({ mine: "true" }), all: new Tickets({ status: "all" }) };
const WORDS = {
  waiting: ["For a person, by deadline", "Nobody is waiting."],
  mine: ["Given to you, by deadline", "You have been given none."],
  all: ["All tickets", "There are none yet."],
};

export function ticketsWaiting() {
  erasures.every(60);
  return waiting.feed.every(20)?.length;
}

/** @type {keyof typeof LISTS} */
let chosen = "waiting";

const choose = changing((/** @type {keyof typeof LISTS} */ name) => {
  chosen = name;
});

/** @param {string} [shown] The ticket on the screen */
export function queue(shown) {
  const list = LISTS[chosen];
  const tickets = list.feed.every(5);
  /** @type {[keyof typeof LISTS, string][]} */
  const lists = [
    ["waiting", "Waiting"],
    ["mine", "Mine"],
    ["all", "All"],
  ];
  const [heading, empty] = WORDS[chosen];
  const item = linkList("desk", tickets?.map(({ ticket_id }) => ticket_id) ?? [], shown);
  return [
    h(
      "div.queue-head",
      {},
      h("div.spread", {}, availability(), may("reporter") && newTicketButton()),
      choice("Tickets", lists, chosen, choose),
    ),
    h(
      "div.inbox",
      { key: "tickets" },
      h("h2.heading", {}, heading, h("span", {}, list.count)),
      failure(list.feed.error),
      tickets?.length === 0 && h("p.faint", {}, empty),
      h(
        "ol",
        { "aria-label": "Tickets" },
        tickets?.map((ticket) => item(ticket.ticket_id, entry(ticket))),
      ),
      list.moreButton(),
    ),
  ];
}

/** @param {TicketSummary} ticket */
function entry(ticket) {
  const { deadline, updated_at, reasons } = ticket;
  const when = isWaiting(ticket) && deadline ? countdown(deadline) : h("small", {}, `${ageOf(updated_at)} ago`);
  return [
    h("span.spread", {}, standingOf(ticket), when),
    h("span.headline", {}, subjectOf(ticket), reasons.length > 1 && `, and ${reasons.length - 1} more`),
    h("small", {}, bookingOf(ticket), ticket.assigned_to && `, with ${ticket.assigned_to}`),
  ];
}
