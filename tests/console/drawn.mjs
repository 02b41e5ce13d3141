// Reads scenes as JSON, and writes every bar that the chart draws for each, with no browser.

import { json } from "node:stream/consumers";
import { flightsOf } from "../../functions/api/console/chart/flights.js";
import { rowMarks } from "../../functions/api/console/chart/marks.js";
import { rowsOf } from "../../functions/api/console/chart/rows.js";
import { NAME_WIDTH, REM, scaleOf } from "../../functions/api/console/chart/scale.js";

globalThis.localStorage = { getItem: () => null };

// A pixel for each minute since 1970, so that a bar's place reads as its time.
const scale = scaleOf({ start: 0, end: 2 ** 42 }, 1, 0, Number.POSITIVE_INFINITY);

const textOf = (view) => [view?.children ?? []].flat(9).map((child) => (child?.tag ? textOf(child) : child || "")).join("");

function barsOf(resource, { timeline, plan }) {
  const rows = rowsOf(resource, timeline, flightsOf(timeline, plan?.legs ?? null), [], plan?.particulars);
  const look = { resource, now: 0, flagged: new Set(), locked: [], search: "" };
  return rows.flatMap((row) =>
    rowMarks(row, scale, look)
      .flat(9)
      .filter((view) => view?.properties?.role === "gridcell" && view.properties["data-leg"])
      .map((view) => {
        const [left, width] = view.properties.style.match(/[\d.]+/g).map((length) => length * REM);
        const [start, marks] = [left - NAME_WIDTH, view.properties.class.split(" ")];
        return { row: row.name, leg: view.properties["data-leg"], start, end: start + width, marks, text: textOf(view) };
      }),
  );
}

const scenes = await json(process.stdin);
console.log(JSON.stringify(scenes.map((scene) => ({ aircraft: barsOf("aircraft", scene), crew: barsOf("crew", scene) }))));
