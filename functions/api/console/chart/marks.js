// Draws one row: its flights, the ghosts of where they were scheduled, and what else takes up its time.

import { lengthOf, timeOf } from "../core/clock.js";
import { h } from "../core/dom.js";
import { icon } from "../core/icons.js";
import { constraintsOn } from "./constraints.js";
import { isAdded, isFlown, isRecrewed } from "./flights.js";
import { coveredAmong, flightMatches } from "./rows.js";
import { rem } from "./scale.js";

/** @import {Flight} from "./flights.js" */
/** @import {Bar, Ghost, Resource, Row} from "./rows.js" */
/** @import {Scale} from "./scale.js" */

/**
 * @typedef {object} Look
 * @property {Resource} resource
 * @property {number} now
 * @property {Set<string>} flagged Legs, tails and crew with a finding that is not legal
 * @property {import("./constraints.js").Constraint[]} locked
 * @property {string} search
 */

const [STATION_WIDTH, SIGN_WIDTH, LETTER_WIDTH] = [26, 13, 8];

/** @param {string} flight */
const digitsOf = (flight) => flight.replace(/^..[A-Z]?(?=\d)/, "");

/**
 * @param {Row} row
 * @param {Scale} scale
 * @param {Look} look
 * @param {string | undefined} chosen The leg under the cursor, if that is in this row
 */
export function rowMarks(row, scale, look, chosen) {
  const flown = row.bars.filter(({ flight }) => isFlown(flight)).map(({ flight }) => flight);
  const stations = flown.flatMap((flight, index) => {
    const [previous, next] = [flown[index - 1], flown[index + 1]];
    /** @type {(from: number, until: number) => number} */
    const room = (from, until) => scale.x(until) - scale.x(from);
    const ahead = !previous || room(previous.end, flight.start) > 4 * STATION_WIDTH;
    const behind = !next || room(flight.end, next.start) >= STATION_WIDTH;
    /** @type {(left: number, code: string) => import("../core/dom.js").View} */
    const station = (left, code) => h("span.station", { style: `left:${rem(left)}`, "aria-hidden": true }, code);
    if (!scale.shows(flight)) return [];
    return [
      ahead && station(scale.x(flight.start) - STATION_WIDTH, flight.origin),
      behind && station(scale.x(flight.end), flight.destination),
    ];
  });
  const covered = coveredAmong(row.bars);
  return [
    h(
      "div.row-name",
      { role: "rowheader", title: `${row.name}, ${row.about}${row.remarks && `. Remark: ${row.remarks}`}` },
      h("b", {}, row.name),
      h("small", {}, row.about),
      row.remarks && icon("note"),
      look.flagged.has(row.name) && h("span.flag", { role: "img", "aria-label": "has a finding" }, icon("warning")),
    ),
    row.blocks.map((block) => blockMark(block, scale)),
    stations,
    row.ghosts.filter(({ flight }) => scale.shows(flight.scheduled)).map((ghost) => ghostMark(ghost, scale, look)),
    row.bars
      .filter(({ flight }) => scale.shows(flight) || flight.leg === chosen)
      .map((bar) => barMark(bar, scale, look, bar.flight.leg === chosen, covered.has(bar))),
  ];
}

/**
 * @param {import("./rows.js").Block} block
 * @param {Scale} scale
 */
function blockMark({ kind, label, from, until }, scale) {
  const [start, end] = [Date.parse(from), until ? Date.parse(until) : Number.POSITIVE_INFINITY];
  if (!scale.shows({ start, end })) return null;
  const title = `${label}, ${timeOf(start)}${end > start && Number.isFinite(end) ? ` to ${timeOf(end)}` : ""}`;
  const text = kind !== "duty" && kind !== "call" && h("span", {}, label);
  return h("div.block", { class: kind, style: scale.span({ start, end }), role: "gridcell", title }, text);
}

/**
 * @param {Ghost} ghost
 * @param {Scale} scale
 * @param {Look} look
 */
function ghostMark({ flight, left }, scale, { resource }) {
  const { number, scheduled, tail } = flight;
  let [text, fate] = [number, ""];
  if (left && resource === "aircraft") [text, fate] = [`${digitsOf(number)}→${tail}`, `; now flown by ${tail}`];
  else if (left) [text, fate] = [`${digitsOf(number)} off`, "; taken off it"];
  else if (flight.kind === "diverted") text = `${digitsOf(number)} for ${scheduled.destination}`;
  const title = `${number} was scheduled here at ${timeOf(scheduled.start)}, to ${scheduled.destination}${fate}`;
  return h("div.ghost", { style: scale.span(scheduled), title, "data-leg": flight.leg, "aria-hidden": true }, text);
}

