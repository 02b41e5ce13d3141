//! On small networks, the solver against an exhaustive search whose plans the real agents price and check.

use fastrand::Rng;
use model::cause::Cause;
use model::disruption::{AircraftOut, Disruption};
use model::finding::Agent;
use model::money::Money;
use model::plan::Plan;
use model::time::Time;
use recovery::agents;
use serde_json::{Value, json};

use crate::airline::{Airline, at, cancellation, delay};
use crate::case::Case;

const NOW: &str = "05:45";
const SWAP_NOTICE: i32 = 30;
const TURN: i32 = 30;

/// Legs and aircraft go by their positions: in order of departure, and of name.
pub fn plan(flights: Value) -> Plan {
    let mut plan = json!({ "aim": "cheapest", "flights": flights });
    ["work", "journeys", "offloaded", "reloaded", "deplaned"].into_iter().for_each(|list| plan[list] = json!([]));
    serde_json::from_value(plan).unwrap()
}

#[derive(Clone, Copy)]
struct Leg {
    origin: &'static str,
    destination: &'static str,
    departure: Time,
    block: i32,
    tail: usize,
    /// `None` if it is cancelled.
    earliest: Option<Time>,
}

struct Puzzle {
    starts: Vec<&'static str>,
    legs: Vec<Leg>,
    /// An aircraft, and from when until when it is out.
    outages: Vec<(usize, Time, Time)>,
    case: Case,
}

/// Two or three aircraft, of which one may be a spare, fly up to eight legs; one or two things go wrong. Ferries are
/// priced out, as the exhaustive search has none.
fn puzzle(seed: u64) -> Puzzle {
    let rng = &mut Rng::with_seed(seed);
    let mut airline = Airline::default().file("prices.toml", "[amounts]\nferry = 1000000");
    let (mut starts, mut legs) = (Vec::new(), Vec::<Leg>::new());
    let trips: &[u8] = [&[2, 1][..], &[2, 2], &[1, 1, 1], &[2, 1, 1], &[2, 1, 0], &[3, 1]][usize::from(rng.u8(..6))];
    for (tail, &trips) in trips.iter().enumerate() {
        let mut place = || ["VIE", "HAM", "MUC"][usize::from(rng.u8(..3))];
        let (home, away) = if tail == 1 && place() == "VIE" { (place(), Some("FRA")) } else { ("FRA", None) };
        let model = ["A320,180", "A320,180", "E190,100"][usize::from(rng.u8(..3))];
        airline = airline.row("aircraft", &format!("T{tail},{model},{TURN},{home}"));
        starts.push(home);
        // No two legs leave in the same minute, so their order is plain.
        let mut departure = at("06:00") + 5 * rng.i32(0..36) + tail as i32;
        for _ in 0..trips {
            let (there, block) = (away.unwrap_or(["VIE", "HAM", "MUC"][usize::from(rng.u8(..3))]), 5 * rng.i32(11..20));
            for (origin, destination) in [(home, there), (there, home)] {
                legs.push(Leg { origin, destination, departure, block, tail, earliest: Some(departure) });
                departure = departure + block + TURN + 5 * rng.i32(0..12);
            }
        }
    }
    legs.sort_by_key(|leg| leg.departure);
    for (number, Leg { origin, destination, departure, block, tail, .. }) in legs.iter().enumerate() {
        let arrival = *departure + *block;
        airline =
            airline.row("flights", &format!("ZZ{},{origin},{destination},{departure},{arrival},T{tail}", number + 1));
    }
    let (mut disruptions, mut outages) = (Vec::new(), Vec::new());
    for _ in 0..rng.u8(1..=2) {
        let (number, minutes) = (usize::from(rng.u8(..legs.len() as u8)), 30 * rng.i32(1..=16));
        let (leg, flight) = (&mut legs[number], format!("ZZ{}", number + 1));
        disruptions.push(match rng.u8(..5) {
            0 => {
                leg.earliest = None;
                cancellation(&flight)
            }
            1 => {
                leg.earliest = leg.earliest.map(|earliest| earliest.max(leg.departure + minutes));
                delay(&flight, minutes, Cause::Atc)
            }
            _ => {
                let (from, until) = (leg.departure - 10, leg.departure + minutes);
                outages.push((leg.tail, from, until));
                Disruption::AircraftOut(AircraftOut {
                    tail: format!("T{}", leg.tail),
                    from,
                    until,
                    cause: Cause::Technical,
                    airport: None,
                    next_update: None,
                })
            }
        });
    }
    Puzzle { starts, legs, outages, case: airline.case(NOW, &disruptions) }
}

