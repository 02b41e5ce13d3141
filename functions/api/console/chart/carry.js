// A flight on its way to another aircraft or time, by pointer or by keys.

import { lengthOf, MINUTE, timeOf } from "../core/clock.js";

/** @import {Flight} from "./flights.js" */
/** @typedef {{tail: string, start: number}} Target */
/** @typedef {(flight: Flight, target: Target) => void} Move */

export const STEP = 5 * MINUTE;

export class Carry {
  /** How far it is from where it was picked up. */
  #shift = 0;

  /**
   * @param {Flight} flight
   * @param {string} row
   * @param {boolean} changesTail Whether the rows are aircraft
   * @param {number} now
   */
  constructor(flight, row, changesTail, now) {
    this.flight = flight;
    this.row = row;
    this.changesTail = changesTail;
    // Passengers come for the scheduled time, and the past is gone.
    this.earliest = Math.min(flight.start, Math.max(flight.scheduled.start, now));
  }

  get start() {
    return this.flight.start + this.#shift;
  }

  get end() {
    return this.flight.end + this.#shift;
  }

  get tail() {
    return this.changesTail ? this.row : this.flight.tail;
  }

  get hasMoved() {
    return this.#shift !== 0 || this.tail !== this.flight.tail;
  }

  /**
   * @param {number} start
   * @param {string | undefined} row
   */
  bringTo(start, row) {
    const stepped = this.flight.start + Math.round((start - this.flight.start) / STEP) * STEP;
    this.#shift = Math.max(stepped, this.earliest) - this.flight.start;
    if (this.changesTail && row) this.row = row;
  }

  get words() {
    const late = (this.start - this.flight.scheduled.start) / MINUTE;
    return `${this.flight.number} with ${this.tail} at ${timeOf(this.start)}${late > 0 ? `, ${lengthOf(late)} late` : ""}`;
  }
}
