// What the viewport holds. Only the rows and hours near the screen exist, however large the fleet.

import { h, patch } from "../core/dom.js";
import { memo } from "../core/memo.js";
import { rowMarks } from "./marks.js";
import { axisOf, rem, scaleOf } from "./scale.js";

/** @import {View} from "../core/dom.js" */
/** @import {Carry} from "./carry.js" */
/** @import {Cursor} from "./cursor.js" */
/** @import {Look} from "./marks.js" */
/** @import {Row, Trouble} from "./rows.js" */
/** @import {Scale, Span} from "./scale.js" */
/** @typedef {{rows: Row[], whole: Span, opening: number, disruptions: Trouble[], look: Look}} Content */
/** @typedef {{left: number, top: number, width: number, height: number}} Area In the chart's pixels */

export const ROW_HEIGHT = 40;
const SPARE_ROWS = 4;
/** Sideways, the drawing is renewed once for each stretch of this many pixels. */
const STRETCH = 400;

export class Drawing {
  #element;

  /** A row is built once for each stretch, and then reused as it scrolls. */
  #stretch = memo(
    /** @type {(content: Content, zoom: number, stretch: number, width: number, cursor: unknown) => {scale: Scale, axis: ReturnType<typeof axisOf>, built: Map<Row, View>}} */
    (content, zoom, stretch, width, _cursor) => {
      const [from, until] = [stretch * STRETCH, (stretch + 1) * STRETCH];
      const scale = scaleOf(content.whole, zoom, from - STRETCH, until + STRETCH + width, until);
      return { scale, axis: axisOf(scale, content.look.now, content.disruptions), built: new Map() };
    },
  );

  /** @param {HTMLElement} element */
  constructor(element) {
    this.#element = element;
  }

  /**
   * @param {Content} content
   * @param {number} zoom
   * @param {Area} area What is in view
   * @param {Cursor | null} cursor
   * @param {Carry | undefined} carry
   */
  draw(content, zoom, { left, top, width, height }, cursor, carry) {
    const [element, { rows, whole, look }] = [this.#element, content];
    const { scale, axis, built } = this.#stretch(content, zoom, Math.floor(left / STRETCH), width, cursor);
    const first = Math.max(0, Math.floor(top / ROW_HEIGHT) - SPARE_ROWS);
    const count = Math.ceil(height / ROW_HEIGHT) + 2 * SPARE_ROWS;
    const shown = rows.slice(first, first + count).map((row, offset) => {
      const view = built.get(row) ?? rowView(row, first + offset, scale, look, cursor);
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
        carry && carried(carry, scale, rows),
      ),
    );
    if (element.querySelector("#chart-cursor")) element.setAttribute("aria-activedescendant", "chart-cursor");
    else element.removeAttribute("aria-activedescendant");
  }
}

/**
 * @param {Row} row
 * @param {number} index
 * @param {Scale} scale
 * @param {Look} look
 * @param {Cursor | null} cursor
 */
function rowView(row, index, scale, look, cursor) {
  const here = cursor?.row === row.name;
  return h(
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
}

/**
 * @param {Carry} carry
 * @param {Scale} scale
 * @param {Row[]} rows
 */
function carried(carry, scale, rows) {
  const top = ROW_HEIGHT * rows.findIndex(({ name }) => name === carry.row);
  const style = `${scale.span(carry)};top:${rem(top)}`;
  return h("div.carried", { style, "aria-hidden": true }, h("span", {}, carry.words));
}
