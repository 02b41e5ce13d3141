// The pages, and which of them the address names. A new page needs only a line here.

import { may } from "../core/session.js";
import { notesWaiting } from "../handover/notes.js";
import { askPage } from "../pages/ask.js";
import { casesPage, leaveCase } from "../pages/cases.js";
import { deskPage } from "../pages/desk.js";
import { handoverPage } from "../pages/handover.js";
import { monitoringPage } from "../pages/monitoring.js";
import { operationPage } from "../pages/operation.js";
import { queue, ticketsWaiting } from "../tickets/queue.js";
import { readOpenCases } from "./inbox.js";

/** @import {Child} from "../core/dom.js" */

/**
 * @typedef {object} Page
 * @property {string} path
 * @property {string} title
 * @property {string} shortcut
 * @property {Role} role
 * @property {(...rest: string[]) => Child} view
 * @property {(...rest: string[]) => Child} [aside] In place of the inbox
 * @property {() => void} [away] Called while another page is shown
 * @property {() => number | undefined} [waiting] How much awaits a person there
 */

/**
 * The first is the home screen.
 * @type {[Page, ...Page[]]}
 */
export const PAGES = [
  { path: "operation", title: "Operation", shortcut: "o", role: "viewer", view: operationPage },
  {
    path: "cases",
    title: "Cases",
    shortcut: "c",
    role: "viewer",
    view: casesPage,
    away: leaveCase,
    waiting: () => readOpenCases()?.length,
  },
  {
    path: "desk",
    title: "Desk",
    shortcut: "p",
    role: "desk",
    view: deskPage,
    aside: queue,
    waiting: ticketsWaiting,
  },
  { path: "ask", title: "Ask", shortcut: "q", role: "viewer", view: askPage },
  { path: "handover", title: "Handover", shortcut: "h", role: "viewer", view: handoverPage, waiting: notesWaiting },
  { path: "monitoring", title: "Monitoring", shortcut: "m", role: "viewer", view: monitoringPage },
];

/** An address is `#/PATH/REST…`. */
export function route() {
  const [path, ...rest] = location.hash.slice(2).split("/");
  const page = PAGES.find((page) => page.path === path && may(page.role));
  return page ? { page, rest } : { page: PAGES[0], rest: [] };
}
