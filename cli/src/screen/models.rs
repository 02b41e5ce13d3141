//! What models added to a recovery, always marked as theirs, and what they cost.

use model::time::Time;
use recovery::agents::AgentStatus;
use recovery::arbitration::Decision;
use skymarshal_shared::Usage;
use text::words::count;

use super::page::Page;

const MOST_TIGHTENINGS: usize = 7;

pub(super) fn tightenings(page: &mut Page, decision: &Decision, now: Time) {
    if !decision.tightenings.is_empty() {
        page.heading("TIGHTENED, on a model's reading");
        page.some("  ", decision.tightenings.iter().map(|tightening| tightening.describe(now)), MOST_TIGHTENINGS);
    }
}

pub(super) fn brief(page: &mut Page, decision: &Decision) {
    if let Some(brief) = &decision.brief {
        page.heading("BRIEF, by a model");
        page.line("  ", brief);
    }
}

/// Why the first degraded agent was. The rest mostly share its cause.
pub(super) fn failure(page: &mut Page, decision: &Decision) {
    let degraded = decision.agents.iter().filter(|view| view.attempt.status == AgentStatus::Degraded);
    degraded.filter_map(|view| view.attempt.error.as_ref()).take(1).for_each(|why| page.line("Model: ", why));
}

pub(super) fn spent(usage: &Usage) -> String {
    if usage.calls.is_empty() {
        return "no model used".to_owned();
    }
    let failed = usage.calls.iter().filter(|made| made.failure.is_some()).count();
    let parts = [
        Some(count(usage.calls.len(), "model call")),
        (failed > 0).then(|| format!("{failed} failed")),
        (usage.fallbacks > 0).then(|| count(usage.fallbacks, "fallback")),
        Some(format!("{}, USD {:.4}", count(usage.tokens.total(), "token"), usage.micro_dollars as f64 / 1e6)),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}
