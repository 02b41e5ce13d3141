//! A recovery on one screen: what happened, what waiting brings, and the options.

use clap::builder::styling::Style;
use model::finding::{Finding, Legality};
use model::time::Time;
use recovery::arbitration::{Action, Decision, PlanView, Prospect};
use skymarshal_shared::Outcome;
use text::words::{count, list};

use super::findings::lines;
use super::forecast::likely;
use super::models;
use super::page::Page;
use crate::colour;

const MOST_ACTIONS: usize = 7;
const MOST_RECORDED: usize = 10;
const MOST_LINES: usize = 3;

pub fn recovery(Outcome { decision, tier, seconds, usage, reading, clarification, effort, .. }: &Outcome) -> String {
    let (mut page, tier) = (Page::default(), tier.unwrap_or(1));
    reading.iter().for_each(|reading| page.line("", reading.describe()));
    decision.notice.iter().for_each(|notice| page.heading(notice));
    for (place, line) in decision.question.iter().flat_map(|question| question.lines().enumerate()) {
        if place == 0 { page.heading(line) } else { page.line("  ", line) }
    }
    if let Some(asked) = clarification {
        asked.lettered().for_each(|(letter, choice)| page.line(&format!("  {letter}) "), &choice.label));
        asked.understood.iter().for_each(|disruption| page.line("  Understood: ", disruption));
    }
    if !decision.recorded.is_empty() {
        page.heading("FROM THE MESSAGES");
        page.some("  ", decision.recorded.iter().cloned(), MOST_RECORDED);
    }
    decision.ask_first.iter().for_each(|ask| page.heading_in(colour::DOUBTFUL, format!("ASK FIRST: {}", ask.text)));
    if let Some(now) = decision.now.filter(|_| decision.baseline.is_some()) {
        page.heading(format!("WHAT HAPPENED (now {now})"));
        page.some("  ", decision.disruptions.iter().map(|disruption| disruption.describe(now).to_string()), 5);
        page.some("  What if: ", decision.what_if.iter().cloned(), 5);
        models::tightenings(&mut page, decision, now);
        if let Some(baseline) = &decision.baseline {
            page.heading_in(style(baseline), format!("IF YOU WAIT: {}", verdict(baseline)));
            page.line("  ", impact(baseline));
            page.some("  ! ", breaches(baseline), MOST_LINES);
            likely(&mut page, baseline);
        }
        models::brief(&mut page, decision);
        decision.options.iter().chain(&decision.own_plan).for_each(|plan| option(&mut page, plan, now));
        for answer in &decision.why_not {
            page.heading(format!("WHY NOT {}", answer.subject));
            page.line("  ", &answer.text);
        }
    }
    decision.reason.iter().for_each(|reason| {
        page.heading(format!("{}: {reason}", decision.status.word().to_uppercase().replace('_', " ")))
    });
    if decision.baseline.is_some() {
        footnotes(&mut page, decision);
        let spent = models::spent(usage);
        effort.iter().for_each(|effort| super::effort::remarks(&mut page, effort));
        page.line("", format!("Tier {tier}, {seconds:.2} s, {spent}. --json gives everything, and --working the reasons and the arithmetic."));
    } else {
        // A model may have read a report that led to no plan.
        usage
            .calls
            .iter()
            .filter_map(|made| made.call.stand_in())
            .take(1)
            .for_each(|line| page.line("Fallback: ", format!("{line}.")));
    }
    page.0
}

fn style(plan: &PlanView) -> Style {
    match plan.legality {
        Legality::Legal => colour::GOOD,
        Legality::NeedsConsent => colour::DOUBTFUL,
        _ => colour::BAD,
    }
}

fn verdict(plan: &PlanView) -> String {
    let legality = match plan.legality {
        Legality::NeedsConsent => format!("needs the consent of {}", list(&plan.consents, 3)),
        Legality::Unknown => "legality unknown".into(),
        other => other.to_string(),
    };
    let mean = if plan.prospect.outcomes.is_empty() { "" } else { " expected" };
    format!("{legality}, {} {}{mean}", plan.cost.currency, plan.price().rounded())
}

