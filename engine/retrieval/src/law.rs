//! The law in plain words, with its figures taken from the rules that judge the plans.

use std::sync::LazyLock;

use jiff::civil::Date;
use model::config::rules_on;
use model::network::document::{Audience, Kind};
use model::network::{CrewRules, Network};
use model::time::{Clock, HOUR};
use serde::Deserialize;
use text::keywords;
use text::parsing::{from_table, parse_toml};
use text::problem::Problems;
use text::words::{count, list};
use toml::{Table, Value};

use crate::passage::Passage;

const FILE: &str = "law.toml";
const OWN_FIGURE: &str = " The airline's own rules set a figure here, in place of the law's.";

keywords!(
    /// One of several laws on the same subject.
    pub(crate) Regime { Eu = "eu", Uk = "uk", Us = "us", Canada = "canada", Easa = "easa", Far117 = "far117" }
);

#[derive(Deserialize)]
struct Law {
    part: Vec<Part>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Part {
    title: String,
    regime: Option<Regime>,
    audience: Audience,
    passage: Vec<Template>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Template {
    id: String,
    heading: String,
    text: String,
}

static LAW: LazyLock<Result<Law, Problems>> =
    LazyLock::new(|| from_table(FILE, parse_toml(FILE, include_str!("../../data/knowledge/law.toml"))?));

impl Regime {
    /// Those that a question means when it names none.
    pub fn at_home(network: &Network) -> [Self; 2] {
        let passengers = match network.airline.country.as_str() {
            "GB" => Self::Uk,
            "US" => Self::Us,
            "CA" => Self::Canada,
            _ => Self::Eu,
        };
        match (network.airline.crew_rules, passengers) {
            (CrewRules::Far117, _) | (CrewRules::None, Self::Us) => [passengers, Self::Far117],
            _ => [passengers, Self::Easa],
        }
    }
}

pub(crate) fn passages(network: &Network, date: Date) -> Result<Vec<(Passage, Option<Regime>)>, Problems> {
    let (version, rules) = rules_on(network.own_rules.as_deref(), date)?;
    let built_in = network.own_rules.as_ref().map(|_| rules_on(None, date)).transpose()?;
    let mut passages = Vec::new();
    for part in &LAW.as_ref().map_err(Problems::clone)?.part {
        for Template { id, heading, text: template } in &part.passage {
            let fill = |rules| {
                filled(template, rules).ok_or_else(|| Problems::one(FILE, format!("{id} names a missing figure")))
            };
            let mut text = fill(&rules)?;
            if built_in.as_ref().map(|(_, rules)| fill(rules)).transpose()?.is_some_and(|law| law != text) {
                text += OWN_FIGURE;
            }
            let passage = Passage {
                id: format!("law#{id}"),
                title: part.title.clone(),
                heading: heading.clone(),
                text,
                source: "rules.toml".to_owned(),
                version: version.clone(),
                kind: Kind::Law,
                audience: part.audience,
                effective: None,
                until: None,
            };
            passages.push((passage, part.regime));
        }
    }
    Ok(passages)
}

fn filled(template: &str, rules: &Table) -> Option<String> {
    let mut pieces = template.split('{');
    let mut text = pieces.next()?.to_owned();
    for piece in pieces {
        let (field, rest) = piece.split_once('}')?;
        let form = field.rsplit_once(':').filter(|(_, form)| form.starts_with(char::is_alphabetic));
        let (path, form) = form.unwrap_or((field, ""));
        let mut keys = path.split('.');
        let mut value = Some(rules.get(keys.next()?)?);
        for key in keys {
            value = match value {
                Some(Value::Array(entries)) => entries.get(key.parse::<usize>().ok()?),
                _ => Some(value?.get(key)?),
            };
        }
        // An airline's own row may have fewer columns, and what it leaves out is not allowed.
        text.extend([&value.map_or_else(|| "not allowed".to_owned(), |value| written(value, form)), rest]);
    }
    Some(text)
}

fn written(value: &Value, form: &str) -> String {
    match (value, form) {
        (Value::Table(rows), _) => {
            let row = |(start, row): (&String, &Value)| format!("From {start}: {}", written(row, "rows"));
            rows.iter().map(row).collect::<Vec<_>>().join("\n")
        }
        (Value::Array(cells), "rows") => cells.iter().map(|cell| written(cell, "clock")).collect::<Vec<_>>().join(" "),
        (Value::Array(entries), _) if entries.is_empty() => "none".to_owned(),
        (Value::Array(entries), _) => list(entries.iter().map(|entry| written(entry, form)), entries.len()),
        (Value::String(text), _) => match (text.parse::<Clock>(), form) {
            (Ok(clock), "clock") => clock.to_string(),
            (Ok(Clock(0)), "within") => "never".to_owned(),
            (Ok(clock), "within") => format!("up to {} late", length(clock)),
            (Ok(clock), _) => length(clock),
            (Err(_), _) if text == "atc" => "air traffic control".to_owned(),
            (Err(_), _) => text.replace('_', " "),
        },
        _ => value.to_string(),
    }
}

fn length(Clock(minutes): Clock) -> String {
    match (minutes / HOUR, minutes % HOUR) {
        (0, minutes) => count(minutes, "minute"),
        (hours, 0) => count(hours, "hour"),
        (hours, minutes) => format!("{} {}", count(hours, "hour"), count(minutes, "minute")),
    }
}
