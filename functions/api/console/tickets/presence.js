// Whether the person at this screen takes tickets. It lapses soon after the desk's page is left.

import { ask, attempt } from "../core/api.js";
import { h } from "../core/dom.js";
import { everythingIsStale, Feed } from "../core/feed.js";
import { failure } from "../core/parts.js";
import { recall, remember, session } from "../core/session.js";
import { listed, messageOf } from "../core/words.js";

const LAPSES_IN_MINUTES = 10;
const RENEWED_IN_SECONDS = 120;
/** How long signing out waits for the service to hear of it, in milliseconds. */
const PARTING = 3000;

let error = "";
/** One at a time, so that a renewal cannot overtake the word that the person has left. */
let told = Promise.resolve();

export const isAvailable = () => recall("available") === "yes";

function tell() {
  const say = () => ask("desk/availability", { available: isAvailable(), minutes: LAPSES_IN_MINUTES });
  const saying = told.then(say);
  told = saying.catch(() => {});
  return saying;
}

const renewal = new Feed(tell, { costly: true });
/** @type {Feed<{available: {user: string}[]}>} */
const staff = new Feed(() => ask("desk/staff"));

/** @param {boolean} available */
async function setAvailable(available) {
  remember("available", available ? "yes" : "");
  try {
    await tell();
    error = "";
  } catch (thrown) {
    error = messageOf(thrown);
  }
  everythingIsStale();
}

/**
 * So that their tickets go to a colleague at once. If the service does not hear it, their availability lapses.
 * @param {string} token Which the tab has forgotten
 */
export function leaveDesk(token) {
  const body = { available: false, minutes: LAPSES_IN_MINUTES };
  const saying = told.then(() => attempt("desk/availability", body, "POST", token)).catch(() => {});
  return Promise.race([saying, new Promise((resolve) => setTimeout(resolve, PARTING))]);
}

export function availability() {
  if (isAvailable()) renewal.every(RENEWED_IN_SECONDS);
  const others = (staff.every(30)?.available ?? []).map(({ user }) => user).filter((user) => user !== session.me?.user);
  const box = h("input", { type: "checkbox", checked: isAvailable(), onchange: () => setAvailable(!isAvailable()) });
  return h(
    "div.presence",
    {},
    h("label", {}, box, " Give me tickets"),
    others.length > 0 && h("small", {}, `Taking tickets: ${listed(others, 3)}`),
    failure(error || (isAvailable() ? renewal.error : "")),
  );
}
