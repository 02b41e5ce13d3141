//! What a service's requests took and cost.

use skymarshal_shared::controls::{CacheFigures, Spend, Spending, Stats};
use text::words::{count, dollars};
use tiers::measures::{AgentFigures, LOW_QUALITY, QualityFigures, TierFigures};
use tiers::{Interval, Kind, Percentiles, Trial};

use super::page::Page;

/// The first column to the left, and the figures to the right.
fn table(header: &str, rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let rows = Vec::from_iter(std::iter::once(header.split(',').map(str::to_owned).collect()).chain(rows));
    let width = |column: usize| rows.iter().map(|row: &Vec<String>| row[column].chars().count()).max().unwrap_or(0);
    let cell = |(column, text): (usize, &String)| match column {
        0 => format!("{text:wide$}", wide = width(0)),
        _ => format!("{text:>wide$}", wide = width(column)),
    };
    rows.iter().map(|row| format!("  {}\n", Vec::from_iter(row.iter().enumerate().map(cell)).join("  "))).collect()
}

fn share(part: usize, whole: usize) -> String {
    if whole == 0 { "-".to_owned() } else { format!("{:.0}%", 100.0 * part as f64 / whole as f64) }
}

fn row(name: String, requests: usize, seconds: Percentiles, micro_dollars: u64, rest: Vec<String>) -> Vec<String> {
    let times = [seconds.p50, seconds.p95, seconds.p99].map(|seconds| format!("{seconds:.3}"));
    [vec![name, requests.to_string()], times.into(), vec![format!("{:.4}", micro_dollars as f64 / 1e6)], rest].concat()
}

fn tier(it: &TierFigures) -> Vec<String> {
    let counts = [it.escalations, it.fallbacks, it.throttled, it.missed_targets, it.requests - it.served];
    let rest = std::iter::once(share(it.cache_hits, it.requests)).chain(counts.map(|count| count.to_string()));
    row(format!("{} {}", it.kind, it.tier), it.requests, it.seconds, it.micro_dollars, rest.collect())
}

fn agent(it: &AgentFigures) -> Vec<String> {
    let counts = [it.fallbacks, it.throttled, it.failures].map(|count| count.to_string());
    row(it.agent.clone(), it.requests, it.seconds, it.micro_dollars, counts.into())
}

pub fn stats(Stats { period_days, cut_off, summary, spending, cache: cached, experiment }: &Stats) -> String {
    let mut page = Page::default();
    let latest = if *cut_off { "the latest " } else { "" };
    page.heading(format!("BY TIER: {latest}{} in {}", count(summary.requests, "request"), count(*period_days, "day")));
    if summary.requests > 0 {
        let header = ",requests,p50 s,p95 s,p99 s,USD,cached,raised,fallbacks,throttled,late,unserved";
        page.0 += &table(header, summary.tiers.iter().map(tier));
        summary.tiers.iter().for_each(|figures| remarks(&mut page, figures));
        page.heading("BY AGENT");
        page.0 +=
            &table(",requests,p50 s,p95 s,p99 s,USD,fallbacks,throttled,failures", summary.agents.iter().map(agent));
    }
    summary.quality.iter().for_each(|figures| quality(&mut page, figures));
    page.heading("SPEND");
    page.0 += &spend(spending);
    page.heading("CACHE");
    page.0 += &cache(cached);
    experiment.iter().for_each(|it| trial(&mut page, it));
    page.0
}

fn remarks(page: &mut Page, it: &TierFigures) {
    let mut say = |text: String| page.line("  ", format!("Tier {} {}: {text}.", it.tier, it.kind));
    if it.kind == Kind::Recovery && it.judged > 0 {
        say(format!("people approved the first option in {} of {} decisions", it.right, it.judged));
    }
    if let Some(quality) = it.quality {
        say(format!("the mean quality of its answers is {quality:.2}"));
    }
    if it.cheaper_would_do > 0 {
        say(format!(
            "a cheaper tier would have done for {}, which cost {}",
            it.cheaper_would_do,
            dollars(it.cheaper_micro_dollars)
        ));
    }
    if it.over_budget > 0 {
        say(format!("a budget cut the model calls of {}", it.over_budget));
    }
}

fn quality(page: &mut Page, QualityFigures { answers, mean, low, asked_back, flaws }: &QualityFigures) {
    page.heading("QUALITY OF ANSWERS");
    let scored =
        mean.map(|mean| format!("Mean {mean:.2} over {}, {low} under {LOW_QUALITY}. ", count(*answers, "answer")));
    page.line("  ", format!("{}Asked back: {asked_back}.", scored.unwrap_or_default()));
    if !flaws.is_empty() {
        let rows = flaws.iter().map(|it| vec![it.flaw.word().replace('_', " "), it.answers.to_string()]);
        page.0 += &table(",answers", rows);
    }
}

fn spend(Spending { user_day, user_month, overall_day, overall_month, .. }: &Spending) -> String {
    let row = |(name, it): (&str, &Spend)| {
        let (budget, alert) = (it.budget.map_or_else(|| "-".to_owned(), dollars), if it.alert { "ALERT" } else { "" });
        vec![name.to_owned(), dollars(it.spent), dollars(it.held), dollars(it.projected), budget, alert.to_owned()]
    };
    let periods = [
        ("user today", user_day),
        ("user this month", user_month),
        ("all today", overall_day),
        ("all this month", overall_month),
    ];
    table(",spent,held,projected,budget,", periods.map(row))
}

pub fn cache(figures: &[CacheFigures]) -> String {
    let row = |it: &CacheFigures| {
        let counts = [it.in_process, it.shared, it.limits.size as usize, it.limits.seconds as usize];
        std::iter::once(format!("tier {}", it.tier)).chain(counts.map(|count| count.to_string())).collect()
    };
    table(",in process,shared,size,seconds", figures.iter().map(row))
}

fn trial(page: &mut Page, trial: &Trial) {
    let interval = |it: Option<Interval>| {
        it.map_or("-".to_owned(), |it| format!("{:.4} ({:.4} to {:.4})", it.value, it.low, it.high))
    };
    page.heading("EXPERIMENT");
    let arms = [("control", &trial.control), ("challenger", &trial.challenger)];
    let arms = arms.map(|(name, arm)| vec![name.to_owned(), arm.observations.to_string(), interval(arm.mean)]);
    let difference = vec!["difference".to_owned(), String::new(), interval(trial.difference)];
    page.0 += &table(",outcomes,mean (95% interval)", arms.into_iter().chain([difference]));
    page.line("  ", &trial.verdict);
}
