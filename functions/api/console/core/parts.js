// The small pieces that every page is made of.

import { countdownOf, MINUTE, wallNow } from "./clock.js";
import { h } from "./dom.js";
import { icon } from "./icons.js";
import { titled } from "./words.js";

/** @import {Child, Property} from "./dom.js" */
/** @import {Icon} from "./icons.js" */
/** @typedef {"good" | "caution" | "bad" | "active" | "quiet"} Tone */

const URGENT = 15 * MINUTE;

/** @type {Record<string, [Tone, Icon, string?]>} */
const STATES = {
  running: ["quiet", "turning", "Solving"],
  awaiting_approval: ["active", "clock", "To decide"],
  needs_clarification: ["caution", "question", "Question"],
  stale: ["bad", "clock"],
  ended: ["quiet", "tick", "Disruption ended"],
  escalated: ["bad", "warning"],
  applied: ["good", "tick"],
  rejected: ["quiet", "cross"],
  expired: ["caution", "clock"],
  decided_outside: ["quiet", "person"],
  superseded: ["quiet", "tick", "Joined"],
  legal: ["good", "tick"],
  needs_consent: ["caution", "person"],
  unknown: ["caution", "question"],
  illegal: ["bad", "cross"],
  degraded: ["caution", "warning"],
  timeout: ["bad", "clock", "Timed out"],
  error: ["bad", "cross", "Failed"],
  confirms: ["quiet", "tick"],
  revises: ["active", "turning"],
  drafting: ["quiet", "turning"],
  completed: ["good", "tick", "Sent"],
  cancelled: ["quiet", "cross"],
  urgent_priority: ["bad", "warning", "Urgent"],
  high_priority: ["caution", "up", "High"],
  normal_priority: ["active", "dash", "Normal"],
  low_priority: ["quiet", "down", "Low"],
};

/** @param {string} state A case's status, a legality, an agent's status or stance, or a ticket's standing */
export function badge(state) {
  const [tone, shape, label] = STATES[state] ?? ["quiet", "dash"];
  return h("span.badge", { class: tone }, icon(shape), label ?? titled(state));
}

/**
 * @param {Tone} tone
 * @param {...Child} children
 */
export function notice(tone, ...children) {
  const shape = tone === "good" ? "tick" : tone === "bad" || tone === "caution" ? "warning" : "info";
  return h("div.notice", { class: tone }, icon(shape), h("div", {}, children));
}

/** @param {string} message Nothing is shown without one */
export const failure = (message) => message && h("div.failure", { role: "alert" }, notice("bad", message));

/**
 * @param {Child} label
 * @param {() => unknown} onclick
 * @param {Record<string, Property>} [properties]
 */
export function button(label, onclick, properties = {}) {
  const key = typeof label === "string" ? label : undefined;
  return h("button", { type: "button", key, onclick, ...properties }, label);
}

/**
 * Buttons of which one is pressed.
 * @template {string} T
 * @param {string} label
 * @param {[value: T, text: string, shortcut?: string][]} values
 * @param {T} chosen
 * @param {(value: T) => void} choose
 */
export function choice(label, values, chosen, choose) {
  const buttons = values.map(([value, text, shortcut]) =>
    button(text, () => choose(value), { key: value, "aria-pressed": value === chosen, "aria-keyshortcuts": shortcut }),
  );
  return h("div.choice", { role: "group", "aria-label": label, key: label }, buttons);
}

/**
 * @param {string} label
 * @param {Child} control
 * @param {string} [hint]
 */
export const field = (label, control, hint) =>
  h("div.field", {}, h("label", {}, h("span", {}, label), control), hint && h("small", {}, hint));

/**
 * @param {Child[]} headings
 * @param {Child[][]} rows
 * @param {string} empty What to say when there are no rows
 * @param {(column: number) => boolean} [isFigure] Figures line up on the right
 */
export function table(headings, rows, empty, isFigure = () => false) {
  const aligned = (/** @type {number} */ column) => ({ class: isFigure(column) && "figure" });
  if (!rows.length) return h("p.faint", {}, empty);
  const head = headings.map((heading, column) => h("th", { scope: "col", ...aligned(column) }, heading));
  const body = rows.map((cells) => h("tr", {}, ...cells.map((cell, column) => h("td", aligned(column), cell))));
  return h("table", {}, h("thead", {}, h("tr", {}, head)), h("tbody", {}, body));
}

/** @param {Child[]} items */
export const bullets = (items) => items.length > 0 && h("ul", {}, ...items.map((item) => h("li", {}, item)));

/** @param {[name: string, value: Child][]} entries One with no value is left out */
export const terms = (entries) =>
  h("dl.terms", {}, ...entries.map(([name, value]) => value && [h("dt", {}, name), h("dd", {}, value)]));

/** @param {Child[]} items The line under a page's title */
export const facts = (items) => h("p.facts", {}, ...items.map((item) => item && h("span", {}, item)));

/**
 * @param {string} title
 * @param {...Child} children
 */
export const panel = (title, ...children) =>
  h("section.panel", { key: title, "aria-label": title }, h("h2", {}, title), children);

/**
 * @param {string} label
 * @param {string} address Of the page that has the tabs
 * @param {[path: string, title: string, ...unknown[]][]} tabs
 * @param {string | undefined} shown
 */
export function tabLinks(label, address, tabs, shown) {
  const links = tabs.map(([path, title]) =>
    h("a", { key: path, href: `${address}/${path}`, "aria-current": path === shown }, title),
  );
  return h("nav.tabs", { "aria-label": label }, links);
}

/**
 * Gives what makes the items of a side list, through which `j` and `k` step.
 * @param {string} page
 * @param {string[]} ids
 * @param {string | undefined} shown
 * @returns {(id: string, content: Child) => Child}
 */
export function linkList(page, ids, shown) {
  const place = ids.indexOf(shown ?? "");
  return (id, content) => {
    const shortcut = id === ids[place + 1] ? "j" : id === ids[place - 1] ? "k" : null;
    const link = { href: `#/${page}/${id}`, "aria-current": id === shown, "aria-keyshortcuts": shortcut };
    return h("li", { key: id }, h("a", link, content));
  };
}

/** @param {string} deadline */
export function countdown(deadline) {
  const left = Date.parse(deadline) - wallNow();
  const urgent = left < URGENT;
  return h(
    "span.countdown",
    { class: urgent && "urgent", role: "timer" },
    urgent && icon("warning"),
    countdownOf(left),
  );
}

/** @param {string} name The first box of a dialog */
export const wordsBox = (name) =>
  h("textarea", { name, rows: 3, required: true, autofocus: true, onkeydown: sendOnEnter });

/** @param {Event} event */
export const typed = (event) => /** @type {HTMLInputElement} */ (event.target).value;

/**
 * Enter sends a box's form, as in a chat; Shift and Enter makes a new line.
 * @param {KeyboardEvent} event
 */
export function sendOnEnter(event) {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  /** @type {HTMLTextAreaElement} */ (event.target).form?.requestSubmit();
}
