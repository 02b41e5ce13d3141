// The Gantt chart with its tools, its key and the details of the chosen flight.

import { MINUTE } from "../core/clock.js";
import { h } from "../core/dom.js";
import { icon } from "../core/icons.js";
import { memo } from "../core/memo.js";
import { button, choice, typed } from "../core/parts.js";
import { changing } from "../core/screen.js";
import { figure } from "../core/words.js";
import { flightDetails, rowDetails } from "./details.js";
import { flightsOf } from "./flights.js";
import { keyOf } from "./key.js";
import { matching, rowsOf } from "./rows.js";
import { Viewport } from "./viewport.js";

/** @import {Child} from "../core/dom.js" */
/** @import {Flight} from "./flights.js" */
/** @import {Resource} from "./rows.js" */
/** @import {Span} from "./scale.js" */
/** @import {Content} from "./drawing.js" */

/**
 * Nothing is worked out again while the same scene is shown.
 * @typedef {object} Scene
 * @property {import("./flights.js").Network} timeline
 * @property {Span} whole
 * @property {number} opening The time at the left edge, to begin with
 * @property {import("./rows.js").Trouble[]} disruptions
 * @property {PlanLeg[] | null} legs Null for the operation as it stands
 * @property {Particulars | null} [particulars] What the plan does besides its legs
 * @property {Forecast | null} [forecast]
 * @property {Finding[]} findings
 * @property {import("./constraints.js").Constraint[]} locked
 */

/**
 * What a page adds to the chart.
 * @typedef {object} Additions
 * @property {Child} [tools]
 * @property {Child} [footer]
 * @property {() => void} [toNow] Where the present may lie outside the scene
 * @property {(flight: Flight) => Child} [actions] For the chosen flight
 * @property {(name: string, resource: Resource) => Child} [rowActions] For the chosen aircraft or crew member
 * @property {import("./carry.js").Move} [move] With it, flights can be dragged
 */

const ZOOM_STEP = 1.5;

export class Chart {
  #viewport = new Viewport();
  /** @type {Resource} */
  #resource = "aircraft";
  #search = "";
  #flights = memo(flightsOf);
  #rows = { aircraft: memo(rowsOf), crew: memo(rowsOf) };

  #content = memo(
    /** @type {(scene: Scene, resource: Resource, search: string, now: number) => Content} */
    (scene, resource, search, now) => {
      const { timeline, disruptions, whole, opening } = scene;
      const rows = matching(
        this.#rows[resource](resource, timeline, this.#flights(timeline, scene.legs), disruptions, scene.particulars),
        search,
      );
      const faults = scene.findings.filter((finding) => finding.legality !== "legal");
      const flagged = new Set(faults.flatMap((finding) => [finding.subject, finding.leg ?? ""]));
      const look = { resource, now, flagged, locked: scene.locked, search };
      return { rows, whole, opening, disruptions, look };
    },
  );

  /**
   * @param {Scene} scene
   * @param {number} now
   * @param {Additions} [additions]
   */
  view(scene, now, { tools, footer, actions, rowActions, move, toNow = () => this.goTo(now) } = {}) {
    const viewport = this.#viewport;
    const minute = Math.floor(now / MINUTE) * MINUTE;
    const content = this.#content(scene, this.#resource, this.#search, minute);
    viewport.show(content, move);
    const { rows } = content;
    const leg = viewport.cursor?.leg;
    const flight = leg && this.#flights(scene.timeline, scene.legs).find((flight) => flight.leg === leg);
    const row = rows.find(({ name }) => name === viewport.cursor?.row);
    const ofRow = row && rowActions?.(row.name, this.#resource);
    const putAway = changing(() => viewport.letGo());
    const away = button(icon("cross"), putAway, { key: "away", "aria-label": "Close the details" });
    const none = this.#search ? "Nothing matches the search." : `This network holds no ${this.#resource}.`;
    return h(
      "section.chart",
      { "aria-label": "Chart" },
      h(
        "div.tools",
        {},
        tools,
        this.#finders(),
        h("small.tally", {}, `${figure(rows.filter((row) => row.weight).length)} of ${figure(rows.length)} affected`),
        button("Now", toNow, { "aria-keyshortcuts": "." }),
        button("−", () => viewport.zoomBy(1 / ZOOM_STEP), { "aria-label": "Zoom out", "aria-keyshortcuts": "-" }),
        button("+", () => viewport.zoomBy(ZOOM_STEP), { "aria-label": "Zoom in", "aria-keyshortcuts": "+ =" }),
      ),
      viewport.element,
      !rows.length && h("p.no-rows", {}, none),
      h(
        "footer",
        { class: flight || footer || ofRow ? "pinned" : null },
        row?.remarks && h("p.row-remark", {}, icon("note"), ` ${row.name}: ${row.remarks}`),
        flight && flightDetails(flight, scene, [actions?.(flight), ofRow], away),
        !flight && row && ofRow && rowDetails(row, [ofRow, away]),
        !flight && !ofRow && keyOf(this.#resource, Boolean(move)),
        footer,
      ),
    );
  }

  get hasFlightInHand() {
    return this.#viewport.hasFlightInHand;
  }

  /** @param {number} time */
  goTo(time) {
    this.#viewport.goTo(time);
  }

  /**
   * Puts the cursor on a flight, or on a row, and brings it into view at the next drawing.
   * @param {Resource} resource
   * @param {string} row
   * @param {string} [leg]
   */
  choose(resource, row, leg) {
    [this.#resource, this.#search] = [resource, ""];
    this.#viewport.choose({ row, leg });
  }

  /**
   * Takes the cursor to wherever a flight is at the next drawing.
   * @param {string} leg
   */
  follow(leg) {
    this.#viewport.choose({ row: this.#viewport.cursor?.row ?? "", leg });
  }

  #finders() {
    const ofCrew = this.#resource === "crew";
    /** @type {[Resource, string, string?][]} */
    const resources = [
      ["aircraft", "Aircraft", ofCrew ? "v" : undefined],
      ["crew", "Crew", ofCrew ? undefined : "v"],
    ];
    const choose = changing((/** @type {Resource} */ resource) => {
      this.#resource = resource;
    });
    return [
      choice("Rows", resources, this.#resource, choose),
      h("input", {
        type: "search",
        placeholder: ofCrew ? "Crew, flight or airport" : "Tail, flight or airport",
        "aria-label": "Search the chart",
        "aria-keyshortcuts": "/",
        value: this.#search,
        oninput: changing((/** @type {Event} */ event) => {
          this.#search = typed(event);
        }),
      }),
    ];
  }
}
