// The bar under a case's chart: a draft on its way to the solver, and then the verdict on one's own plan.

import { isOvertaken } from "../core/api.js";
import { h } from "../core/dom.js";
import { badge, button, failure } from "../core/parts.js";
import { announce, changing, redraw } from "../core/screen.js";
import { isOpen } from "../core/summaries.js";
import { briefly, messageOf, spaced } from "../core/words.js";
import { priceOf } from "./costs.js";
import { networkOf } from "./desk.js";
import {
  checkedSteps,
  checkingOf,
  draftInWords,
  draftOf,
  keepChecking,
  keepSteps,
  markOf,
  replacesPlan,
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

/** A case may have 100 revisions, and checks that nobody asked for must leave enough for news. */
const CHECKED_UNASKED_BELOW = 50;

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
 * @param {Case} result As it was shown
 * @param {Supposal} draft
 * @param {WhatIf} whatIf
 */
export async function sendWhatIf(desk, result, draft, whatIf) {
  /** @type {Summary} */
  const { revision } = await desk.post("revise", { what_if: whatIf, seen: desk.seen(result) });
  if (!whatIf.plan) keepChecking(desk.id, {});
  else if (draft.edited) keepChecking(desk.id, { mark: markOf(whatIf.plan), changes: draft.changes, revision });
  checkedSteps.delete(desk.id);
  keepSteps(desk.id, []);
}

/**
 * @param {Desk} desk
 * @param {Supposal} draft
 * @param {WhatIf} whatIf
 * @param {unknown} error
 */
function refuse(desk, draft, whatIf, error) {
  if (isOvertaken(error)) {
    // It is said above the options, since the case may now have no chart or no bar.
    desk.refusal = "The case had changed, so your what-if was not taken. Look at it, and send yours again if need be.";
    desk.checkAt = 0;
    return;
  }
  const slips = slipsIn(error, whatIf).map(([, slip]) => slip);
  refused = { draft, why: `Nothing has changed. ${slips.join(" ") || messageOf(error)}` };
}

/**
 * @param {Desk} desk
 * @param {Case} result As it was shown
 * @param {Supposal} draft
 * @param {WhatIf} whatIf
 */
async function send(desk, result, draft, whatIf) {
  if (isSending) return;
  [isSending, refused, desk.checkAt] = [true, undefined, 0];
  try {
    await sendWhatIf(desk, result, draft, whatIf);
  } catch (error) {
    refuse(desk, draft, whatIf, error);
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
  [desk.check, desk.checkAt, refused] = [{ before: result, steps: stepsSoFar(result) }, 0, undefined];
  redraw();
  try {
    /** @type {Summary} */
    const { revision } = await desk.post("revise", { what_if: toCheck(draft), seen: desk.seen(result) });
    desk.check.revision = revision;
  } catch (error) {
    desk.check = undefined;
    refuse(desk, draft, toCheck(draft), error);
  }
  redraw();
}

/**
 * Lets the revision that checked a draft onto the screen, once it can be drawn and the person is not in the middle
 * of something.
 * @param {Desk} desk
 */
export function finishCheck(desk) {
  const { check, latest } = desk;
  if (!check?.revision || !latest || latest.revision < check.revision || latest.status === "running") return;
  const network = latest.baseline && networkOf(latest);
  if (network && !network.every(Number.POSITIVE_INFINITY) && !network.error) return;
  if (isInTheMiddle(desk)) return;
  desk.check = undefined;
  // After someone else's revision, the plan in the case may be theirs.
  if (latest.revision > check.revision) return;
  desk.draftedOn = check.revision;
  const draft = check.steps.at(-1);
  const plan = draft && toCheck(draft).plan;
  if (plan && !ownPlanOf(latest)) return;
  const isNewest = unsentOf(latest) === draft;
  const changes = check.steps.findLast(({ edited }) => edited)?.changes;
  checkedSteps.set(desk.id, check.steps);
  keepChecking(desk.id, { mark: markOf(plan), changes, revision: isNewest ? check.revision : undefined });
  if (isNewest) keepSteps(desk.id, []);
}

/**
 * A flight in hand and an open dialog both rest on the revision and the draft that are on the screen.
 * @param {Desk} desk
 */
const isInTheMiddle = (desk) => desk.chart.hasFlightInHand || Boolean(document.querySelector("dialog[open]"));

/**
 * Otherwise it waits for its button: a check would reopen a closed case, and replace a colleague's what-if.
 * @param {Desk} desk
 * @param {Case} result
 */
const mayCheckUnasked = (desk, result) =>
  desk.mayRevise(result) &&
  replacesPlan(result) &&
  isOpen(result) &&
  result.revision === desk.draftedOn &&
  result.revision < CHECKED_UNASKED_BELOW;

/**
 * Has a draft checked when that is due, turns to the plan once it is checked, and away from a draft that is gone.
 * @param {Desk} desk
 * @param {Case} result
 */
export function followOwnPlan(desk, result) {
  const [{ revision, ...checking } = {}, own] = [checkingOf(result), ownPlanOf(result)];
  // What a change made during a check calls for shows only once that has ended.
  if (!desk.check && !mayCheckUnasked(desk, result)) desk.checkAt = 0;
  if (desk.checkAt && desk.checkAt <= Date.now() && !desk.check && !isInTheMiddle(desk)) void startCheck(desk, result);
  const isThere = desk.chosen === "draft" ? desk.hasDraftPlan(result) : desk.shownPlan(result);
  if (!isThere && desk.chosen !== "schedule") desk.chosen = "";
  if (own && revision && revision <= result.revision) {
    keepChecking(desk.id, checking);
    desk.chosen = own.id;
    announce(`Your plan is checked: ${spaced(own.legality)}, ${priceOf(own)}.`);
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
 * @param {Case} result
 * @param {Supposal} draft
 * @param {OwnLeg[] | undefined} changes
 * @param {boolean} isBest Whether it is the thing to do next
 */
const finishButton = (desk, result, draft, changes, isBest) =>
  changes &&
  button("Let the solver finish it", () => send(desk, result, draft, toFinish(draft, changes)), {
    key: "finish",
    class: isBest && "primary",
    disabled: Boolean(desk.check),
    title: "Keeps your changes, and plans the rest around them.",
  });

/**
 * @param {Desk} desk
 * @param {Case} result
 */
function stepBackButton(desk, result) {
  const steps = stepsSoFar(result).slice(0, -1);
  const back = changing(() => {
    desk.redraft(result, steps);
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
  const solve = replacesPlan(result) ? () => startCheck(desk, result) : () => send(desk, result, draft, toCheck(draft));
  const discard = changing(() => keepSteps(desk.id, []));
  return [
    h("p", {}, h("b", {}, isComing ? "Checking: " : "Not yet checked: "), draftInWords(draft)),
    !isComing &&
      draft.edited &&
      result.revision >= CHECKED_UNASKED_BELOW &&
      h("small", {}, `Each check makes a revision, and the case has had ${result.revision} of its 100.`),
    h(
      "div.buttons",
      {},
      !isComing &&
        button(draft.edited ? "Check and price" : "Solve with this", solve, { key: "solve", class: "primary" }),
      finishButton(desk, result, draft, draft.changes, false),
      stepBackButton(desk, result),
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
    h("p", {}, h("b", {}, `Your plan: ${priceOf(plan)} `), badge(plan.legality), " ", why),
    h(
      "div.buttons",
      {},
      finishButton(desk, result, result.asked, checkingOf(result)?.changes, !mayBeFlown(plan)),
      stepBackButton(desk, result),
      button("Drop my plan", () => send(desk, result, result.asked, rest), { key: "drop" }),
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
