// Approving a plan, whole or in part.

import { aboard, flightsOf } from "../chart/flights.js";
import { Refusal } from "../core/api.js";
import { openDialog } from "../core/dialog.js";
import { h } from "../core/dom.js";
import { badge, button, field, notice } from "../core/parts.js";
import { announce } from "../core/screen.js";
import { counted, planName } from "../core/words.js";
import { timetable } from "./actions.js";
import { endsOf, priceOf } from "./costs.js";
import { readNetwork } from "./desk.js";
import { draftInWords, unsentOf } from "./draft.js";
import { caveats } from "./notices.js";
import { hasLapsed, waitingForNews } from "./timing.js";
import { warningsOf } from "./warnings.js";

/** @import {Flight} from "../chart/flights.js" */
/** @import {Desk} from "./desk.js" */

/**
 * A leg is decided whole, so the actions that share one go together. Those that change no leg follow from the others.
 * @param {Plan} plan
 * @returns {Action[][]}
 */
function groupsOf({ actions }) {
  /** @type {Action[][]} */
  let groups = [];
  for (const action of actions.filter(({ legs }) => legs?.length)) {
    const own = new Set(action.legs);
    const joined = groups.filter((group) => group.some(({ legs }) => legs?.some((leg) => own.has(leg))));
    groups = [...groups.filter((group) => !joined.includes(group)), [...joined.flat(), action]];
  }
  return groups;
}

/**
 * What a flight may share with another, the closest tie first, with and without the plan.
 * @param {Flight} flight
 * @param {Plan} plan
 */
const tiesOf = (flight, { journeys, particulars }) => [
  ...[flight.tail, flight.scheduled.tail].map((tail) => `the rotation of ${tail}`),
  ...[...aboard(flight), ...aboard(flight.scheduled)].map((member) => `crew member ${member}`),
  ...journeys
    .filter(({ legs }, index) => legs.includes(flight.leg) || particulars?.journeys[index]?.booked.includes(flight.leg))
    .map(({ booking_id }) => `the rebooked passengers of ${booking_id}`),
];

/**
 * Why each action that the service asks for goes with the ticked ones, directly or through another that it asks for.
 * @param {Plan} plan
 * @param {Flight[]} flights Under the plan
 * @param {number[]} ticked
 * @param {number[]} needs
 */
function whyNeeded(plan, flights, ticked, needs) {
  const byLeg = new Map(flights.map((flight) => [flight.leg, flight]));
  /** @param {number} id */
  const flightsIn = (id) =>
    (plan.actions.find((it) => it.id === id)?.legs ?? []).flatMap((leg) => byLeg.get(leg) ?? []);
  /** @param {number} id */
  const tiesIn = (id) => flightsIn(id).flatMap((flight) => tiesOf(flight, plan).map((tie) => ({ tie, flight })));
  const unexplained = new Map(needs.map((id) => [id, tiesIn(id)]));
  // The service also counts cargo and airports' capacity, and stops looking for a smaller part after some trials.
  const untied = "It shares no aircraft, crew or passengers with your part, but the check asks for it.";
  const reasons = new Map(needs.map((id) => [id, untied]));
  const reached = [...ticked];
  for (const from of reached) {
    const holders = new Map(tiesIn(from).map(({ tie, flight }) => [tie, flight]));
    for (const [id, ties] of unexplained) {
      const shared = ties.find(({ tie }) => holders.has(tie));
      const other = shared && holders.get(shared.tie);
      if (!other) continue;
      const tie =
        other === shared.flight
          ? "is in another ticked action too, and a flight is decided whole"
          : `shares ${shared.tie} with ${other.number}`;
      reasons.set(id, `${shared.flight.number} ${tie}.`);
      unexplained.delete(id);
      reached.push(id);
    }
  }
  return reasons;
}

/** @param {Plan} plan */
const hasParts = (plan) => groupsOf(plan).length > 1;

/** @param {Plan} plan */
const nameOf = (plan) => planName(plan).replace(/^./, (letter) => letter.toLowerCase());

/**
 * The chart already draws a draft's locks, on plans that know nothing of them.
 * @param {Case} result
 */
function unsolved(result) {
  const draft = unsentOf(result);
  return draft && notice("caution", h("b", {}, "This plan was made without your what-if: "), draftInWords(draft), ".");
}

/**
 * @param {Case} result
 * @param {Plan} plan
 */
const beforeApproving = (result, plan) => [
  hasLapsed(result, plan) && notice("bad", "Its time to decide has passed, so it will probably be refused."),
  unsolved(result),
  warningsOf(result, plan, Number.POSITIVE_INFINITY),
  caveats(result),
];

/**
 * @param {Plan} plan
 * @param {boolean} required A part may not need it
 */
