// The scrolling part of the chart: where it stands, and what the pointer and the keys do in it.

import { HOUR, MINUTE } from "../core/clock.js";
import { announce, redraw } from "../core/screen.js";
import { Carry, STEP } from "./carry.js";
import { flightAt, keptToFlight, pointedAt, stepOf, stepped, within } from "./cursor.js";
import { Drawing, ROW_HEIGHT } from "./drawing.js";
import { NAME_WIDTH, REM } from "./scale.js";

/** @import {Move} from "./carry.js" */
/** @import {Cursor, Step} from "./cursor.js" */
/** @import {Content} from "./drawing.js" */
/** @import {Span} from "./scale.js" */

const OPENING_MINUTES = 16 * 60;
const [LEAST_ZOOM, MOST_ZOOM] = [0.25, 6];
/** Pixels that the pointer may stray before a click is a drag, or a drag to another row changes the time too. */
const SLACK = 6;
/** A drag within so many pixels of an edge scrolls the chart. */
const EDGE = 20;

/** How many of the page's pixels make one of the chart's. */
const magnification = () => Number.parseFloat(getComputedStyle(document.documentElement).fontSize) / REM;

export class Viewport {
  element = document.createElement("div");
  #drawing = new Drawing(this.element);
  /** @type {Cursor | null} */
  cursor = null;
  /** @type {Content | undefined} */
  #content;
  #zoom = 0;
  /** The time at the left edge and the pixels above the top, which outlast being taken off the page. */
  #place = { time: 0, top: 0 };
  #mustReveal = false;
  /** The page has put the cursor somewhere, and may yet take room to say why. */
  #wasChosen = false;
  /** @type {Move | undefined} */
  #drop;
  /** @type {Carry | undefined} */
  #carry;
  /**
   * Where the pointer went down, in the whole drawing.
   * @type {{x: number, y: number, carry: Carry} | undefined}
   */
  #grip;
  /** The click that ends a drag chooses nothing. */
  #dragged = false;

