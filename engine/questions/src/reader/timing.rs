//! A period as filters on one table. Days and clocks are local unless the question says UTC.

use jiff::civil::Date;
use model::time::{Clock, DAY, HOUR, Time, Zone};

use super::periods::Period;
use super::request::{About, Request};
use super::{Reader, grammar};
use crate::plan::{Filter, Part, Test};
use crate::schema::Kind;

const NIGHT: (Clock, Clock) = (Clock(18 * HOUR), Clock(DAY + 6 * HOUR - 1));
/// Conditions that describe a leg as it stands, to which "now" adds nothing.
const OF_THE_PRESENT: [&str; 8] =
    ["status", "delay", "cancelled", "diverted", "missed", "flight", "empty_seats", "cause"];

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
        let expected = if table == "legs" { format!("expected_{time}") } else { time.to_owned() };
        // As in a leg's status: in this very minute it has yet to leave, or has landed.
        let (day, leaves) = (self.day_of(request), table == "legs" && time == "departure");
        Some(match (period, end) {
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
            (Period::Hours(from, until), Some(end)) if from < until => {
                overlap(end, zone.at(day?, from), zone.at(day?, until) - 1)
            }
            (Period::Hour(test, at), None) if local.is_none() && !request.utc => {
                vec![filter(time, test, &[zone.at(day?, at).to_string()])]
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
                vec![range(time, zone.at(day, NIGHT.0).to_string(), zone.at(day, NIGHT.1).to_string())]
            }
            (Period::Stretch(minutes), Some(end)) => overlap(end, now + minutes.min(0), now + minutes.max(0)),
            (Period::Stretch(minutes), None) => {
                vec![range(&expected, (now + minutes.min(0)).to_string(), (now + minutes.max(0)).to_string())]
            }
            (Period::Past, _) => {
                vec![filter(&expected, if leaves { Test::Below } else { Test::AtMost }, &[now.to_string()])]
            }
            (Period::Future, _) => {
                let test = if table == "legs" && !leaves { Test::Above } else { Test::AtLeast };
                vec![filter(&expected, test, &[now.to_string()])]
            }
            (Period::Now, Some(end)) => overlap(end, now, now),
            (Period::Now, None)
                if table == "disruptions" || request.values().any(|it| OF_THE_PRESENT.contains(&it.field)) =>
            {
                Vec::new()
            }
            (Period::Now | Period::Always, _) => return None,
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
