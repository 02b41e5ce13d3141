//! The finding on what a model's reading of a remark or notice forbids.

use model::finding::Finding;
use model::network::LegId;
use model::operation::Operation;
use model::situation::{Restricted, Tightening};

const RULE: &str = "remark or notice";

pub(crate) fn forbidden(tightening: &Tightening, operation: &Operation, leg: LegId) -> Finding {
    let situation = operation.situation;
    let (flight, until) = (situation.label(leg), situation.when(tightening.until));
    let text = match tightening.kind {
        Restricted::Crew | Restricted::Aircraft => format!("May not fly {flight} before {until}"),
        Restricted::Leg => format!("May not leave before {until}"),
        _ => format!("Is closed to {flight} until {until}"),
    };
    let mut finding = Finding::new(RULE, &tightening.subject, format!("{text}: {}", tightening.words()));
    finding.working.citation = format!("A model's reading of the text on {}", tightening.source);
    finding
        .on(situation.name(leg))
        .input("from", tightening.from)
        .input("until", tightening.until)
        .input("quote", &tightening.quote)
}
