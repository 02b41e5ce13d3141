//! Which models there are, what they cost and can do, and which role calls which.

use std::collections::BTreeMap;

use jiff::civil::Date;
use model::model_call::{Role, Tokens};
use serde::Deserialize;
use text::problem::Problems;
use toml::{Table, Value};

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Catalogue {
    pub(super) geography: String,
    geography_surcharge_percent: u16,
    fallback: Vec<String>,
    pub(super) first_pause_ms: u16,
    pub(super) request_seconds: f64,
    roles: BTreeMap<Role, Seat>,
    models: BTreeMap<String, Model>,
    pub(super) openai: Model,
    pub(super) embedding: Model,
    pub(super) openai_embedding: Model,
}

/// A role's model and settings.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Seat {
    model: String,
    pub temperature: f64,
    pub max_tokens: u32,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Model {
    pub id: String,
    pub prices: Prices,
    #[serde(default)]
    pub output: Output,
    #[serde(default = "yes")]
    pub temperature: bool,
    #[serde(default = "yes")]
    profile: bool,
    pub end_of_life: Option<Date>,
    pub token_field: Option<TokenField>,
}

/// What a server of chat completions calls the limit on an answer.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum TokenField {
    MaxTokens,
    MaxCompletionTokens,
}

fn yes() -> bool {
    true
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Output {
    #[default]
    Tool,
    Schema,
    Text,
}

/// Dollars for a million tokens, which is micro-dollars for one.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Prices {
    input: f64,
    output: f64,
    cache_read: Option<f64>,
    cache_write: Option<f64>,
    #[serde(skip)]
    surcharge_percent: u16,
}

impl Prices {
    /// Cached tokens with no price of their own cost as much as any input.
    fn each(&self) -> [f64; 4] {
        [self.input, self.output, self.cache_read.unwrap_or(self.input), self.cache_write.unwrap_or(self.input)]
    }

    /// The most that a request can cost, whichever way the provider counts its input.
    pub fn at_most(&self, input: u64, output: u64) -> u64 {
        let none = Tokens { output, ..Tokens::default() };
        let ways =
            [Tokens { input, ..none }, Tokens { cache_read: input, ..none }, Tokens { cache_write: input, ..none }];
        let is_free = self.each().iter().all(|price| *price == 0.0);
        ways.map(|tokens| self.micro_dollars(tokens)).into_iter().fold(u64::from(!is_free), u64::max)
    }

    pub fn micro_dollars(&self, tokens: Tokens) -> u64 {
        let counts = [tokens.input, tokens.output, tokens.cache_read, tokens.cache_write];
        let listed: f64 = counts.into_iter().zip(self.each()).map(|(count, price)| count as f64 * price).sum();
        (listed * (100.0 + f64::from(self.surcharge_percent)) / 100.0).round() as u64
    }
}

impl Catalogue {
    pub const BUILT_IN: &str = include_str!("../../data/models.toml");

    /// The built-in file with an airline's `changes`, which came from `place`.
    pub fn with(changes: &str, place: &str) -> Result<Self, Problems> {
        let bad = |what: String| Problems::one(place, what.split_whitespace().collect::<Vec<_>>().join(" "));
        let parse = |text: &str| {
            text.trim_start_matches('\u{feff}').parse::<Table>().map_err(|error| {
                let before = text.bytes().take(error.span().map_or(0, |span| span.start));
                bad(format!("line {}: {}", 1 + before.filter(|byte| *byte == b'\n').count(), error.message()))
            })
        };
        let mut table = parse(Self::BUILT_IN)?;
        overlay(&mut table, parse(changes)?);
        let catalogue: Self = table.try_into().map_err(|error: toml::de::Error| bad(error.to_string()))?;
        catalogue.check().map_err(bad)?;
        Ok(catalogue)
    }

    /// Keeps requests in this geography, whatever the file says.
    pub fn within(self, geography: &str, place: &str) -> Result<Self, Problems> {
        let catalogue = Self { geography: geography.to_owned(), ..self };
        catalogue.check().map_err(|what| Problems::one(place, what))?;
        Ok(catalogue)
    }

    fn check(&self) -> Result<(), String> {
        let need = |holds: bool, otherwise: String| if holds { Ok(()) } else { Err(otherwise) };
        let prefix = self.geography.bytes().all(|letter| letter.is_ascii_lowercase() || letter == b'-');
        need(prefix && !self.geography.is_empty(), "geography must be global, or a prefix such as us or eu".into())?;
        need((0.01..=900.0).contains(&self.request_seconds), "request_seconds must be from 0.01 to 900".into())?;
        for name in self.roles.values().map(|seat| &seat.model).chain(&self.fallback) {
            let known = self.models.keys().cloned().collect::<Vec<_>>().join(", ");
            need(self.models.contains_key(name), format!("there is no [models.{name}]; add it, or use {known}"))?;
        }
        for (role, seat) in &self.roles {
            need((0.0..=1.0).contains(&seat.temperature), format!("roles.{role}.temperature must be from 0 to 1"))?;
            need(seat.max_tokens > 0, format!("roles.{role}.max_tokens must be above 0"))?;
        }
        let others =
            [("openai", &self.openai), ("embedding", &self.embedding), ("openai_embedding", &self.openai_embedding)];
        for (name, model) in self.models.iter().map(|(name, it)| (name.as_str(), it)).chain(others) {
            let priced = model.prices.each().iter().all(|price| (0.0..=10_000.0).contains(price));
            need(priced, format!("the prices of {name} must be from 0 to 10000"))?;
            need(!model.id.trim().is_empty(), format!("the id of {name} is blank"))?;
        }
        for (name, model) in self.models.iter().filter(|(_, model)| model.profile) {
            let prefixed = ["global.", "us.", "eu.", "apac.", "jp.", "au.", "arn:"].map(|it| model.id.starts_with(it));
            need(!prefixed.contains(&true), format!("give the id of {name} with no geography, or profile = false"))?;
        }
        Ok(())
    }

    pub(super) fn seat(&self, role: Role) -> &Seat {
        // Changes only add to the built-in file, which has every role that answers.
        self.roles.get(&role).unwrap_or(&self.roles[&Role::Business])
    }

    /// The role's own model and then its fallbacks, with the ids and prices of this geography.
    pub(super) fn bedrock_models(&self, role: Role) -> Vec<Model> {
        let mut names = vec![&self.seat(role).model];
        for name in &self.fallback {
            if !names.contains(&name) {
                names.push(name);
            }
        }
        let placed = |mut model: Model| {
            if model.profile {
                model.id = format!("{}.{}", self.geography, model.id);
                model.prices.surcharge_percent =
                    if self.geography == "global" { 0 } else { self.geography_surcharge_percent };
            }
            model
        };
        names.into_iter().filter_map(|name| self.models.get(name).cloned()).map(placed).collect()
    }
}

fn overlay(table: &mut Table, changes: Table) {
    for (name, change) in changes {
        match (table.get_mut(&name), change) {
            (Some(Value::Table(inner)), Value::Table(change)) => overlay(inner, change),
            // A date may be written without quotes.
            (_, Value::Datetime(date)) => drop(table.insert(name, date.to_string().into())),
            (_, change) => drop(table.insert(name, change)),
        }
    }
}