fn impact(plan: &PlanView) -> String {
    let impact = plan.impact;
    let parts = [
        (
            impact.delayed_legs > 0,
            format!("{} late by {} min in all", count(impact.delayed_legs, "leg"), impact.delay_minutes),
        ),
        (impact.cancelled_legs > 0, format!("{} cancelled", count(impact.cancelled_legs, "leg"))),
        (impact.disturbed_passengers > 0, format!("{} disturbed", count(impact.disturbed_passengers, "passenger"))),
        (impact.missed_connections > 0, format!("{} miss a connection", impact.missed_connections)),
        (impact.stranded_passengers > 0, format!("{} stranded", impact.stranded_passengers)),
        (plan.cost.compensation > Default::default(), format!("{} in compensation", plan.cost.compensation.rounded())),
    ];
    let parts: Vec<String> = parts.into_iter().filter(|(applies, _)| *applies).map(|(_, words)| words).collect();
    if parts.is_empty() { "Every flight is on time.".into() } else { format!("{}.", parts.join(", ")) }
}

fn breaches(plan: &PlanView) -> Vec<String> {
    let mut breaches: Vec<&Finding> =
        plan.findings.iter().filter(|finding| finding.legality != Legality::Legal).collect();
    breaches.sort_by_key(|finding| std::cmp::Reverse(finding.legality));
    let what_if = plan.breaks_what_if.iter().map(|constraint| format!("Breaks the what-if: {constraint}"));
    lines(breaches).into_iter().chain(what_if).collect()
}

fn option(page: &mut Page, plan: &PlanView, now: Time) {
    let title = if plan.id == "own" { "YOUR PLAN".into() } else { format!("OPTION {}", plan.id) };
    page.heading_in(style(plan), format!("{title}: {}", verdict(plan)));
    page.line("  ", format!("{} {}", plan.reason, impact(plan)));
    ends(page, plan, now);
    let can_wait = |id: usize| plan.prospect.do_now.as_ref().is_some_and(|urgent| !urgent.contains(&id));
    let line = |action: &Action| {
        format!("{}{} [{}]", action.text, if can_wait(action.id) { ", which can wait" } else { "" }, action.id)
    };
    page.some("  - ", plan.actions.iter().map(line), MOST_ACTIONS);
    page.some("  ! ", breaches(plan), MOST_LINES);
    likely(page, plan);
    for (label, read) in [("  Remark, unread: ", false), ("  Remark, read by a model: ", true)] {
        let remarks = plan.remarks.iter().filter(|remark| remark.read == read);
        page.some(label, remarks.map(|remark| format!("{}: {}", remark.subject, remark.text)), MOST_LINES);
    }
    if let (Some(time), Some(why)) = (plan.decide_by, &plan.decide_by_reason) {
        page.line(
            "  ",
            if time <= now { format!("Decide now: {why}.") } else { format!("Decide by {}: {why}.", time.brief(now)) },
        );
    }
}

fn ends(page: &mut Page, plan: &PlanView, now: Time) {
    let Prospect { outcomes, assumes_until: Some(assumed), next_update: Some(update), rest_by, .. } = &plan.prospect
    else {
        return;
    };
    let each = outcomes.iter().map(|end| {
        let stuck = if end.stuck { ", with no legal way on" } else { "" };
        format!(
            "{} if it ends at {} ({:.0}%{stuck})",
            end.total.rounded(),
            end.until.brief(now),
            end.probability * 100.0
        )
    });
    page.line("  ", format!("It costs {}.", list(each, usize::MAX)));
    let rest = rest_by.map(|by| format!(" What can wait for that is due from {}.", by.brief(now))).unwrap_or_default();
    page.line(
        "  ",
        format!("Its legs count on an end by {}, and on news by {}.{rest}", assumed.brief(now), update.brief(now)),
    );
}

fn footnotes(page: &mut Page, decision: &Decision) {
    page.0.push('\n');
    page.some(
        "Conflict: ",
        decision.conflicts.iter().map(|conflict| format!("{}. {}", conflict.over, conflict.settled)),
        1,
    );
    // A bound far below the plan says nothing.
    if let Some((bound, best)) = decision.lower_bound.filter(|it| it.gap <= it.total).zip(decision.options.first()) {
        let (currency, id) = (&best.cost.currency, &best.id);
        page.line("Bound: ", format!("no plan can beat option {id} by more than {currency} {}.", bound.gap.rounded()));
    }
    page.some("Gap: ", decision.gaps.iter().cloned(), 7);
    models::failure(page, decision);
    page.some("Elsewhere: ", lines(&decision.warnings), 1);
    if !decision.estimates.is_empty() {
        let estimates: Vec<&str> = decision.estimates.iter().map(|estimate| estimate.trim_end_matches('.')).collect();
        page.line("Estimated: ", format!("{}.", estimates.join("; ")));
    }
    if !decision.not_checked.is_empty() {
        page.line("Not checked in any plan: ", list(&decision.not_checked, usize::MAX));
    }
}
