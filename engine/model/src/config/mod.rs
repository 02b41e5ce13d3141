//! Rules and prices as dated data: the built-in files, with the airline's own laid over them.

pub(crate) mod prices;
pub mod rules;

use std::hash::Hasher;
use std::sync::{Arc, LazyLock, Mutex};

use jiff::civil::Date;
use text::parsing::{from_table, parse_toml};
use text::problem::Problems;
use text::words::digest;
use toml::{Table, Value};

use self::prices::Prices;
use self::rules::Rules;
use crate::time::parse_date;

const DEFAULT_RULES: &str = include_str!("../../../data/rules.toml");
const DEFAULT_PRICES: &str = include_str!("../../../data/prices.toml");
/// Each makes a whole edition.
const MOST_AMENDMENTS: usize = 200;

/// A file as it reads on each date from which an amendment applies.
#[derive(Debug)]
pub struct EffectiveDated<T> {
    /// The built-in version, then the airline's own with a fingerprint of its file.
    pub version: String,
    first: Arc<T>,
    amended: Arc<[(Date, T)]>,
}

impl<T> Clone for EffectiveDated<T> {
    fn clone(&self) -> Self {
        Self { version: self.version.clone(), first: self.first.clone(), amended: self.amended.clone() }
    }
}

impl<T> EffectiveDated<T> {
    pub fn on(&self, date: Date) -> &T {
        self.amended.iter().rev().find(|(from, _)| *from <= date).map_or(&self.first, |(_, edition)| edition)
    }
}

#[derive(Clone, Debug)]
pub struct Config {
    pub rules: EffectiveDated<Rules>,
    pub prices: EffectiveDated<Prices>,
}

impl Config {
    pub fn new(currency: &str, own_rules: Option<&str>, own_prices: Option<&str>) -> Result<Self, Problems> {
        // Reading the files takes longer than all else that a message needs.
        static LAST: Mutex<Option<([Option<String>; 3], Config)>> = Mutex::new(None);
        let (sources, mut last) = ([Some(currency), own_rules, own_prices], LAST.lock().ok());
        let known = last.as_deref().and_then(Option::as_ref);
        if let Some((_, config)) = known.filter(|(read, _)| read.each_ref().map(Option::as_deref) == sources) {
            return Ok(config.clone());
        }
        let config = Self::read(currency, own_rules, own_prices)?;
        if let Some(last) = last.as_deref_mut() {
            *last = Some((sources.map(|text| text.map(str::to_owned)), config.clone()));
        }
        Ok(config)
    }

    fn read(currency: &str, own_rules: Option<&str>, own_prices: Option<&str>) -> Result<Self, Problems> {
        let rules = Layers::new("rules.toml", DEFAULT_RULES, own_rules)
            .and_then(|rules| rules.editions(|date| from_table::<Rules>(rules.file, rules.on(date))?.checked()));
        let prices = Layers::new("prices.toml", DEFAULT_PRICES, own_prices).and_then(|prices| {
            prices.editions(|date| from_table(prices.file, prices::in_currency(&prices, date, currency)?))
        });
        match (rules, prices) {
            (Ok(rules), Ok(prices)) => Ok(Self { rules, prices }),
            (rules, prices) => Err(rules.err().unwrap_or_default().and(prices.err().unwrap_or_default())),
        }
    }
}

/// The rules and the prices in force on `date`, as TOML. Prices are in `currency`.
pub(crate) fn in_force(
    currency: &str,
    own_rules: Option<&str>,
    own_prices: Option<&str>,
    date: Date,
) -> Result<(String, String), Problems> {
    let rules = Layers::new("rules.toml", DEFAULT_RULES, own_rules)?;
    let prices = Layers::new("prices.toml", DEFAULT_PRICES, own_prices)?;
    let text = |layers: &Layers, table: Table| format!("version = {}\n\n{table}", Value::from(layers.version.as_str()));
    Ok((text(&rules, rules.on(date)), text(&prices, prices::in_currency(&prices, date, currency)?)))
}

