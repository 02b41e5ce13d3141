// A shortcut presses the control that declares it in aria-keyshortcuts, so it exists only where that control does.

import { openDialog } from "../core/dialog.js";
import { h } from "../core/dom.js";
import { table } from "../core/parts.js";
import { prefers, toggle } from "../core/preferences.js";

const KEYS = [
  ["r", "Report a disruption"],
  ["f x", "In the operation: find a flight, tail, crew member or booking; close its day"],
  ["j k", "Next and previous case or ticket"],
  ["o c p q h m", "The operation, cases, the passenger desk, questions, the handover, monitoring"],
  ["s w 1 2 3", "Show the schedule, waiting, or an option"],
  ["a", "Approve the option or the reply that is shown, after a confirmation"],
  ["n", "Add news to the case; on the desk, a new ticket"],
  ["e", "Edit the reply, or the question"],
  ["g", "Go to the chart"],
  ["← → ↑ ↓", "In the chart: move from flight to flight; also Home, End, Page Up and Page Down"],
  ["Shift", "With an arrow, in a case's chart: carry the flight to another time or aircraft; Enter puts it there"],
  ["v", "Aircraft or crew"],
  ["/", "Search the chart"],
  ["+ - .", "Zoom in, zoom out, go to now"],
  ["d", "Dark or light"],
  ["Esc", "Leave a box or a dialog"],
];

/** A typist who has stopped for so many milliseconds has looked up. */
const PAUSE = 2000;

/**
 * A colleague's act may take a box away in the middle of a word, whose other letters are then no shortcuts.
 * @type {{box: Element, at: number} | undefined}
 */
let typing;

/** @param {KeyboardEvent} event */
export function onShortcut(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]")) return;
  const inBox = event.target instanceof HTMLElement && event.target.matches("input, textarea, select") && event.target;
  const box = inBox || (typing && !typing.box.isConnected && Date.now() - typing.at < PAUSE && typing.box);
  typing = box && !["Enter", "Escape", "Tab"].includes(event.key) ? { box, at: Date.now() } : undefined;
  if (inBox && event.key === "Escape") inBox.blur();
  if (box) return;
  if (prefers("no-shortcuts") || event.key.length > 1) return;
  const control = document.querySelector(`[aria-keyshortcuts~="${CSS.escape(event.key)}"]`);
  if (!(control instanceof HTMLElement)) return;
  event.preventDefault();
  if (control.matches("a, button")) control.click();
  else control.focus();
}

export function showKeys() {
  const rows = KEYS.map(([keys = "", does]) => [keys.split(" ").map((key) => h("kbd", {}, key)), does]);
  const box = h("input", {
    type: "checkbox",
    checked: !prefers("no-shortcuts"),
    onchange: () => toggle("no-shortcuts"),
  });
  openDialog({
    title: "Keyboard",
    body: [table(["Key", "Does"], rows, ""), h("label", {}, box, " Use single-key shortcuts")],
  });
}