function consentField(plan, required) {
  const box = h("input", { name: "consent", required, autofocus: required, autocomplete: "off" });
  const hint = `Ask ${plan.consents.join(" and ")} first, and name who agreed${required ? "" : " if this part needs it"}.`;
  return plan.legality === "needs_consent" && field("Consent given by", box, hint);
}

/**
 * The revision goes with the request, so that a plan which has been replaced meanwhile is not approved unseen.
 * @param {Desk} desk
 * @param {Case} result
 * @param {Plan} plan
 * @param {string} consent
 * @param {number[]} [actions]
 */
const carryOut = (desk, result, plan, consent, actions) =>
  desk.post("approve", { option: plan.id, revision: result.revision, consent_by: consent || undefined, actions });

/** @param {Desk} desk */
const orSolveAgain = (desk) => (/** @type {unknown} */ error) =>
  error instanceof Refusal && error.offersFreshSolve
    ? { label: "Solve again", run: () => desk.post("revise", {}) }
    : undefined;

/**
 * @param {Desk} desk
 * @param {Case} result
 * @param {Plan} plan
 */
export function approve(desk, result, plan) {
  openDialog({
    title: `Approve ${nameOf(plan)}`,
    body: [
      h("p.price", {}, h("b", {}, priceOf(plan)), badge(plan.legality)),
      endsOf(plan),
      beforeApproving(result, plan),
      consentField(plan, true),
      timetable(plan),
    ],
    submit: {
      label: "Approve and apply",
      async run(value) {
        await carryOut(desk, result, plan, value("consent"));
        announce(`${planName(plan)} is applied.`);
      },
    },
    remedy: orSolveAgain(desk),
  });
}

/**
 * @param {Desk} desk
 * @param {Case} result
 * @param {Plan} plan
 */
function approvePart(desk, result, plan) {
  const groups = groupsOf(plan);
  /** @type {Set<Action[]>} */
  const chosen = new Set();
  /** @type {Map<number, string>} */
  let added = new Map();
  /** @param {number[]} ids */
  const choose = (ids) => {
    for (const group of groups) if (group.some(({ id }) => ids.includes(id))) chosen.add(group);
  };
  const chosenIds = () => [...chosen].flat().map(({ id }) => id);
  const isWhole = () => chosen.size === groups.length;

  /** @param {Action} action */
  function tickBox({ id, text }) {
    const group = groups.find((group) => group.some((action) => action.id === id));
    if (!group) return h("span", { title: "Follows from the ticked actions" }, "↳");
    const onchange = () => chosen.delete(group) || chosen.add(group);
    return h("input", { type: "checkbox", "aria-label": text, checked: chosen.has(group), onchange });
  }

  /** @param {(name: string) => string} value */
  async function run(value) {
    if (!chosen.size) throw new Error("Tick the actions to carry out now.");
    try {
      await carryOut(desk, result, plan, value("consent"), isWhole() ? undefined : chosenIds());
      announce(isWhole() ? `${planName(plan)} is applied.` : "That part is applied. The rest is being solved again.");
    } catch (error) {
      if (!(error instanceof Refusal && error.needs.length)) throw error;
      added = whyNeeded(plan, flightsOf(await readNetwork(result), plan.legs), chosenIds(), error.needs);
      choose(error.needs);
      const more = isWhole() ? "That takes the whole plan" : `It holds with ${counted(added.size, "more action")}`;
      const broken = error.message.match(/not legal alone: (.*)/s)?.[1];
      const why = broken ? `Alone, that part breaks a rule. ${broken}` : "That part cannot be done alone.";
      throw new Error(
        `Nothing is approved yet. ${why}\n${more}, now ticked and marked Needed, with the reason. Check, and approve again.`,
      );
    }
  }

  if (waitingForNews(plan)) choose(plan.do_now ?? []);
  const how =
    "What you tick is carried out now, and the rest is solved again. Actions on the same flight go together, and those marked ↳ follow as far as needed.";
  const [warnings, consent] = [beforeApproving(result, plan), consentField(plan, false)];
  openDialog({
    title: `Approve part of ${nameOf(plan)}`,
    body: () => [h("p", {}, how), timetable(plan, { control: tickBox, needed: added }), warnings, consent],
    submit: {
      label: () => (isWhole() ? "Approve all of it" : `Approve ${counted(chosenIds().length, "action")}`),
      run,
    },
    remedy: orSolveAgain(desk),
  });
}

/**
 * @param {Desk} desk
 * @param {Case} result
 * @param {Plan} plan
 */
export const partButton = (desk, result, plan) =>
  hasParts(plan) &&
  button("In part", () => approvePart(desk, result, plan), {
    "aria-label": `In part: approve some of ${nameOf(plan)}`,
    disabled: Boolean(desk.check),
  });
