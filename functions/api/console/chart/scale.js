// Time along the chart: where a moment lies, and the axis that says so.

import { dayOf, HOUR, hourOf, MINUTE, timeOf } from "../core/clock.js";
import { h } from "../core/dom.js";
import { airportLimit, spaced } from "../core/words.js";

/** @typedef {{start: number, end: number}} Span */
/** @typedef {ReturnType<typeof scaleOf>} Scale */

export const NAME_WIDTH = 148;
const LEAST_TICK_GAP = 56;

/** The chart's pixels grow with the text: this many make a rem. */
export const REM = 16;

/** @param {number} pixels */
export const rem = (pixels) => `${pixels / REM}rem`;

/**
 * @param {Span} whole
 * @param {number} zoom Pixels for each minute
 * @param {number} left The first pixel that is worth drawing
 * @param {number} right The last
 * @param {number} [scrolled] The furthest that the chart scrolls before it is drawn again
 */
export function scaleOf(whole, zoom, left, right, scrolled = 0) {
  /** @param {number} time */
  const x = (time) => NAME_WIDTH + Math.round(((time - whole.start) / MINUTE) * zoom);
  /** @param {number} pixel */
  const timeAt = (pixel) => whole.start + ((pixel - NAME_WIDTH) / zoom) * MINUTE;
  const drawn = { start: Math.max(whole.start, timeAt(left)), end: Math.min(whole.end, timeAt(right)) };
  return {
    x,
    zoom,
    drawn,
    /** @param {Span} span */
    shows: ({ start, end }) => end >= drawn.start && start <= drawn.end,
    /** @param {Span} span Its start may slide under the rows' names */
    mayBeCut: ({ start }) => x(start) < scrolled + NAME_WIDTH,
    /** @param {Span} span */
    span({ start, end }) {
      const [from, until] = [x(Math.max(start, whole.start)), x(Math.min(end, whole.end))];
      return `left:${rem(from)};width:${rem(Math.max(until - from, 3))}`;
    },
  };
}

/** @param {Scale} scale */
function ticksOf({ zoom, drawn }) {
  const step = [15, 30, 60, 120, 180, 360].find((minutes) => minutes * zoom >= LEAST_TICK_GAP) ?? 720;
  const ticks = [];
  for (let time = Math.ceil(drawn.start / MINUTE / step) * step * MINUTE; time < drawn.end; time += step * MINUTE) {
    ticks.push({ time, clock: new Date(time), midnight: time % (24 * HOUR) === 0 });
  }
  return ticks;
}

/**
 * The axis, and the lines and shading that run down from it behind the rows.
 * @param {Scale} scale
 * @param {number} now
 * @param {import("./rows.js").Trouble[]} disruptions
 */
export function axisOf(scale, now, disruptions) {
  const ticks = ticksOf(scale).map((tick) => ({
    ...tick,
    place: { class: tick.midnight && "midnight", style: `left:${rem(scale.x(tick.time))}` },
  }));
  const closures = disruptions
    .filter((disruption) => disruption.kind === "airport")
    .map((disruption) => ({
      disruption,
      start: Date.parse(disruption.from ?? ""),
      end: Date.parse(disruption.until ?? disruption.counted ?? "") || Number.POSITIVE_INFINITY,
    }))
    .filter(scale.shows);
  const present = scale.shows({ start: now, end: now }) && { style: `left:${rem(scale.x(now))}` };
  return {
    head: [
      h(
        "div.hours",
        {},
        h("div.row-name", {}, h("small", {}, "UTC")),
        ticks
          .filter(({ time }) => Math.abs(scale.x(time) - scale.x(now)) > 44)
          .map(({ clock, midnight, place }) => h("span.tick", place, midnight ? dayOf(clock) : hourOf(clock))),
        present && h("span.now-label", present, timeOf(now)),
      ),
      h(
        "div.closures",
        {},
        closures.map(({ disruption, ...span }) => {
          const doubt = disruption.counted ? `, no estimate: the plan counts on ${timeOf(disruption.counted)}` : "";
          const title = `${airportLimit(disruption)} (${spaced(disruption.cause)})${doubt}`;
          const block = h("div.block.outage", { style: scale.span(span), title }, h("span", {}, title));
          return h(
            "div.closure",
            {},
            h("div.row-name", {}, h("b", {}, disruption.airport), h("small", {}, "airport")),
            block,
          );
        }),
      ),
    ],
    behind: [
      ticks.map(({ place }) => h("div.rule", place)),
      closures.map((span) => h("div.shade", { style: scale.span(span) })),
      present && h("div.now", present),
    ],
  };
}
