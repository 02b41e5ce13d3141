//! One row of a table. Its cells are read by column name, and report their own faults.

use std::fmt::Display;

use jiff::Timestamp;
use jiff::civil::Date;
use model::money::Money;
use model::network::Kept;
use model::time::{Clock, DAY, Time, Zone, add_days};
use text::problem::quoted;

use super::header::same;
use super::moments::{DateOrder, Day, Written, local_instant, unreadable};
use super::numbers::amount;
use super::style::Times;
use super::table::Table;

/// What a parser says of a cell whose fault follows from one that has been reported.
pub(super) const ALREADY_SAID: &str = "";

pub(crate) struct Row<'a> {
    pub(super) table: &'a Table<'a>,
    /// The table's text, or the piece of it that holds this row.
    pub(super) text: &'a str,
    pub line: u64,
    pub(super) cells: &'a csv::StringRecord,
}

impl Row<'_> {
    pub fn reject(&self, what: impl Display) {
        self.table.log.row_problem(self.table.file, self.line, "", what);
    }

    pub fn fault<T>(&self, column: &str, what: impl Display) -> Option<T> {
        let header = &self.table.header;
        let written =
            header.columns.iter().find(|(name, _)| *name == column).map(|(_, place)| header.cells[*place].trim());
        let named = match written.filter(|written| !same(written, column)) {
            Some(written) => format!("{column} ({})", quoted(written)),
            None if self.fill(column).is_some() => format!("{column} (from [defaults] in airline.toml)"),
            None => column.to_owned(),
        };
        self.table.log.row_problem(self.table.file, self.line, &named, what);
        None
    }

    pub(super) fn parse_fault<T>(&self, column: &str, what: String) -> Option<T> {
        match what.as_str() {
            ALREADY_SAID if self.table.log.is_sound() => self.fault(column, "cannot be read; correct it"),
            ALREADY_SAID => None,
            _ => self.fault(column, what),
        }
    }

    pub fn has(&self, column: &str) -> bool {
        self.table.has(column)
    }

    pub(super) fn is_export(&self) -> bool {
        self.table.header.is_export
    }

    fn fill(&self, column: &str) -> Option<&str> {
        let (_, fill) = self.table.fills.iter().find(|(name, _)| *name == column)?;
        Some(
            fill.cell(
                || if column == "type" { String::new() } else { self.table.style.codes.model(self.text("type")) },
            ),
        )
    }

    pub fn text(&self, column: &str) -> &str {
        let place = self.table.header.columns.iter().find(|(name, _)| *name == column).map(|(_, place)| *place);
        let cell = place.map_or_else(|| self.fill(column), |place| self.cells.get(place)).unwrap_or_default();
        let text = cell
            .trim_matches(|letter: char| letter.is_whitespace() || matches!(letter, '\0' | '\u{200b}' | '\u{feff}'));
        // A space after the delimiter keeps the CSV reader from seeing the quotes.
        let unquoted = text.strip_prefix('"').and_then(|text| text.strip_suffix('"')).filter(|_| cell.starts_with(' '));
        unquoted.map_or(text, str::trim)
    }

    /// Free text, made safe to show on one line.
    pub fn remarks(&self) -> String {
        self.text("remarks").replace(char::is_control, " ")
    }

    pub fn list(&self, column: &str) -> impl Iterator<Item = &str> {
        self.text(column)
            .split(|letter: char| letter.is_whitespace() || ",;".contains(letter))
            .filter(|item| !item.is_empty())
    }

    pub fn lower_list(&self, column: &str) -> Vec<String> {
        self.list(column).map(str::to_lowercase).collect()
    }

    /// A cell that may be blank. A faulty one is logged, which fails the whole load.
    pub fn maybe<T>(&self, column: &str, parse: impl FnOnce(&str) -> Result<T, String>) -> Option<T> {
        match self.text(column) {
            "" => None,
            text => parse(text).map_or_else(|what| self.parse_fault(column, what), Some),
        }
    }

    pub fn need<T>(&self, column: &str, parse: impl FnOnce(&str) -> Result<T, String>) -> Option<T> {
        if self.text(column).is_empty() {
            self.fault(column, "is blank; fill it in")
        } else {
            self.maybe(column, parse)
        }
    }

    pub fn kept<T>(&self, column: &str, parse: impl FnOnce(&str) -> Result<T, String>) -> Kept<T> {
        if self.has(column) { self.maybe(column, parse).map_or(Kept::Blank, Kept::Value) } else { Kept::No }
    }

    pub fn each<T>(&self, column: &str, mut parse: impl FnMut(&str) -> Result<T, String>) -> Option<Vec<T>> {
        let mut is_sound = true;
        let items = self.list(column).filter_map(|item| {
            parse(item).inspect_err(|_| is_sound = false).map_or_else(|what| self.parse_fault(column, what), Some)
        });
        Some(items.collect()).filter(|_| is_sound)
    }

    pub fn flag(&self, column: &str) -> bool {
        let yes_or_no = |text: &str| match text.to_lowercase().as_str() {
            "yes" | "y" | "true" | "1" | "x" => Ok(true),
            "no" | "n" | "false" | "0" => Ok(false),
            _ => Err(format!("{} is neither yes nor no; write one of those", quoted(text))),
        };
        self.maybe(column, yes_or_no).unwrap_or(false)
    }
}

