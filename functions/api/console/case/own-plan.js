// The bar under a case's chart: a draft on its way to the solver, and then the verdict on one's own plan.

import { h } from "../core/dom.js";
import { badge, button, failure } from "../core/parts.js";
import { announce, changing, redraw } from "../core/screen.js";
import { isOpen } from "../core/summaries.js";
import { briefly, messageOf, money, spaced } from "../core/words.js";
import { networkOf } from "./desk.js";
import {
  checkedSteps,
  checkingOf,
  draftInWords,
  draftOf,
  keepChecking,
  keepSteps,
  stepsSoFar,
  toCheck,
  toFinish,
  unsentOf,
} from "./draft.js";
import { gather } from "./findings.js";
import { slipsIn } from "./slips.js";

/** @import {Child} from "../core/dom.js" */
/** @import {Desk} from "./desk.js" */
/** @import {Supposal} from "./draft.js" */

let isSending = false;
/**
 * Why the service would not take a draft.
 * @type {{draft: Supposal, why: string} | undefined}
 */
let refused;

/** @param {Case} result Under its letter, if it is among the options */
const ownPlanOf = ({ options, own_plan }) => options.find(({ aim }) => aim === "own") ?? own_plan;

/**
 * Solves the case again, and puts the draft away once the service has taken it.
 * @param {Desk} desk
 * @param {Supposal} draft
 * @param {WhatIf} whatIf
 */
export async function sendWhatIf(desk, draft, whatIf) {
  /** @type {Summary} */
  const { revision } = await desk.post("revise", { what_if: whatIf });
  if (!whatIf.plan) keepChecking(desk.id, {});
  else if (draft.edited) keepChecking(desk.id, { changes: draft.changes, revision });
  checkedSteps.delete(desk.id);
  keepSteps(desk.id, []);
}

/**
 * @param {Supposal} draft
 * @param {WhatIf} whatIf
 * @param {unknown} error
 */
function refuse(draft, whatIf, error) {
  const slips = slipsIn(error, whatIf).map(([, slip]) => slip);
  refused = { draft, why: `Nothing has changed. ${slips.join(" ") || messageOf(error)}` };
}

/**
 * @param {Desk} desk
 * @param {Supposal} draft
 * @param {WhatIf} whatIf
 */
async function send(desk, draft, whatIf) {
  if (isSending) return;
  [isSending, refused, desk.checkAt] = [true, undefined, 0];
  try {
    await sendWhatIf(desk, draft, whatIf);
  } catch (error) {
    refuse(draft, whatIf, error);
  }
  isSending = false;
  redraw();
}

/**
 * @param {Desk} desk
 * @param {Case} result
 */
async function startCheck(desk, result) {
  const draft = draftOf(result);
  [desk.check, desk.checkAt, refused] = [{ before: result, steps: stepsSoFar(desk.id) }, 0, undefined];
  redraw();
  try {
    /** @type {Summary} */
    const { revision } = await desk.post("revise", { what_if: toCheck(draft) });
    desk.check.revision = revision;
  } catch (error) {
    desk.check = undefined;
    refuse(draft, toCheck(draft), error);
  }
  redraw();
}

/**
 * Lets the revision that checked a draft onto the screen, once it can be drawn and takes no flight out of the hand.
 * @param {Desk} desk
 */
export function finishCheck(desk) {
  const { check, latest } = desk;
  if (!check?.revision || !latest || latest.revision < check.revision || latest.status === "running") return;
  const network = latest.baseline && networkOf(latest);
  if (network && !network.every(Number.POSITIVE_INFINITY) && !network.error) return;
  if (desk.chart.hasFlightInHand) return;
  desk.check = undefined;
  // After someone else's revision, the plan in the case may be theirs.
  if (latest.revision > check.revision || !ownPlanOf(latest)) return;
  const draft = check.steps.at(-1);
  const isNewest = unsentOf(latest) === draft;
  checkedSteps.set(desk.id, check.steps);
  keepChecking(desk.id, { changes: draft?.changes, revision: isNewest ? check.revision : undefined });
  if (isNewest) keepSteps(desk.id, []);
}

/**
 * Has a draft checked when that is due, turns to the plan once it is checked, and away from a draft that is gone.
 * @param {Desk} desk
 * @param {Case} result
 */
