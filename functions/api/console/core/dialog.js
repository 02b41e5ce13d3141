// A modal form. It stays open, with what was typed, until its request succeeds. If the person leaves it first,
// their words are back when it next opens.

import { h, patch } from "./dom.js";
import { FormDraft } from "./drafts.js";
import { button, failure, notice } from "./parts.js";
import { redraw } from "./screen.js";
import { messageOf } from "./words.js";

/** @import {Child} from "./dom.js" */

/**
 * @typedef {object} Form
 * @property {string} title
 * @property {Child | (() => Child)} body A function is asked again after each change in the form
 * @property {{label: string | (() => string), run?: (value: (name: string) => string) => unknown}} [submit] With no
 * `run` it only leaves the dialog, so the words are kept
 * @property {(error: unknown) => Form["submit"]} [remedy] What to offer in place of `submit` after an error
 * @property {string} [page] Whose draft it is, if not that of the case or ticket on the screen
 * @property {string} [about] Which of that page's things it is about, so that its draft comes back for no other
 */

/** @type {(part: Child | (() => Child)) => Child} */
const current = (part) => (typeof part === "function" ? part() : part);

/** @param {Form} form */
export function openDialog({
  title,
  body,
  submit,
  remedy,
  about,
  page = location.hash.slice(2).split("/", 2).join("/"),
}) {
  const dialog = document.createElement("dialog");
  let busy = false;
  let error = "";
  const draft = new FormDraft(title, page, about);
  let isRestored = false;

  /** @param {SubmitEvent} event */
  async function onsubmit(event) {
    event.preventDefault();
    if (busy) return;
    if (!submit?.run) return dialog.close();
    const values = new FormData(/** @type {HTMLFormElement} */ (event.target));
    [busy, error] = [true, ""];
    draw();
    try {
      await submit.run((name) => String(values.get(name) ?? "").trim());
      draft.drop();
      dialog.close();
    } catch (thrown) {
      error = messageOf(thrown);
      submit = remedy?.(thrown) ?? submit;
      // A browser lets a second Escape close it, whatever the page says.
      if (!dialog.open) show();
    }
    busy = false;
    draw();
    redraw();
  }

  function show() {
    document.body.append(dialog);
    dialog.showModal();
  }

  function startAfresh() {
    dialog.querySelector("form")?.reset();
    draft.drop();
    isRestored = false;
    draw();
    dialog.querySelector("textarea")?.focus();
  }

  function draw() {
    const restored = isRestored && notice("quiet", "What you typed earlier is back. ", button("Discard", startAfresh));
    const buttons = [
      button(submit ? "Cancel" : "Close", () => dialog.close(), { disabled: busy }),
      submit && h("button.primary", { "aria-disabled": busy }, current(submit.label)),
    ];
    const parts = [
      h("h2", {}, title),
      h("div.dialog-body", {}, current(body)),
      restored,
      failure(error),
      h("footer", {}, buttons),
    ];
    patch(dialog, h("form", { onsubmit }, parts));
  }

  dialog.ariaLabel = title;
  dialog.addEventListener("change", draw);
  // Leaving while the request is under way would hide its answer.
  dialog.addEventListener("cancel", (event) => busy && event.preventDefault());
  dialog.onclose = () => dialog.open || dialog.remove();
  dialog.oninput = () => draft.takeFrom(dialog);
  draw();
  isRestored = draft.putInto(dialog);
  draw();
  show();
}
