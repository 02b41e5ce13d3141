// What a person supposes of a case before the solver is asked: constraints, and a plan of their own.

import { constraintsOf, givenInWords, names } from "../chart/constraints.js";
import { isAdded } from "../chart/flights.js";
import { MINUTE } from "../core/clock.js";
import { Draft } from "../core/drafts.js";
import { memo } from "../core/memo.js";
import { recall, remember } from "../core/session.js";
import { flightOf, listed } from "../core/words.js";

/** @import {Flight} from "../chart/flights.js" */
/** @typedef {{tail?: string, start?: number, crew?: string[], cancelled?: boolean}} Edit */

/**
 * @typedef {object} Work
 * @property {PlanLeg[]} [edited] A whole plan, which the chart can show
 * @property {OwnLeg[]} [changes] Only what the person did to it, for the solver to finish
 */

/** @typedef {WhatIf & Work} Supposal */

/**
 * What is remembered of the plan that was last sent to be checked.
 * @typedef {object} Checking
 * @property {number} [mark] Tells that plan from one that a colleague has sent since
 * @property {OwnLeg[]} [changes]
 * @property {number} [revision] The one that checks it, until that has been shown
 */

const MOST_STEPS = 30;
const MOST_LISTED = 4;

/**
 * Each case's draft after each change. A plan may have thousands of legs, so only the last step outlasts a reload.
 * @type {Map<string, Supposal[]>}
 */
const histories = new Map();

/**
 * The steps to each case's plan that was last checked, so that a check does not end the way back.
 * @type {Map<string, Supposal[]>}
 */
export const checkedSteps = new Map();

/** @param {string} id A case's */
const storeOf = (id) => new Draft("What-if on the chart", `cases/${id}`);

/**
 * @param {string} id
 * @returns {Supposal[]}
 */
function stepsOf(id) {
  const stored = storeOf(id).kept?.details.draft;
  if (!stored) histories.delete(id);
  else if (!histories.has(id)) histories.set(id, [JSON.parse(stored)]);
  return histories.get(id) ?? [];
}

/**
 * @param {string} id
 * @param {Supposal[]} steps
 */
export function keepSteps(id, steps) {
  const last = steps.at(-1);
  histories.set(id, steps.slice(-MOST_STEPS));
  if (last) storeOf(id).keep(draftInWords(last), { draft: JSON.stringify(last) });
  else storeOf(id).drop();
}

/**
 * A hash of what a plan says, the same as it is sent and as the service gives it back.
 * @param {OwnLeg[] | null | undefined} plan
 */
export function markOf(plan) {
  if (!plan) return undefined;
  const lines = plan.map(({ leg, cancelled, tail, departure, crew }) =>
    cancelled ? leg : [leg, tail, Date.parse(departure ?? ""), crew].join(),
  );
  let mark = 0;
  for (const letter of lines.sort().join(";")) mark = (Math.imul(mark, 16_777_619) ^ letter.charCodeAt(0)) | 0;
  return mark;
}

const [askedMark, draftMark] = [memo(markOf), memo(markOf)];

/**
 * Nothing, unless the case's plan is the one that was last sent from here.
 * @param {Case} result
 * @returns {Checking | undefined}
 */
export function checkingOf({ case_id, asked }) {
  /** @type {Checking} */
  const checking = JSON.parse(recall(`own-plan.${case_id}`) || "{}");
  return asked.plan && checking.mark === askedMark(asked.plan) ? checking : undefined;
}

/** @type {(id: string, checking: Checking) => void} */
export const keepChecking = (id, checking) => remember(`own-plan.${id}`, JSON.stringify(checking));

/** @param {Case} result */
export const unsentOf = (result) => stepsOf(result.case_id).at(-1);

/** @type {(result: Case) => Supposal} */
export const draftOf = (result) => unsentOf(result) ?? result.asked;

/** @param {Case} result */
export function stepsSoFar(result) {
  const id = result.case_id;
  return stepsOf(id).length ? stepsOf(id) : (checkingOf(result) && checkedSteps.get(id)) || [];
}