/// The version of the rules, and their figures on `date`.
pub fn rules_on(own: Option<&str>, date: Date) -> Result<(String, Table), Problems> {
    let rules = Layers::new("rules.toml", DEFAULT_RULES, own)?;
    Ok((rules.version.clone(), rules.on(date)))
}

/// One file: what it says from the start, and its amendments in order of date.
#[derive(Default)]
struct Layer {
    base: Table,
    amendments: Vec<(Date, Table)>,
}

impl Layer {
    fn parse(file: &str, text: &str) -> Result<(Self, Option<String>), Problems> {
        let mut base = parse_toml(file, text)?;
        let version =
            base.remove("version").map(|value| value.as_str().map_or_else(|| value.to_string(), str::to_owned));
        let malformed =
            || Problems::one(file, "has a faulty amendment; start each with [[amendment]] and from = 2027-01-31");
        let mut amendments = Vec::new();
        for amendment in
            base.remove("amendment").map_or(Ok(Vec::new()), Value::try_into::<Vec<Table>>).map_err(|_| malformed())?
        {
            let mut amendment: Table = amendment;
            let from =
                amendment.remove("from").and_then(|from| parse_date(from.as_str()?).ok()).ok_or_else(malformed)?;
            amendments.push((from, amendment));
        }
        if amendments.len() > MOST_AMENDMENTS {
            return Err(Problems::one(
                file,
                format_args!("has more than {MOST_AMENDMENTS} amendments; merge the old ones"),
            ));
        }
        amendments.sort_by_key(|(from, _)| *from);
        Ok((Self { base, amendments }, version))
    }

    fn on(&self, date: Date) -> Table {
        let mut table = self.base.clone();
        for (_, amendment) in self.amendments.iter().filter(|(from, _)| *from <= date) {
            lay_over(&mut table, amendment.clone());
        }
        table
    }
}

struct Layers {
    file: &'static str,
    version: String,
    built_in: Layer,
    own: Layer,
}

impl Layers {
    fn new(file: &'static str, built_in: &str, own: Option<&str>) -> Result<Self, Problems> {
        let (built_in, version) = Layer::parse(file, built_in)?;
        let mut layers = Self { file, version: version.unwrap_or_default(), built_in, own: Layer::default() };
        if let Some(text) = own {
            let (own, version) = Layer::parse(file, text)?;
            let mut fingerprint = rustc_hash::FxHasher::default();
            fingerprint.write(text.as_bytes());
            let name = version.unwrap_or_else(|| "own".to_owned());
            layers.version = format!("{}+{name}.{:08x}", layers.version, fingerprint.finish() as u32);
            layers.own = own;
        }
        Ok(layers)
    }

    fn on(&self, date: Date) -> Table {
        let mut table = self.built_in.on(date);
        lay_over(&mut table, self.own.on(date));
        table
    }

    fn editions<T>(&self, edition: impl Fn(Date) -> Result<T, Problems>) -> Result<EffectiveDated<T>, Problems> {
        let mut dates: Vec<Date> =
            self.built_in.amendments.iter().chain(&self.own.amendments).map(|(from, _)| *from).collect();
        dates.sort();
        dates.dedup();
        let amended = dates.into_iter().map(|date| Ok((date, edition(date)?))).collect::<Result<_, Problems>>()?;
        Ok(EffectiveDated { version: self.version.clone(), first: edition(Date::MIN)?.into(), amended })
    }
}

fn lay_over(under: &mut Table, over: Table) {
    for (key, value) in over {
        match (under.get_mut(&key), value) {
            (Some(Value::Table(inner)), Value::Table(value)) => lay_over(inner, value),
            (_, value) => drop(under.insert(key, value)),
        }
    }
}

/// Changes with the built-in rules and prices, and with the build.
pub fn built_in_version() -> &'static str {
    static VERSION: LazyLock<String> =
        LazyLock::new(|| digest([env!("CARGO_PKG_VERSION"), DEFAULT_RULES, DEFAULT_PRICES].concat().as_bytes()));
    &VERSION
}
