// What one shift writes for the next, and who has read it.

import { ask, askAll } from "../core/api.js";
import { HOUR, stampOf, wallNow } from "../core/clock.js";
import { h } from "../core/dom.js";
import { Draft } from "../core/drafts.js";
import { Feed } from "../core/feed.js";
import { button, failure } from "../core/parts.js";
import { announce, redraw } from "../core/screen.js";
import { may, session } from "../core/session.js";
import { messageOf } from "../core/words.js";

/** A note that nobody has acknowledged stays on the page, for as long as it is among so many. */
const MOST_READ = 100;

/** @type {Feed<HandoverNote[]>} */
const notes = new Feed(() => askAll("handover/notes", "notes", (read) => read.length >= MOST_READ));
const draft = new Draft("Note for the next shift", "handover");
let busy = false;
let error = "";

/** @param {HandoverNote} note */
const isUnread = ({ acknowledgements }) => acknowledgements.length === 0;

/** How many notes of others nobody has acknowledged. */
export const notesWaiting = () => notes.every(60)?.filter((it) => isUnread(it) && it.by !== session.me?.user).length;

/**
 * Says whether the service took it.
 * @param {string} path
 * @param {object} body
 */
async function post(path, body) {
  [busy, error] = [true, ""];
  redraw();
  await ask(path, body).catch((thrown) => {
    error = messageOf(thrown);
  });
  busy = false;
  notes.again();
  return !error;
}

/** @param {SubmitEvent} event */
async function onsubmit(event) {
  event.preventDefault();
  const text = draft.text.trim();
  if (busy || !text || !(await post("handover/notes", { text }))) return;
  draft.wasSent(text);
  announce("The note is saved.");
}

/** @param {HandoverNote} note */
function item(note) {
  const { id, by, at, text, acknowledgements } = note;
  const isRead = acknowledgements.some((it) => it.by === session.me?.user);
  async function acknowledge() {
    if (!isRead && (await post(`handover/notes/${id}/acknowledge`, {}))) announce("The note is acknowledged.");
  }
  const readers = acknowledgements.map((it) => `${it.by}, ${stampOf(it.at)}`).join("; ");
  // The button stays once it is pressed, and so keeps the focus.
  const state = { key: "acknowledge", "aria-pressed": isRead };
  return h(
    "li",
    { key: id, class: isUnread(note) ? "caution" : "quiet" },
    h("p", {}, h("b", {}, by), h("small", {}, ` ${stampOf(at)}`)),
    h("p.words", { dir: "auto" }, text),
    h("small", {}, readers ? `Acknowledged by ${readers}` : "Not yet acknowledged"),
    may("reporter") && h("div.buttons", {}, button(isRead ? "Acknowledged" : "Acknowledge", acknowledge, state)),
  );
}

/** @param {number} hours */
export function notesOf(hours) {
  /** @param {{at: string}} act */
  const inShift = ({ at }) => Date.parse(at) > wallNow() - hours * HOUR;
  const shown = notes.every(5)?.filter((it) => isUnread(it) || [it, ...it.acknowledgements].some(inShift));
  const box = h("textarea", { id: "note", rows: 2, required: true, "aria-keyshortcuts": "e", ...draft.box });
  return [
    failure(notes.error && `The notes may be out of date. ${notes.error}`),
    shown?.length === 0 && h("p.faint", {}, "None."),
    shown?.length ? h("ol.notes", { "aria-label": "Notes" }, shown.map(item)) : null,
    may("reporter") &&
      h(
        "form.new-note",
        { onsubmit },
        h("label.heading", { for: "note" }, "Note for the next shift"),
        box,
        failure(error),
        h(
          "div.buttons",
          {},
          h("button", { "aria-disabled": busy }, "Save the note"),
          h("small", {}, "Everyone who signs in can read it, and it cannot be changed afterwards."),
        ),
      ),
    draft.text.trim() && h("p.printed.words", {}, h("b", {}, "Not saved: "), draft.text),
  ];
}
