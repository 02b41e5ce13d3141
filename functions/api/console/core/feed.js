// Something that is read from the service again and again. It keeps its last good value through a failure.

import { redraw } from "./screen.js";
import { messageOf } from "./words.js";

/** Counts the known changes at the service: after one, every feed is due. */
let changes = 0;

/** A costly feed that follows the pulse rests for this many times as long as its last read took. */
const REST = 4;
const RETRY_SECONDS = 2;

export function everythingIsStale() {
  changes += 1;
  redraw();
}

/** @template T */
export class Feed {
  /** @type {T | undefined} */
  value;
  error = "";
  /** When the last good value came. */
  readAt = 0;
  #triedAt = 0;
  #changes = -1;
  #busy = false;
  #read;
  #costly;
  #large;
  #took = 0;
  /** @type {string | undefined} */
  #mark;

  /**
   * @param {(last: T | undefined) => Promise<T>} read
   * @param {{costly?: boolean, large?: boolean}} [options] A costly one keeps to its pace, however much changes, and
   * a large one is not compared with its last value
   */
  constructor(read, { costly = false, large = false } = {}) {
    this.#read = read;
    this.#costly = costly;
    this.#large = large;
  }

  /** Makes this one due, after a change that it must show. */
  again() {
    this.#changes = -1;
    redraw();
  }

  /**
   * The value so far. Views call this as they draw, so only what is on the screen is polled.
   * @param {number} seconds How old the value may grow
   */
  every(seconds) {
    const pause = 1000 * (this.error ? Math.min(seconds, 5) : seconds);
    const stale = (this.#costly ? this.#changes < 0 : this.#changes !== changes) && Number.isFinite(seconds);
    // The screen ticks once a second, a little early or late.
    if (!this.#busy && (!this.#triedAt || stale || Date.now() - this.#triedAt > pause - 500)) void this.refresh();
    return this.value;
  }

  /**
   * The value so far, which is read again whenever the mark is a new one.
   * @param {string | null | undefined} mark Names what the value rests on. Nothing is read until it is known
   */
  following(mark) {
    const rested = Date.now() - this.#triedAt;
    const isNew = mark !== this.#mark && (!this.#costly || rested >= REST * this.#took);
    if (mark && !this.#busy && (this.error ? rested > 1000 * RETRY_SECONDS : isNew)) {
      this.#mark = mark;
      void this.refresh();
    }
    return this.value;
  }

  /** Reads it now, for one who cannot wait for a view to ask. */
  async refresh() {
    const start = Date.now();
    [this.#busy, this.#changes] = [true, changes];
    try {
      const value = await this.#read(this.value);
      // An equal value keeps its identity, and with it all that was worked out from it.
      const isSame = value === this.value || (!this.#large && JSON.stringify(value) === JSON.stringify(this.value));
      if (!isSame) this.value = value;
      [this.error, this.readAt] = ["", Date.now()];
    } catch (error) {
      this.error = messageOf(error);
    }
    [this.#busy, this.#triedAt, this.#took] = [false, Date.now(), Date.now() - start];
    redraw();
  }
}