/// A leg's aircraft and departure, or `None` if it is cancelled.
type Flown = Option<(usize, Time)>;
type Choice = Vec<Flown>;

impl Puzzle {
    /// Every way for this aircraft to go on, in any order of legs, and then for the aircraft after it.
    fn extend(&self, (tail, here, ready): (usize, &str, Time), choice: &mut Choice, all: &mut Vec<Choice>) {
        match self.starts.get(tail + 1) {
            Some(start) => self.extend((tail + 1, start, at(NOW)), choice, all),
            None => all.push(choice.clone()),
        }
        for (number, leg) in self.legs.iter().enumerate().filter(|(_, leg)| leg.origin == here) {
            let (Some(earliest), None) = (leg.earliest, choice[number]) else { continue };
            let mut leaves = earliest.max(ready).max(at(NOW) + if leg.tail == tail { 0 } else { SWAP_NOTICE });
            let stops = |leaves: Time| {
                self.outages
                    .iter()
                    .find(|(out, from, until)| *out == tail && leaves < *until && *from < leaves + leg.block)
            };
            while let Some((_, _, until)) = stops(leaves) {
                leaves = *until;
            }
            choice[number] = Some((tail, leaves));
            self.extend((tail, leg.destination, leaves + leg.block + TURN), choice, all);
            choice[number] = None;
        }
    }

    fn as_plan(&self, choice: &Choice) -> Plan {
        let flight = |(number, (leg, flown)): (usize, (&Leg, &Flown))| {
            let (tail, leaves) = flown.unwrap_or((leg.tail, leg.departure));
            json!([number, { "departure": leaves, "arrival": leaves + leg.block, "tail": tail, "cancelled": flown.is_none() }])
        };
        plan(self.legs.iter().zip(choice).enumerate().map(flight).collect())
    }

    fn optimum(&self) -> Money {
        let mut all = Vec::new();
        self.extend((0, self.starts[0], at(NOW)), &mut vec![None; self.legs.len()], &mut all);
        let plans: Vec<Plan> = all.iter().map(|choice| self.as_plan(choice)).collect();
        let review = |agent, plans: &[Plan]| {
            serde_json::to_value(agents::review(agent, &self.case.situation, plans, &[])).unwrap()
        };
        let finance = review(Agent::Finance, &plans);
        let cheapest = finance["favourite"].as_u64().unwrap() as usize;
        for agent in Agent::ALL.into_iter().filter(|agent| agent.is_safety()) {
            assert_eq!(review(agent, &plans[cheapest..=cheapest])["reviews"][0]["legality"], "legal");
        }
        serde_json::from_value(finance["reviews"][cheapest]["opinion"]["cost"]["total"].clone()).unwrap()
    }
}

#[test]
fn the_best_option_is_the_optimum_in_99_of_100() {
    let mut missed = Vec::new();
    for seed in 0..100 {
        let mut puzzle = puzzle(seed);
        let (optimum, found) = (puzzle.optimum(), puzzle.case.decide().0.options[0].cost.total);
        assert!(found >= optimum, "seed {seed}: the exhaustive search missed a plan at {found}");
        missed.extend((found > optimum).then(|| format!("seed {seed}: {found} against {optimum}")));
    }
    assert!(missed.len() <= 1, "{missed:#?}");
}
