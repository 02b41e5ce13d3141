//! Days and times of day as a report gives them, and the moments that they may mean.

use jiff::civil::Date;
use model::time::{Clock, HOUR, Minutes, Time, Zone, add_days};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Day {
    FromToday(i32),
    Tonight,
    /// Monday is 0.
    Weekday(i32),
    OfMonth(i32),
    /// `swaps` when day and month could be the other way round.
    Dated {
        year: Option<i32>,
        month: i32,
        day: i32,
        swaps: bool,
    },
}

impl Day {
    /// Every date that it could mean.
    pub fn dates(self, today: Date) -> Vec<Date> {
        match self {
            Self::FromToday(days) => vec![add_days(today, days)],
            Self::Tonight => vec![today],
            Self::Weekday(day) => {
                vec![add_days(today, (day - i32::from(today.weekday().to_monday_zero_offset())).rem_euclid(7))]
            }
            Self::OfMonth(day) => {
                (-1..27).map(|days| add_days(today, days)).filter(|date| i32::from(date.day()) == day).collect()
            }
            Self::Dated { year, month, day, swaps } => {
                let this = i32::from(today.year());
                let nearest = |(month, day): (i32, i32)| {
                    let years =
                        year.map_or(this - 1..=this + 1, |year| year..=year).filter(|year| (1971..2199).contains(year));
                    years
                        .filter_map(|year| Date::new(year as i16, month.try_into().ok()?, day.try_into().ok()?).ok())
                        .min_by_key(|date| date.duration_since(today).abs())
                };
                let swapped = (swaps && month != day).then_some((day, month));
                [Some((month, day)), swapped].into_iter().flatten().filter_map(nearest).collect()
            }
        }
    }
}

/// The clock that a time is read from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Basis {
    Local,
    Offset(Minutes),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct TimeOfDay {
    pub minutes: Minutes,
    pub basis: Option<Basis>,
    /// `2:30` may be in the afternoon.
    pub either_half: bool,
}

impl Basis {
    pub const EITHER: [Self; 2] = [Self::Local, Self::Offset(0)];
}

impl TimeOfDay {
    /// The instants that it could be on `date`, unless it names another clock, on `basis`.
    pub fn on(self, date: Date, basis: Basis, zone: &Zone) -> Vec<Time> {
        let halves = [Some(self.minutes), self.either_half.then_some(self.minutes + 12 * HOUR)];
        let read = |minutes| match self.basis.unwrap_or(basis) {
            Basis::Local => <[Time; 2]>::from(zone.readings(date, Clock(minutes))),
            Basis::Offset(offset) => [Zone::UTC.at(date, Clock(minutes)) - offset; 2],
        };
        distinct(halves.into_iter().flatten().flat_map(read))
    }

    /// Its instants in the days around `time`, earliest first.
    pub fn around(self, time: Time, basis: Basis, zone: &Zone) -> Vec<Time> {
        distinct((-2..=2).flat_map(|days| self.on(add_days(zone.date(time), days), basis, zone)))
    }

    pub fn on_day(self, day: Day, now: Time, basis: Basis, zone: &Zone) -> Vec<Time> {
        let small_hours = day == Day::Tonight && self.minutes < 6 * HOUR && zone.clock(now).0 >= 6 * HOUR;
        let dates = day.dates(zone.date(now)).into_iter().map(|date| add_days(date, small_hours.into()));
        dates.flat_map(|date| self.on(date, basis, zone)).collect()
    }
}

pub(crate) fn distinct<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut items: Vec<T> = items.into_iter().collect();
    items.sort();
    items.dedup();
    items
}
