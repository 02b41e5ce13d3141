// What the chart's marks mean.

import { h } from "../core/dom.js";
import { icon } from "../core/icons.js";

/** @import {Child} from "../core/dom.js" */

/** @type {(selector: string, sign: Child, meaning: string) => Child} */
const entry = (selector, sign, meaning) => h("li", {}, h(selector, { "aria-hidden": true }, sign), meaning);

const OWN = {
  aircraft: [
    entry("span.bar.recrewed", icon("person"), "crew changed"),
    entry("span.block.maintenance", "", "maintenance"),
  ],
  crew: [
    entry("span.bar.rides", "pax", "positioning"),
    entry("span.block.ride", "", "ride or hotel"),
    entry("span.block.duty", "", "rostered duty"),
    entry("span.block.standby", "", "standby"),
    entry("span.block.call", "", "new report time"),
  ],
};

/**
 * @param {import("./rows.js").Resource} resource
 * @param {boolean} movable
 */
export const keyOf = (resource, movable) =>
  h(
    "ul.key",
    { "aria-label": "Key" },
    entry("span.ghost", "", "as scheduled"),
    entry("span.bar.late", h("b", {}, "+30"), "minutes late"),
    entry("span.bar.joined", icon("swap"), "swapped in"),
    entry("span.bar.cancelled", icon("cross"), "cancelled"),
    entry("span.bar.diverted", h("b", {}, "→"), "diverted"),
    entry("span.bar.extra", "Ferry", "added"),
    OWN[resource],
    entry("span.block.outage", "", "out or closed"),
    entry("span.flag", icon("warning"), "breach, consent or no aircraft"),
    entry("span", icon("lock"), "constrained"),
    movable && h("li", {}, h("b", {}, "Drag a flight to move it, or hold Shift and use the arrows.")),
  );
