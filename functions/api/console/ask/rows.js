// An answer's rows, as a table and as a plot.

import { DAY } from "../core/clock.js";
import { h } from "../core/dom.js";
import { table } from "../core/parts.js";
import { columns, tracks } from "../core/plots.js";
import { counted, spaced, titled } from "../core/words.js";

const MOST_RANKED = 20;
const MOST_COLUMNS = 200;
const WHOLE_MINUTE = /^(\d{4}-\d\d-\d\d)T(\d\d:\d\d):00Z$/;

/** @param {number} value As exact as it came */
const exactly = (value) => value.toLocaleString("en", { maximumFractionDigits: 20, useGrouping: "min2" });

/** @param {unknown} value */
const cellOf = (value) =>
  typeof value === "number" ? exactly(value) : String(value ?? "").replace(WHOLE_MINUTE, "$1 $2Z");

/** @param {Answer} answer */
export function chartOf({ chart, rows }) {
  if (!chart) return null;
  const title = `${titled(chart.value)} by ${spaced(chart.label)}`;
  const points = rows.map((row) => ({ name: cellOf(row[chart.label]), value: Number(row[chart.value]) }));
  /** @type {Parameters<typeof tracks>[1]} */
  const bars = points
    .slice(0, MOST_RANKED)
    .map(({ name, value }) => ({ name, marks: [["solid", 0, value]], text: exactly(value) }));
  const isCut = chart.kind === "ranking" && bars.length < rows.length;
  return h(
    "div.plotted",
    {},
    h("h3.heading", {}, title, isCut && `: the first ${bars.length} of ${rows.length}`),
    chart.kind === "series" ? columns(title, seriesOf(rows, chart), exactly) : tracks(title, bars, exactly),
  );
}

/**
 * An hour or a day with no row keeps its place, or the columns would close up and hide the gap.
 * @param {Answer["rows"]} rows
 * @param {NonNullable<Answer["chart"]>} chart
 */
function seriesOf(rows, { label, value }) {
  const points = rows.map((row) => ({ name: cellOf(row[label]), values: [Number(row[value])] }));
  const ofDays = points.every(({ name }) => /^\d{4}-\d\d-\d\d$/.test(name));
  const places = points.map(({ name }) => (ofDays ? Date.parse(name) / DAY : Number(name)));
  const [first = 0, last = 0] = [places[0], places.at(-1)];
  const rises = places.every((place, index) => Number.isInteger(place) && place > (places[index - 1] ?? first - 1));
  if (!rises || last - first >= MOST_COLUMNS) return points;
  return Array.from({ length: last - first + 1 }, (_, index) => {
    const name = ofDays ? new Date((first + index) * DAY).toISOString().slice(0, 10) : String(first + index);
    return points[places.indexOf(first + index)] ?? { name, values: [] };
  });
}

/** @param {Answer} answer */
export function rowsOf({ columns, rows, truncated, chart }) {
  if (!rows.length) return null;
  const figures = columns.map((name) => rows.every((row) => typeof (row[name] ?? 0) === "number"));
  const cells = rows.map((row) => columns.map((name) => cellOf(row[name]) || h("span.faint", {}, "–")));
  const count = truncated ? `The first ${counted(rows.length, "row")}; there are more` : counted(rows.length, "row");
  return h(
    "details.more",
    // A plot, or the answer's own words, may already show all that they hold.
    { open: !chart && rows.length * columns.length > 1 },
    h("summary", {}, count),
    h(
      "div.result",
      { role: "region", "aria-label": "Rows", tabindex: 0 },
      table(columns.map(titled), cells, "", (column) => figures[column] ?? false),
    ),
  );
}
