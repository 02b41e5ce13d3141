//! A plan in words, written from the plan itself so that it says what was really asked.

use serde_json::Value;

use crate::plan::{Aggregate, JoinKind, Part, Test};
use crate::schema::{Kind, Source};
use crate::validation::{Checked, Condition, Place, Shown};

pub(crate) fn spaced(name: &str) -> String {
    name.replace('_', " ")
}

/// A cell as prose has it.
pub(crate) fn plain(value: &Value) -> String {
    match value {
        Value::Null => "unknown".to_owned(),
        Value::String(text) => text.clone(),
        Value::Number(number) => match number.as_f64().filter(|_| number.is_f64()) {
            Some(decimal) => decimal.to_string(),
            None => number.to_string(),
        },
        other => other.to_string(),
    }
}

fn tested<Of>(name: &str, condition: &Condition<Of>, is_time: bool) -> String {
    let values = Vec::from_iter(condition.values.iter().map(plain));
    let any = values.join(" or ");
    match (condition.test, is_time) {
        (Test::Is, _) => format!("{name} {any}"),
        (Test::IsNot, _) => format!("{name} other than {any}"),
        (Test::Below, true) => format!("{name} before {any}"),
        (Test::Above, true) => format!("{name} after {any}"),
        (Test::AtLeast, true) => format!("{name} at or after {any}"),
        (Test::AtMost, true) => format!("{name} at or before {any}"),
        (Test::Between, _) => format!("{name} from {}", values.join(" to ")),
        (Test::Has | Test::Contains, _) => format!("{any} in {name}"),
        (Test::Lacks, _) => format!("no {any} in {name}"),
        (Test::Empty, _) => format!("no {name}"),
        (Test::Filled, _) => name.to_owned(),
        (test, _) => format!("{name} {} {any}", spaced(test.word())),
    }
}

/// The phrase, and whether it needs a `with` before it.
fn phrase(condition: &Condition<Place>, is_of_legs: bool) -> (String, bool) {
    let (column, any) = (condition.of.column, Vec::from_iter(condition.values.iter().map(plain)).join(" or "));
    let name = match condition.part {
        Some(Part::Date) => format!("UTC date of {}", spaced(&column.name)),
        Some(Part::Clock) => format!("UTC {}", spaced(&column.name)),
        None => spaced(&column.name),
    };
    let word = match (column.name.as_str(), condition.test) {
        (_, test) if column.kind() == Kind::Flag && condition.values.len() == 1 => {
            return (format!("{}marked {name}", if (any == "1") == (test == Test::Is) { "" } else { "not " }), false);
        }
        ("flight", Test::Is) if is_of_legs => "numbered",
        ("delay_chain", Test::Has) => "held up by",
        ("tails" | "crew", Test::Has) => "involving",
        ("origin", Test::Is) => "from",
        ("destination", Test::Is) => "to",
        ("airport" | "location", Test::Is) => "at",
        ("base", Test::Is) => "based at",
        ("date", Test::Is) => "on",
        ("arrival_date", Test::Is) => "arriving on",
        _ => return (tested(&name, condition, matches!(column.kind(), Kind::Time | Kind::Date | Kind::Clock)), true),
    };
    (format!("{word} {any}"), false)
}

impl Shown {
    pub(super) fn label(&self) -> String {
        let column = self.place.map_or_else(String::new, |place| spaced(&place.column.name));
        match self.aggregate {
            None => column,
            Some(Aggregate::Count | Aggregate::CountDistinct) => spaced(&self.name),
            Some(Aggregate::Sum) => format!("total {column}"),
            Some(Aggregate::Min) => format!("lowest {column}"),
            Some(Aggregate::Max) => format!("highest {column}"),
            Some(aggregate) => format!("{aggregate} {column}"),
        }
    }
}

