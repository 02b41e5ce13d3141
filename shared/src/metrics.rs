//! CloudWatch's embedded metrics: lines of the log from which it makes figures, with no call and no permission.

use std::io::Write;
use std::sync::LazyLock;

use jiff::Timestamp;
use serde_json::{Value, json};
use tiers::measures::{Quality, Sample};

/// The template sets it. Without it, standard output is the user's.
static STACK: LazyLock<Option<String>> = LazyLock::new(|| std::env::var("SKYMARSHAL_STACK").ok());

const BY_TIER: &[&[&str]] = &[&["Stack"], &["Stack", "Tier"], &["Stack", "Kind", "Tier"]];

fn emit(dimensions: &[&[&str]], mut line: Value, metrics: &[(&str, f64)]) {
    let Some(stack) = STACK.as_ref() else { return };
    let unit = |name: &str| if name.ends_with("Seconds") { "Seconds" } else { "Count" };
    let described = Vec::from_iter(metrics.iter().map(|(name, _)| json!({ "Name": name, "Unit": unit(name) })));
    line["_aws"] = json!({
        "Timestamp": Timestamp::now().as_millisecond(),
        "CloudWatchMetrics": [{ "Namespace": "SkyMarshal", "Dimensions": dimensions, "Metrics": described }],
    });
    line["Stack"] = json!(stack);
    metrics.iter().for_each(|(name, value)| line[name] = json!(value));
    // A metric is not worth failing a request for.
    writeln!(std::io::stdout(), "{line}").ok();
}

fn tier_of(sample: &Sample) -> Value {
    json!({ "Kind": sample.kind, "Tier": sample.tier.to_string() })
}

pub(crate) fn request(sample: &Sample) {
    let metrics = [
        ("Requests", 1.0),
        ("Seconds", sample.seconds),
        ("MicroDollars", sample.micro_dollars as f64),
        ("CacheHits", sample.cache.is_hit().into()),
        ("Escalations", sample.escalated.into()),
        ("Fallbacks", sample.work.iter().map(|work| work.fallbacks as f64).sum()),
        ("Throttled", sample.work.iter().map(|work| work.throttled as f64).sum()),
        ("MissedTargets", sample.missed_target.into()),
        ("Unserved", (!sample.served).into()),
        ("OverBudget", sample.over_budget.into()),
    ];
    emit(BY_TIER, tier_of(sample), &metrics);
    if let Some(score) = sample.quality.as_ref().and_then(Quality::counted) {
        emit(&[&["Stack"]], json!({}), &[("AnswerQuality", score)]);
    }
    for work in &sample.work {
        let metrics = [
            ("Seconds", work.seconds),
            ("MicroDollars", work.micro_dollars as f64),
            ("Fallbacks", work.fallbacks as f64),
            ("Throttled", work.throttled as f64),
            ("Failures", work.failed.into()),
        ];
        emit(&[&["Stack", "Agent"]], json!({ "Agent": work.agent }), &metrics);
    }
}

pub(crate) fn decision(sample: &Sample, took_the_first: bool) {
    emit(BY_TIER, tier_of(sample), &[("Decisions", 1.0), ("FirstOptionApproved", took_the_first.into())]);
}

pub(crate) fn budget_alert() {
    emit(&[&["Stack"]], json!({}), &[("BudgetAlerts", 1.0)]);
}
