//! Why a request got its tier, and what it took.

use text::words::{count, dollars};
use tiers::measures::Effort;

use super::page::Page;

pub fn effort(effort: &Effort) -> String {
    let (mut page, Effort { tier, seconds, micro_dollars, .. }) = (Page::default(), effort);
    let cache = if effort.cache.is_hit() { ", from the cache" } else { "" };
    let cost = if *micro_dollars > 0 { dollars(*micro_dollars) } else { "no cost".to_owned() };
    remarks(&mut page, effort);
    page.line("", format!("Tier {tier}, {seconds:.3} s, {cost}{cache}."));
    page.0
}

pub(super) fn remarks(
    page: &mut Page,
    Effort { route, escalations, budget, model_fault, model_fallbacks, .. }: &Effort,
) {
    let reasons = if route.reasons.is_empty() { &route.classification.reasons } else { &route.reasons };
    let basis = match route.estimate.outcomes {
        0 => "Assumed".to_owned(),
        outcomes => format!("Estimated from {}", count(outcomes, "request")),
    };
    let price =
        Some(route.estimate.micro_dollars).filter(|price| *price > 0).map(|price| format!(" and {}", dollars(price)));
    let estimate = format!("{basis}: {} s{}", route.estimate.seconds, price.unwrap_or_default());
    page.line("Routed: ", format!("{}. {estimate}.", reasons.join("; ")));
    for step in escalations {
        let (cause, added) = (step.cause.word().replace('_', " "), dollars(step.added_micro_dollars));
        page.line("Raised: ", format!("from tier {} on {cause}, which added {added}.", step.from));
    }
    route.unmet.iter().for_each(|unmet| page.line("Limits: ", unmet));
    budget.iter().for_each(|why| page.line("Budget: ", format!("{why}.")));
    model_fault.iter().for_each(|why| page.line("Model: ", format!("{why}.")));
    model_fallbacks.iter().for_each(|line| page.line("Fallback: ", format!("{line}.")));
}
