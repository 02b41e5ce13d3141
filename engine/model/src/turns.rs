//! How long a turn takes when the aircraft comes in late.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::time::{Minutes, Span};

/// Less is a change of aircraft on the day, and more is not a turn.
const PLANNED: std::ops::RangeInclusive<Minutes> = 20..=240;

/// With more time than this left before the departure, nobody hurries, and the turn shows only the timetable.
const PRESSED: Minutes = 45;
/// A longer planned turn means a larger aircraft or more to do, so the turn grows with it, up to a point.
const SHARE_OF_PLANNED: f64 = 0.3;
const LONGEST_PLANNED: Minutes = 90;
/// An airport with this many turns is trusted halfway against the airline's usual figure.
const HALF_TRUST: f64 = 8.0;
/// Fewer teach nothing.
const FEWEST_TURNS: usize = 10;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Turns {
    /// In tenths of a minute, before the share of the planned turn.
    usual: i32,
    airports: BTreeMap<String, i32>,
    pub learned_from: usize,
}

pub fn median(mut values: Vec<f64>) -> Option<f64> {
    values.sort_by(f64::total_cmp);
    Some((values.get(values.len() / 2)? + values[(values.len() - 1) / 2]) / 2.0)
}

fn share(planned: Minutes) -> f64 {
    SHARE_OF_PLANNED * f64::from(planned.clamp(0, LONGEST_PLANNED))
}

impl Turns {
    pub fn learn<'a>(turns: impl Iterator<Item = &'a Turn<'a>>) -> Option<Self> {
        let mut by_airport: BTreeMap<&str, Vec<f64>> = BTreeMap::new();
        for turn in turns.filter(|turn| turn.late > 0 && turn.planned - turn.late <= PRESSED) {
            by_airport.entry(turn.airport).or_default().push(f64::from(turn.actual()) - share(turn.planned));
        }
        let all: Vec<f64> = by_airport.values().flatten().copied().collect();
        let (learned_from, usual) = (all.len(), median(all)?);
        let tenths = |minutes: f64| (minutes * 10.0).round() as i32;
        let own = |(airport, turns): (&str, Vec<f64>)| {
            let trust = turns.len() as f64 / (turns.len() as f64 + HALF_TRUST);
            Some((airport.to_owned(), tenths(usual + trust * (median(turns)? - usual))))
        };
        let airports = by_airport.into_iter().filter_map(own).collect();
        (learned_from >= FEWEST_TURNS).then(|| Self { usual: tenths(usual), airports, learned_from })
    }

    /// The departure delay of a leg that has `planned` minutes on the ground, when its aircraft comes in `late`.
    pub fn delay(&self, airport: &str, planned: Minutes, late: Minutes) -> Minutes {
        let turn = f64::from(*self.airports.get(airport).unwrap_or(&self.usual)) / 10.0 + share(planned);
        (late + turn.round() as Minutes - planned).max(0)
    }
}

pub struct Past {
    pub tail: String,
    pub origin: String,
    pub destination: String,
    pub planned: Span,
    pub actual: Span,
}

pub struct Turn<'a> {
    pub airport: &'a str,
    /// On the ground, by the timetable.
    pub planned: Minutes,
    /// The arrival's delay, and then the departure's.
    pub late: Minutes,
    pub delay: Minutes,
}

impl Turn<'_> {
    pub fn actual(&self) -> Minutes {
        self.planned - self.late + self.delay
    }
}

/// `legs` has each aircraft's together, in order.
pub fn turns(legs: &[Past]) -> Vec<Turn<'_>> {
    let connected =
        legs.windows(2).filter(|pair| pair[0].tail == pair[1].tail && pair[0].destination == pair[1].origin);
    let turns = connected.map(|pair| Turn {
        airport: &pair[1].origin,
        planned: pair[1].planned.from - pair[0].planned.until,
        late: pair[0].actual.until - pair[0].planned.until,
        delay: pair[1].actual.from - pair[1].planned.from,
    });
    turns.filter(|turn| PLANNED.contains(&turn.planned)).collect()
}

pub fn put_in_order(legs: &mut [Past]) {
    legs.sort_by(|one, other| (&one.tail, one.planned, one.actual).cmp(&(&other.tail, other.planned, other.actual)));
}
