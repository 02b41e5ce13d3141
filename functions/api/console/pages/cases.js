// One case: its options above, and below them the chart or the reasons.

import { actionsTab } from "../case/actions.js";
import { agentsTab } from "../case/agents.js";
import { auditTab } from "../case/audit.js";
import { changesTab } from "../case/changes.js";
import { chartTab } from "../case/chart.js";
import { costsTab } from "../case/costs.js";
import { Desk } from "../case/desk.js";
import { effortTab } from "../case/effort.js";
import { caseHeader } from "../case/header.js";
import { caveats, notices } from "../case/notices.js";
import { optionCards, unfoldButton } from "../case/options.js";
import { finishCheck, followOwnPlan } from "../case/own-plan.js";
import { noticesTab } from "../case/passengers.js";
import { h } from "../core/dom.js";
import { failure, tabLinks } from "../core/parts.js";
import { may } from "../core/session.js";
import { openCases } from "../shell/inbox.js";

/** @import {Child} from "../core/dom.js" */
/** @typedef {[path: string, title: string, view: (desk: Desk, result: Case) => Child, has: (result: Case) => boolean]} Tab */

/** @param {Case} result */
const hasPlans = (result) => Boolean(result.baseline);

/** @type {Tab[]} */
const TABS = [
  ["chart", "Chart", chartTab, hasPlans],
  ["actions", "Actions", actionsTab, hasPlans],
  ["costs", "Costs and passengers", costsTab, hasPlans],
  ["changes", "What changed", changesTab, (result) => hasPlans(result) && result.revision > 1],
  ["agents", "Agents", agentsTab, hasPlans],
  ["effort", "Effort", effortTab, hasPlans],
  ["notices", "Passengers' notices", noticesTab, ({ status }) => status === "applied" && may("desk")],
  ["audit", "Audit trail", auditTab, () => true],
];

/** @type {Desk | undefined} */
let desk;

/**
 * @param {string} [id]
 * @param {string} [tab]
 */
export function casesPage(id, tab) {
  if (!id) return noCase();
  if (desk?.id !== id) desk = new Desk(id);
  finishCheck(desk);
  const result = desk.read();
  if (!result) return failure(desk.error) || h("p.blank", {}, "Loading…");
  followOwnPlan(desk, result);
  const tabs = TABS.filter(([, , , has]) => has(result));
  const shown = tabs.find(([path]) => path === tab) ?? tabs[0];
  return h(
    "article.case",
    { key: id },
    caseHeader(desk, result),
    failure(desk.error && `This case may be out of date. ${desk.error}`),
    notices(desk, result),
    optionCards(desk, result),
    hasPlans(result) ? h("div.spread", {}, caveats(result), unfoldButton()) : caveats(result),
    tabLinks("Parts of the case", `#/cases/${id}`, tabs, shown?.[0]),
    shown?.[2](desk, result),
  );
}

/** A check that was due must not start when the person comes back, since the case may have moved on. */
export function leaveCase() {
  if (desk) desk.checkAt = 0;
}

function noCase() {
  leaveCase();
  const [first] = openCases.value ?? [];
  // The most urgent case opens by itself, and then stays, whatever arrives after it.
  if (first) location.replace(`#/cases/${first.case_id}`);
  if (first || !openCases.value) return null;
  return h(
    "div.blank",
    {},
    h("h1", {}, "No open cases"),
    may("reporter") &&
      h("p", {}, "When something goes wrong, say so in the box. Press ", h("kbd", {}, "r"), " to get there."),
    h("p", {}, h("a", { href: "#/operation" }, "See the operation")),
  );
}