/**
 * Whether the draft has moved on from the plan that was checked, or stepped back to before it.
 * @param {Case} result
 */
export function replacesPlan(result) {
  const draft = unsentOf(result);
  if (!draft || draft.edited) return Boolean(draft);
  const checking = checkingOf(result);
  return Boolean(checking && checking.mark !== draftMark(draft.plan));
}

/** @param {Supposal} draft */
export function draftInWords(draft) {
  const changes = (draft.changes ?? []).map((change) => ({ leg: change.leg, text: givenInWords(change, "flies") }));
  const said = [...changes, ...constraintsOf(draft)].map(({ leg, text }) => `${flightOf(leg)} ${text}`);
  return listed(said, MOST_LISTED) || "no constraints";
}

/** @param {number} time */
const written = (time) => new Date(time).toISOString().replace(".000", "");

/**
 * The flight as it is drawn, for every plan to keep to.
 * @param {Flight} flight
 * @returns {OwnLeg}
 */
export const asDrawn = ({ leg, cancelled, tail, start }) =>
  cancelled ? { leg, cancelled } : { leg, tail, departure: written(start) };

/**
 * @param {Supposal} draft
 * @param {string} leg
 * @returns {Supposal}
 */
export const unlocked = (draft, leg) => ({
  ...draft,
  lock: draft.lock?.filter((name) => !names(name, leg)),
  finish: draft.finish?.filter((given) => !names(given.leg, leg)),
});

/**
 * @param {Supposal} draft
 * @param {{legs: PlanLeg[], changes: OwnLeg[]}} shown The plan on the chart, and what the person has done to it so far
 * @param {Flight} flight
 * @param {Edit} edit
 * @returns {Supposal}
 */
export function withEdit(draft, shown, flight, { tail = flight.tail, start = flight.start, crew, cancelled = false }) {
  const { leg, kind, origin, destination, scheduled } = flight;
  /** @type {<T extends {leg: string}>(legs: T[]) => T[]} */
  const others = (legs) => legs.filter((other) => other.leg !== leg);
  const before = flight.cancelled ? undefined : shown.legs.find((other) => other.leg === leg);
  /** @type {PlanLeg} */
  const whole = {
    ...before,
    ...{ leg, kind, origin, destination, tail, cancelled, delay_minutes: (start - scheduled.start) / MINUTE },
    ...{ departure: written(start), arrival: written(flight.end + start - flight.start) },
    ...(crew && { crew, positioning: flight.positioning.filter((member) => !crew.includes(member)) }),
  };
  const earlier = shown.changes.find((other) => other.leg === leg && !other.cancelled);
  const change = {
    ...earlier,
    leg,
    ...((tail !== flight.tail || isAdded(flight)) && { tail }),
    ...((start !== flight.start || isAdded(flight)) && { departure: whole.departure }),
    ...(crew && { crew }),
  };
  return {
    ...unlocked(draft, leg),
    edited: [...others(shown.legs), ...(cancelled && isAdded(flight) ? [] : [whole])],
    changes: [...others(shown.changes), cancelled ? { leg, cancelled } : change],
  };
}

/**
 * The what-if that has a draft's own plan checked as it stands.
 * @param {Supposal} draft
 * @returns {WhatIf}
 */
export const toCheck = ({ edited, changes: _, ...whatIf }) => (edited ? { ...whatIf, plan: edited } : whatIf);

/**
 * The what-if that keeps the person's changes, and leaves the rest to the solver.
 * @param {Supposal} draft
 * @param {OwnLeg[]} changes
 * @returns {WhatIf}
 */
export function toFinish(draft, changes) {
  const { plan: _, finish = [], ...whatIf } = toCheck(draft);
  /** @param {OwnLeg} change */
  const lockOn = (change) => finish.find((given) => names(given.leg, change.leg));
  // A lock that was set after a change holds the leg as that change left it.
  const merged = changes.map((change) => ({ ...change, ...lockOn(change) }));
  const locks = finish.filter((given) => !changes.some((change) => lockOn(change) === given));
  return { ...whatIf, finish: [...locks, ...merged] };
}
