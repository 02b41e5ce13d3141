// Cognito's hosted sign-in: an authorization code with PKCE (RFC 7636). The ID token is the bearer token.

import { randomHex, recall, remember, session } from "./session.js";

const PATIENCE = 15_000;

const home = () => location.origin + location.pathname;

/** @param {Cognito} cognito */
export async function leaveToSignIn({ domain, client_id }) {
  const [verifier, state] = [randomHex(32), randomHex(16)];
  remember("sign-in", JSON.stringify({ verifier, state, page: location.hash }));
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", new TextEncoder().encode(verifier)));
  const base64 = btoa(String.fromCharCode(...digest));
  const query = new URLSearchParams({
    response_type: "code",
    client_id,
    redirect_uri: home(),
    scope: "openid",
    state,
    code_challenge: base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", ""),
    code_challenge_method: "S256",
  });
  session.leaving = true;
  location.assign(`${domain}/oauth2/authorize?${query}`);
}

/**
 * Does nothing unless Cognito has just sent the browser back.
 * @param {Cognito} cognito
 */
export async function finishSignIn(cognito) {
  const answer = new URLSearchParams(location.search);
  const code = answer.get("code");
  if (!code && !answer.has("error")) return;
  /** @type {{verifier: string, state: string, page: string} | null} */
  const begun = JSON.parse(recall("sign-in") || "null");
  remember("sign-in", "");
  history.replaceState(null, "", home() + (begun?.page ?? ""));
  if (!begun || begun.state !== answer.get("state")) throw new Error("That sign-in did not begin here. Sign in again.");
  if (!code) throw new Error(`The sign-in was refused: ${answer.get("error_description") ?? answer.get("error")}`);
  const grant = { grant_type: "authorization_code", code, code_verifier: begun.verifier, redirect_uri: home() };
  if (!(await takeTokens(cognito, grant))) throw new Error("The sign-in could not be completed. Sign in again.");
}

/** @type {Promise<boolean> | null} */
let renewal = null;

/**
 * An ID token lasts less than a shift. Requests that fail together share one renewal.
 * @param {Cognito} cognito
 * @param {string} refused The token that the service did not take
 */
export async function renew(cognito, refused) {
  if (recall("token") !== refused) return true;
  const refresh_token = recall("refresh-token");
  if (!refresh_token) return false;
  renewal ??= takeTokens(cognito, { grant_type: "refresh_token", refresh_token }).finally(() => {
    renewal = null;
  });
  return renewal;
}

/**
 * @param {Cognito} cognito
 * @param {string} refreshToken
 */
export async function leaveToSignOut(cognito, refreshToken) {
  await revoke(cognito, refreshToken);
  location.replace(
    `${cognito.domain}/logout?${new URLSearchParams({ client_id: cognito.client_id, logout_uri: home() })}`,
  );
}

/**
 * The tab has forgotten the token already, so signing out goes on even if this fails.
 * @param {Cognito} cognito
 * @param {string} token
 */
function revoke({ domain, client_id }, token) {
  const request = {
    method: "POST",
    body: new URLSearchParams({ client_id, token }),
    signal: AbortSignal.timeout(PATIENCE),
  };
  return fetch(`${domain}/oauth2/revoke`, request).catch(() => null);
}

/**
 * @param {Cognito} cognito
 * @param {Record<string, string>} grant
 */
async function takeTokens({ domain, client_id }, grant) {
  const body = new URLSearchParams({ client_id, ...grant });
  const request = { method: "POST", body, signal: AbortSignal.timeout(PATIENCE) };
  const response = await fetch(`${domain}/oauth2/token`, request).catch(() => null);
  // That is no verdict on the sign-in, and the next request tries again.
  if (!response || response.status === 429 || response.status >= 500)
    throw new Error("The sign-in service did not answer.");
  // A refresh token that is refused once will always be.
  if (response.status === 400) remember("refresh-token", "");
  if (!response.ok) return false;
  /** @type {{id_token: string, refresh_token?: string}} */
  const tokens = await response.json();
  // The person signed out while it was being renewed.
  if (grant.refresh_token && grant.refresh_token !== recall("refresh-token")) {
    if (tokens.refresh_token) await revoke({ domain, client_id }, tokens.refresh_token);
    return false;
  }
  remember("token", tokens.id_token);
  if (tokens.refresh_token) remember("refresh-token", tokens.refresh_token);
  return true;
}
