// One passenger's ticket: why it needs a person, the conversation, and the evidence beside it.

import { ask, askAll, ticketPath } from "../core/api.js";
import { stampOf } from "../core/clock.js";
import { h } from "../core/dom.js";
import { effortGist, effortNotices, effortView } from "../core/effort.js";
import { Feed } from "../core/feed.js";
import { memo } from "../core/memo.js";
import { button, countdown, facts, failure, notice, tabLinks } from "../core/parts.js";
import { may } from "../core/session.js";
import { TrailFilter } from "../core/trail.js";
import { alternativesOf } from "../tickets/alternatives.js";
import { conversationOf } from "../tickets/conversation.js";
import { cancel, erase, followUp } from "../tickets/decisions.js";
import { forgetIfErased } from "../tickets/drafts.js";
import { evidenceOf } from "../tickets/evidence.js";
import { waiting } from "../tickets/queue.js";
import { otherTicketsOf } from "../tickets/thread.js";
import { bookingOf, isRunning, isWaiting, reasonOf, standingOf, subjectOf } from "../tickets/words.js";

/** @type {[string, string][]} */
const TABS = [
  ["reply", "Conversation and evidence"],
  ["effort", "Effort"],
  ["audit", "Audit trail"],
];

/** @type {(id: string) => {ticket: Feed<Ticket>, trail: Feed<AuditEvent[]>, filter: TrailFilter}} */
const feedsOf = memo((id) => ({
  ticket: new Feed(() => ask(ticketPath(id))),
  trail: new Feed(() => askAll(`${ticketPath(id)}/audit`, "events")),
  filter: new TrailFilter(),
}));

/**
 * @param {string} [id]
 * @param {string} [tab]
 */
export function deskPage(id, tab) {
  if (!id) return noTicket();
  const { ticket: feed, trail, filter } = feedsOf(id);
  const ticket = feed.every(feed.value && isRunning(feed.value) ? 1 : 5);
  if (!ticket) return h("article.case", {}, failure(feed.error) || h("p.blank", {}, "Loading…"));
  forgetIfErased(ticket);
  const beside = () => h("div.beside", {}, alternativesOf(ticket), otherTicketsOf(ticket), evidenceOf(ticket));
  const shown = TABS.find(([path]) => path === tab)?.[0] ?? "reply";
  const effort = ticket.effort ? effortView(ticket.effort) : h("p.faint", {}, "No effort is recorded for it.");
  return h(
    "article.case",
    { key: id },
    header(ticket),
    failure(feed.error && `This ticket may be out of date. ${feed.error}`),
    notices(ticket),
    tabLinks("Parts of the ticket", `#/desk/${id}`, TABS, shown),
    shown === "reply" && h("div.pair.ticket", {}, conversationOf(ticket), beside()),
    shown === "effort" && h("div.panel", { key: shown }, effort),
    shown === "audit" && h("div.panel", { key: shown }, failure(trail.error), filter.view(trail.every(5))),
  );
}

function noTicket() {
  const [first] = waiting.feed.value ?? [];
  // The most urgent ticket opens by itself, and then stays, whatever arrives after it.
  if (first) location.replace(`#/desk/${first.ticket_id}`);
  if (first || !waiting.feed.value) return null;
  return h(
    "div.blank",
    {},
    h("h1", {}, "No ticket needs a person"),
    h("p", {}, "The desk answers what it can check. The rest comes here, with its evidence and a draft."),
  );
}

/** @param {Ticket} ticket */
function header(ticket) {
  const { deadline, opened_at, ticket_id, case_id, language, effort, erased } = ticket;
  const controls = [
    !erased && may("reporter") && button("Passenger's reply", () => followUp(ticket)),
    isWaiting(ticket) && button("Close with no reply", () => cancel(ticket)),
    !erased && !isRunning(ticket) && !isWaiting(ticket) && button("Erase", () => erase(ticket)),
  ];
  return h(
    "header.case-head",
    {},
    h(
      "div.title",
      {},
      h("h1", {}, `${bookingOf(ticket)}: ${subjectOf(ticket)}`),
      standingOf(ticket),
      isWaiting(ticket) && deadline && countdown(deadline),
    ),
    h("div.buttons", {}, controls),
    facts([
      h("span", { title: ticket_id }, `Opened ${stampOf(opened_at)}`),
      language && !["en", "und"].includes(language) && `Language: ${language}`,
      ticket.assigned_to && `With ${ticket.assigned_to}`,
      effort && effortGist(effort),
      case_id && h("a", { href: `#/cases/${case_id}/notices` }, "Its recovery"),
    ]),
  );
}

/** @param {Ticket} ticket */
function notices(ticket) {
  const next = waiting.feed.value?.find(({ ticket_id }) => ticket_id !== ticket.ticket_id);
  const onward = next && h("a", { href: `#/desk/${next.ticket_id}` }, "Next in the queue");
  const why = ticket.reasons.map(reasonOf).join(". ") || "The desk could not finish it";
  return h(
    "div.notices",
    {},
    isRunning(ticket) && notice("active", "The desk's agents are at work."),
    isWaiting(ticket) &&
      notice(ticket.priority === "urgent" ? "bad" : "caution", h("b", {}, "For a person: "), `${why}.`),
    ticket.state === "completed" && notice("good", "Nothing more is needed. ", onward),
    ticket.state === "cancelled" && notice("quiet", "It is closed. ", onward),
    effortNotices(ticket.effort),
  );
}
