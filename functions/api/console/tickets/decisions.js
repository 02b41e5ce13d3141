// The dialogs in which a person decides a ticket, or enters one.

import { ask, ticketPath } from "../core/api.js";
import { openDialog } from "../core/dialog.js";
import { h } from "../core/dom.js";
import { everythingIsStale } from "../core/feed.js";
import { button, field, wordsBox } from "../core/parts.js";
import { announce } from "../core/screen.js";
import { may, randomHex } from "../core/session.js";
import { titled } from "../core/words.js";
import { replyTo } from "./drafts.js";

/** @type {Ticket["grants"]} */
const REMEDIES = ["refund", "compensation", "hotel", "meal"];

/**
 * @param {Ticket} ticket
 * @param {string} action
 * @param {object} body
 * @param {string} done
 */
export async function post({ ticket_id }, action, body, done) {
  await ask(`${ticketPath(ticket_id)}/${action}`, body).finally(everythingIsStale);
  announce(done);
}

/** @param {string} text */
export const letterToSend = (text) =>
  h("p.letter", { dir: "auto", role: "document", "aria-label": "The text that is sent", tabindex: 0 }, text);

const exceptionField = () =>
  field(
    "Exception, only if the reply goes beyond the booking",
    h("textarea", { name: "exception", rows: 1 }),
    "Sums, times and offers are checked against it. A reason here lifts that check, and is recorded.",
  );

/**
 * The number of turns goes with the request, so that a message which has come meanwhile is not answered unseen.
 * @param {Ticket} ticket
 * @param {string} reply
 */
export function approve(ticket, reply) {
  const isDraft = reply === ticket.draft?.trim();
  /** @param {Ticket["grants"][number]} remedy */
  function box(remedy) {
    // An edit may have dropped the granting sentence, so then the person says.
    const isStated = isDraft && ticket.grants.includes(remedy);
    const input = h("input", { type: "checkbox", name: remedy, checked: isStated, disabled: isStated });
    return h("label", {}, input, ` ${titled(remedy)}`);
  }
  const granted = ticket.grants.join(" and ");
  const hint = isDraft
    ? `The reply itself grants the ${granted}.`
    : `The draft granted the ${granted}. Tick it if you have reworded that sentence; left as it was, it still grants.`;
  openDialog({
    title: `Send to booking ${ticket.booking_id}`,
    body: [
      letterToSend(reply),
      h(
        "fieldset.remedies",
        {},
        h("legend", {}, "For the airline to pay or provide"),
        REMEDIES.map(box),
        granted && h("small", {}, hint),
      ),
      exceptionField(),
    ],
    submit: {
      label: "Approve and send",
      async run(value) {
        const [edited, actions] = [isDraft ? undefined : reply, REMEDIES.filter((remedy) => value(remedy))];
        const body = { reply: edited, actions, exception: value("exception") || undefined, turns: ticket.turns };
        await post(ticket, "approve", body, "The reply is approved.");
        replyTo(ticket).wasSent(reply);
      },
    },
  });
}

/** @param {Ticket} ticket */
export function refuse(ticket) {
  const reply = h("textarea", { name: "reply", rows: 4, required: true, dir: "auto" }, ticket.refusal);
  openDialog({
    title: "Refuse the request",
    body: [
      field("Reason", wordsBox("reason"), "For the record. The passenger does not see it."),
      field("Reply to the passenger", reply, "Exactly this text is sent."),
      exceptionField(),
    ],
    submit: {
      label: "Refuse and send",
      run(value) {
        const words = { reason: value("reason"), reply: value("reply"), exception: value("exception") || undefined };
        return post(ticket, "refuse", { ...words, turns: ticket.turns }, "The request is refused.");
      },
    },
  });
}

/** @param {Ticket} ticket */
export function cancel(ticket) {
  openDialog({
    title: "Close with no reply",
    body: field("Reason", wordsBox("reason"), "The ticket is cancelled, and nothing more is sent."),
    submit: {
      label: "Close the ticket",
      run: (value) =>
        post(ticket, "cancel", { reason: value("reason"), turns: ticket.turns }, "The ticket is cancelled."),
    },
  });
}

/** @param {Ticket} ticket */
export function erase(ticket) {
  openDialog({
    title: "Erase the ticket's words",
    body: h(
      "p",
      {},
      "Its booking, messages, drafts and replies are deleted for good. Its states and audit trail stay.",
    ),
    submit: { label: "Erase", run: () => post(ticket, "erase", {}, "The ticket's words are erased.") },
  });
}

/**
 * @param {string} [message]
 * @param {string} [about] Its id among the questions. Two passengers may write the same words
 */
export function newTicket(message = "", about = undefined) {
  // One id for the dialog, so that sending it again opens no second ticket.
  const id = `console-${randomHex(12)}`;
  openDialog({
    title: "Enter a passenger's message",
    page: message ? "ask" : "desk",
    about,
    body: [
      field("Booking", h("input", { name: "booking", required: true, autofocus: true, autocomplete: "off" })),
      field(
        "Message",
        h("textarea", { name: "message", rows: 5, required: true }, message),
        "In the passenger's own words. A reply that passes its check is sent at once.",
      ),
    ],
    submit: {
      label: "Open a ticket",
      async run(value) {
        /** @type {{ticket_id: string}} */
        const { ticket_id } = await ask("tickets", { id, booking_id: value("booking"), message: value("message") });
        if (may("desk")) location.hash = `#/desk/${ticket_id}`;
        else openDialog({ title: "The desk has it", body: h("p", {}, `Its ticket is ${ticket_id}.`) });
        everythingIsStale();
      },
    },
  });
}

/** @param {Ticket} ticket */
export function followUp({ ticket_id, booking_id }) {
  const id = `console-${randomHex(12)}`;
  openDialog({
    title: "Enter the passenger's reply",
    body: field(
      "Message",
      h("textarea", { name: "message", rows: 4, required: true, autofocus: true }),
      "In their own words, as it came by phone or at the counter. The desk answers it as any other.",
    ),
    submit: {
      label: "Add to the ticket",
      run: (value) =>
        ask("tickets", { id, ticket_id, booking_id, message: value("message") }).finally(everythingIsStale),
    },
  });
}

export const newTicketButton = () => button("New ticket", () => newTicket(), { "aria-keyshortcuts": "n" });
