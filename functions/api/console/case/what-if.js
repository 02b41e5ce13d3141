// The dialog in which constraints are typed.

import { givenInWords, isAll, names } from "../chart/constraints.js";
import { flightsOf } from "../chart/flights.js";
import { isOvertaken } from "../core/api.js";
import { openDialog } from "../core/dialog.js";
import { h } from "../core/dom.js";
import { flightOf } from "../core/words.js";
import { legsShown } from "./chart.js";
import { readNetwork } from "./desk.js";
import { asDrawn, draftOf, toCheck } from "./draft.js";
import { BANS } from "./flight-actions.js";
import { sendWhatIf } from "./own-plan.js";
import { Boxes, slipsIn, wordsIn } from "./slips.js";

/** @import {Flight} from "../chart/flights.js" */
/** @import {Desk} from "./desk.js" */

/**
 * The flight that a name means. With no date, it is the next of that number.
 * @param {string} name
 * @param {Flight[]} flights
 */
function meant(name, flights) {
  const named = flights.filter(({ leg }) => names(name, leg));
  const open = named.filter(({ settled }) => !settled).sort((one, other) => one.start - other.start);
  if (!named.length) return { slip: `The chart has no flight ${name}.` };
  if (!open[0]) return { slip: `${name} has left or is cancelled, so no plan can change it.` };
  const sameDay = open.filter(({ leg }) => leg.split("/")[1] === open[0]?.leg.split("/")[1]);
  if (sameDay.length > 1)
    return { slip: `${name} has several legs. Write ${sameDay.map(({ leg }) => leg).join(" or ")}.` };
  return { flight: open[0] };
}

/**
 * What the boxes ask for, and their slips.
 * @param {(name: string) => string} value
 * @param {Flight[]} flights As the chart draws them
 */
function read(value, flights) {
  /** @type {[string, string][]} */
  const slips = [];
  /** @type {(box: string, name: string) => Flight[]} */
  const find = (box, name) => {
    const { flight, slip } = meant(name, flights);
    if (slip) slips.push([box, slip]);
    return flight ? [flight] : [];
  };
  const locked = new Set(wordsIn(value("finish")).flatMap((name) => find("finish", name)));
  // A name with its date may lie beyond the chart's hours, and the service checks it.
  const [no_swap, no_cancel] = BANS.map(([ban]) =>
    wordsIn(value(ban)).flatMap((name) =>
      isAll(name) || name.includes("/") ? name : find(ban, name).map(({ leg }) => leg),
    ),
  );
  return { slips, locks: [...locked].map(asDrawn), no_swap, no_cancel };
}

/**
 * @param {Desk} desk
 * @param {Case} result
 */
export function openWhatIf(desk, result) {
  const [draft, legs, boxes] = [draftOf(result), legsShown(desk, result), new Boxes()];
  const { plan, lock = [], finish = [], why_not } = toCheck(draft);
  /** @type {(name: string, text: string) => import("../core/dom.js").View} */
  const kept = (name, text) => h("label", {}, h("input", { name, type: "checkbox", checked: true }), ` ${text}`);

  /**
   * @param {(name: string) => string} value
   * @param {Case} [seen]
   */
  async function run(value, seen = result) {
    const { slips, locks, ...bans } = read(value, flightsOf(await readNetwork(result), legs));
    boxes.refuse(slips);
    /** @param {OwnLeg} given */
    const isReplaced = (given) => locks.some(({ leg }) => names(given.leg, leg));
    const whatIf = {
      ...{ ...bans, why_not, plan: value("own") ? plan : undefined },
      lock: lock.filter((leg, index) => value(`waits-${index}`) && !isReplaced({ leg })),
      finish: [...finish.filter((given, index) => value(`given-${index}`) && !isReplaced(given)), ...locks],
    };
    await sendWhatIf(desk, seen, draft, whatIf).catch((error) => {
      boxes.refuse(slipsIn(error, whatIf));
      throw error;
    });
  }

  const example = flightOf(result.baseline?.legs[0]?.leg ?? "ZZ412");
  openDialog({
    title: "What if",
    body: [
      h("p", {}, `Name flights like ${example}, or choose them on the chart. Empty a box to lift its constraints.`),
      boxes.field("Lock", { name: "finish" }, "Keeps the time and the aircraft that it has in the plan on screen."),
      finish.map((given, index) => kept(`given-${index}`, `${flightOf(given.leg)} stays ${givenInWords(given)}`)),
      lock.map((leg, index) => kept(`waits-${index}`, `${flightOf(leg)} stays locked as if you wait`)),
      BANS.map(([name, label, meaning]) =>
        boxes.field(label, { name, value: (draft[name] ?? []).join(" ") }, `${meaning} Write all for every flight.`),
      ),
      plan && kept("own", "Check and price my own plan"),
    ],
    submit: { label: "Solve", run },
    // Its boxes are not kept as a draft, so the way on is in the dialog.
    remedy: (error) =>
      isOvertaken(error)
        ? { label: "Solve the changed case with this", run: (value) => run(value, desk.latest) }
        : undefined,
  });
}