/// Parsers for `need`, `maybe` and `kept` that follow the airline's settings.
impl Row<'_> {
    pub fn amount(&self) -> impl Fn(&str) -> Result<Money, String> {
        |text| amount(text, &self.table.style.currency)
    }

    /// A spreadsheet may add a time of day, which is dropped.
    pub fn date(&self) -> impl Fn(&str) -> Result<Date, String> {
        |text| match Written::parse(text) {
            Some(Written { day: Some(day), .. }) => self.settle(text, day),
            _ => Err(unreadable(text, "date", "2026-12-14")),
        }
    }

    /// The zone of the airport that `column` names, for [`Self::time`].
    pub fn zone(&self, column: &str) -> Option<Zone> {
        // Only local times need it, so the others are spared the search.
        if self.table.style.times == Some(Times::Local) { self.table.style.zone(self.text(column)) } else { None }
    }

    /// `zone` is where a local time is local to. With none, such a time is taken to fail for its faulty airport.
    pub fn time(&self, zone: Option<Zone>) -> impl Fn(&str) -> Result<Time, String> {
        self.time_after(zone, None)
    }

    /// A time of day alone is on the row's `date`, or is the first such time after `start`.
    pub fn time_after(&self, zone: Option<Zone>, start: Option<Time>) -> impl Fn(&str) -> Result<Time, String> {
        move |text| {
            if text.parse::<Timestamp>().is_ok() {
                return text.parse();
            }
            let example = "2026-12-14T10:45:00Z";
            let written = Written::parse(text).ok_or_else(|| unreadable(text, "time", example))?;
            let Some(clock) = written.clock else {
                return Err(format!("{} has no time of day; write it like {example}", quoted(text)));
            };
            let date = match written.day {
                Some(day) => self.settle(text, day),
                None if self.text("date").is_empty() => {
                    Err(format!("{} has no date; write it like {example}", quoted(text)))
                }
                None => self.date()(self.text("date")),
            };
            let zone = match (written.offset, self.table.style.times) {
                (Some(_), _) | (_, Some(Times::Utc)) => &Zone::UTC,
                (None, Some(Times::Local)) => zone.as_ref().ok_or(ALREADY_SAID)?,
                (None, None) => {
                    let remedy = r#"add Z or an offset, or set times = "utc" or times = "local" in airline.toml"#;
                    return Err(self.ask_once("times", format!("{} has no time zone; {remedy}", quoted(text))));
                }
            };
            let (date, offset) = (date?, written.offset.unwrap_or(0));
            let date = match (written.days_later, start.filter(|_| written.day.is_none())) {
                (None, Some(start)) => {
                    let mut dates = (-1..=2).map(|days| add_days(date, days));
                    dates.find(|date| zone.at(*date, clock) - offset > start).unwrap_or(date)
                }
                (days, _) => add_days(date, days.unwrap_or(0)),
            };
            let time = local_instant(text, zone, date, clock)? - offset;
            if time.0 > DAY && time < Time::NEVER - DAY { Ok(time) } else { Err(unreadable(text, "time", example)) }
        }
    }

    /// As [`Self::time`], but a date alone, to which a spreadsheet adds midnight, is the start of that day in `days`.
    pub fn time_or_date(&self, zone: Option<Zone>, days: &Zone) -> impl Fn(&str) -> Result<Time, String> {
        move |text| match Written::parse(text) {
            Some(Written { day: Some(day), clock: None | Some(Clock(0)), offset: None, .. }) => {
                Ok(days.at(self.settle(text, day)?, Clock(0)).max(Time(1)))
            }
            _ => self.time(zone.clone())(text),
        }
    }

    /// Tells day from month by the airline's setting, or else by the table's other dates.
    fn settle(&self, text: &str, day: Day) -> Result<Date, String> {
        let setting = self.table.style.dates;
        match day {
            Day::Plain(date) => Ok(date),
            Day::Showing(order, date) => match setting {
                Some(set) if set != order => Err(format!(
                    "{} is not a date when read {}; correct it, or write it like 2026-12-14",
                    quoted(text),
                    set.word().replace('_', " ")
                )),
                None if self.table.orders(self.text).len() > 1 => Err(self.ask_order(text)),
                _ => Ok(date),
            },
            Day::Either { day_first, month_first, dotted } => {
                let shown = || match self.table.orders(self.text) {
                    [] if dotted => Some(DateOrder::DayFirst),
                    [only] => Some(*only),
                    _ => None,
                };
                match setting.or_else(shown) {
                    Some(DateOrder::DayFirst) => Ok(day_first),
                    Some(DateOrder::MonthFirst) => Ok(month_first),
                    None => Err(self.ask_order(text)),
                }
            }
        }
    }

    fn ask_order(&self, text: &str) -> String {
        let cause = match self.table.orders(self.text) {
            [] => "either number could be the day or the month",
            _ => "the file has some dates with the day first and some with the month first",
        };
        let remedy = r#"set dates = "day_first" or "month_first" in airline.toml, or write dates like 2026-12-14"#;
        self.ask_once("dates", format!("{} is ambiguous: {cause}; {remedy}", quoted(text)))
    }

    fn ask_once(&self, setting: &'static str, question: String) -> String {
        let mut asked = self.table.asked.borrow_mut();
        if asked.contains(&setting) {
            return ALREADY_SAID.to_owned();
        }
        asked.push(setting);
        question
    }
}
