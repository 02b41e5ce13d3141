// What a person has typed and not yet sent. It may hold a passenger's data, so it lasts no longer than the tab and the
// sign-in, and never reaches the disk of a shared computer as local storage would.

import { redraw } from "./screen.js";
import { recall, remember } from "./session.js";

/**
 * @typedef {object} Unsent
 * @property {string} label
 * @property {string} page Where it was typed, such as `desk/ID`. Empty if it belongs to no one page
 * @property {string} [about] Tells it from others of the same label and page
 * @property {string} text
 * @property {Record<string, string>} details What its box needs besides the text
 */

/** @type {{user: string, drafts: Unsent[]} | undefined} */
let held;

/** @returns {Unsent[]} */
export function allDrafts() {
  const user = recall("user");
  if (held?.user !== user) held = { user, drafts: JSON.parse(recall("drafts") || "[]") };
  return held.drafts;
}

/** @param {Unsent[]} drafts */
function store(drafts) {
  held = { user: recall("user"), drafts };
  redraw();
  try {
    remember("drafts", JSON.stringify(drafts));
  } catch {
    // With the storage full they last as long as the page, and the browser still asks before that is left.
  }
}

/** @param {(draft: Unsent) => boolean} isUnwanted */
export function dropDrafts(isUnwanted) {
  if (allDrafts().some(isUnwanted)) store(allDrafts().filter((draft) => !isUnwanted(draft)));
}

/** The text of one box, or of one dialog. */
export class Draft {
  #label;
  #page;
  #about;

  /**
   * @param {string} label Names it in the list of drafts, and tells it from the others of its page
   * @param {string} [page]
   * @param {string} [about] Where one page has several of that label
   */
  constructor(label, page = "", about = undefined) {
    this.#label = label;
    this.#page = page;
    this.#about = about;
  }

  /** @param {Unsent} draft */
  #is = ({ label, page, about }) => label === this.#label && page === this.#page && about === this.#about;

  get kept() {
    return allDrafts().find(this.#is);
  }

  get text() {
    return this.kept?.text ?? "";
  }

  set text(text) {
    if (text) this.keep(text);
    else this.drop();
  }

  /**
   * @param {string} text
   * @param {Unsent["details"]} [details]
   */
  keep(text, details = {}) {
    store([
      ...allDrafts().filter((draft) => !this.#is(draft)),
      { label: this.#label, page: this.#page, about: this.#about, text, details },
    ]);
  }

  drop() {
    dropDrafts(this.#is);
  }

  /**
   * Drops it, unless more has been typed while it was on its way.
   * @param {string} sent
   */
  wasSent(sent) {
    if (this.text.trim() === sent) this.drop();
  }

  /** The properties that tie a box to it. */
  get box() {
    const oninput = (/** @type {Event} */ event) => {
      this.text = /** @type {HTMLTextAreaElement} */ (event.target).value;
    };
    return { value: this.text, oninput };
  }
}

/**
 * A box that opens with other words in it is about something else, and an earlier edit must not replace them.
 * @param {HTMLTextAreaElement} box
 */
const nameOf = ({ name, defaultValue }) => `${name}:${defaultValue}`;

/** A dialog's draft. Only one that asks for prose has any: a figure or a name from another time would mislead. */
export class FormDraft extends Draft {
  /** @param {Element} form */
  static #boxes(form) {
    const all = form.querySelector("textarea") ? form.querySelectorAll("textarea[name], input[name]:not([type])") : [];
    return /** @type {HTMLTextAreaElement[]} */ ([...all]);
  }

  /** @param {Element} form */
  takeFrom(form) {
    const changed = FormDraft.#boxes(form).filter((box) => box.value.trim() && box.value !== box.defaultValue);
    const details = Object.fromEntries(changed.map((box) => [nameOf(box), box.value]));
    if (changed.length) this.keep(Object.values(details).join("\n"), details);
    else this.drop();
  }

  /**
   * Says whether there was anything to put back.
   * @param {Element} form
   */
  putInto(form) {
    const details = this.kept?.details ?? {};
    const boxes = FormDraft.#boxes(form).filter((box) => nameOf(box) in details);
    for (const box of boxes) box.value = details[nameOf(box)] ?? "";
    return boxes.length > 0;
  }
}
