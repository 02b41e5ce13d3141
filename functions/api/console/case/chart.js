// A case's chart: the network as the case found it, under the schedule, waiting, an option or a draft.

import { constraintsOf } from "../chart/constraints.js";
import { operationNow } from "../core/clock.js";
import { h } from "../core/dom.js";
import { memo } from "../core/memo.js";
import { choice, failure } from "../core/parts.js";
import { changing } from "../core/screen.js";
import { hoursOf, networkOf, plansOf } from "./desk.js";
import { draftOf, unsentOf } from "./draft.js";
import { troublesUnder } from "./ends.js";
import { editFlight, flightActions } from "./flight-actions.js";
import { ownPlanBar } from "./own-plan.js";

/** @import {Scene} from "../chart/chart.js" */
/** @import {Network} from "../chart/flights.js" */
/** @import {Desk} from "./desk.js" */

/** @type {PlanLeg[]} */
const NO_CHANGES = [];

/**
 * @param {Desk} desk
 * @param {Case} result
 */
export const legsShown = (desk, result) =>
  (desk.chosen === "draft" ? unsentOf(result)?.edited : legsOf(desk.shownPlan(result))) ?? NO_CHANGES;

const sceneOf = memo(
  /** @type {(timeline: Network, result: Case, plan: Plan | undefined, legs: PlanLeg[], whatIf: WhatIf) => Scene} */
  (timeline, result, plan, legs, whatIf) => ({
    ...{ ...hoursOf(result), timeline, legs },
    disruptions: troublesUnder(result, plan),
    particulars: plan?.particulars,
    forecast: plan?.forecast,
    findings: plan?.findings ?? [],
    locked: constraintsOf(whatIf),
  }),
);

/**
 * @param {Desk} desk
 * @param {Case} result
 */
function planChoice(desk, result) {
  /** @type {Record<string, string>} */
  const names = { baseline: "Waiting", own: "Yours" };
  /** @type {[string, string, string?][]} */
  const views = plansOf(result).map((plan) => [plan.id, names[plan.id] ?? plan.id]);
  views.unshift(["schedule", "Schedule", "s"]);
  if (desk.hasDraftPlan(result)) views.push(["draft", "Draft"]);
  const choose = changing((/** @type {string} */ view) => {
    desk.chosen = view;
  });
  return choice("Plan on the chart", views, desk.shownId(result), choose);
}

/**
 * @param {Desk} desk
 * @param {Case} result
 */
export function chartTab(desk, result) {
  const feed = networkOf(result);
  const timeline = feed.every(Number.POSITIVE_INFINITY);
  if (!timeline) return failure(feed.error) || h("p.blank", {}, "Loading the chart…");

  const mayRevise = desk.mayRevise(result);
  const [plan, whatIf] = [desk.shownPlan(result), mayRevise ? draftOf(result) : result.asked];
  const scene = sceneOf(timeline, result, plan, legsShown(desk, result), whatIf);
  // A case that is over keeps the moment at which it was solved.
  const [solved, present] = [hoursOf(result).now, operationNow()];
  const isCurrent = !result.ending && !desk.earlier && present > solved && present < scene.whole.end;
  const tools = planChoice(desk, result);
  return desk.chart.view(scene, isCurrent ? present : solved, {
    tools,
    ...(mayRevise && {
      footer: ownPlanBar(desk, result),
      actions: (flight) => flightActions(desk, result, scene, flight),
      move: (flight, { tail, start }) => editFlight(desk, result, scene, flight, { tail, start }),
    }),
  });
}

/**
 * A case that takes an approved plan back is drawn on the network without it.
 * @param {Plan | null | undefined} plan
 */
function legsOf(plan) {
  return plan?.legs_afresh ?? plan?.legs;
}
