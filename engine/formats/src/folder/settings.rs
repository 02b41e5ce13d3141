//! `airline.toml`. Each key is tried alone, so that one fault does not hide the next.

use std::collections::BTreeMap;

use model::network::{Airline, Airport};
use serde::Deserialize;
use text::parsing::{from_table, parse_toml};
use text::problem::{Problems, quoted, suggestion};
use toml::{Table, Value};

use super::FILE_NAMES;
use super::codes::Codes;
use super::defaults::Fill;
use super::moments::DateOrder;
use super::saved::stem;
use super::style::{Style, Times};
use super::table::Log;

const FILE: &str = "airline.toml";
/// The required keys. These values stand in for faulty ones while the other files are checked.
const STAND_INS: [(&str, &str); 4] = [("code", "ZZ"), ("country", "DE"), ("currency", "EUR"), ("crew_rules", "easa")];
const STYLE_KEYS: [&str; 5] = ["times", "dates", "columns", "codes", "defaults"];

#[derive(Default, Deserialize)]
#[serde(default)]
struct StyleKeys {
    times: Option<Times>,
    dates: Option<DateOrder>,
    columns: BTreeMap<String, BTreeMap<String, String>>,
    codes: BTreeMap<String, BTreeMap<String, String>>,
    defaults: BTreeMap<String, BTreeMap<String, Value>>,
}

/// Faults go to the log. One in the file's syntax ends the load, as the file says how to read the others.
pub(super) fn read(text: Option<&str>, log: &Log) -> Result<(Airline, Style), Problems> {
    let mut sound: Table = STAND_INS.iter().map(|(key, value)| ((*key).to_owned(), Value::from(*value))).collect();
    let mut given = Table::new();
    for (key, value) in parse_toml(FILE, text.unwrap_or_default())? {
        if given.insert(key.to_lowercase(), value).is_some() {
            log.problem(FILE, format_args!("has the key {} twice, in different letter case; keep one", quoted(&key)));
        }
    }
    for (key, example) in STAND_INS.iter().filter(|(key, _)| text.is_some() && !given.contains_key(*key)) {
        log.problem(FILE, format_args!("is missing {key}; add it above any [table], like {key} = \"{example}\""));
    }
    let mut style_keys = Table::new();
    for (key, value) in given {
        let is_style = STYLE_KEYS.contains(&key.as_str());
        let kept = if is_style { &mut style_keys } else { &mut sound };
        let mut trial = kept.clone();
        trial.insert(key.clone(), value);
        let tried = if is_style {
            from_table::<StyleKeys>(FILE, trial.clone()).map(drop)
        } else {
            from_table::<Airline>(FILE, trial.clone()).map(drop)
        };
        match (tried, suggestion(&key, STYLE_KEYS)) {
            (Ok(()), _) => *kept = trial,
            (Err(_), hint) if !is_style && !hint.is_empty() => {
                log.problem(FILE, format_args!("has the unknown key {}{hint}; correct it", quoted(&key)));
            }
            (Err(problems), _) => log.add(problems),
        }
    }
    let mut airline: Airline = from_table(FILE, sound)?;
    check_codes(&mut airline, log);
    let StyleKeys { times, dates, columns, codes, defaults } = from_table(FILE, style_keys)?;
    let (currency, columns) = (airline.currency.clone(), by_table("columns", columns, log));
    let (codes, defaults) = (Codes::new(codes, log), fills(defaults, log));
    Ok((airline, Style { times, dates, currency, columns, codes, defaults, ..Style::default() }))
}

fn fills(given: BTreeMap<String, BTreeMap<String, Value>>, log: &Log) -> BTreeMap<String, Vec<(String, Fill)>> {
    let mut fills: BTreeMap<String, Vec<_>> = BTreeMap::new();
    for (table, values) in by_table("defaults", given, log) {
        for (column, value) in values {
            match Fill::new(&table, &value) {
                Ok(fill) => fills.entry(table.clone()).or_default().push((column, fill)),
                Err(what) => log.problem(format_args!("{FILE}, defaults.{table}, {}", quoted(&column)), what),
            }
        }
    }
    fills
}

fn check_codes(airline: &mut Airline, log: &Log) {
    for (key, value, lengths, example) in [
        ("code", &mut airline.code, 2..=3, "ZZ"),
        ("country", &mut airline.country, 2..=2, "DE"),
        ("currency", &mut airline.currency, 3..=3, "EUR"),
    ] {
        *value = value.trim().to_uppercase();
        if !lengths.contains(&value.len()) || !value.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
            let what = format!("{} is not a code; write it like {example}", quoted(value));
            log.problem(format_args!("{FILE}, {key}"), what);
            *value = example.to_owned();
        }
    }
    if !Airport::has_country(&airline.country) {
        log.problem("airline.toml, country", "is not a known country; use its ISO 3166 code, such as DE, GB or US");
    }
}

fn by_table<T>(
    key: &str,
    given: BTreeMap<String, BTreeMap<String, T>>,
    log: &Log,
) -> BTreeMap<String, Vec<(String, T)>> {
    let tables = || FILE_NAMES.into_iter().filter_map(|name| name.strip_suffix(".csv"));
    let mut mappings: BTreeMap<String, Vec<_>> = BTreeMap::new();
    for (name, columns) in given {
        match tables().find(|table| stem(&name).eq_ignore_ascii_case(table)) {
            Some(table) => mappings.entry(table.to_owned()).or_default().extend(columns),
            None => log.problem(
                format_args!("{FILE}, {key}"),
                format_args!(
                    "{} is not a table{}; write it like [{key}.flights]",
                    quoted(&name),
                    suggestion(&name, tables())
                ),
            ),
        }
    }
    mappings
}
