// What each agent said of waiting, what it said of the plans, and what changed in between.

import { h } from "../core/dom.js";
import { memo } from "../core/memo.js";
import { badge, bullets, table } from "../core/parts.js";
import { counted, planName, titled } from "../core/words.js";
import { findingList } from "./findings.js";

const SAFETY = ["crew_compliance", "maintenance", "regulatory"];

/**
 * @param {import("./desk.js").Desk} desk
 * @param {Case} result
 */
export const agentsTab = (desk, result) => panel(result, desk.shownPlan(result) ?? result.baseline);

const panel = memo((/** @type {Case} */ result, /** @type {Case["baseline"]} */ plan) => {
  const agents = [...Map.groupBy(result.agents, (run) => run.agent)];
  const conflicts = result.conflicts.map(({ between, over, settled }) => [
    between.map(titled).join(" and "),
    over,
    settled,
  ]);
  const omitted = plan?.findings_omitted;
  return h(
    "div.panel",
    { key: "agents" },
    agents.map(([agent, runs]) => agentSection(agent, runs, plan)),
    omitted ? h("p.faint", {}, `The result leaves out ${counted(omitted, "lesser finding")} of this plan.`) : null,
    h("h2", {}, "Conflicts"),
    table(["Between", "Over", "Settled"], conflicts, "The agents did not disagree."),
    result.warnings.length > 0 && [h("h2", {}, "Away from this disruption"), findingList(result.warnings, true)],
    result.versions && h("p.faint", {}, `Rules ${result.versions.rules}, prices ${result.versions.prices}.`),
  );
});

/**
 * @param {string} agent
 * @param {AgentRun[]} runs
 * @param {Case["baseline"]} plan
 */
function agentSection(agent, runs, plan) {
  const binding = SAFETY.includes(agent);
  const [first, last] = [runs.find((run) => run.phase === 1), runs.findLast((run) => run.phase === 2)];
  const findings = plan?.findings.filter((finding) => finding.agent === agent) ?? [];
  return h(
    "section.agent",
    { key: agent, "aria-label": titled(agent) },
    h("header", {}, h("h2", {}, titled(agent)), h("small", {}, binding ? "Safety: binds" : "Business: advises")),
    phase("Phase 1, on waiting", first),
    phase(`Phase 2, on the plans${last && last.round > 1 ? `, round ${last.round}` : ""}`, last),
    h("div", {}, h("h3.heading", {}, "What changed"), change(first, last)),
    plan &&
      findings.length > 0 &&
      h(
        "div.of-plan",
        { key: plan.id },
        h("h3.heading", {}, `Findings: ${planName(plan)}`),
        findingList(findings, binding),
      ),
  );
}

/**
 * @param {string} title
 * @param {AgentRun | undefined} run
 */
function phase(title, run) {
  const said = run && [
    h("p", {}, run.status !== "ok" && [badge(run.status), " "], run.recommendation ?? "It gave no answer."),
    run.comment && h("p", {}, h("b", {}, "Its model: "), run.comment),
    run.prefers && h("p", {}, h("b", {}, "Its model would take "), run.prefers),
    run.constraints.length > 0 &&
      h("details", {}, h("summary", {}, "Constraints and wishes"), bullets(run.constraints)),
    h("small", {}, `Confidence ${Math.round(run.confidence * 100)}% · ${run.seconds.toFixed(2)} s`),
  ];
  return h("div", {}, h("h3.heading", {}, title), said ?? h("p.faint", {}, "Not reached."));
}

/**
 * @param {AgentRun | undefined} first
 * @param {AgentRun | undefined} last
 */
function change(first, last) {
  if (!first || !last) return h("p.faint", {}, "Nothing to compare.");
  /** @type {(label: string, run: AgentRun, other: AgentRun) => import("../core/dom.js").Child} */
  const onlyIn = (label, run, other) => {
    const own = run.constraints.filter((constraint) => !other.constraints.includes(constraint));
    return own.length > 0 && h("details", { key: label }, h("summary", {}, `${own.length} ${label}`), bullets(own));
  };
  return [
    h("p", {}, last.stance && badge(last.stance), " ", last.stance_reason),
    onlyIn("new in phase 2", last, first),
    onlyIn("not repeated in phase 2", first, last),
  ];
}
