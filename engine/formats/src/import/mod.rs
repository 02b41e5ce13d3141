//! Turns a schedule in another format into a network folder: SSIM, or US on-time data. Each file is known by its content.

pub mod bts;
mod history;
mod legs;
mod rotations;
mod source;
mod ssim;
mod write;

use std::collections::BTreeMap;
use std::rc::Rc;

use jiff::civil::Date;
use model::network::Airport;
use rustc_hash::FxHashMap;
use text::problem::{Problems, quoted};
use text::words::list;

use self::history::Gathered;
pub use self::history::past;
use self::legs::{Leg, MOST_LEGS, too_many_legs};
use crate::folder::table::Log;
use crate::folder::{Files, own_airports};

#[derive(Clone, Debug, Default)]
pub struct Selection {
    pub carrier: Option<String>,
    pub from: Option<Date>,
    pub to: Option<Date>,
}

#[derive(Debug)]
pub struct Imported {
    pub files: Files,
    /// What the rows lacked or contradicted, and what was done about it.
    pub notes: Vec<String>,
}

/// A file's name and bytes.
pub type Input = (String, Vec<u8>);

/// Each input may be plain, gzipped, zipped or a workbook. `airports` is an `airports.csv` that adds to those built
/// in. `progress` is told what share of the input has been read.
pub fn schedule(
    inputs: &[Input],
    selection: &Selection,
    airports: Option<&Input>,
    progress: &dyn Fn(f64),
) -> Result<Imported, Problems> {
    let own = airports.map(|(name, bytes)| own_airports(name, bytes)).transpose()?;
    let (own_airports, own_text) = own.unzip();
    let (mut reading, log) = (Importer::new(selection, own_airports.unwrap_or_default())?, Log::default());
    let (mut timetable, mut has_on_time_data) = (ssim::Timetable::default(), false);
    source::each(inputs, progress, &log, |text| {
        if ssim::is_ssim(text.start()) {
            timetable.read(text, &log)?;
        } else if bts::read(text, &mut reading, &log)? {
            has_on_time_data = true;
        } else {
            return Ok(false);
        }
        Ok(true)
    })?;
    if has_on_time_data && !timetable.is_empty() {
        return Err(Problems::one("input", "has both SSIM and on-time data; import each to a folder of its own"));
    }
    timetable.unroll(&mut reading, &log)?;
    let history = std::mem::take(&mut reading.history);
    let (carrier, mut legs) = reading.finish(&log)?;
    let mut notes = log.warnings.into_inner();
    notes.extend(legs::tidy(&mut legs));
    let mut files = if has_on_time_data {
        bts::write(&carrier, &mut legs, &mut notes)?
    } else {
        ssim::write(&carrier, &mut legs, &mut notes)?
    };
    history.write(&mut files, &mut notes);
    files.extend(own_text.map(|text| ("airports.csv".to_owned(), text)));
    Ok(Imported { files, notes })
}

/// What has been read so far, from all the inputs.
pub(crate) struct Importer<'a> {
    selection: &'a Selection,
    /// The one asked for, or else the first that was met.
    chosen: Option<String>,
    /// Each carrier's first and last date.
    seen: BTreeMap<String, (Date, Date)>,
    airports: FxHashMap<String, Rc<Airport>>,
    pub legs: Vec<Leg>,
    pub history: Gathered,
    /// The records that give no leg, and why.
    pub left_out: Vec<String>,
}

impl<'a> Importer<'a> {
    pub fn new(selection: &'a Selection, own: Vec<Airport>) -> Result<Self, Problems> {
        if let Some((from, to)) = selection.from.zip(selection.to).filter(|(from, to)| from > to) {
            return Err(Problems::one("--from", format_args!("{from} is after --to {to}; swap them")));
        }
        let chosen = selection.carrier.as_ref().map(|carrier| carrier.trim().to_uppercase());
        let airports = own.into_iter().map(|airport| (airport.code.clone(), Rc::new(airport))).collect();
        Ok(Self {
            selection,
            chosen,
            seen: BTreeMap::new(),
            airports,
            legs: Vec::new(),
            history: Gathered::default(),
            left_out: Vec::new(),
        })
    }

