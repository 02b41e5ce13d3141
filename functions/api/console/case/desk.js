// One case as it lies before a person: what the service says of it, and what they have chosen to look at.

import { Chart } from "../chart/chart.js";
import { ask, askAll, askCase, casePath } from "../core/api.js";
import { DAY, HOUR, MINUTE } from "../core/clock.js";
import { everythingIsStale, Feed } from "../core/feed.js";
import { memo } from "../core/memo.js";
import { redraw } from "../core/screen.js";
import { may } from "../core/session.js";
import { TrailFilter } from "../core/trail.js";
import { briefly } from "../core/words.js";
import { keepSteps, replacesPlan, stepsSoFar, unsentOf } from "./draft.js";

/** @import {Network} from "../chart/flights.js" */
/** @import {Supposal} from "./draft.js" */

/** Each check makes a revision, so moves that follow each other within so many milliseconds share one. */
const PAUSE = 1000;

/**
 * Waiting, the options, and a person's own plan if it is not among them.
 * @param {Case} result
 */
export function plansOf({ baseline, options, own_plan }) {
  const own = options.some((option) => option.aim === "own") ? undefined : own_plan;
  return [baseline, ...options, own].filter((plan) => !!plan);
}

/** The hours that the chart covers: around now, and around every change that any plan makes. */
export const hoursOf = memo((/** @type {Case} */ result) => {
  const now = Date.parse(result.now ?? result.received_at);
  let [first, last] = [Number.POSITIVE_INFINITY, now];
  for (const leg of plansOf(result).flatMap((plan) => plan.legs)) {
    first = Math.min(first, Date.parse(leg.departure) - leg.delay_minutes * MINUTE);
    last = Math.max(last, Date.parse(leg.arrival));
  }
  const near = first - now < 4 * HOUR || !Number.isFinite(first);
  const whole = { start: Math.min(now, first) - 12 * HOUR, end: Math.max(now + 1.5 * DAY, last + 12 * HOUR) };
  return { now, whole, opening: Math.max(whole.start, (near ? now : first) - HOUR) };
});

/** @param {Case} result */
function networkPath(result) {
  /** @param {number} time */
  const minute = (time) => `${new Date(time).toISOString().slice(0, 16)}:00Z`;
  const { start, end } = hoursOf(result).whole;
  const query = new URLSearchParams({ revision: String(result.revision), from: minute(start), until: minute(end) });
  return `${casePath(result.case_id)}/network?${query}`;
}

/**
 * The last two: the one on the chart, and the one that is to replace it.
 * @type {Map<string, Feed<Network>>}
 */
let networks = new Map();

/** @param {Case} result */
export function networkOf(result) {
  const path = networkPath(result);
  const feed = networks.get(path) ?? new Feed(() => ask(path));
  if (!networks.has(path)) networks = new Map([...networks].slice(-1)).set(path, feed);
  return feed;
}

/**
 * @param {Case} result
 * @returns {Promise<Network>}
 */
export const readNetwork = async (result) => networkOf(result).value ?? ask(networkPath(result));

/** The verdict and the price of a person's plan say nothing of their newer draft. */
const withoutOwnPlan = memo(
  /** @type {(result: Case) => Case} */
  (result) => ({ ...result, own_plan: null, options: result.options.filter(({ aim }) => aim !== "own") }),
);

export class Desk {
  chart = new Chart();
  /** A plan's id, `schedule` or `draft`. Empty for the default. */
  chosen = "";
  /** An earlier revision that is being looked at, or 0. */
  earlier = 0;
  /** Why the last request from the page itself failed. */
  refusal = "";
  /** When the draft is to be checked, or 0. */
  checkAt = 0;
  /** The revision on which the draft was last changed. It is checked unasked on no other. */
  draftedOn = 0;
  /**
   * A check that is under way. The revision before it stays on the screen, so that the person can go on working.
   * @type {{before: Case, steps: Supposal[], revision?: number} | undefined}
   */
  check;
  #sending = false;
  /** @type {Feed<Case>} */
  #latest = new Feed(() => askCase(this.id));
  /** @type {Feed<AuditEvent[]>} */
  trail = new Feed(() => askAll(`${casePath(this.id)}/audit`, "events"));
  trailFilter = new TrailFilter();
  /** @type {Map<string, Feed<Case>>} */
  #others = new Map();

