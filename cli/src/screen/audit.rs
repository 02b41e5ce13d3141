//! An audit's findings, and the working behind any finding.

use model::finding::{Finding, Legality};
use recovery::agents::Audit;
use recovery::arbitration::Decision;
use text::words::{count, list};

use super::findings::lines;
use super::page::Page;

const MOST_OF_A_KIND: usize = 40;

pub fn audit(audit: &Audit, with_working: bool) -> String {
    let mut page = Page::default();
    let verdict = audit.legality.word().replace('_', " ");
    page.heading(format!("From {}, the network is {verdict} after {}.", audit.from, count(audit.checks, "check")));
    let kinds = [
        (Legality::Illegal, "Breaches"),
        (Legality::Unknown, "Cannot be evaluated"),
        (Legality::NeedsConsent, "Needs consent"),
        (Legality::Legal, "Thin margins"),
    ];
    for (legality, title) in kinds {
        let findings: Vec<&Finding> = audit.findings.iter().filter(|finding| finding.legality == legality).collect();
        if findings.is_empty() {
            continue;
        }
        page.heading(format!("{title} ({})", findings.len()));
        if with_working {
            findings.into_iter().for_each(|finding| show(&mut page, finding));
        } else {
            page.some("  - ", lines(findings), MOST_OF_A_KIND);
        }
    }
    page.heading(format!("Judged by rules {}.", audit.versions.rules));
    if !audit.not_checked.is_empty() {
        page.line("Not checked: ", list(&audit.not_checked, usize::MAX));
    }
    page.0
}

pub fn working(decision: &Decision) -> String {
    let mut page = Page::default();
    for plan in decision.baseline.iter().chain(&decision.options) {
        page.heading(format!("Working for {}", plan.id));
        for action in &plan.actions {
            page.line("  - ", &action.text);
            page.line("      why:    ", &action.why);
        }
        plan.findings.iter().for_each(|finding| show(&mut page, finding));
    }
    page.0
}

fn show(page: &mut Page, finding: &Finding) {
    let working = &finding.working;
    page.line("  - ", format!("[{}] {}", finding.legality, lines([finding]).concat()));
    if !working.inputs.is_empty() {
        page.line(
            "      inputs: ",
            working.inputs.iter().map(|(name, value)| format!("{name} = {value}")).collect::<Vec<_>>().join("; "),
        );
    }
    working.table_row.iter().for_each(|row| page.line("      table:  ", row));
    working.arithmetic.iter().for_each(|step| page.line("              ", step));
    page.line("      source: ", &working.citation);
}
