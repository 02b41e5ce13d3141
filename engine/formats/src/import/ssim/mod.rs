//! Reads an IATA SSIM chapter 7 schedule.

mod dates;
mod fleet;
mod record;
mod time_mode;

use std::rc::Rc;

use jiff::civil::Date;
use rustc_hash::FxHashMap;
use text::problem::{Problems, quoted};

pub(super) use self::fleet::write;
use self::record::{FlightLeg, LegKey, Record, WIDTH};
use super::source::Text;
use crate::folder::table::{Log, lines};

/// Of all types, over all the files. The legs among them are held in memory.
const MOST_RECORDS: u64 = 1_000_000;
/// Of a leg's segment data. Each dated leg repeats them.
const LONGEST_REMARKS: usize = 120;

/// A leg record, with what the records around it add.
struct Entry {
    leg: FlightLeg,
    file: Rc<str>,
    line: u64,
    season: Season,
    /// The period and weekdays of its flight's first leg, if it is a later one.
    first_leg: Option<(Option<Date>, u8)>,
    remarks: String,
}

/// What a carrier record says of the legs under it.
#[derive(Clone, Copy)]
struct Season {
    is_local: bool,
    starts: Option<Date>,
}

#[derive(Default)]
pub(super) struct Timetable {
    entries: Vec<Entry>,
    /// The entries under the current carrier record.
    places: FxHashMap<LegKey, usize>,
    season: Option<Season>,
    records: u64,
}

/// By its header or, in an extract that lacks one, by a carrier or leg record.
pub(super) fn is_ssim(start: &str) -> bool {
    lines(start).filter(|line| !line.trim().is_empty()).take(20).map(Record::new).any(|mut record| {
        let has_date = |record: &Record| record::date(record.text(15..=21)).is_some();
        match record.text(1..=1) {
            "1" => record.text(2..=35).starts_with("AIRLINE STANDARD SCHEDULE"),
            "2" => matches!(record.text(2..=2), "U" | "L") && has_date(&record),
            "3" => has_date(&record) && record.key(128).is_some(),
            _ => false,
        }
    })
}

/// A line is one record, or several with nothing between them.
fn records(mut line: &str) -> impl Iterator<Item = &str> {
    let is_one = line.trim_end().chars().nth(2 * WIDTH - 1).is_none();
    std::iter::from_fn(move || {
        let end = line.char_indices().nth(WIDTH).filter(|_| !is_one).map_or(line.len(), |(end, _)| end);
        let record;
        (record, line) = line.split_at(end);
        Some(record).filter(|record| !record.is_empty())
    })
}

impl Timetable {
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub fn read(&mut self, text: &mut Text, log: &Log) -> Result<(), Problems> {
        let (file, mut number, mut is_closed): (Rc<str>, u64, _) = (text.name.into(), 0, true);
        self.season = None;
        self.records += text.rows;
        if self.records > MOST_RECORDS {
            return Err(Problems::one(
                file,
                "takes the input past 1,000,000 records; export one airline or fewer days",
            ));
        }
        text.pieces(|piece| {
            for line in lines(piece).flat_map(|line| records(line).chain(line.is_empty().then_some(""))) {
                number += 1;
                // Padding, and the mark with which DOS ends a file.
                if line.bytes().all(|byte| matches!(byte, b'0' | b'\x1a') || byte.is_ascii_whitespace()) {
                    continue;
                }
                let mut record = Record::new(line);
                is_closed = record.text(1..=1) == "5";
                if let Err(what) = self.add(&mut record, line, &file, number) {
                    log.row_problem(&file, number, "", what);
                }
                record.faults.iter().for_each(|(columns, what)| log.row_problem(&file, number, columns, what));
            }
            Ok(())
        })?;
        if !is_closed {
            log.warn(format!("{file} does not end with a trailer record, so it may have been cut short"));
        }
        Ok(())
    }

    fn add(&mut self, record: &mut Record, line: &str, file: &Rc<str>, number: u64) -> Result<(), String> {
        if line.trim_end().chars().nth(WIDTH).is_some() {
            return Err(format!("is longer than a record's {WIDTH} characters; remove what was added to it"));
        }
        match record.text(1..=1) {
            "1" | "5" => {}
            "2" => {
                let mode = |text: &str| ["U", "L"].contains(&text).then_some(text == "L");
                let is_local = record.field(2..=2, "a time mode, U for UTC or L for local", mode).unwrap_or_default();
                self.season = Some(Season { is_local, starts: record::date(record.text(15..=21)).flatten() });
                self.places.clear();
            }
            "3" if line.trim_end().len() < 75 => {
                return Err("is a leg record that is cut short; export it again".to_owned());
            }
            "3" => {
                let Some(season) = self.season else {
                    // Said once: the legs that follow are still checked.
                    self.season = Some(Season { is_local: false, starts: None });
                    return Err(
                        "has no carrier record (type 2) above it to say if times are UTC or local; add one".to_owned()
                    );
                };
                if let Some(leg) = record.flight_leg() {
                    self.add_leg(Entry {
                        leg,
                        file: Rc::clone(file),
                        line: number,
                        season,
                        first_leg: None,
                        remarks: String::new(),
                    });
                }
            }
            "4" => self.add_segment_data(record),
            _ => return Err(format!("{} is not an SSIM record, which starts with 1 to 5; remove it", quoted(line))),
        }
        Ok(())
    }

    fn add_leg(&mut self, mut entry: Entry) {
        let key = entry.leg.key.clone();
        if let Some(&before) = self.places.get(&LegKey { leg: key.leg - 1, ..key.clone() }) {
            let before = &mut self.entries[before];
            entry.first_leg = before.first_leg.or(Some((before.leg.period.0, before.leg.weekdays)));
            // The aircraft stays with its flight, unless the record names another.
            if before.leg.arrival.station == entry.leg.departure.station && before.leg.model == entry.leg.model {
                before.leg.onward.get_or_insert_with(|| (key.flight.clone(), 0));
            }
        }
        self.places.insert(key, self.entries.len());
        self.entries.push(entry);
    }

    /// Data on a leg that the file does not hold change nothing.
    fn add_segment_data(&mut self, record: &mut Record) {
        let Some(&place) = record.key(28).and_then(|(_, key)| self.places.get(&key)) else { return };
        let data: Vec<&str> = record.text(40..=194).split_whitespace().collect();
        let (remark, remarks) =
            (format!("DEI {} {}", record.text(31..=33), data.join(" ")), &mut self.entries[place].remarks);
        if remarks.len() + remark.len() <= LONGEST_REMARKS {
            remarks.extend([if remarks.is_empty() { "" } else { "; " }, remark.trim_end()]);
        }
    }
}