export function followOwnPlan(desk, result) {
  const [{ changes, revision }, own, hasDraft] = [checkingOf(desk.id), ownPlanOf(result), desk.hasDraftPlan(result)];
  // A check would reopen a closed case, so there it waits for its button.
  if (!hasDraft || !isOpen(result)) desk.checkAt = 0;
  // A dialog may be about to approve the revision that a check would replace.
  const isBusy = desk.check || desk.chart.hasFlightInHand || document.querySelector("dialog[open]");
  if (desk.checkAt && desk.checkAt <= Date.now() && !isBusy) void startCheck(desk, result);
  if (desk.chosen === "draft" && !hasDraft) desk.chosen = "";
  if (own && revision && revision <= result.revision) {
    keepChecking(desk.id, { changes });
    desk.chosen = own.id;
    announce(`Your plan is checked: ${spaced(own.legality)}, ${money(own.cost)}.`);
  }
}

/**
 * @param {Desk} desk
 * @param {Case} result
 */
export function ownPlanBar(desk, result) {
  if (!desk.mayRevise(result)) return null;
  const [draft, shown] = [draftOf(result), desk.shownPlan(result)];
  const parts = unsentOf(result)
    ? unchecked(desk, result, draft)
    : shown?.aim === "own" && verdict(desk, result, shown);
  const why = refused?.draft === draft ? refused.why : "";
  return parts && [h("div.draft", { role: "group", "aria-label": "Your what-if" }, parts), failure(why)];
}

/**
 * @param {Desk} desk
 * @param {Supposal} draft
 * @param {OwnLeg[] | undefined} changes
 * @param {boolean} isBest Whether it is the thing to do next
 */
const finishButton = (desk, draft, changes, isBest) =>
  changes &&
  button("Let the solver finish it", () => send(desk, draft, toFinish(draft, changes)), {
    key: "finish",
    class: isBest && "primary",
    disabled: Boolean(desk.check),
    title: "Keeps your changes, and plans the rest around them.",
  });

/** @param {Desk} desk */
function stepBackButton(desk) {
  const steps = stepsSoFar(desk.id).slice(0, -1);
  const back = changing(() => {
    desk.redraft(steps);
    if (steps.at(-1)?.edited) desk.chosen = "draft";
  });
  return steps.length > 0 && button("Step back", back, { key: "back" });
}

/**
 * Its buttons have keys, so that a verdict that comes by itself never puts another under the focus.
 * @param {Desk} desk
 * @param {Case} result
 * @param {Supposal} draft
 * @returns {Child}
 */
function unchecked(desk, result, draft) {
  const isComing = desk.check || desk.checkAt;
  const solve = draft.edited ? () => startCheck(desk, result) : () => send(desk, draft, toCheck(draft));
  const discard = changing(() => keepSteps(desk.id, []));
  return [
    h("p", {}, h("b", {}, isComing ? "Checking: " : "Not yet checked: "), draftInWords(draft)),
    h(
      "div.buttons",
      {},
      !isComing &&
        button(draft.edited ? "Check and price" : "Solve with this", solve, { key: "solve", class: "primary" }),
      finishButton(desk, draft, draft.changes, false),
      stepBackButton(desk),
      button("Discard", discard, { key: "discard", disabled: Boolean(desk.check) }),
    ),
  ];
}

/**
 * @param {Desk} desk
 * @param {Case} result
 * @param {Plan} plan
 * @returns {Child}
 */
function verdict(desk, result, plan) {
  const { plan: _, ...rest } = result.asked;
  const faults = plan.findings.filter(({ legality }) => legality === plan.legality && legality !== "legal");
  const fault = gather(faults)[0]?.finding;
  const why = fault ? briefly(`${fault.subject}: ${fault.text}`) : result.own_plan?.reason;
  return [
    h("p", {}, h("b", {}, `Your plan: ${money(plan.cost)} `), badge(plan.legality), " ", why),
    h(
      "div.buttons",
      {},
      finishButton(desk, result.asked, checkingOf(desk.id).changes, !mayBeFlown(plan)),
      stepBackButton(desk),
      button("Drop my plan", () => send(desk, result.asked, rest), { key: "drop" }),
    ),
  ];
}

/** @param {Plan} plan */
const mayBeFlown = ({ legality }) => legality === "legal" || legality === "needs_consent";

/**
 * Whether it can be approved and exported. One's own plan need not rank among the options for that.
 * @param {Case} result
 * @param {Plan} plan
 */
export const isOffered = (result, plan) =>
  result.options.includes(plan) || (plan === result.own_plan && mayBeFlown(plan));
