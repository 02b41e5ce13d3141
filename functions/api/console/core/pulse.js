// The one thing that is asked every second: whether the operation or the open cases have changed.

import { ask } from "./api.js";
import { followClock } from "./clock.js";
import { Feed } from "./feed.js";
import { session } from "./session.js";

/** @type {Feed<Pulse>} */
export const pulse = new Feed(async () => {
  /** @type {Pulse} */
  const answer = await ask("pulse");
  followClock(answer.now);
  return answer;
});

export const takePulse = () => pulse.every(session.lapsed ? 5 : 1);
