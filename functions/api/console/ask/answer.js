// An answer: the direct words first, then the rows or passages that they rest on, then how it was obtained.

import { ask } from "../core/api.js";
import { openDialog } from "../core/dialog.js";
import { h } from "../core/dom.js";
import { effortGist, effortNotices, effortView } from "../core/effort.js";
import { everythingIsStale } from "../core/feed.js";
import { badge, bullets, button, notice, terms } from "../core/parts.js";
import { passage } from "../core/passages.js";
import { may } from "../core/session.js";
import { spaced, titled } from "../core/words.js";
import { newTicket } from "../tickets/decisions.js";
import { chartOf, rowsOf } from "./rows.js";

/** @import {Child} from "../core/dom.js" */

/** @type {WeakMap<Answer, Child>} */
const views = new WeakMap();

/**
 * An answer never changes, and may hold a thousand rows, so its view is made once.
 * @param {Answer} answer
 */
export function answerOf(answer) {
  if (!views.has(answer)) views.set(answer, view(answer));
  return views.get(answer);
}

/** @param {Answer} answer */
function view(answer) {
  const { status, summary, findings, notes, suggestion, knowledge, effort } = answer;
  const asksBack = status === "needs_clarification" && !answer.gave_up;
  return h(
    "div.answered",
    {},
    h("p.direct", {}, (asksBack || status === "failed") && [badge(asksBack ? status : "error"), " "], answer.answer),
    handOver(answer) || (suggestion && !answer.answer.includes(suggestion) && h("p", {}, suggestion)),
    summary && h("p", {}, h("b", {}, "In a model's words: "), summary),
    knowledge ? sourcesOf(knowledge) : [bullets(findings), chartOf(answer), rowsOf(answer)],
    notes.length > 0 && notice("quiet", notes.join(" ")),
    effortNotices(effort),
    working(answer),
  );
}

/** @param {Found} found */
function sourcesOf({ passages, citations, conflicts, worded_by_model, searched_by, in_force_on }) {
  const cited = passages.map((hit, index) =>
    passage(hit, {
      number: index + 1,
      quotes: citations.filter((citation) => citation.passage === hit.id).map(({ quote }) => quote),
      overruled: conflicts.some(({ over }) => over === hit.id),
    }),
  );
  const wording = worded_by_model ? " A model worded the answer from these passages." : "";
  return [
    conflicts.map(({ text }) => notice("caution", h("b", {}, "The sources conflict. "), text)),
    cited.length > 0 && h("div", { role: "group", "aria-label": "Passages" }, cited),
    h("small", {}, `Searched by ${spaced(searched_by)}, in what was in force on ${in_force_on}.${wording}`),
  ];
}

/** @param {NonNullable<Answer["quality"]>} quality */
const flawsOf = ({ flaws }) => (flaws.length > 0 ? `: ${flaws.map(spaced).join(", ")}` : "");

/** @param {Answer} answer */
function working({ status, how, period, quality, knowledge, sql, parameters, effort, steps }) {
  /** @type {(name: string, ...content: Child[]) => Child} */
  const part = (name, ...content) => h("details.more", { key: name }, h("summary", {}, name), content);
  const agents = steps.map(({ agent, finding }) => `${titled(agent)}: ${spaced(finding ?? "no answer")}`).join(" · ");
  return [
    how && !knowledge && h("small", {}, how, period && ` When: ${period}`),
    status === "answered" && quality && h("small", {}, ` Quality ${quality.score.toFixed(2)}${flawsOf(quality)}.`),
    h(
      "div.workings",
      {},
      sql &&
        part(
          "SQL",
          h("pre.letter", {}, sql),
          terms(parameters.map((value, index) => [`?${index + 1}`, JSON.stringify(value)])),
        ),
      effort && part(effortGist(effort), effortView(effort), h("small", {}, agents)),
    ),
  ];
}

/**
 * A question changes nothing. Words that belong elsewhere go there only when a person says so.
 * @param {Answer} answer
 */
function handOver(answer) {
  if (answer.route !== "recovery" && answer.route !== "desk") return null;
  if (!may("reporter")) return h("p", {}, "Someone with the role reporter can pass it on.");
  const onward =
    answer.route === "desk"
      ? button("Pass it to the desk", () => newTicket(answer.asked, answer.question_id))
      : button("Report it", () => report(answer));
  return h("p", {}, onward);
}

/** @param {Answer} answer */
function report({ asked, question_id }) {
  openDialog({
    title: "Report a disruption",
    body: [h("p.letter", {}, asked), h("small", {}, "This opens a case. No flight changes until a plan is approved.")],
    submit: {
      label: "Open a case",
      async run() {
        /** @type {{case_id: string}} */
        const { case_id } = await ask("disruptions", { id: question_id, report: asked });
        location.hash = `#/cases/${case_id}`;
        everythingIsStale();
      },
    },
  });
}
