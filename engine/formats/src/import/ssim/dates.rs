//! Unrolls periods and weekdays into dated legs.

use std::rc::Rc;

use jiff::civil::Date;
use model::network::Airport;
use model::time::{DAY, Span, Time, Zone, add_days};
use text::problem::Problems;

use super::record::Call;
use super::time_mode::Evidence;
use super::{Entry, Timetable, fleet};
use crate::folder::table::Log;
use crate::import::Importer;
use crate::import::legs::{Cases, Leg};

/// How long an open-ended period runs where nothing else ends it: about a season.
const HORIZON_DAYS: i32 = 26 * 7;

#[derive(Default)]
struct Noted {
    open: Cases,
    not_flown: Cases,
    offsets: Cases,
    never: Cases,
    time_mode: Evidence,
}

impl Timetable {
    pub fn unroll(&self, reading: &mut Importer, log: &Log) -> Result<(), Problems> {
        let (asked_from, asked_to) = (reading.selection.from, reading.selection.to);
        let earliest = self.entries.iter().flat_map(|entry| [entry.leg.period.0, entry.leg.period.1]).flatten().min();
        let start = |entry: &Entry| entry.leg.period.0.or(asked_from).or(entry.season.starts).or(earliest);
        let end = |entry: &Entry| {
            let open_end = || Some(add_days(start(entry).max(asked_from)?, HORIZON_DAYS));
            entry.leg.period.1.or_else(open_end)
        };
        let horizon = asked_to.or_else(|| self.entries.iter().filter_map(end).max());
        let mut noted = Noted::default();
        for entry in &self.entries {
            let Some((first, last)) = start(entry).zip(entry.leg.period.1.or(horizon)) else {
                log.row_problem(&entry.file, entry.line, "", "has a period with no start; give one with --from");
                continue;
            };
            // The period's dates may be in UTC or those of an earlier leg, while --from and --to test the local date.
            reading.wants(&entry.leg.carrier, first.min(last), last.max(first));
            if reading.chosen.as_ref() != Some(&entry.leg.carrier)
                || !reading.meets(add_days(first, -2), add_days(last, 10))
            {
                continue;
            }
            if !fleet::is_own_flight(&entry.leg) {
                noted.not_flown.add(&entry.leg.key.flight);
            } else if let Err(what) = entry.unroll(first, last, reading, &mut noted) {
                log.row_problem(&entry.file, entry.line, "", what);
            }
            reading.has_room()?;
        }
        let until = horizon.map(|date| date.to_string()).unwrap_or_default();
        let not_flown = "for surface transport or another airline's aircraft, left out";
        let left_out = [
            noted.not_flown.note("record", not_flown),
            noted.never.note("record", "with none of its weekdays in its period, so never flown"),
        ];
        reading.left_out.extend(left_out.iter().flatten().cloned());
        let doubts = noted.time_mode.verdict().unwrap_or_else(|what| {
            log.problem("the time mode", what);
            Vec::new()
        });
        let notes = [
            noted.open.note(
                "record",
                &format!("with an open-ended period, flown up to {until} (--from and --to set the horizon)"),
            ),
            noted.offsets.note("record", "whose offset from UTC is not the airport's on every date, taken as written"),
        ];
        notes.into_iter().chain(left_out).flatten().chain(doubts).for_each(|note| log.warn(note));
        Ok(())
    }
}

impl Entry {
    /// A later leg should carry its own period and weekdays, moved by its day offset. Some writers repeat the first's.
    fn days_after_its_period(&self) -> i32 {
        let is_moved = self.first_leg.is_some_and(|first| first != (self.leg.period.0, self.leg.weekdays));
        if is_moved { 0 } else { self.leg.departure.days_later.unwrap_or(0) }
    }

