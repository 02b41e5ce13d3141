// The list of a person's drafts, and the warnings before any is lost.

import { openDialog } from "../core/dialog.js";
import { h } from "../core/dom.js";
import { allDrafts, dropDrafts } from "../core/drafts.js";
import { button } from "../core/parts.js";
import { session } from "../core/session.js";
import { counted } from "../core/words.js";

/** @import {Child} from "../core/dom.js" */

const written = () => allDrafts().filter(({ text }) => text.trim());

export const hasDrafts = () => written().length > 0;

/** @param {(place: number) => Child} [controlOf] */
export function draftList(controlOf) {
  const close = (/** @type {Event} */ event) => /** @type {Element} */ (event.target).closest("dialog")?.close();
  const items = written().map(({ label, page, text }, place) => {
    const name = h("b", {}, page ? h("a", { href: `#/${page}`, onclick: close }, label) : label);
    return h("li", {}, h("p.spread", {}, name, controlOf?.(place)), h("p.letter", { dir: "auto" }, text));
  });
  return h("ol.conversation", { tabindex: 0, "aria-label": "Drafts" }, items);
}

function showDrafts() {
  const listed = written();
  const tick = (/** @type {number} */ place) =>
    h("label", {}, h("input", { type: "checkbox", name: place }), " Discard");
  openDialog({
    title: "Typed and not sent",
    body: [
      h("p", {}, "Each is back in its box or dialog when you return there, until you close this tab."),
      draftList(tick),
    ],
    submit: {
      label: "Discard the ticked",
      run: (value) => dropDrafts((it) => value(String(listed.indexOf(it))) !== ""),
    },
  });
}

export function draftsButton() {
  const { length } = written();
  return length > 0 && button(counted(length, "draft"), showDrafts, { key: "drafts" });
}

/**
 * The browser does not say whether the tab is being closed or only reloaded, so it asks for both.
 * @param {BeforeUnloadEvent} event
 */
export function warnOfDrafts(event) {
  if (hasDrafts() && !session.leaving) event.preventDefault();
}
