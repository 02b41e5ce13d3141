// Lists of cases.

import { ask, askAll, casePath } from "./api.js";
import { isFixed, wallNow } from "./clock.js";
import { briefly } from "./words.js";

/** @param {{status: string}} state */
export const isOpen = ({ status }) =>
  ["running", "awaiting_approval", "needs_clarification", "escalated"].includes(status);

/**
 * A case's status, or `stale` once its first option's time has passed. On a stopped clock it never does.
 * @param {{status: string, deadline?: string | null}} state
 */
export const standingOf = ({ status, deadline }) =>
  status === "awaiting_approval" && deadline && !isFixed() && Date.parse(deadline) < wallNow() ? "stale" : status;

/** @type {Map<string, {at: string, words: string}>} */
const reports = new Map();

/**
 * A case that has not been understood has no headline, so its report stands in.
 * @param {Summary} summary
 */
async function wordsOf({ case_id, status, updated_at }) {
  if (status !== "running" && reports.get(case_id)?.at !== updated_at) {
    /** @type {Case} */
    const { report, question } = await ask(`${casePath(case_id)}/outline`);
    reports.set(case_id, { at: updated_at, words: report ?? question ?? "No disruption" });
  }
  return reports.get(case_id)?.words ?? "New report";
}

/**
 * @param {"open" | "all"} state
 * @param {(cases: Summary[]) => boolean} [enough]
 * @param {(cases: Summary[]) => Summary[]} [pick]
 */
export async function askCases(state, enough, pick = (cases) => cases) {
  const cases = pick(await askAll(`cases?state=${state}`, "cases", enough));
  for (const summary of cases) summary.headline = briefly(summary.headline) || (await wordsOf(summary));
  return cases;
}
