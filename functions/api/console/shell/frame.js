// What surrounds every page: the top bar, the report box and the inbox.

import { dayOf, hourOf, isDrill, operationNow, stampOf, stationTime } from "../core/clock.js";
import { h } from "../core/dom.js";
import { icon } from "../core/icons.js";
import { memo } from "../core/memo.js";
import { button, notice } from "../core/parts.js";
import { prefers, toggle } from "../core/preferences.js";
import { pulse } from "../core/pulse.js";
import { changing } from "../core/screen.js";
import { highestRole, may, session } from "../core/session.js";
import { inbox, openCases } from "./inbox.js";
import { showKeys } from "./keys.js";
import { reportBox } from "./report.js";
import { PAGES, route } from "./routes.js";
import { signInAgain, signOut } from "./sign-in.js";
import { draftsButton } from "./unsent.js";

/** @import {Page} from "./routes.js" */

/** The browser takes tens of milliseconds to load its zones, so that waits until the first requests are out. */
const zoneHere = memo(() => Intl.DateTimeFormat().resolvedOptions().timeZone);

export function frame() {
  const { page, rest } = route();
  for (const other of PAGES) if (other !== page) other.away?.();
  // Reads take turns, and the page's own must not wait behind the top bar's counts.
  const view = page.view(...rest);
  const waiting = openCases.value?.length;
  const title = `${waiting ? `(${waiting}) ` : ""}${page.title} · SkyMarshal`;
  if (document.title !== title) document.title = title;
  const cases = () => [may("reporter") && reportBox(), inbox(page.path === "cases" ? rest[0] : "")];
  return [
    button("Skip to the page", () => document.querySelector("main")?.focus(), { class: "skip" }),
    topBar(page),
    h("div.outage", { role: "alert" }, outage()),
    h("aside", { "aria-label": "Inbox" }, page.aside?.(...rest) ?? cases()),
    h("main", { key: page.path, tabindex: -1 }, view),
  ];
}

function outage() {
  if (session.lapsed)
    return notice("bad", "Your sign-in has ended, so nothing is updated. ", button("Sign in", signInAgain));
  const { error, readAt } = pulse.error ? pulse : openCases;
  const since = readAt ? ` What you see is from ${stampOf(readAt)}.` : "";
  return error && notice("bad", `${error}${since} Trying again.`);
}

/** @param {Page} current */
function topBar(current) {
  const links = PAGES.filter((page) => may(page.role)).map((page) => {
    const state = { "aria-current": page === current ? "page" : null, "aria-keyshortcuts": page.shortcut };
    const waiting = page.waiting?.() ?? 0;
    const count = waiting > 0 && h("span.count", { "aria-hidden": true }, waiting > 99 ? "99+" : waiting);
    const description = count && `${waiting} waiting`;
    return h("a", { href: `#/${page.path}`, "aria-description": description, ...state }, page.title, count);
  });
  const dark = {
    "aria-label": "Dark mode",
    title: "Dark mode",
    "aria-pressed": prefers("dark"),
    "aria-keyshortcuts": "d",
  };
  return h(
    "header.top",
    {},
    h("span.brand", {}, h("img", { src: "console/icon.svg", alt: "" }), "SkyMarshal"),
    h("nav", { "aria-label": "Pages" }, links),
    draftsButton(),
    clocks(),
    button(
      icon("moon"),
      changing(() => toggle("dark")),
      dark,
    ),
    button("Keys", showKeys, { "aria-keyshortcuts": "?" }),
    h("span.user", {}, session.me?.user, h("small", {}, highestRole())),
    button("Sign out", signOut),
  );
}

function clocks() {
  const now = new Date(operationNow());
  return h(
    "div.clocks",
    { title: "Every time in the console is in UTC, unless it names another zone" },
    h("time", {}, `${dayOf(now)} `, h("b", {}, `${hourOf(now)} UTC`)),
    h("small", {}, isDrill() ? "drill's clock" : `${stationTime(now.getTime(), zoneHere())} here`),
  );
}
