//! A period as filters on one table. Days and clocks are local unless the question says UTC.

use jiff::civil::Date;
use model::time::{Clock, DAY, HOUR, Time, Zone};

use super::periods::Period;
use super::request::{About, Noun, Request};
use super::{Reader, grammar};
use crate::plan::{Filter, Part, Test};
use crate::schema::Kind;

const NIGHT: (Clock, Clock) = (Clock(18 * HOUR), Clock(DAY + 6 * HOUR - 1));

impl Reader<'_> {
    pub(super) fn is_present(&self, period: Period) -> bool {
        [Period::Now, Period::Always, Period::Days(self.today, self.today), Period::Night(self.today)].contains(&period)
    }

    /// That of the first place named, or else of the busiest airport.
    fn zone_of(&self, request: &Request) -> &Zone {
        let named = request.clauses.iter().find_map(|clause| match &clause.about {
            About::Place(_, codes) => self.network.find_airport(codes.first()?),
            _ => None,
        });
        named.map_or(&self.zone, |airport| &self.network.airports[airport].zone)
    }

    /// `None` if the table has no such time.
    pub(super) fn during(
        &self,
        request: &Request,
        table: &str,
        period: Period,
        moment: Option<&str>,
    ) -> Option<Vec<Filter>> {
        let column = grammar::column(table, moment.unwrap_or("start")).filter(|it| it.kind() != Kind::Clock)?;
        let (time, now) = (column.name.as_str(), self.now);
        let filter = |column: &str, test: Test, values: &[String]| {
            Filter::new(format!("{table}.{column}"), test, values.to_vec())
        };
        let range = |column: &str, first: String, last: String| match first == last {
            true => filter(column, Test::Is, &[first]),
            false => filter(column, Test::Between, &[first, last]),
        };
        let local = grammar::local(table, time).filter(|_| !request.utc);
        let zone = if request.utc { &Zone::UTC } else { self.zone_of(request) };
        let (date, date_part) = match (column.kind(), local) {
            (Kind::Date, _) => (time, None),
            (_, Some((date, _))) => (date, None),
            _ => (time, Some(Part::Date)),
        };
        let (clock, clock_part) = local.map_or((time, Some(Part::Clock)), |(_, clock)| (clock, None));
        let of_day = |filter: Filter| Filter { part: date_part, ..filter };
        let of_clock = |filter: Filter| Filter { part: clock_part, ..filter };
        // A duty or a slot lasts, unless the question is about its start or its end.
        let end =
            grammar::column(table, "end").filter(|_| moment.is_none() && table != "legs").map(|it| it.name.as_str());
        let overlap = |end: &str, from: Time, until: Time| {
            vec![filter(time, Test::AtMost, &[until.to_string()]), filter(end, Test::Above, &[from.to_string()])]
        };
        let is_foreseen = ["legs", "movements"].contains(&table) && !request.has_cancelled;
        let expected = if is_foreseen { format!("expected_{time}") } else { time.to_owned() };
        // As in a leg's status: in this very minute it has yet to leave, or has landed.
        let (day, leaves) = (self.day_of(request), table == "legs" && time == "departure");
        let is_as_expected = table == "legs" && request.is_by_time() && !request.by_timetable;
        let night = request
            .clauses
            .iter()
            .find_map(|it| if let About::When(Period::Night(day), _) = it.about { Some(day) } else { None });
        Some(match (period, end) {
            // Who needs a bed is not known.
            (Period::Night(_), _) if table == "stranded" => return None,
            // Whoever was stranded yesterday still is.
            _ if table == "stranded" && (self.is_present(period) || period == Period::Past) => {
                vec![filter("date", Test::AtMost, &[self.today.to_string()])]
            }
            // "After 22:00 tonight" goes on past midnight.
            (Period::Hour(test, at), None) if night.is_some() && test != Test::Is => {
                let at = Clock(if at < NIGHT.0 && at.0 + DAY <= NIGHT.1.0 + 1 { at.0 + DAY } else { at.0 });
                vec![filter(if is_as_expected { &expected } else { time }, test, &[zone.at(night?, at).to_string()])]
            }
            // "The first after 13:00" is chosen and ordered by the same time.
            (Period::Hour(test, at), None) if is_as_expected && test != Test::Is => {
                vec![filter(&expected, test, &[zone.at(day?, at).to_string()])]
            }
            (Period::Hours(from, until), None) if is_as_expected && from < until => {
                vec![range(&expected, zone.at(day?, from).to_string(), zone.at(day?, until).to_string())]
            }
            (Period::Until(clock), _) => {
                let (first, second) = (zone.at(zone.date(now), clock), zone.at(zone.date(now + DAY), clock));
                let minutes = if first < now { second - now } else { first - now };
                return self.during(request, table, Period::Stretch(minutes), moment);
            }
            (Period::Days(first, last), Some(end)) if table != "rosters" => {
                overlap(end, zone.at(first, Clock(0)), zone.at(last, Clock(DAY - 1)))
            }
            (Period::Days(first, last), _) => vec![of_day(range(date, first.to_string(), last.to_string()))],
            (Period::Day(test, day), _) => vec![of_day(filter(date, test, &[day.to_string()]))],
            (Period::Stretch(minutes), _) if column.kind() == Kind::Date => {
                vec![range(
                    date,
                    zone.date(now + minutes.min(0)).to_string(),
                    zone.date(now + minutes.max(0)).to_string(),
                )]
            }
            _ if column.kind() == Kind::Date => return None,
            (Period::Hour(Test::Is, at), Some(end)) => overlap(end, zone.at(day?, at), zone.at(day?, at)),
            (Period::Hour(Test::Above, at), Some(end)) => {
                vec![filter(end, Test::Above, &[zone.at(day?, at).to_string()])]
            }
            (Period::Hours(from, until), Some(end)) if from < until => {
                overlap(end, zone.at(day?, from), zone.at(day?, until) - 1)
            }
            (Period::Hour(test, at), None) if local.is_none() && !request.utc => {
                vec![filter(time, test, &[zone.at(day?, at).to_string()])]
            }
            (Period::Hours(from, until), None) if local.is_none() && !request.utc && from < until => {
                vec![range(time, zone.at(day?, from).to_string(), zone.at(day?, until).to_string())]
            }
            (Period::Hour(..) | Period::Hours(..), _) if end.is_some() || (local.is_none() && !request.utc) => {
                return None;
            }
            (Period::Hour(test, at), _) => vec![of_clock(filter(clock, test, &[at.to_string()]))],
            (Period::Hours(from, until), _) if from <= until => {
                vec![of_clock(range(clock, from.to_string(), until.to_string()))]
            }
            (Period::Hours(from, until), _) => vec![
                of_clock(filter(clock, Test::AtLeast, &[from.to_string()])),
                Filter { or: true, ..of_clock(filter(clock, Test::AtMost, &[until.to_string()])) },
            ],
            (Period::Instant(Test::Is, at), Some(end)) => overlap(end, at, at),
            (Period::Instant(test, at), _) => vec![filter(time, test, &[at.to_string()])],
            (Period::Night(day), Some(end)) => overlap(end, zone.at(day, NIGHT.0), zone.at(day, NIGHT.1)),
            (Period::Night(day), None) => {
                vec![range(
                    if is_as_expected { &expected } else { time },
                    zone.at(day, NIGHT.0).to_string(),
                    zone.at(day, NIGHT.1).to_string(),
                )]
            }
            (Period::Stretch(minutes), Some(end)) => overlap(end, now + minutes.min(0), now + minutes.max(0)),
            (Period::Stretch(minutes), None) => {
                vec![range(&expected, (now + minutes.min(0)).to_string(), (now + minutes.max(0)).to_string())]
            }
            (Period::Past, _) => {
                vec![filter(&expected, if leaves { Test::Below } else { Test::AtMost }, &[now.to_string()])]
            }
            // A standby that has begun is there for the rest of the day too.
            (Period::Future, Some(end)) if table == "rosters" && !request.is_by_time() => {
                vec![filter(end, Test::Above, &[now.to_string()])]
            }
            (Period::Future, _) => {
                let test = if table == "legs" && !leaves { Test::Above } else { Test::AtLeast };
                vec![filter(&expected, test, &[now.to_string()])]
            }
            (Period::Now, Some(end)) => overlap(end, now, now),
            (Period::Now, None) => return self.at_present(request, table),
            (Period::Always, _) => return None,
        })
    }

    /// What "now" leaves of rows that do not last. `None` if it could mean several things.
    fn at_present(&self, request: &Request, table: &str) -> Option<Vec<Filter>> {
        let ranked = request.rank.and_then(|rank| rank.by).map(|by| by.noun);
        let is_about = |fields: &[&str]| {
            request.values().any(|it| fields.contains(&it.field))
                || request.wanted.iter().any(|it| fields.contains(it))
                || matches!(ranked, Some(Noun::Field(field)) if fields.contains(&field))
        };
        let filter =
            |column: &str, test: Test, value: String| Filter::new(format!("{table}.{column}"), test, vec![value]);
        let (today, now) = (filter("date", Test::Is, self.today.to_string()), self.now.to_string());
        let has_a_period = request.has(|it| matches!(it, About::When(period, _) if *period != Period::Now));
        Some(match table {
            "disruptions" => Vec::new(),
            "cases" | "tickets" if is_about(&["status"]) => Vec::new(),
            // The day of a flight number is settled later.
            "legs" | "connections" if request.names("flight") => Vec::new(),
            "legs" if request.values().any(|it| it.field == "status" && it.values == ["airborne"]) => Vec::new(),
            // "How many are currently booked for tomorrow?"
            "legs" | "connections" if has_a_period => Vec::new(),
            "legs" if is_about(&["cancelled", "diverted", "swapped"]) => vec![today],
            "legs" if is_about(&["delay", "arrival_delay", "cause", "knock_on", "delay_chain"]) => {
                vec![Filter { test: Test::AtMost, ..today }, filter("expected_arrival", Test::Above, now)]
            }
            "legs" if is_about(&["empty_seats"]) => vec![today, filter("expected_departure", Test::AtLeast, now)],
            "connections" if is_about(&["missed", "connection_minutes"]) => vec![today],
            _ => return None,
        })
    }

    /// The one day that a time of day is on; `None` if the question names several.
    fn day_of(&self, request: &Request) -> Option<Date> {
        let named = request.clauses.iter().find_map(|clause| match clause.about {
            About::When(Period::Days(first, last), _) => Some((first == last).then_some(first)),
            _ => None,
        });
        named.unwrap_or(Some(self.today))
    }
}
