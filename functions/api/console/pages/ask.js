// A conversation about the operation, the rules and the airline's documents.

import { answerOf } from "../ask/answer.js";
import { Conversation, sessions } from "../ask/conversation.js";
import { showSchema } from "../ask/schema.js";
import { ageOf } from "../core/clock.js";
import { openDialog } from "../core/dialog.js";
import { h } from "../core/dom.js";
import { Draft } from "../core/drafts.js";
import { HIGHEST_TIER } from "../core/effort.js";
import { button, choice, facts, failure, sendOnEnter, typed } from "../core/parts.js";
import { changing, redraw } from "../core/screen.js";
import { recall, remember } from "../core/session.js";
import { counted } from "../core/words.js";

const EXAMPLES = [
  "Which crews are within 60 minutes of their limit?",
  "Top 5 routes by passengers today",
  "How many flights per hour today?",
  "How much do we reimburse for a hotel room?",
];
/** @type {["question" | "sql", string][]} */
const FORMS = [
  ["question", "Words"],
  ["sql", "SQL"],
];

/** @type {Conversation | undefined} */
let current;
/** @type {"question" | "sql"} */
let form = recall("form") === "sql" ? "sql" : "question";
const draft = new Draft("Question", "ask");

const focusBox = () => document.getElementById("question")?.focus();

/** @param {string} name Empty for a new one */
function turnTo(name) {
  current = new Conversation(name);
  redraw();
  return current;
}

export function askPage() {
  const conversation = current ?? turnTo(recall("conversation"));
  const { name, answers, pending, loading, error } = conversation;
  if (name !== recall("conversation")) remember("conversation", name);
  const exchanges = answers.map((answer, index) =>
    exchange(answer.question_id, answer.asked, [
      answerOf(answer),
      index === answers.length - 1 && !pending && deeper(conversation, answer),
    ]),
  );
  return h(
    "article.case.ask",
    {},
    header(conversation),
    h(
      "div.scroll",
      {},
      loading ? h("p.blank", {}, "Loading…") : !answers.length && !pending && opening(conversation),
      h("ol.exchanges", {}, exchanges, pending && exchange("pending", pending, h("p.faint", {}, "Looking it up…"))),
    ),
    failure(error),
    box(conversation),
  );
}

/** @type {(key: string, asked: string, answer: import("../core/dom.js").Child) => import("../core/dom.js").Child} */
const exchange = (key, asked, answer) => h("li.panel", { key }, h("h2", { dir: "auto" }, asked), answer);

/**
 * @param {Conversation} conversation
 * @param {Answer} answer
 */
function deeper(conversation, { route, tier, asked }) {
  const again = () => conversation.put({ question: asked, routing: { tier: HIGHEST_TIER } });
  return (
    route === "knowledge" &&
    tier !== HIGHEST_TIER &&
    h(
      "p.buttons",
      {},
      button(`Search in tier ${HIGHEST_TIER}`, again),
      h("small", {}, "Several searches, weighed by authority and date."),
    )
  );
}

/** @param {Conversation} conversation */
function header(conversation) {
  const { name } = conversation;
  const all = sessions.every(60) ?? [];
  const options = all.map(({ session, asked, turns, updated_at }) =>
    h("option", { key: session, value: session }, `${asked} (${counted(turns, "question")}, ${ageOf(updated_at)} ago)`),
  );
  const history = {
    "aria-label": "History",
    value: all.some(({ session }) => session === name) ? name : "",
    onchange: (/** @type {Event} */ event) => turnTo(typed(event)),
  };
  const afresh = () => {
    turnTo("");
    focusBox();
  };
  return h(
    "header.case-head",
    {},
    h("h1", {}, "Ask"),
    h(
      "div.buttons",
      {},
      all.length > 0 && h("select", history, h("option", { value: "", disabled: true }, "History"), options),
      name && [
        button("New conversation", afresh, { "aria-keyshortcuts": "n" }),
        button("Clear", () => clear(conversation)),
      ],
      button("What the data holds", showSchema),
    ),
    facts(["A question changes nothing", sessions.error && `The history cannot be read. ${sessions.error}`]),
  );
}

/** @param {Conversation} conversation */
function clear(conversation) {
  openDialog({
    title: "Clear this conversation",
    body: h("p", {}, "It leaves your history, and no later question follows on from it."),
    submit: { label: "Clear it", run: () => conversation.clear().then(() => turnTo("")) },
  });
}

/** @param {Conversation} conversation */
function opening(conversation) {
  /** @param {string} question */
  const example = (question) =>
    button(question, () => {
      void conversation.put({ question });
      focusBox();
    });
  return h(
    "div.blank",
    {},
    h(
      "p",
      {},
      "Ask about flights, crews, passengers, cases and costs, or about the rules and the airline's documents.",
    ),
    h("div.examples", {}, EXAMPLES.map(example)),
  );
}

/** @param {Conversation} conversation */
function box(conversation) {
  /** @param {SubmitEvent} event */
  async function onsubmit(event) {
    event.preventDefault();
    const sent = draft.text.trim();
    if (!sent || conversation.pending) return;
    draft.drop();
    // Words that got no answer come back, unless the next have been begun.
    if (!(await conversation.put({ [form]: sent }))) draft.text ||= sent;
  }
  const last = conversation.answers.at(-1);
  const asksBack = last?.status === "needs_clarification" && !last.gave_up;
  const prompt = asksBack ? "Your answer to that" : last ? "A follow-up, such as: and tomorrow?" : "Your question";
  const choose = changing((/** @type {typeof form} */ chosen) => {
    form = chosen;
    remember("form", form);
    focusBox();
  });
  return h(
    "form.composer",
    { onsubmit },
    h("textarea", {
      id: "question",
      class: form,
      rows: 1,
      required: true,
      spellcheck: String(form !== "sql"),
      placeholder: form === "sql" ? "One SELECT statement" : prompt,
      ...draft.box,
      onkeydown: sendOnEnter,
      "aria-label": "Your question",
      "aria-keyshortcuts": "e /",
    }),
    choice("Ask in", FORMS, form, choose),
    h("button.primary", { "aria-disabled": Boolean(conversation.pending) }, "Ask"),
  );
}
