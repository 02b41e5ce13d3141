// The quality of the answers to questions, and what took from it.

import { h } from "../core/dom.js";
import { facts, panel, terms } from "../core/parts.js";
import { counted, figure, titled } from "../core/words.js";

/** @param {NonNullable<Stats["quality"]>} figures */
export function quality({ answers, mean, low, asked_back, flaws }) {
  return panel("Quality of answers", [
    facts([
      typeof mean === "number" && `Mean ${mean.toFixed(2)} over ${counted(answers, "answer")}`,
      `${figure(low)} under 0.7`,
      `${figure(asked_back)} asked back`,
    ]),
    flaws.length > 0 && terms(flaws.map(({ flaw, answers }) => [titled(flaw), counted(answers, "answer")])),
    h("small", {}, "A score falls with each sign of doubt in how the answer was reached. It is no measured accuracy."),
  ]);
}
