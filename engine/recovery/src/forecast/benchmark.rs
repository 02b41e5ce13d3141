//! The forecast against three simple rules, on a day that really happened.

use std::collections::BTreeMap;

use formats::import::{Input, bts, past};
use jiff::civil::Date;
use model::time::{Clock, Minutes};
use model::turns::{Past, Turn, Turns, median, turns};
use serde::Serialize;
use text::problem::Problems;

const LATE: Minutes = 15;
const FIXED_TURN: Minutes = 40;
/// The median baseline learns from late arrivals that left no more than the fixed turn, at airports with this many.
const FEWEST_AT_AN_AIRPORT: usize = 3;

/// Mean absolute errors of the second leg's departure delay, in minutes.
#[derive(Debug, Serialize)]
pub struct Benchmark {
    pub learned_on: Date,
    pub tested_on: Date,
    pub pairs: usize,
    /// Rows of the two days whose airports or scheduled times cannot be read.
    pub unreadable_rows: usize,
    pub carried_forward: f64,
    pub fixed_turn: f64,
    pub median_turns: f64,
    pub forecast: f64,
}

/// Learns from one day of US on-time data, carrier by carrier, and predicts another. A prediction is given the
/// airport, the planned ground time and how late the aircraft came in, all known when it reaches the stand.
pub fn benchmark(inputs: &[Input], learned_on: Date, tested_on: Date) -> Result<Benchmark, Problems> {
    if learned_on == tested_on {
        return Err(Problems::one("--test", "is the day that is learned from; choose another"));
    }
    let mut read: BTreeMap<(Date, String), Vec<(Clock, Past)>> = BTreeMap::new();
    let wanted = |_: &str, date| date == learned_on || date == tested_on;
    let unreadable_rows = bts::history(inputs, wanted, |flown| {
        let leaves = flown.origin.zone.clock(flown.departure);
        read.entry((flown.date, flown.carrier.clone())).or_default().extend(past(&flown).map(|past| (leaves, past)));
    })?;
    // In the order of the file's own local clocks.
    let in_order = |(key, mut legs): (_, Vec<(Clock, Past)>)| {
        legs.sort_by(|one, other| (&one.1.tail, one.0).cmp(&(&other.1.tail, other.0)));
        (key, legs.into_iter().map(|(_, past)| past).collect())
    };
    let legs: Vec<((Date, String), Vec<Past>)> = read.into_iter().map(in_order).collect();
    let turns_on = |day: Date| -> BTreeMap<&str, Vec<Turn>> {
        legs.iter()
            .filter(|((date, _), _)| *date == day)
            .map(|((_, carrier), legs)| (carrier.as_str(), turns(legs)))
            .collect()
    };
    let (known, unseen) = (turns_on(learned_on), turns_on(tested_on));
    let too_few = |flag: &str, day: Date| {
        Problems::one(
            flag,
            format_args!("{day} has too few late turns in the input; choose a day that it holds with actual times"),
        )
    };
    let of_all = Turns::learn(known.values().flatten()).ok_or_else(|| too_few("--learn", learned_on))?;

    let (mut errors, mut pairs) = ([0.0; 4], 0);
    for (carrier, unseen) in &unseen {
        let known = known.get(carrier).map_or(&[][..], Vec::as_slice);
        let (own, medians) = (Turns::learn(known.iter()), Medians::learn(known));
        for Turn { airport, planned, late, delay } in unseen.iter().filter(|turn| turn.late >= LATE) {
            let after = |turn: f64| (f64::from(late - planned) + turn).max(0.0);
            let forecast = own.as_ref().unwrap_or(&of_all).delay(airport, *planned, *late);
            let predictions = [f64::from(*late), after(FIXED_TURN.into()), after(medians.at(airport)), forecast.into()];
            errors
                .iter_mut()
                .zip(predictions)
                .for_each(|(sum, predicted)| *sum += (predicted - f64::from(*delay)).abs());
            pairs += 1;
        }
    }
    if pairs == 0 {
        return Err(too_few("--test", tested_on));
    }
    let [carried_forward, fixed_turn, median_turns, forecast] =
        errors.map(|sum| (sum / pairs as f64 * 100.0).round() / 100.0);
    Ok(Benchmark { learned_on, tested_on, pairs, unreadable_rows, carried_forward, fixed_turn, median_turns, forecast })
}

struct Medians<'a> {
    carrier: f64,
    airports: BTreeMap<&'a str, f64>,
}

impl<'a> Medians<'a> {
    fn learn(turns: &[Turn<'a>]) -> Self {
        let mut by_airport: BTreeMap<&str, Vec<f64>> = BTreeMap::new();
        for turn in turns.iter().filter(|turn| turn.late >= LATE && turn.planned - turn.late <= FIXED_TURN) {
            by_airport.entry(turn.airport).or_default().push(turn.actual().into());
        }
        let carrier = median(by_airport.values().flatten().copied().collect()).unwrap_or(FIXED_TURN.into());
        by_airport.retain(|_, turns| turns.len() >= FEWEST_AT_AN_AIRPORT);
        Self {
            carrier,
            airports: by_airport.into_iter().filter_map(|(airport, turns)| Some((airport, median(turns)?))).collect(),
        }
    }

    fn at(&self, airport: &str) -> f64 {
        self.airports.get(airport).copied().unwrap_or(self.carrier)
    }
}
