// A typing slip in a what-if is told at the box that holds it.

import { Refusal } from "../core/api.js";
import { h } from "../core/dom.js";
import { plainly } from "../core/refusals.js";
import { briefly } from "../core/words.js";

/** @import {Property} from "../core/dom.js" */

/** The boxes of one dialog. */
export class Boxes {
  /** @type {Map<string, HTMLElement>} */
  #slips = new Map();

  /**
   * @param {string} label
   * @param {{name: string} & Record<string, Property>} properties
   * @param {string} [hint]
   */
  field(label, properties, hint) {
    const id = `slip-${properties.name}`;
    const slip = Object.assign(document.createElement("small"), { id, className: "slip" });
    this.#slips.set(properties.name, slip);
    const oninput = () => this.#mark(slip, "");
    const box = h("input", {
      autocomplete: "off",
      spellcheck: "false",
      "aria-describedby": id,
      oninput,
      ...properties,
    });
    return h("div.field", {}, h("label", {}, h("span", {}, label), box), slip, hint && h("small", {}, hint));
  }

  /**
   * Throws if there is any slip, so that the dialog stays.
   * @param {[name: string, slip: string][]} slips
   */
  refuse(slips) {
    const marked = [...this.#slips].flatMap(([name, slip]) => {
      const text = slips.flatMap(([box, text]) => (box === name ? [text] : [])).join("\n");
      const box = this.#mark(slip, text);
      return text && box ? [box] : [];
    });
    marked[0]?.focus();
    if (marked.length) throw new Error("Nothing has changed. Correct what is marked.");
  }

  /**
   * @param {HTMLElement} slip
   * @param {string} text
   */
  #mark(slip, text) {
    slip.textContent = text;
    const box = slip.parentElement?.querySelector("input");
    box?.setAttribute("aria-invalid", String(Boolean(text)));
    return box;
  }
}

/** @param {string} text */
export const wordsIn = (text) => text.split(/[\s,]+/).filter(Boolean);

/**
 * What the service found wrong with a what-if.
 * @param {unknown} error
 * @param {WhatIf} sent
 * @returns {[list: string, slip: string][]}
 */
export function slipsIn(error, sent) {
  const refusal = error instanceof Refusal ? error.detail : "";
  return [...refusal.matchAll(/^what_if\.(\w+)\[(\d+)\](?:\.(\w+))?: (.*)$/gm)].map(
    ([, list = "", index, part, text]) => {
      /** @type {string | OwnLeg | undefined} */
      const entry = Reflect.get(sent, list)?.[Number(index)];
      const place = typeof entry === "object" && part !== "leg" ? `${briefly(entry.leg)}, ${part}: ` : "";
      return [list, plainly(`${place}${text}`)];
    },
  );
}