impl Checked {
    /// ` from FRA on 2026-12-14`: what narrows the rows of a scope, to follow their noun.
    pub(super) fn narrowing(&self, scope: usize) -> String {
        let own = Vec::from_iter(self.filters.iter().filter(|it| self.sources[it.of.source].scope == scope));
        let (mut text, mut withs) = (String::new(), Vec::new());
        for run in own.chunk_by(|_, next| next.or) {
            let (phrases, needs): (Vec<String>, Vec<bool>) = run
                .iter()
                .map(|condition| phrase(condition, self.sources[condition.of.source].table.name == "legs"))
                .unzip();
            match needs.contains(&true) {
                true => withs.push(phrases.join(" or ")),
                false => text += &format!(" {}", phrases.join(" or ")),
            }
        }
        for (index, source) in self.sources.iter().enumerate() {
            let joined = source.join.filter(|it| it.0 != JoinKind::Lookup && self.sources[it.1.source].scope == scope);
            let Some((kind, ..)) = joined else { continue };
            // A table of pairs goes by what it leads to.
            let is_pairs = source.table.name.ends_with("_legs");
            let named = self.sources.iter().skip(index + 1).find(|it| is_pairs && it.scope == index).unwrap_or(source);
            let none = if kind == JoinKind::None { "no " } else { "" };
            withs.push(format!("{none}{}{}", named.table.noun(true), self.narrowing(index)));
        }
        if withs.is_empty() { text } else { format!("{text} with {}", withs.join(" and ")) }
    }

    /// `flights from FRA on 2026-12-14`.
    pub(super) fn rows_in_words(&self, several: bool) -> String {
        format!("{}{}", self.sources[0].table.noun(several), self.narrowing(0))
    }

    /// The time that the rows are of, whether or not the question named one.
    pub(super) fn period(&self) -> String {
        let is_timed = |it: &&Condition<Place>| {
            matches!(it.of.column.kind(), Kind::Time | Kind::Date | Kind::Clock) || it.of.column.name.ends_with("hour")
        };
        let timed = Vec::from_iter(self.filters.iter().filter(is_timed));
        let either = |run: &[&Condition<Place>]| Vec::from_iter(run.iter().map(|it| phrase(it, false).0)).join(" or ");
        let named = Vec::from_iter(timed.chunk_by(|_, next| next.or).map(either)).join(", ");
        let tables = || self.sources.iter().map(|source| source.table);
        let has_days = tables().any(|it| it.source == Source::View && it.column("date").is_some());
        let is_airborne = self.filters.iter().any(|it| it.test == Test::Is && it.values == ["airborne"]);
        let only_clocks = timed.iter().all(|it| it.part == Some(Part::Clock) || it.of.column.kind() == Kind::Clock);
        match () {
            () if !timed.is_empty() && only_clocks && has_days => format!("{named}, on every day of the schedule"),
            () if !timed.is_empty() => named,
            () if is_airborne => "now".to_owned(),
            () if has_days || tables().any(|it| it.column("legs").is_some()) => "the whole schedule".to_owned(),
            () if tables().any(|it| it.source == Source::Record) => "all that is on record".to_owned(),
            () => "now".to_owned(),
        }
    }

    /// What was counted or listed, from which rows, and in what order.
    pub(super) fn describe(&self) -> String {
        let labels = |aggregated: bool| {
            let outputs = self.outputs.iter().filter(|output| output.aggregate.is_some() == aggregated);
            let label = |output: &Shown| match output.aggregate {
                Some(Aggregate::Count | Aggregate::CountDistinct) => format!("number of {}", output.label()),
                _ => output.label(),
            };
            text::words::list(outputs.map(label), 12)
        };
        let (figures, columns, rows) = (labels(true), labels(false), self.rows_in_words(true));
        let mut text = match (figures.is_empty(), columns.is_empty()) {
            (true, _) => format!("The {columns} of all {rows}"),
            (false, true) => format!("The {figures}, over all {rows}"),
            (false, false) => format!("The {figures} for each {columns}, over all {rows}"),
        };
        for condition in &self.having {
            let word = if condition.or { "or" } else { "keeping" };
            text += &format!(", {word} {}", tested(&self.outputs[condition.of].label(), condition, false));
        }
        if let Some((output, descending)) = self.order.first() {
            text += &format!(
                ", by {}{}",
                self.outputs[*output].label(),
                if *descending { " from the highest" } else { "" }
            );
        }
        if let Some(limit) = self.limit {
            text += &format!(": the first {limit}{}", if self.ties { ", with any that tie" } else { "" });
        }
        if let Some((then, _)) = self.then {
            text += &format!("; then the {then} of those, leaving out any that has no rows");
        }
        text + "."
    }
}
