// What the passenger and the airline have said, and the reply that awaits a person.

import { stampOf } from "../core/clock.js";
import { h } from "../core/dom.js";
import { bullets, button, notice, panel, typed } from "../core/parts.js";
import { approve, refuse } from "./decisions.js";
import { replyTo } from "./drafts.js";
import { actionOf, isRunning, isWaiting } from "./words.js";

const SHORT_REPLY = 300;
const DECISIONS = {
  approval: "Approved",
  refusal: "Refused",
  cancellation: "Closed with no reply",
  rebooking: "Rebooked",
};

/** @param {Ticket} ticket */
export function conversationOf(ticket) {
  return panel(
    "Conversation",
    ticket.erased
      ? h("p.faint", {}, "Its words have been erased.")
      : h(
          "ol.conversation",
          {},
          ticket.conversation.map((turn) => turnOf(turn, isWaiting(ticket))),
        ),
    isWaiting(ticket) ? editor(ticket) : overtaken(ticket),
  );
}

/**
 * The editor's own box stays, since without it the rest of what is being typed would be taken for shortcuts.
 * @param {Ticket} ticket
 */
function overtaken(ticket) {
  const edit = replyTo(ticket);
  if (!edit.text && document.activeElement?.id !== "reply") return null;
  const why = isRunning(ticket)
    ? "The desk is at work on the ticket again, so your reply has to wait. "
    : `The ticket is settled${edit.text ? ", and the reply that you began was not sent" : ""}. `;
  const discard = edit.text && button("Discard it", () => edit.drop());
  return h(
    "form.reply",
    {},
    h("div", { role: "alert" }, notice("caution", why, discard)),
    h("label.heading", { for: "reply" }, "Your reply"),
    h("textarea", { id: "reply", readonly: true, dir: "auto", value: edit.text }),
  );
}

/**
 * @param {Turn} turn
 * @param {boolean} deciding Long replies are then folded, so that the draft is in view
 */
function turnOf({ kind, at, by, text, note, exception, reply, actions, occasion }, deciding) {
  /** @param {string} words */
  const letter = (words) => h("p.letter", { dir: "auto" }, words);
  const open = !deciding || (reply?.length ?? 0) <= SHORT_REPLY;
  return [
    kind === "message" && text && h("li.theirs", {}, h("small", {}, `The passenger, ${stampOf(at)}`), letter(text)),
    kind === "notice" &&
      h("li.faint", {}, `${occasion ? "The journey changed" : "A recovery was approved"}, ${stampOf(at)}.`),
    kind === "redraft" && h("li.faint", {}, `The flights changed and the draft was made afresh, ${stampOf(at)}.`),
    kind !== "message" &&
      kind !== "notice" &&
      kind !== "redraft" &&
      h(
        "li.faint",
        {},
        `${DECISIONS[kind]} by ${by}, ${stampOf(at)}. `,
        note && h("q", {}, note),
        exception && [" Exception: ", h("q", {}, exception)],
      ),
    actions.map((action) => h("li.faint", {}, `Recorded: ${actionOf(action)}.`)),
    reply && h("li.ours", {}, h("details.more", { open }, h("summary", {}, "Sent to the outbox"), letter(reply))),
  ];
}

/**
 * @param {Ticket} ticket
 * @param {number} since
 */
const written = ({ conversation }, since) =>
  conversation.some(({ turn, kind }) => turn > since && kind === "message")
    ? "The passenger has written again since you began this reply."
    : "The journey has changed since you began this reply.";

/** @param {Ticket} ticket */
function editor(ticket) {
  const { draft, turns, validation } = ticket;
  const own = replyTo(ticket);
  const edit = own.kept;
  const [text, begunAt] = [edit?.text ?? draft ?? "", Number(edit?.details.turns ?? turns)];
  const oninput = (/** @type {Event} */ event) =>
    typed(event) === (draft ?? "") ? own.drop() : own.keep(typed(event), { turns: String(begunAt) });
  /** @param {SubmitEvent} event */
  function onsubmit(event) {
    event.preventDefault();
    if (text.trim()) approve(ticket, text.trim());
  }
  const faults = validation?.faults ?? [];
  return h(
    "form.reply",
    { onsubmit },
    begunAt < turns && notice("caution", written(ticket, begunAt)),
    faults.length > 0 && notice("bad", h("b", {}, "The check found fault with a draft:"), bullets(faults)),
    h("label.heading", { for: "reply" }, "Your reply"),
    h("textarea", { id: "reply", required: true, dir: "auto", value: text, oninput, "aria-keyshortcuts": "e" }),
    h(
      "div.buttons",
      {},
      h("button.primary", { "aria-keyshortcuts": "a" }, "Approve"),
      button("Refuse", () => refuse(ticket)),
      edit && draft && button("Back to the draft", () => own.drop()),
      !edit && h("small", {}, draft ? "This is the desk's draft. It has not been sent." : "The desk has no draft."),
    ),
  );
}