    /// The time of a call on `date`, and whether the airport's zone bears its offset out.
    fn instant(&self, call: &Call, airport: &Airport, date: Date) -> (Time, bool) {
        let as_utc = Zone::UTC.at(date, call.clock);
        let (Some(offset), true) = (call.offset, self.season.is_local) else {
            return (if self.season.is_local { airport.zone.at(date, call.clock) } else { as_utc }, true);
        };
        (as_utc - offset, airport.zone.offset(as_utc - offset) == offset)
    }

    /// Departure, arrival, and whether their offsets are the airports'.
    fn times(&self, date: Date, origin: &Airport, destination: &Airport) -> Result<(Time, Time, bool), String> {
        let (leaves, arrives) = (&self.leg.departure, &self.leg.arrival);
        let (departure, is_borne_out) = self.instant(leaves, origin, date);
        let days = match arrives.days_later.map(|days| days - leaves.days_later.unwrap_or(0)) {
            // Writers disagree on which day 2400 belongs to.
            Some(days) if arrives.clock.0 == DAY || leaves.clock.0 == DAY => days - 1..=days + 1,
            Some(days) => days..=days,
            None => -2..=3,
        };
        let mut arrivals = days.map(|days| self.instant(arrives, destination, add_days(date, days)));
        let (arrival, is_too) = arrivals.find(|(arrival, _)| (1..=DAY).contains(&(*arrival - departure))).ok_or(
            "does not arrive within 24 hours after it leaves; check the time mode, its times, their offsets and the day \
             offsets in columns 193 and 194",
        )?;
        if departure.0 <= 0 || arrival >= Time::NEVER {
            return Err("is flown outside the years 1970 to 2199; correct its period, or --to".to_owned());
        }
        Ok((departure, arrival, is_borne_out && is_too))
    }

    fn unroll(&self, first: Date, last: Date, reading: &mut Importer, noted: &mut Noted) -> Result<(), String> {
        let leg = &self.leg;
        let (origin, destination) =
            match (reading.airport(&leg.departure.station), reading.airport(&leg.arrival.station)) {
                (Ok(origin), Ok(destination)) => (origin, destination),
                (Err(what), _) | (_, Err(what)) => return Err(what),
            };
        let runs_on = |date: &Date| {
            let weeks = date.duration_since(first).as_hours() / (7 * 24);
            leg.weekdays >> date.weekday().to_monday_zero_offset() & 1 == 1 && weeks % i64::from(leg.every_weeks) == 0
        };
        let between = |from: Date, to: Date| {
            std::iter::successors(Some(from), |date| date.tomorrow().ok())
                .take_while(move |date| *date <= to)
                .filter(runs_on)
        };
        let place = format!("{} on line {}", leg.key.flight, self.line);
        if leg.period.0.and(leg.period.1).is_none() {
            noted.open.add(&place);
        } else if between(first, last).next().is_none() {
            noted.never.add(&place);
        }
        let from = reading.selection.from.map_or(first, |from| add_days(from, -10).max(first));
        let to = reading.selection.to.map_or(last, |to| add_days(to, 2).min(leg.period.1.unwrap_or(Date::MAX)));
        let (service, mut offsets_hold) = (Rc::new(fleet::service(self)), true);
        let mut first_flown = None;
        for date in between(from, to) {
            let (departure, arrival, holds) =
                self.times(add_days(date, self.days_after_its_period()), &origin, &destination)?;
            let local = origin.zone.date(departure);
            if reading.meets(local, local) {
                offsets_hold &= holds;
                first_flown.get_or_insert(Span::new(departure, arrival));
                reading.legs.push(Leg {
                    flight: leg.key.flight.clone(),
                    tail: String::new(),
                    origin: Rc::clone(&origin),
                    destination: Rc::clone(&destination),
                    service: Rc::clone(&service),
                    departure,
                    arrival,
                });
            }
        }
        if let Some(times) = first_flown.filter(|_| origin.code != destination.code) {
            noted.time_mode.weigh(&place, self.season.is_local, [&origin, &destination], times);
        }
        if !offsets_hold {
            noted.offsets.add(&place);
        }
        Ok(())
    }
}
