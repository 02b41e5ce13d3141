//! Bytes into text, JSON and TOML, with each fault placed.

use std::borrow::Cow;

use serde::de::DeserializeOwned;

use toml::{Table, Value};

use crate::problem::Problems;

/// UTF-8, or UTF-16 with its mark; anything else is what a Windows spreadsheet writes.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let is_unicode = encoding_rs::Encoding::for_bom(bytes).is_some() || str::from_utf8(bytes).is_ok();
    if is_unicode { encoding_rs::UTF_8 } else { encoding_rs::WINDOWS_1252 }.decode(bytes).0
}

pub fn json_of(bytes: &[u8], name: &str, example: &str) -> Result<serde_json::Value, Problems> {
    serde_json::from_str(&decode(bytes))
        .map_err(|error| Problems::one(name, format_args!("is not JSON ({error}); write it like {example}")))
}

/// Parses TOML, with its dates turned into text so that quoted and bare ones read alike.
pub fn parse_toml(file: &str, text: &str) -> Result<Table, Problems> {
    fn dates_as_text(value: &mut Value) {
        match value {
            Value::Datetime(date) => *value = Value::String(date.to_string()),
            Value::Array(values) => values.iter_mut().for_each(dates_as_text),
            Value::Table(table) => table.iter_mut().for_each(|(_, value)| dates_as_text(value)),
            _ => {}
        }
    }
    let mut table: Table = text.parse().map_err(|error: toml::de::Error| {
        let line =
            1 + text.bytes().take(error.span().map_or(0, |span| span.start)).filter(|byte| *byte == b'\n').count();
        Problems::one(
            format_args!("{file}, line {line}"),
            format_args!("{}; write it like key = \"value\"", error.message()),
        )
    })?;
    table.iter_mut().for_each(|(_, value)| dates_as_text(value));
    Ok(table)
}

pub fn from_table<T: DeserializeOwned>(file: &str, table: Table) -> Result<T, Problems> {
    serde_path_to_error::deserialize(table).map_err(|error| {
        let what = error.inner().message();
        let remedy = match what {
            _ if what.contains(';') => "",
            _ if what.starts_with("missing") => "; add it",
            _ => "; correct it",
        };
        match error.path().to_string().as_str() {
            "." => Problems::one(file, format_args!("{what}{remedy}")),
            path => Problems::one(format_args!("{file}, {path}"), format_args!("{what}{remedy}")),
        }
    })
}
