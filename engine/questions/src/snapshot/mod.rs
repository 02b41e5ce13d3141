//! The rows of the snapshot. Passengers' names and addresses are never loaded, and free text is masked.

mod cases;
mod changes;
mod files;
mod journeys;
mod reasons;
mod reserves;
mod story;
mod views;

use model::disruption::{Cancellation, Disruption};
use model::network::{Network, Subject};
use model::reported::Reported;
use serde_json::Value;

pub use self::cases::CaseRows;
pub use self::changes::Decided;
pub use self::files::file_rows;
pub use self::story::Story;
pub use self::views::Views;
use crate::compile::Query;
use crate::schema::Table;

/// How a caveat on what an import had to estimate begins.
pub const ESTIMATED: &str = "Estimated: ";

/// In the order of the table's columns.
pub type Row = Vec<Value>;

macro_rules! row {
    ($($cell:expr),+ $(,)?) => { vec![$(serde_json::json!($cell)),+] };
}
use row;

fn units(amount: model::money::Money) -> f64 {
    amount.0 as f64 / 100.0
}

pub fn currency(network: &Network) -> &str {
    &network.airline.currency
}

/// Names the disruptions that stand, as a version names a network.
pub fn standing_version(standing: &[Reported]) -> String {
    text::words::digest(serde_json::json!(standing).to_string().as_bytes())
}

/// Why these tables cannot answer on this network.
pub(crate) fn not_kept(network: &Network, tables: &[&Table]) -> Option<String> {
    let is_kept = |subject: Subject| network.keeps(subject) || (subject == Subject::Crew && !network.crew.is_empty());
    let missing = tables.iter().filter_map(|table| table.needs).find(|subject| !is_kept(*subject))?;
    Some(format!("This network holds no data on {missing}."))
}

/// What a reader of these tables' figures should know.
pub fn caveats(network: &Network, tables: &[&Table], query: &Query, standing: &[Reported]) -> Vec<String> {
    let names = |words: &[&str]| words.iter().any(|word| query.sql.contains(word));
    let reads = |name: &str| tables.iter().any(|table| table.name == name);
    let mut caveats = Vec::from_iter(not_kept(network, tables));
    if names(&["passengers", "seats", "fare", "revenue", "load_factor", "booking", "type", "min_turn"]) {
        caveats.extend(network.airline.estimated.iter().map(|estimate| format!("{ESTIMATED}{estimate}")));
    }
    if names(&["delay", "missed", "margin_minutes", "expected_", "cancelled", "spare_minutes", "stranded"])
        && tables.iter().any(|table| table.source == crate::schema::Source::View)
    {
        caveats.push(match standing.len() {
            0 => "No disruption stands, so this is the schedule as it is planned.".to_owned(),
            _ => "This is what happens if nobody acts on the disruptions that stand.".to_owned(),
        });
    }
    if reads("stranded") {
        caveats.push(
            "Stranded means that a flight is cancelled or a connection is missed, with no new way yet.".to_owned(),
        );
    }
    if reads("reserves") || names(&[".available"]) {
        caveats.push("Free means not yet used. A recovery checks whether one may take a given flight.".to_owned());
    }
    if reads("booked_legs") && names(&["origin"]) && names(&["destination"]) {
        caveats.push("This goes by each leg's own airports, so a journey with a change is not counted.".to_owned());
    }
    if reads("bookings") && names(&["cancelled"]) && !network.cancelled.is_empty() {
        caveats.push("Passengers whom an approved plan has moved count on their new flights.".to_owned());
    }
    if reads("legs") && standing.iter().any(|it| matches!(it.disruption, Disruption::Diversion(_))) {
        caveats.push("A diverted flight counts as two legs.".to_owned());
    }
    caveats.extend(cancellations(network, query, standing));
    caveats
}

/// Whatever was asked about a flight, its being cancelled matters more.
fn cancellations(network: &Network, query: &Query, standing: &[Reported]) -> Vec<String> {
    let reported = standing.iter().filter_map(|report| match &report.disruption {
        Disruption::Cancellation(Cancellation { leg, .. }) => network.find_leg(leg).ok().map(|leg| &network.legs[leg]),
        _ => None,
    });
    let asked = reported.chain(&network.cancelled).filter(|leg| query.parameters.iter().any(|it| *it == *leg.flight));
    asked.map(|leg| format!("{} is cancelled.", network.name_of(leg))).collect()
}
