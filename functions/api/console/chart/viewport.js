// The scrolling part of the chart. Only the rows and hours near the screen exist, however large the fleet.

import { HOUR, MINUTE } from "../core/clock.js";
import { h, patch } from "../core/dom.js";
import { memo } from "../core/memo.js";
import { announce, redraw } from "../core/screen.js";
import { Carry, STEP } from "./carry.js";
import { rowMarks } from "./marks.js";
import { axisOf, NAME_WIDTH, REM, rem, scaleOf } from "./scale.js";

/** @import {View} from "../core/dom.js" */
/** @import {Move} from "./carry.js" */
/** @import {Look} from "./marks.js" */
/** @import {Row} from "./rows.js" */
/** @import {Span} from "./scale.js" */
/** @typedef {{row: string, leg: string | undefined}} Cursor */
/** @typedef {{rows: Row[], whole: Span, opening: number, disruptions: Disruption[], look: Look}} Content */

const ROW_HEIGHT = 40;
const SPARE_ROWS = 4;
/** Sideways, the drawing is renewed once for each stretch of this many pixels. */
const STRETCH = 400;
const OPENING_MINUTES = 16 * 60;
const [LEAST_ZOOM, MOST_ZOOM] = [0.25, 6];
/** Pixels that the pointer may stray before a click is a drag, or a drag to another row changes the time too. */
const SLACK = 6;
/** A drag within so many pixels of an edge scrolls the chart. */
const EDGE = 20;

/** @type {Record<string, [down: number, along: number]>} */
const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

/** @type {(index: number, items: unknown[]) => number} */
const within = (index, items) => Math.max(0, Math.min(items.length - 1, index));

/** How many of the page's pixels make one of the chart's. */
const magnification = () => Number.parseFloat(getComputedStyle(document.documentElement).fontSize) / REM;

/**
 * @param {Event} event
 * @returns {Cursor | null}
 */
function pointedAt({ target }) {
  /** @param {string} name */
  const nearest = (name) => (target instanceof Element && target.closest(`[${name}]`)?.getAttribute(name)) || undefined;
  const row = nearest("data-row");
  return row ? { row, leg: nearest("data-leg") } : null;
}

