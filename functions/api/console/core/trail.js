// An audit trail, of a case or a ticket. It opens on what people did; the service's own steps are a choice away.

import { stampOf } from "./clock.js";
import { h } from "./dom.js";
import { choice, table, typed } from "./parts.js";
import { changing } from "./screen.js";
import { money, spaced, titled } from "./words.js";

/** @typedef {"people" | "service" | "agents" | "models"} Source */

/** Left out of an event's one line, and shown when it is opened. */
const INCIDENTAL = ["agent", "checked_on", "confidence", "ended_at", "id", "round", "seconds", "started_at"];
const AGENTS_STEPS = ["task", "context_handoff", "findings"];
/** What only a person does, or a system that reports in their place. */
const ACTS = [
  ...["reported", "news", "clarified", "revised", "approved", "approved_in_part", "approval_refused", "undone"],
  ...["rejected", "withdrawn", "decided_outside", "erased", "ticket"],
];

/** @type {[Source | "all", string][]} */
const SOURCES = [
  ["people", "People"],
  ["service", "The service"],
  ["agents", "Agents"],
  ["models", "Models"],
  ["all", "All"],
];

/**
 * @param {AuditEvent} event
 * @returns {Source}
 */
function sourceOf({ kind, who }) {
  if (kind === "model_call") return "models";
  if (AGENTS_STEPS.includes(kind)) return "agents";
  return ACTS.includes(kind) && who !== "coordinator" ? "people" : "service";
}

export class TrailFilter {
  /** @type {Source | "all"} */
  source = "people";
  words = "";

  /** @param {AuditEvent[] | undefined} events */
  view(events) {
    if (!events) return null;
    const words = this.words.trim().toLowerCase();
    const found = words
      ? events.filter((event) => spaced(JSON.stringify(event)).toLowerCase().includes(spaced(words)))
      : events;
    const bySource = Map.groupBy(found, sourceOf);
    /** @param {Source | "all"} source */
    const from = (source) => (source === "all" ? found : (bySource.get(source) ?? []));
    const sources = choice(
      "Whose acts",
      SOURCES.map(([source, name]) => [source, `${name} (${from(source).length})`]),
      this.source,
      changing((source) => {
        this.source = source;
      }),
    );
    const oninput = changing((/** @type {Event} */ event) => {
      this.words = typed(event);
    });
    const label = "Search the trail";
    const box = h("input", { type: "search", "aria-label": label, placeholder: label, value: this.words, oninput });
    return h("div.trail", {}, h("div.buttons", {}, sources, box), rowsOf(from(this.source)));
  }
}

/** @param {AuditEvent[]} events */
function rowsOf(events) {
  // Only a case has revisions.
  const numbered = events.some((event) => event.revision);
  const headings = [...(numbered ? ["No.", "Rev."] : []), "When", "Who", "What", "Details"];
  const rows = events.map((event) => [
    ...(numbered ? [event.number, event.revision] : []),
    stampOf(event.at),
    event.who,
    titled(event.kind),
    details(event),
  ]);
  return table(headings, rows, "Nothing of that kind is recorded.");
}

/** @type {WeakMap<AuditEvent, import("./dom.js").Child>} */
const written = new WeakMap();

/**
 * A trail can have thousands of events, and is drawn every second.
 * @param {AuditEvent} event
 */
function details(event) {
  if (!written.has(event)) {
    const gist = gistOf(event.details ?? {});
    const whole = h("pre", {}, JSON.stringify(event.details, null, 2));
    written.set(event, gist && h("details", {}, h("summary", {}, gist), whole));
  }
  return written.get(event);
}

/** @param {object} details */
function gistOf(details) {
  const entries = Object.entries(details);
  const plain = entries
    .flatMap(([name, value]) => (name === "event" ? Object.entries(value ?? {}) : [[name, value]]))
    .map(([name, value]) => [
      name,
      name === "cost" && value?.currency ? money(value) : name === "done" ? value.join("; ") : value,
    ])
    .filter(([name, value]) => typeof value !== "object" && !INCIDENTAL.includes(name));
  const gist = plain.map(([name, value]) => `${spaced(name)}: ${value}`).join(" · ");
  return gist || entries.map(([name]) => spaced(name)).join(", ");
}
