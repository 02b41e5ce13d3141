// Signing in and out: through Cognito on AWS, and with a token under `serve`.

import { ask, Refusal } from "../core/api.js";
import { fixClock } from "../core/clock.js";
import { finishSignIn, leaveToSignIn, leaveToSignOut } from "../core/cognito.js";
import { openDialog } from "../core/dialog.js";
import { h } from "../core/dom.js";
import { everythingIsStale } from "../core/feed.js";
import { button, failure, field } from "../core/parts.js";
import { patiently } from "../core/patience.js";
import { pulse } from "../core/pulse.js";
import { redraw } from "../core/screen.js";
import { passTabTo, recall, remember, session } from "../core/session.js";
import { messageOf } from "../core/words.js";
import { isAvailable, leaveDesk } from "../tickets/presence.js";
import { draftList, hasDrafts } from "./unsent.js";

let error = "";
let isSigningOut = false;

/** Takes the token out of the address, and so out of the history. Says whether there was one. */
export function takeLinkedToken() {
  if (!location.hash.startsWith("#token=")) return false;
  // A token may hold a plus sign, which a query would read as a space.
  remember("token", new URLSearchParams(location.hash.slice(1).replaceAll("+", "%2B")).get("token") ?? "");
  history.replaceState(null, "", location.pathname);
  return true;
}

export async function resume() {
  takeLinkedToken();
  try {
    const response = await patiently(() => fetch("console/config.json"));
    if (!response.ok) throw new Refusal(response.status, await response.json());
    session.cognito = (await response.json()).cognito;
    if (session.cognito) await finishSignIn(session.cognito);
    if (recall("token")) await identify();
  } catch (thrown) {
    error = messageOf(thrown);
  }
}

async function identify() {
  // No page can ask for the operation until it has the pulse.
  const [me] = await Promise.all([/** @type {Promise<Me>} */ (ask("me")), pulse.refresh()]);
  // The page too holds what the last person read.
  const isChanged = passTabTo(me.user) && session.me !== null;
  session.me = isChanged ? null : me;
  if (isChanged) return location.reload();
  fixClock(me.now);
}

/** @param {string} token */
async function signIn(token) {
  if (session.cognito) return leaveToSignIn(session.cognito);
  if (!/^[!-~]+$/.test(token)) throw new Error("That is not a token. Paste it whole, with no spaces.");
  remember("token", token);
  await identify();
  everythingIsStale();
}

export function signOut() {
  if (!session.me || !hasDrafts()) return leave();
  openDialog({
    title: "Sign out, and discard your drafts",
    body: draftList(),
    submit: { label: "Discard and sign out", run: leave },
  });
}

/** Forgets everything before it waits for anyone, since the person may walk away from the screen. */
function leave() {
  const parting = session.me && isAvailable() ? leaveDesk(recall("token")) : undefined;
  const refreshToken = recall("refresh-token");
  sessionStorage.clear();
  [session.me, isSigningOut] = [null, true];
  redraw();
  const { cognito } = session;
  void Promise.resolve(parting).then(() => (cognito ? leaveToSignOut(cognito, refreshToken) : location.reload()));
}

const draftsKept = () =>
  hasDrafts() && h("p", {}, `The drafts of ${recall("user")} are kept. Signing in as someone else discards them.`);

function credentials() {
  if (session.cognito) return h("p", {}, "Sign in with your airline's account.");
  const box = h("input", { name: "token", type: "password", required: true, autofocus: true, autocomplete: "off" });
  return field("Token", box, "The one that skymarshal serve printed, or your own from its tokens file.");
}

export function signInAgain() {
  openDialog({
    title: "Sign in again",
    body: [credentials(), draftsKept()],
    submit: { label: "Sign in", run: (v) => signIn(v("token")) },
  });
}

export function signInPage() {
  // Until Cognito has been told, it would sign the same person in again unasked.
  if (isSigningOut) return h("main.sign-in", {}, h("p", { role: "status" }, "Signing out…"));
  /** @param {SubmitEvent} event */
  async function onsubmit(event) {
    event.preventDefault();
    const token = new FormData(/** @type {HTMLFormElement} */ (event.target)).get("token");
    await signIn(String(token ?? "").trim()).catch((thrown) => {
      error = messageOf(thrown);
    });
    redraw();
  }
  const brand = h("h1.brand", {}, h("img", { src: "console/icon.svg", alt: "" }), "SkyMarshal");
  // Cognito would sign the same account in again, though the service has refused it.
  const other = session.cognito && recall("token") && button("Use another account", signOut);
  const parts = [brand, credentials(), draftsKept(), failure(error), h("button.primary", {}, "Sign in"), other];
  return h("main.sign-in", {}, h("form", { onsubmit }, parts));
}
