//! How an airline writes its tables: the settings of `airline.toml` that matter only while they are read.

use std::cell::RefCell;
use std::collections::BTreeMap;

use model::network::Airport;
use model::time::Zone;
use rustc_hash::FxHashMap;
use text::keywords;

use super::codes::Codes;
use super::defaults::Fill;
use super::moments::DateOrder;

keywords!(
    /// The clock of a time that carries no offset.
    pub Times { Utc = "utc", Local = "local" }
);

#[derive(Default)]
pub(crate) struct Style {
    pub times: Option<Times>,
    pub dates: Option<DateOrder>,
    pub currency: String,
    /// For each table, pairs of a column and what the airline calls it.
    pub columns: BTreeMap<String, Vec<(String, String)>>,
    /// For each table, the values of columns that it may lack.
    pub(super) defaults: BTreeMap<String, Vec<(String, Fill)>>,
    pub(super) codes: Codes,
    /// The zones of the airline's own airports, and of those looked up so far.
    pub zones: RefCell<FxHashMap<String, Option<Zone>>>,
}

impl Style {
    pub fn with_dates(order: DateOrder) -> Self {
        Self { dates: Some(order), ..Self::default() }
    }

    pub fn zone(&self, airport: &str) -> Option<Zone> {
        let mut zones = self.zones.borrow_mut();
        zones.entry(airport.to_uppercase()).or_insert_with_key(|code| Some(Airport::built_in(code)?.zone)).clone()
    }
}
