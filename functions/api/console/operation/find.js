// The box that finds any flight, aircraft, crew member or booking.

import { askAtOnce } from "../core/api.js";
import { timeOf } from "../core/clock.js";
import { h } from "../core/dom.js";
import { typed } from "../core/parts.js";
import { changing, redraw } from "../core/screen.js";
import { flightOf, messageOf, titled } from "../core/words.js";
import { dayAddress } from "./legs.js";

let text = "";
/** @type {{to: string, found: Sighting[], error: string} | undefined} */
let answer;
let place = 0;
let isOpen = false;
/** @type {Promise<void> | undefined} */
let searching;

const isEnough = () => text.replace(/[^\p{L}\p{N}]/gu, "").length > 1;

/** One request at a time, until the answer is to what the box holds. */
async function catchUp() {
  while (isEnough() && answer?.to !== text) {
    const to = text;
    try {
      /** @type {{found: Sighting[]}} */
      const { found } = await askAtOnce(`network/find?${new URLSearchParams({ name: to })}`);
      answer = { to, found, error: "" };
    } catch (thrown) {
      answer = { to, found: [], error: messageOf(thrown) };
    }
    place = 0;
    redraw();
  }
}

function search() {
  if (answer?.error || !isEnough()) answer = undefined;
  isOpen = true;
  searching ??= catchUp().finally(() => {
    searching = undefined;
  });
  return searching;
}

/** @param {Sighting | undefined} sighting */
function choose(sighting) {
  if (!sighting) return;
  [text, answer, isOpen] = ["", undefined, false];
  location.hash = dayAddress(sighting);
  document.querySelector("main")?.focus();
}

/** @param {KeyboardEvent} event */
async function onkeydown(event) {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (step && answer?.found.length) {
    event.preventDefault();
    place = (place + step + answer.found.length) % answer.found.length;
  } else if (event.key === "Enter") {
    // A quick typist is ahead of the service.
    await search();
    choose(answer?.found[place]);
  }
  redraw();
}

/**
 * @param {Sighting} sighting
 * @param {number} index
 */
function option(sighting, index) {
  const { kind, id, about, departure } = sighting;
  return h(
    "li",
    { id: `found-${index}`, role: "option", "aria-selected": index === place, onclick: () => choose(sighting) },
    h("b", {}, kind === "flight" ? flightOf(id) : id),
    h("span", {}, ` ${about}`, departure && `, ${timeOf(departure)}`, " "),
    h("small", {}, titled(kind)),
  );
}

export function finder() {
  const { found = [], error = "" } = answer ?? {};
  const lists = isOpen && found.length > 0;
  const none = isOpen && answer && !found.length && (error || "Nothing has a name that begins so.");
  // A press in the list must not take the focus, which would close it before the click.
  const onmousedown = (/** @type {Event} */ event) => event.preventDefault();
  return h(
    "div.finder",
    { role: "search" },
    h("input", {
      role: "combobox",
      placeholder: "Find a flight, tail, crew member or booking",
      "aria-label": "Find a flight, tail, crew member or booking",
      "aria-keyshortcuts": "f",
      "aria-expanded": lists,
      "aria-controls": "found",
      "aria-activedescendant": lists ? `found-${place}` : null,
      autocomplete: "off",
      maxlength: 40,
      value: text,
      oninput: changing((/** @type {Event} */ event) => {
        text = typed(event);
        void search();
      }),
      onfocus: changing(search),
      onblur: changing(() => {
        isOpen = false;
      }),
      onkeydown,
    }),
    h("ol", { id: "found", role: "listbox", "aria-label": "Found", hidden: !lists, onmousedown }, found.map(option)),
    h("p", { role: "status" }, none),
  );
}