export class Viewport {
  element = document.createElement("div");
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
    if (this.#carry && this.#flightAt(this.cursor) !== this.#carry.flight) this.#carry = this.#grip = undefined;
    if (!this.#carry) this.#keepToFlight(content.rows);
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
    if (this.#mustReveal) this.#reveal(this.cursor?.row, this.#flightAt(this.cursor));
    this.#mustReveal = false;
    const [left, times] = [((this.#place.time - this.#content.whole.start) / MINUTE) * this.#zoom, magnification()];
    const { top } = this.#place;
    // The first drawing makes room to scroll in. It is of where the chart is going, so the second seldom differs.
    this.#draw({ ...this.#measure(), left, top });
    element.scrollTo(left * times, top * times);
    this.#draw();
  }

  /** A row is built once for each drawing, and then reused as it scrolls. */
  #drawing = memo(
    /** @type {(content: Content, zoom: number, stretch: number, width: number, cursor: unknown) => {scale: import("./scale.js").Scale, axis: ReturnType<typeof axisOf>, built: Map<Row, View>}} */
    (content, zoom, stretch, width, _cursor) => {
      const scale = scaleOf(content.whole, zoom, (stretch - 1) * STRETCH, (stretch + 2) * STRETCH + width);
      return { scale, axis: axisOf(scale, content.look.now, content.disruptions), built: new Map() };
    },
  );

  #draw({ left, top, width, height } = this.#measure()) {
    const { element, cursor } = this;
    if (!this.#content) return;
    const { rows, whole, look } = this.#content;
    const stretch = Math.floor(left / STRETCH);
    const { scale, axis, built } = this.#drawing(this.#content, this.#zoom, stretch, width, cursor);
    const first = Math.max(0, Math.floor(top / ROW_HEIGHT) - SPARE_ROWS);
    const count = Math.ceil(height / ROW_HEIGHT) + 2 * SPARE_ROWS;
    const shown = rows.slice(first, first + count).map((row, offset) => {
      const [index, here] = [first + offset, cursor?.row === row.name];
      const view =
        built.get(row) ??
        h(
          "div.row",
          {
            key: row.name,
            id: here && !row.bars.some(({ flight }) => flight.leg === cursor?.leg) ? "chart-cursor" : null,
            class: `${row.weight ? "affected" : ""} ${here ? "here" : ""}`,
            style: `top:${rem(index * ROW_HEIGHT)};height:${rem(ROW_HEIGHT)}`,
            role: "row",
            "aria-rowindex": index + 1,
            "data-row": row.name,
          },
          rowMarks(row, scale, look, here ? cursor?.leg : undefined),
        );
      built.set(row, view);
      return view;
    });
    const across = `width:${rem(scale.x(whole.end))}`;
    element.ariaRowCount = String(rows.length);
    patch(
      element,
      h("div.axis", { style: across, "aria-hidden": true }, axis.head),
      h(
        "div.rows",
        { style: `${across};height:${rem(rows.length * ROW_HEIGHT)}`, role: "rowgroup" },
        h("div.behind", {}, axis.behind),
        shown,
        this.#carried(scale, rows),
      ),
    );
    if (element.querySelector("#chart-cursor")) element.setAttribute("aria-activedescendant", "chart-cursor");
    else element.removeAttribute("aria-activedescendant");
  }

  /**
   * @param {import("./scale.js").Scale} scale
   * @param {Row[]} rows
   */
  #carried(scale, rows) {
    const carry = this.#carry;
    if (!carry) return null;
    const top = ROW_HEIGHT * rows.findIndex(({ name }) => name === carry.row);
    const style = `${scale.span(carry)};top:${rem(top)}`;
    return h("div.carried", { style, "aria-hidden": true }, h("span", {}, carry.words));
  }

  /** @param {Cursor | null} cursor */
  #flightAt(cursor) {
    const row = this.#content?.rows.find(({ name }) => name === cursor?.row);
    return row?.bars.find(({ flight }) => flight.leg === cursor?.leg)?.flight;
  }

  /**
   * The cursor stays with its flight when a plan moves that to another row.
   * @param {Row[]} rows
   */
  #keepToFlight(rows) {
    const leg = this.cursor?.leg;
    const holder =
      leg && !this.#flightAt(this.cursor) && rows.find(({ bars }) => bars.some(({ flight }) => flight.leg === leg));
    if (holder) this.cursor = { row: holder.name, leg };
  }

  /**
   * @param {string | undefined} name A row's
   * @param {Span} [span]
   */
  #reveal(name, span) {
    const top = ROW_HEIGHT * (this.#content?.rows.findIndex((row) => row.name === name) ?? -1);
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
    const [flight, look] = [this.#flightAt(cursor), this.#content?.look];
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
    const [grip, rows, { element }] = [this.#grip, this.#content?.rows ?? [], this];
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
    const { rows } = this.#content;
    const page = Math.floor(this.#measure().height / ROW_HEIGHT) - 1;
    /** @type {typeof ARROWS} */
    const moves = {
      ...ARROWS,
      PageUp: [-page, 0],
      PageDown: [page, 0],
      Home: [-rows.length, 0],
      End: [rows.length, 0],
    };
    const move = moves[event.key];
    if (move && event.shiftKey) this.#carry ??= this.#pickUp(this.cursor);
    if (this.#carry && move) this.#nudge(this.#carry, rows, ...move);
    else if (this.#carry && ["Enter", "Escape"].includes(event.key)) this.#putDown(event.key === "Enter");
    else if (move) this.#move(rows, ...move);
    else if (event.key === "Escape") this.cursor = null;
    else return;
    event.preventDefault();
    // After a drop, the rows are yet to be sorted again.
    if (!this.#mustReveal) this.#restore();
    redraw();
  }

  /**
   * @param {Carry} carry
   * @param {Row[]} rows
   * @param {number} down
   * @param {number} along
   */
  #nudge(carry, rows, down, along) {
    const index = within(rows.findIndex(({ name }) => name === carry.row) + down, rows);
    carry.bringTo(carry.start + along * STEP, rows[index]?.name);
    this.#reveal(carry.row, carry);
    announce(`${carry.words}. Enter puts it there.`);
  }

  /**
   * @param {Row[]} rows
   * @param {number} down
   * @param {number} along
   */
  #move(rows, down, along) {
    const from = rows.findIndex((row) => row.name === this.cursor?.row);
    const index = within(
      from < 0 ? Math.ceil(this.#place.top / ROW_HEIGHT) + (Math.abs(down) > 1 ? down : 0) : from + down,
      rows,
    );
    const row = rows[index];
    if (!row) return;
    const left = rows[from]?.bars.find(({ flight }) => flight.leg === this.cursor?.leg);
    const time = left?.flight.start ?? this.#place.time + 2 * HOUR;
    const distances = row.bars.map(({ flight }) => Math.abs(flight.start - time));
    const at = left && index === from ? row.bars.indexOf(left) + along : distances.indexOf(Math.min(...distances));
    const flight = row.bars[within(at, row.bars)]?.flight;
    this.cursor = { row: row.name, leg: flight?.leg };
    this.#reveal(row.name, flight);
  }
}
