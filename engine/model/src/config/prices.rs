//! The shape of `prices.toml`.

use std::collections::BTreeMap;

use jiff::civil::Date;
use serde::Deserialize;
use text::problem::Problems;
use toml::{Table, Value};

use super::{Layers, lay_over};
use crate::money::Money;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Prices {
    pub currency: String,
    pub amounts: Amounts,
    pub factors: Factors,
    exchange: BTreeMap<String, f64>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Amounts {
    pub delay_minute: Money,
    pub delay_seat_minute: Money,
    pub change: Money,
    pub swap: Money,
    pub type_change: Money,
    pub cancellation: Money,
    pub cancellation_seat: Money,
    pub holding_minute: Money,
    pub diversion: Money,
    pub ferry: Money,
    pub ferry_minute: Money,
    pub out_of_position: Money,
    pub standby_call: Money,
    pub crew_positioning: Money,
    pub crew_away: Money,
    pub passenger_minute: Money,
    pub rebooking: Money,
    pub other_airline: Money,
    pub meal: Money,
    pub hotel: Money,
    pub assistance: Money,
    pub unknown_fare: Money,
    pub refund_threshold: Money,
    pub cargo_value_kg: Money,
    pub cargo_handling_kg: Money,
    pub animal_care: Money,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Factors {
    pub premium_goodwill: f64,
    pub frequent_flyer_goodwill: f64,
    pub assistance_goodwill: f64,
    pub stranded_hours: f64,
    pub refund_take_up: f64,
    pub stranded_cargo_hours: f64,
    pub late_cargo_claim: f64,
    pub unknown_load: f64,
}

impl Prices {
    /// An amount that the law states in `currency`, in the airline's currency.
    pub fn convert(&self, amount: Money, currency: &str) -> Money {
        match (self.exchange.get(currency), self.exchange.get(&self.currency)) {
            (Some(from), Some(to)) if currency != self.currency => amount.scaled(from / to),
            _ => amount,
        }
    }
}

fn number(value: &Value) -> Option<f64> {
    value.as_float().or(value.as_integer().map(|whole| whole as f64))
}

/// The prices in force, with each layer's amounts converted from that layer's currency.
pub(super) fn in_currency(layers: &Layers, date: Date, currency: &str) -> Result<Table, Problems> {
    let merged = layers.on(date);
    for (section, range) in [("factors", 0.0..=1000.0), ("exchange", 1e-6..=1000.0)] {
        for (key, value) in merged.get(section).and_then(Value::as_table).into_iter().flatten() {
            if !number(value).is_some_and(|number| range.contains(&number)) {
                let what = format_args!("is out of range; give a number from {} to {}", range.start(), range.end());
                return Err(Problems::one(format_args!("prices.toml, {section}.{key}"), what));
            }
        }
    }
    let rate = |code: &str| {
        merged.get("exchange").and_then(|rates| number(rates.get(code)?)).ok_or_else(|| {
            Problems::one(
                "prices.toml",
                format_args!("has no rate for {code}; add [exchange] with {code} = its value in euros"),
            )
        })
    };
    let mut prices = Table::new();
    for mut layer in [layers.built_in.on(date), layers.own.on(date)] {
        let factor = rate(layer.get("currency").and_then(Value::as_str).unwrap_or(currency))? / rate(currency)?;
        for (_, amount) in layer.get_mut("amounts").and_then(Value::as_table_mut).into_iter().flatten() {
            if let Some(number) = number(amount).or_else(|| amount.as_str()?.parse().ok()) {
                *amount = Value::Float((number * factor * 100.0).round() / 100.0);
            }
        }
        lay_over(&mut prices, layer);
    }
    prices.insert("currency".to_owned(), currency.into());
    Ok(prices)
}