  constructor() {
    const { element } = this;
    element.className = "viewport";
    Object.assign(element, { tabIndex: 0, role: "grid", ariaLabel: "Gantt chart", ariaKeyShortcuts: "g" });
    element.onscroll = () => {
      if (!this.#content || !element.clientWidth) return;
      const { left, top } = this.#measure();
      this.#place = { time: this.#content.whole.start + (left / this.#zoom) * MINUTE, top };
      this.#draw();
    };
    element.onclick = (event) => this.#onClick(event);
    element.onpointerdown = (event) => this.#onPointerDown(event);
    element.onpointermove = (event) => this.#onPointerMove(event);
    element.onpointerup = () => this.#putDown(this.#dragged);
    element.onpointercancel = () => this.#putDown(false);
    element.onblur = () => this.#putDown(false);
    element.onkeydown = (event) => this.#onKey(event);
    new ResizeObserver(() => {
      // A chosen flight's details take room from the chart.
      if (element === document.activeElement || this.#wasChosen) this.#reveal(this.cursor?.row);
      this.#wasChosen = false;
      this.#restore();
    }).observe(element);
  }

  /**
   * @param {Content} content
   * @param {Move} [drop]
   */
  show(content, drop) {
    const before = this.#content;
    this.#drop = drop;
    this.element.classList.toggle("movable", Boolean(drop));
    if (content === before && !this.#mustReveal) return;
    this.#content = content;
    // A flight that is in hand belongs to the plan that it was picked up from.
    if (this.#carry && flightAt(this.#rows, this.cursor) !== this.#carry.flight) this.#carry = this.#grip = undefined;
    if (!this.#carry) this.cursor = keptToFlight(content.rows, this.cursor);
    const { time } = this.#place;
    if (time < content.whole.start || time > content.whole.end) this.#place.time = content.opening;
    if (before?.look.resource !== content.look.resource || before.look.search !== content.look.search)
      this.#place.top = 0;
    this.#restore();
  }

  get hasFlightInHand() {
    return this.element.isConnected && Boolean(this.#carry ?? this.#grip);
  }

  /** @param {Cursor} cursor */
  choose(cursor) {
    [this.cursor, this.#mustReveal, this.#wasChosen] = [cursor, true, true];
  }

  letGo() {
    this.cursor = null;
    this.#draw();
    this.element.focus({ preventScroll: true });
  }

  /** @param {number} factor */
  zoomBy(factor) {
    const half = (this.#measure().width - NAME_WIDTH) / 2;
    const zoom = Math.min(MOST_ZOOM, Math.max(LEAST_ZOOM, this.#zoom * factor));
    this.#place.time += (half / this.#zoom - half / zoom) * MINUTE;
    this.#zoom = zoom;
    this.#restore();
  }

  /** @param {number} time */
  goTo(time) {
    this.#place.time = time - HOUR;
    this.#restore();
  }

  /** The part of the drawing that is in view, in the chart's pixels. */
  #measure() {
    const [{ element }, times] = [this, magnification()];
    return {
      left: element.scrollLeft / times,
      top: element.scrollTop / times,
      width: element.clientWidth / times,
      height: element.clientHeight / times,
      axisHeight: (element.firstElementChild?.clientHeight ?? 0) / times,
    };
  }

  #restore() {
    const { element } = this;
    if (!this.#content || !element.clientWidth) return;
    this.#zoom ||= Math.max(1, (this.#measure().width - NAME_WIDTH) / OPENING_MINUTES);
    if (this.#mustReveal) this.#reveal(this.cursor?.row, flightAt(this.#rows, this.cursor));
    this.#mustReveal = false;
    const [left, times] = [((this.#place.time - this.#content.whole.start) / MINUTE) * this.#zoom, magnification()];
    const { top } = this.#place;
    // The first drawing makes room to scroll in. It is of where the chart is going, so the second seldom differs.
    this.#draw({ ...this.#measure(), left, top });
    element.scrollTo(left * times, top * times);
    this.#draw();
  }

  #draw(area = this.#measure()) {
    if (this.#content) this.#drawing.draw(this.#content, this.#zoom, area, this.cursor, this.#carry);
  }

  get #rows() {
    return this.#content?.rows ?? [];
  }

  /**
   * @param {string | undefined} name A row's
   * @param {Span} [span]
   */
  #reveal(name, span) {
    const top = ROW_HEIGHT * this.#rows.findIndex((row) => row.name === name);
    const { width, height, axisHeight } = this.#measure();
    if (top >= 0) this.#place.top = Math.min(top, Math.max(this.#place.top, top + ROW_HEIGHT + axisHeight - height));
    const visible = ((width - NAME_WIDTH) / this.#zoom) * MINUTE;
    if (span)
      this.#place.time = Math.min(span.start - HOUR / 2, Math.max(this.#place.time, span.end + HOUR / 2 - visible));
  }

  /** @param {MouseEvent} event */
  #onClick(event) {
    if (this.#dragged) return;
    this.cursor = pointedAt(event);
    this.#draw();
    redraw();
  }

  /** @param {Cursor | null} cursor */
  #pickUp(cursor) {
    const [flight, look] = [flightAt(this.#rows, cursor), this.#content?.look];
    if (!this.#drop || !cursor || !look || !flight || flight.settled) return undefined;
    return new Carry(flight, cursor.row, look.resource === "aircraft", look.now);
  }

  /** @param {boolean} keep Whether the flight stays where it has been carried */
  #putDown(keep) {
    const carry = this.#carry;
    this.#carry = this.#grip = undefined;
    if (!carry) return;
    if (keep && carry.hasMoved) {
      this.#drop?.(carry.flight, carry);
      this.choose({ row: carry.row, leg: carry.flight.leg });
      announce(`In your plan: ${carry.words}.`);
    } else announce(`${carry.flight.number} stays where it was.`);
    this.#draw();
    redraw();
  }

  /** @param {PointerEvent} event */
  #pointOf({ clientX, clientY }) {
    const { left = 0, top = 0 } = this.element.lastElementChild?.getBoundingClientRect() ?? {};
    const times = magnification();
    return { x: (clientX - left) / times, y: (clientY - top) / times };
  }

  /** @param {PointerEvent} event */
  #onPointerDown(event) {
    this.#putDown(false);
    this.#dragged = false;
    const isOnBar = event.button === 0 && event.target instanceof Element && event.target.closest(".bar");
    const carry = isOnBar ? this.#pickUp(pointedAt(event)) : undefined;
    this.#grip = carry && { ...this.#pointOf(event), carry };
  }

  /** @param {PointerEvent} event */
  #onPointerMove(event) {
    const [grip, rows, { element }] = [this.#grip, this.#rows, this];
    if (!grip || !event.buttons) return;
    const { x, y } = this.#pointOf(event);
    const { carry } = grip;
    if (!this.#carry) {
      if (Math.hypot(x - grip.x, y - grip.y) < SLACK) return;
      [this.#carry, this.#dragged, this.cursor] = [carry, true, { row: carry.row, leg: carry.flight.leg }];
      element.setPointerCapture(event.pointerId);
    }
    const shift = Math.abs(x - grip.x) < SLACK ? 0 : ((x - grip.x) / this.#zoom) * MINUTE;
    carry.bringTo(carry.flight.start + shift, rows[within(Math.floor(y / ROW_HEIGHT), rows)]?.name);
    const { left, top, width, height, axisHeight } = this.#measure();
    /** @type {(at: number, from: number, until: number) => number} */
    const push = (at, from, until) => EDGE * magnification() * (Number(at > until - EDGE) - Number(at < from + EDGE));
    element.scrollBy(push(x - left, NAME_WIDTH - EDGE, width), push(y + axisHeight - top, 0, height));
    this.#draw();
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    if (!this.#content || event.altKey || event.ctrlKey || event.metaKey) return;
    const step = stepOf(event.key, Math.floor(this.#measure().height / ROW_HEIGHT) - 1, this.#rows.length);
    if (step && event.shiftKey) this.#carry ??= this.#pickUp(this.cursor);
    if (this.#carry && step) this.#nudge(this.#carry, step);
    else if (this.#carry && ["Enter", "Escape"].includes(event.key)) this.#putDown(event.key === "Enter");
    else if (step) this.#move(step);
    else if (event.key === "Escape") this.cursor = null;
    else return;
    event.preventDefault();
    // After a drop, the rows are yet to be sorted again.
    if (!this.#mustReveal) this.#restore();
    redraw();
  }

  /**
   * @param {Carry} carry
   * @param {Step} step
   */
  #nudge(carry, [down, along]) {
    const rows = this.#rows;
    const index = within(rows.findIndex(({ name }) => name === carry.row) + down, rows);
    carry.bringTo(carry.start + along * STEP, rows[index]?.name);
    this.#reveal(carry.row, carry);
    announce(`${carry.words}. Enter puts it there.`);
  }

  /** @param {Step} step */
  #move(step) {
    const entry = { index: Math.ceil(this.#place.top / ROW_HEIGHT), time: this.#place.time + 2 * HOUR };
    this.cursor = stepped(this.#rows, this.cursor, step, entry);
    this.#reveal(this.cursor?.row, flightAt(this.#rows, this.cursor));
  }
}