    /// Notes that the input has `carrier` from `first` to `last`, and says whether any of that is wanted.
    pub fn wants(&mut self, carrier: &str, first: Date, last: Date) -> bool {
        match self.seen.get_mut(carrier) {
            Some(seen) => *seen = (seen.0.min(first), seen.1.max(last)),
            None => drop(self.seen.insert(carrier.to_owned(), (first, last))),
        }
        self.chosen.get_or_insert_with(|| carrier.to_owned()) == carrier && self.meets(first, last)
    }

    /// Whether a row of the chosen carrier, from before the chosen days, would add to its history.
    pub fn wants_earlier(&self, carrier: &str, date: Date) -> bool {
        self.selection.from.is_some_and(|from| date < from)
            && self.chosen.as_deref() == Some(carrier)
            && self.history.wants_earlier(date)
    }

    pub fn meets(&self, first: Date, last: Date) -> bool {
        self.selection.from.is_none_or(|from| from <= last) && self.selection.to.is_none_or(|to| first <= to)
    }

    pub fn airport(&mut self, code: &str) -> Result<Rc<Airport>, String> {
        if let Some(airport) = self.airports.get(code) {
            return Ok(Rc::clone(airport));
        }
        let upper = self::code(1..=10, "ATL")(code)?;
        let airport = self.airports.get(&upper).cloned().or_else(|| Airport::built_in(&upper).map(Rc::new));
        let remedy = "use its IATA code, or describe it in a file for --airports";
        let airport = airport.ok_or_else(|| format!("{} is not a known airport; {remedy}", quoted(code)))?;
        self.airports.insert(code.to_owned(), Rc::clone(&airport));
        Ok(airport)
    }

    pub fn has_room(&self) -> Result<(), Problems> {
        if self.legs.len() > MOST_LEGS { Err(too_many_legs()) } else { Ok(()) }
    }

    /// The chosen carrier and its legs.
    fn finish(self, log: &Log) -> Result<(String, Vec<Leg>), Problems> {
        let carriers = list(self.seen.keys(), 40);
        if self.selection.carrier.is_none() && self.seen.len() > 1 {
            return Err(Problems::one("--carrier", format_args!("is needed, as the input has {carriers}; choose one")));
        }
        log.problems().or(())?;
        let Some(carrier) = self.chosen.filter(|_| !self.seen.is_empty()) else {
            return Err(Problems::one("input", "has no flights; give a file with rows under its header"));
        };
        let has_days = self.selection.from.or(self.selection.to).is_some();
        match self.seen.get(&carrier) {
            None => Err(Problems::one(
                "--carrier",
                format_args!("{} is not among {carriers}; choose one of those", quoted(&carrier)),
            )),
            Some(_) if self.legs.is_empty() && !self.left_out.is_empty() => {
                let days = if has_days { " on the days chosen" } else { "" };
                let why = self.left_out.join(", and ");
                let remedy = format!("give a schedule with flights that {carrier} flies itself");
                Err(Problems::one("input", format_args!("has no flight to import{days}, but {why}; {remedy}")))
            }
            Some(_) if self.legs.is_empty() && !has_days => Err(Problems::one(
                "input",
                format_args!("has no flight of {carrier} to import; give a file that has one"),
            )),
            Some((first, last)) if self.legs.is_empty() => Err(Problems::one(
                "--from and --to",
                format_args!("select no flight; choose days on which the input has {carrier}, from {first} to {last}"),
            )),
            Some(_) => Ok((carrier, self.legs)),
        }
    }
}

/// Letters and digits, in upper case.
fn code(lengths: std::ops::RangeInclusive<usize>, example: &str) -> impl Fn(&str) -> Result<String, String> {
    move |text| {
        let is_plain = text.bytes().all(|byte| byte.is_ascii_alphanumeric());
        let code = (is_plain && lengths.contains(&text.len())).then(|| text.to_ascii_uppercase());
        code.ok_or_else(|| format!("{} is not a code; write it like {example}", quoted(text)))
    }
}
