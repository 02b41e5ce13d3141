// Starts the console: signs in, then draws the page that the address names.

import { applyTheme } from "./core/preferences.js";
import { redraw, show } from "./core/screen.js";
import { session } from "./core/session.js";
import { frame } from "./shell/frame.js";
import { onShortcut } from "./shell/keys.js";
import { resume, signInPage, takeLinkedToken } from "./shell/sign-in.js";
import { warnOfDrafts } from "./shell/unsent.js";

applyTheme();
await resume();
show(() => (session.me ? frame() : signInPage()));

addEventListener("hashchange", () => (takeLinkedToken() ? location.reload() : redraw()));
addEventListener("beforeunload", warnOfDrafts);
addEventListener("keydown", onShortcut);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", applyTheme);
// Moves the countdowns, and lets each feed on the screen see whether it is due.
setInterval(redraw, 1000);
