//! Why some legs are as they are, and what has changed them: a few rows of `explanations` and `changes`, for a screen.

use model::network::numbered;
use model::operation::Operation;
use model::plan::{Flight, Plan};
use model::time::Time;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Row;
use super::views::Views;
use crate::schema;

#[derive(Serialize, JsonSchema)]
pub struct Story {
    /// For each of the legs that the network holds.
    legs: Vec<LegReason>,
    /// The latest first.
    changes: Vec<Happening>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct LegReason {
    leg: String,
    reason: String,
    /// The aircraft that it had before a plan or a message gave it another.
    former_tail: Option<String>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct Happening {
    time: Time,
    /// `report`, `decision` or `message`.
    source: String,
    leg: Option<String>,
    /// With spaces between them, as are the crew.
    tails: String,
    crew: String,
    case_id: Option<String>,
    text: String,
}

/// By the names of the table's columns.
fn read<T: serde::de::DeserializeOwned>(table: &str, row: Row) -> Option<T> {
    let names = schema::tables().iter().find(|it| it.name == table)?.columns.iter().map(|column| column.name.clone());
    serde_json::from_value(Value::Object(names.zip(row).collect())).ok()
}

impl Views {
    /// `name` is a tail or a crew id, whose own troubles count too, as do the legs that it has lost.
    pub fn story(&self, legs: &[&str], name: Option<&str>) -> Story {
        let (situation, network) = (&self.situation, &self.situation.network);
        let operation = Operation::new(situation, &Plan::waiting(situation));
        let flying = numbered(&network.legs).filter(|(_, leg)| !leg.kind.is_added());
        let gone =
            network.cancelled.iter().map(|leg| (leg, None, Flight { cancelled: true, ..Flight::scheduled(leg) }));
        let asked = (flying.map(|(id, leg)| (leg, Some(id), operation.flights[id])).chain(gone))
            .filter(|(leg, ..)| legs.iter().any(|it| it.starts_with(&leg.flight) && *it == network.name_of(leg)));
        let reasons = asked.map(|(leg, id, flight)| self.explanation(&operation, leg, id, flight));

        let is_about = |it: &Happening| {
            it.leg.as_deref().is_some_and(|leg| legs.contains(&leg))
                || it.tails.split_whitespace().chain(it.crew.split_whitespace()).any(|word| Some(word) == name)
        };
        let mut changes =
            Vec::from_iter(self.changes().into_iter().filter_map(|row| read("changes", row)).filter(is_about));
        changes.sort_by_key(|it| it.time);
        changes.reverse();
        Story { legs: reasons.filter_map(|row| read("explanations", row)).collect(), changes }
    }
}