  /** @type {(revision: number) => Feed<Case>} The one before it */
  before = memo((revision) => new Feed(() => askCase(this.id, revision - 1)));

  /** @type {(revision: number) => Feed<Case>} */
  #revision = memo((revision) => new Feed(() => askCase(this.id, revision)));

  /** A letter names another plan in the next revision, so the choice does not carry over. */
  #forgetChoice = memo((/** @type {number | undefined} */ _revision) => {
    if (this.chosen !== "draft") this.chosen = "";
  });

  /** @param {string} id */
  constructor(id) {
    this.id = id;
  }

  get #feed() {
    return this.earlier ? this.#revision(this.earlier) : this.#latest;
  }

  get error() {
    return this.#feed.error;
  }

  get latest() {
    return this.#latest.value;
  }

  get revisions() {
    return (this.check?.before ?? this.latest)?.revision ?? 1;
  }

  read() {
    const latest = this.#latest.every(this.check || this.latest?.status === "running" ? 1 : 20);
    const result = this.earlier ? this.#feed.every(Number.POSITIVE_INFINITY) : (this.check?.before ?? latest);
    this.#forgetChoice(result?.revision);
    return result && this.mayRevise(result) && replacesPlan(result) ? withoutOwnPlan(result) : result;
  }

  /** @param {Case} result */
  hasDraftPlan(result) {
    return this.mayRevise(result) && Boolean(unsentOf(result)?.edited);
  }

  /**
   * @param {Case} result
   * @param {Supposal} draft
   */
  suppose(result, draft) {
    this.redraft(result, [...stepsSoFar(result), draft]);
  }

  /**
   * @param {Case} result
   * @param {Supposal[]} steps The last is the draft
   */
  redraft(result, steps) {
    keepSteps(this.id, steps);
    [this.checkAt, this.draftedOn] = [Date.now() + PAUSE, result.revision];
    setTimeout(redraw, PAUSE);
  }

  /** @param {Case} result */
  shownId(result) {
    return this.chosen || result.ending?.option || result.options[0]?.id || "baseline";
  }

  /** @param {Case} result */
  shownPlan(result) {
    return plansOf(result).find((plan) => plan.id === this.shownId(result));
  }

  /** @param {string} id Of another case */
  nameOf(id) {
    const feed = this.#others.get(id) ?? new Feed(() => ask(`${casePath(id)}/outline`));
    this.#others.set(id, feed);
    return briefly(feed.every(Number.POSITIVE_INFINITY)?.headline ?? "") || "another case";
  }

  mayAct() {
    return may("controller") && !this.earlier;
  }

  /** @param {Case} result */
  mayRevise(result) {
    const revisable = ["awaiting_approval", "escalated", "rejected", "expired", "no_action"].includes(result.status);
    return this.mayAct() && revisable;
  }

  /**
   * Goes with an act, so that it cannot fall on what has come since. One's own check is no news.
   * @param {Case} result As it was shown
   */
  seen({ revision, status }) {
    const checked = this.check?.before.revision === revision && this.check.revision;
    return checked ? { revision: checked, status: "running" } : { revision, status };
  }

  /**
   * @template T
   * @param {string} action
   * @param {object} body
   * @returns {Promise<T>}
   */
  async post(action, body) {
    this.refusal = "";
    try {
      return await ask(`${casePath(this.id)}/${action}`, body);
    } finally {
      everythingIsStale();
    }
  }

  /**
   * As {@link post}, for a control with no dialog to show a refusal in. Says whether it was accepted.
   * @param {string} action
   * @param {object} body
   */
  async attempt(action, body) {
    if (this.#sending) return false;
    this.#sending = true;
    await this.post(action, body).catch((/** @type {Error} */ error) => {
      this.refusal = error.message;
    });
    this.#sending = false;
    everythingIsStale();
    return !this.refusal;
  }
}
