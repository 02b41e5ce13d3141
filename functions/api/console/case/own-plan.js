// The bar under a case's chart: a draft on its way to the solver, and then the verdict on one's own plan.

import { h } from "../core/dom.js";
import { badge, button, failure } from "../core/parts.js";
import { announce, changing, redraw } from "../core/screen.js";
import { briefly, messageOf, money, spaced } from "../core/words.js";
import {
  checkingOf,
  draftInWords,
  draftOf,
  keepChecking,
  keepSteps,
  stepsOf,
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
  keepSteps(desk.id, []);
}

/**
 * @param {Desk} desk
 * @param {Supposal} draft
 * @param {WhatIf} whatIf
 */
async function send(desk, draft, whatIf) {
  if (isSending) return;
  [isSending, refused] = [true, undefined];
  try {
    await sendWhatIf(desk, draft, whatIf);
  } catch (error) {
    const slips = slipsIn(error, whatIf).map(([, slip]) => slip);
    refused = { draft, why: `Nothing has changed. ${slips.join(" ") || messageOf(error)}` };
  }
  isSending = false;
  redraw();
}

/**
 * Turns to a plan that has just been checked, and away from a draft that is gone.
 * @param {Desk} desk
 * @param {Case} result
 */
export function followOwnPlan(desk, result) {
  const [{ changes, revision }, own, before] = [checkingOf(desk.id), ownPlanOf(result), desk.chosen];
  if (desk.chosen === "draft" && !unsentOf(result)?.edited) desk.chosen = "";
  if (own && revision && revision <= result.revision) {
    keepChecking(desk.id, { changes });
    desk.chosen = own.id;
    announce(`Your plan is checked: ${spaced(own.legality)}, ${money(own.cost)}.`);
  }
  // The cards above have been drawn already.
  if (desk.chosen !== before) redraw();
}

/**
 * @param {Desk} desk
 * @param {Case} result
 */
export function ownPlanBar(desk, result) {
  if (!desk.mayRevise(result)) return null;
  const [draft, shown] = [draftOf(result), desk.shownPlan(result)];
  const parts = unsentOf(result) ? unchecked(desk, draft) : shown?.aim === "own" && verdict(desk, result, shown);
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
    class: isBest && "primary",
    title: "Keeps your changes, and plans the rest around them.",
  });

/**
 * @param {Desk} desk
 * @param {Supposal} draft
 * @returns {Child}
 */
function unchecked(desk, draft) {
  const { edited, changes } = draft;
  const steps = stepsOf(desk.id);
  /** @param {number} count */
  const backTo = (count) => changing(() => keepSteps(desk.id, steps.slice(0, count)));
  return [
    h("p", {}, h("b", {}, "Not yet checked: "), draftInWords(draft)),
    h(
      "div.buttons",
      {},
      button(edited ? "Check and price" : "Solve with this", () => send(desk, draft, toCheck(draft)), {
        class: "primary",
      }),
      finishButton(desk, draft, changes, false),
      steps.length > 1 && button("Step back", backTo(-1)),
      button("Discard", backTo(0)),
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
      button("Drop my plan", () => send(desk, result.asked, rest)),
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
