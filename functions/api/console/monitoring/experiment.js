// Two routing policies side by side.

import { ask } from "../core/api.js";
import { openDialog } from "../core/dialog.js";
import { h } from "../core/dom.js";
import { button, notice, panel, table } from "../core/parts.js";
import { tracks } from "../core/plots.js";
import { announce } from "../core/screen.js";
import { may } from "../core/session.js";
import { dollars, duration, figure, percent, titled } from "../core/words.js";

/** @import {Feed} from "../core/feed.js" */
/** @import {Format} from "../core/plots.js" */

/** @type {Record<Trial["experiment"]["metric"], Format>} */
const FORMATS = { cost: (value) => dollars(value * 1e6), seconds: duration, accuracy: percent };

/** @param {Policy} policy */
const policyOf = ({ prefer, least_confidence }) =>
  `prefer ${prefer}, and go a tier higher under ${percent(least_confidence)} confidence`;

/**
 * @param {Stats["experiment"]} trial
 * @param {Feed<Stats>} feed
 */
export function experiment(trial, feed) {
  if (!trial) return panel("Experiment", h("p.faint", {}, "None is running. An admin starts one in the controls."));
  const { experiment, difference, verdict, winner } = trial;
  const format = FORMATS[experiment.metric];
  /** @type {(name: string, mean?: Interval | null) => Parameters<typeof tracks>[1][number]} */
  const row = (name, mean) => ({
    name,
    marks: mean
      ? [
          ["line", mean.low, mean.high],
          ["dot", mean.value],
        ]
      : [],
    text: mean ? [format(mean.value), h("small", {}, ` (${format(mean.low)} to ${format(mean.high)})`)] : "Too few",
  });
  const rows = [
    row("Control", trial.control.mean),
    row("Challenger", trial.challenger.mean),
    row("Difference", difference),
  ];
  /** @type {Variant[]} */
  const variants = ["control", "challenger"];
  const sides = variants.map((side) => [
    titled(side),
    titled(experiment[side].prefer),
    percent(experiment[side].least_confidence),
    `${figure(trial[side].observations)} of ${figure(experiment.sample_size)}`,
  ]);
  const promotion = winner && may("admin") && button(`Promote the ${winner}`, () => promote(trial, winner, feed));
  return panel(
    "Experiment",
    h("q", {}, experiment.name),
    table(["Side", "Prefers", "Least confidence", "Outcomes"], sides, "", (column) => column > 1),
    (trial.control.mean || trial.challenger.mean) && [
      tracks("Means and their difference", rows, format),
      h(
        "small",
        {},
        `Mean ${experiment.metric} for each ${experiment.kind}, with 95% intervals. The difference is challenger less control.`,
      ),
    ],
    notice(winner ? "good" : "quiet", h("div.spread", {}, verdict, promotion)),
  );
}

/**
 * @param {Trial} trial
 * @param {Variant} winner
 * @param {Feed<Stats>} feed
 */
function promote({ experiment, verdict }, winner, feed) {
  openDialog({
    title: `Promote the ${winner}`,
    body: h("p", {}, `${verdict} This ends the experiment. Routing will then ${policyOf(experiment[winner])}.`),
    submit: {
      label: "Promote",
      async run() {
        await ask("controls/promote", {});
        announce(`The ${winner} is now the policy.`);
        feed.again();
      },
    },
  });
}
