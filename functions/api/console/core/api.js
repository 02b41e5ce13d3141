// Requests to the service. Paths are relative, because on AWS the console lies under the API's stage.

import { learnSkew } from "./clock.js";
import { renew } from "./cognito.js";
import { inTurn, patiently } from "./patience.js";
import { refusalOf } from "./refusals.js";
import { recall, session } from "./session.js";

const PATIENCE = 35_000;

export class Refusal extends Error {
  /**
   * @param {number} status
   * @param {{detail?: string, fresh_solve?: string, needs?: number[]}} problem
   */
  constructor(status, problem) {
    super(refusalOf(status, problem.detail));
    /** As the service put it, with the fields that it names. Not for showing. */
    this.detail = problem.detail ?? "";
    this.needs = problem.needs ?? [];
    this.status = status;
    this.offersFreshSolve = Boolean(problem.fresh_solve);
  }
}

/** @param {unknown} error Whether it says that the case is no longer as the request had `seen` it */
export const isOvertaken = (error) =>
  error instanceof Refusal && error.status === 409 && error.detail.includes("has changed since you looked at it");

/**
 * One request, with no renewal of its token and no look at its answer.
 * @param {string} path
 * @param {object | undefined} body
 * @param {string} method
 * @param {string} token
 * @param {boolean} [takesTurns]
 */
export async function attempt(path, body, method, token, takesTurns = false) {
  const headers = { authorization: `Bearer ${token}`, ...(body && { "content-type": "application/json" }) };
  const request = { method, headers, body: body ? JSON.stringify(body) : null };
  const once = () => fetch(`v1/${path}`, { ...request, cache: "no-store", signal: AbortSignal.timeout(PATIENCE) });
  try {
    return await patiently(takesTurns ? () => inTurn(once) : once);
  } catch {
    throw new Error(`The service did not answer.${body ? " It may have taken the request even so." : ""}`);
  }
}

/**
 * @param {string} path Below `v1/`
 * @param {object} [body] Makes it a POST
 * @param {string} [method]
 * @param {boolean} [takesTurns] What a person does never waits behind what the page reads
 */
export async function send(path, body, method = body ? "POST" : "GET", takesTurns = method === "GET") {
  const token = recall("token");
  let response = await attempt(path, body, method, token, takesTurns);
  if (response.status === 401 && session.cognito && (await renew(session.cognito, token))) {
    response = await attempt(path, body, method, recall("token"), takesTurns);
  }
  learnSkew(response.headers.get("date"));
  session.lapsed = response.status === 401;
  if (!response.ok) throw new Refusal(response.status, await response.json().catch(() => ({})));
  return response;
}

/**
 * @template T
 * @param {string} path Below `v1/`
 * @param {object} [body] Makes it a POST
 * @returns {Promise<T>}
 */
export const ask = async (path, body) => (await send(path, body)).json();

/**
 * A read that follows a person's typing, and so does not take turns.
 * @template T
 * @param {string} path
 * @returns {Promise<T>}
 */
export const askAtOnce = async (path) => (await send(path, undefined, "GET", false)).json();

/**
 * Reads a paged list to its end, or until `enough`.
 * @template T
 * @param {string} path
 * @param {string} name The field that holds the items
 * @param {(items: T[]) => boolean} [enough]
 * @returns {Promise<T[]>}
 */
export async function askAll(path, name, enough = () => false) {
  /** @type {T[]} */
  const items = [];
  let cursor = "";
  do {
    const query = new URLSearchParams({ limit: "100", ...(cursor && { cursor }) });
    /** @type {Record<string, T[]> & {next: string | null}} */
    const page = await ask(`${path}${path.includes("?") ? "&" : "?"}${query}`);
    items.push(...(page[name] ?? []));
    cursor = page.next ?? "";
  } while (cursor && !enough(items));
  return items;
}

/** @param {string} id */
export const casePath = (id) => `cases/${encodeURIComponent(id)}`;

/**
 * In parts, if it is too large for one answer.
 * @param {string} id
 * @param {number} [revision] The latest by default
 * @returns {Promise<Case>}
 */
export async function askCase(id, revision) {
  const query = revision ? `?revision=${revision}` : "";
  try {
    return await ask(`${casePath(id)}${query}`);
  } catch (error) {
    if (!(error instanceof Refusal && error.status === 406)) throw error;
  }
  /** @type {Case & {parts: {name: string, entries: number}[]}} */
  const { parts, ...result } = await ask(`${casePath(id)}/outline${query}`);
  for (const { name, entries } of parts) {
    const list = await askAll(`${casePath(id)}/parts/${name}?revision=${result.revision}`, "entries");
    if (list.length !== entries) throw new Error("The case changed while it was read.");
    const steps = name.split(".");
    const holder = steps.slice(0, -1).reduce((outer, step) => Reflect.get(outer, step), result);
    Reflect.set(holder, steps.at(-1) ?? "", list);
  }
  return result;
}

/** @param {string} id */
export const ticketPath = (id) => `tickets/${encodeURIComponent(id)}`;
