// When things must happen. An option is lost at its "decide by", though some of its actions may be due sooner.

import { isFixed, timeOf, wallNow } from "../core/clock.js";

/**
 * The operation's time runs on from the case's own, as it does for the case's deadline.
 * @param {Case} result
 * @param {Plan} plan
 */
export function hasLapsed({ status, now, revised, received_at }, { decide_by }) {
  if (status !== "awaiting_approval" || !decide_by || !now || isFixed()) return false;
  return wallNow() - Date.parse(revised?.at ?? received_at) > Date.parse(decide_by) - Date.parse(now);
}

/** @param {Plan} plan */
export const dueSooner = ({ actions, decide_by }) =>
  decide_by ? actions.filter(({ by }) => Date.parse(by) < Date.parse(decide_by)) : [];

/**
 * What can wait for news of a trouble with no known end, if only a part of the plan can.
 * @param {Plan} plan
 */
export function waitingForNews({ actions, do_now, next_update, rest_by }) {
  if (!do_now?.length || do_now.length === actions.length || !next_update) return "";
  const rest = rest_by ? ` The rest can wait until ${timeOf(rest_by)}.` : "";
  return `Actions marked Now cannot wait for the update at ${timeOf(next_update)}.${rest}`;
}