/** @param {Flight} flight */
function routeOf({ number, kind, origin, destination, scheduled, mayDivert }) {
  const fate = mayDivert ? "may divert" : "diverted";
  const to = kind === "diverted" ? `${scheduled.destination}, ${fate} to ${destination}` : destination;
  return `${number} ${origin} to ${to}`;
}

/**
 * @param {Bar} bar
 * @param {Scale} scale
 * @param {Look} look
 * @param {boolean} chosen
 * @param {boolean} covered
 */
function barMark({ flight, joined, rides }, scale, look, chosen, covered) {
  const { cancelled, kind, delay } = flight;
  const [flown, extra, diverted] = [isFlown(flight), isAdded(flight) || kind === "continuation", kind === "diverted"];
  const [late, stranded] = [flown && delay > 0, !flown && !cancelled];
  const recrewed = look.resource === "aircraft" && !isAdded(flight) && isRecrewed(flight);
  const [flagged, constraints] = [look.flagged.has(flight.leg), constraintsOn(flight, look.locked)];
  const said = [
    routeOf(flight),
    `${timeOf(flight.start)} to ${timeOf(flight.end)}`,
    cancelled && "cancelled",
    stranded && "has no aircraft",
    extra && kind,
    flown && delay !== 0 && `${lengthOf(Math.abs(delay))} ${late ? "late" : "early"}`,
    joined && (look.resource === "aircraft" ? `swapped from ${flight.scheduled.tail}` : "newly assigned"),
    recrewed && "crew changed",
    rides && "as a passenger",
    covered && flown && "overlaps another flight",
    flagged && "has a finding",
    constraints.length > 0 && `constrained: ${constraints.join(", ")}`,
  ];
  const title = said.filter(Boolean).join(", ");
  const found = look.search.split(/\s+/).some((word) => word && flightMatches(flight, word.toUpperCase()));
  const [past, fixed] = [flight.end <= look.now && !stranded, flight.settled];
  const states = {
    ...{ past, fixed, recrewed, late, joined, extra, diverted, cancelled, stranded, rides, covered, found },
    cuttable: scale.mayBeCut(flight),
  };
  const words = [
    diverted && `→${flight.destination}${flight.mayDivert ? "?" : ""}`,
    extra && kind !== "ferry" && (kind === "continuation" ? "onward" : kind),
    flown && delay !== 0 && `${late ? "+" : "−"}${Math.abs(delay)}`,
  ]
    .filter(Boolean)
    .join(" ");
  const room = scale.x(flight.end) - scale.x(flight.start) - LETTER_WIDTH * (words.length + (rides ? 4 : 0));
  // Where room is short, the airline's code goes first, and then the signs that the bar's colour repeats.
  const isCramped =
    words && room < 30 + SIGN_WIDTH * [joined, recrewed, flagged, constraints.length].filter(Boolean).length;
  const signs = [
    (flagged || stranded) && h("span.flag", {}, icon("warning")),
    constraints.length > 0 && icon("lock"),
    cancelled && icon("cross"),
    joined && !isCramped && icon("swap"),
    recrewed && !isCramped && icon("person"),
  ].filter(Boolean);
  const tight = room < 50 + SIGN_WIDTH * signs.length;
  const number = `${rides ? "pax " : ""}${kind === "ferry" ? "Ferry" : tight ? digitsOf(flight.number) : flight.number}`;
  // Voice control finds a bar by what is written on it.
  const written = `${number} ${words}`.trim();
  return h(
    "div.bar",
    {
      key: flight.leg,
      id: chosen ? "chart-cursor" : null,
      class: Object.entries(states)
        .flatMap(([name, on]) => (on ? [name] : []))
        .join(" "),
      style: scale.span(flight),
      role: "gridcell",
      title,
      "aria-label": written === flight.number ? title : `${written}: ${title}`,
      "aria-selected": chosen,
      "data-leg": flight.leg,
    },
    signs,
    h("span.number", {}, number),
    words && [" ", h("b", {}, words)],
  );
}
