//! Small networks with crew, and an exhaustive search of them whose plans the real rules check and price.
//!
//! It tries every rotation for each aircraft with every list of legs for each pair of pilots, worked or travelled on,
//! and flies each leg as early as those allow. It has no ferry, which is priced out, and no layover.

use std::sync::Arc;

use fastrand::Rng;
use model::cause::Cause;
use model::disruption::{AircraftOut, CrewOut, Disruption};
use model::finding::{Agent, Verdicts};
use model::money::Money;
use model::network::Network;
use model::operation::Operation;
use model::situation::Situation;
use model::time::Time;
use model::what_if::WhatIf;
use recovery::loading::load_network;
use rules::checklist::Checklist;
use rules::cost::{self, Bill, operating};
use serde_json::json;

use crate::airline::{Airline, at, delay};
use crate::case::Case;

const NOW: &str = "05:45";
const TURN: i32 = 30;
/// By the default rules.
const SWAP_NOTICE: i32 = 30;
const BRIEFING: i32 = 60;
const LONGEST_DELAY: i32 = 24 * 60;

#[derive(Clone, Copy)]
struct Leg {
    origin: &'static str,
    destination: &'static str,
    departure: Time,
    block: i32,
    tail: usize,
    earliest: Time,
}

struct Team {
    /// When it can first be on board. `None` if it is ill.
    ready: Option<Time>,
    own: Vec<usize>,
}

pub struct Puzzle {
    aircraft: usize,
    legs: Vec<Leg>,
    teams: Vec<Team>,
    /// An aircraft, and from when until when it is out.
    outages: Vec<(usize, Time, Time)>,
    network: Arc<Network>,
    disruptions: Vec<Disruption>,
}

/// Two or three aircraft at Frankfurt fly three round trips, with two or three crews and mostly a standby. A crew with
/// two trips has little time to spare. One or two things go wrong.
pub fn puzzle(seed: u64) -> Puzzle {
    let rng = &mut Rng::with_seed(seed);
    let mut airline = Airline::default().file("prices.toml", "[amounts]\nferry = 1000000");
    let trips: &[u8] = [&[2, 1][..], &[2, 1, 0], &[1, 1, 1], &[3, 0]][usize::from(rng.u8(..4))];
    let (mut legs, mut teams) = (Vec::<Leg>::new(), Vec::<Team>::new());
    for (tail, &trips) in trips.iter().enumerate() {
        airline = airline.aircraft(&format!("T{tail}"), "FRA");
        let mut departure = at("06:30") + 5 * rng.i32(0..48) + tail as i32;
        for trip in 0..trips {
            if trip == 0 || teams.last().is_some_and(|team| team.own.len() == 4) || rng.u8(..4) == 0 {
                teams.push(Team { ready: Some(departure), own: Vec::new() });
            }
            let (there, block) = (["VIE", "HAM", "MUC"][usize::from(rng.u8(..3))], 5 * rng.i32(16..24));
            for (origin, destination) in [("FRA", there), (there, "FRA")] {
                teams.last_mut().unwrap().own.push(legs.len());
                legs.push(Leg { origin, destination, departure, block, tail, earliest: departure });
                departure = departure + block + TURN + 5 * rng.i32(0..5);
            }
        }
    }
    let clock = |time: Time| format!("{}:{}", (time - at("00:00")) / 60, (time - at("00:00")) % 60);
    for (number, Leg { origin, destination, departure, block, tail, .. }) in legs.iter().enumerate() {
        let row = format!("ZZ{number}1,{origin},{destination},{departure},{},T{tail}", *departure + *block);
        airline = airline.row("flights", &row);
    }
    for (name, Team { own, .. }) in teams.iter().enumerate() {
        let (first, last) = (legs[own[0]], legs[own[own.len() - 1]]);
        let flights: Vec<String> = own.iter().map(|number| format!("ZZ{number}1")).collect();
        let times = [clock(first.departure - BRIEFING), clock(last.departure + last.block + 30)];
        airline = airline.team(&name.to_string(), "FRA", "flight", [&times[0], &times[1]], &flights.join(" "));
    }
    let rostered = teams.len();
    if rng.u8(..4) > 0 {
        let start = at("06:00") + 60 * rng.i32(0..6);
        airline =
            airline.team(&rostered.to_string(), "FRA", "airport_standby", [&clock(start), &clock(start + 480)], "");
        teams.push(Team { ready: Some(start), own: Vec::new() });
    }
    let (mut disruptions, mut outages) = (Vec::new(), Vec::new());
    for _ in 0..rng.u8(1..=2) {
        let (number, minutes, team) = (rng.usize(..legs.len()), 30 * rng.i32(2..=10), rng.usize(..rostered));
        let leg = &mut legs[number];
        match rng.u8(..4) {
            0 if teams[team].ready.take().is_some() => disruptions.extend(["C", "F"].map(|rank| {
                let (crew_id, from, until) = (format!("{rank}{team}"), at(NOW), at("72:00"));
                Disruption::CrewOut(CrewOut {
                    crew_id,
                    from,
                    until,
                    cause: Cause::Crew,
                    airport: None,
                    next_update: None,
                })
            })),
            1 => {
                let (tail, from, until) = (format!("T{}", leg.tail), leg.departure - 10, leg.departure + minutes);
                outages.push((leg.tail, from, until));
                disruptions.push(Disruption::AircraftOut(AircraftOut {
                    tail,
                    from,
                    until,
                    cause: Cause::Technical,
                    airport: None,
                    next_update: None,
                }));
            }
            _ => {
                leg.earliest = leg.earliest.max(leg.departure + minutes);
                disruptions.push(delay(&format!("ZZ{number}1"), minutes, Cause::Atc));
            }
        }
    }
    let network = Arc::new(load_network(airline.files()).unwrap());
    Puzzle { aircraft: trips.len(), legs, teams, outages, network, disruptions }
}

/// Each aircraft's legs, or each team's, in order.
type Lists = Vec<Vec<usize>>;

/// A plan but for its times. `working` has a bit for each leg that a team works.
struct Choice<'a> {
    rotations: &'a Lists,
    days: Lists,
    working: Vec<u8>,
}

fn bits(legs: &[usize]) -> u8 {
    legs.iter().map(|leg| 1 << leg).sum()
}

impl Puzzle {
    fn situation(&self) -> Situation {
        Situation::new(self.network.clone(), at(NOW), &self.disruptions).unwrap()
    }

    pub fn case(&self) -> Case {
        Case::of(self.situation())
    }

    /// Every chain of these legs from Frankfurt, the empty one included.
    fn chains(&self, among: u8) -> Lists {
        let (mut chains, mut next) = (vec![Vec::new()], 0);
        while let Some(chain) = chains.get(next).cloned() {
            let here = chain.last().map_or("FRA", |leg: &usize| self.legs[*leg].destination);
            let onward = (0..self.legs.len()).filter(|leg| (among & !bits(&chain)) >> leg & 1 == 1);
            chains.extend(onward.filter(|leg| self.legs[*leg].origin == here).map(|leg| [&chain[..], &[leg]].concat()));
            next += 1;
        }
        chains
    }

    fn all_rotations(&self) -> Vec<Lists> {
        (0..self.aircraft).fold(vec![Vec::new()], |all, _| {
            let extend = |fleet: Lists| {
                let chains = self.chains(!bits(&fleet.concat())).into_iter();
                chains.map(move |chain| [&fleet[..], &[chain]].concat())
            };
            all.into_iter().flat_map(extend).collect()
        })
    }

    /// The earliest departures. `None` if legs wait for each other in a circle, or for too long.
    fn times(&self, situation: &Situation, rotations: &Lists, days: &[Vec<usize>]) -> Option<Vec<Time>> {
        let tail_of = |leg: usize| rotations.iter().position(|rotation| rotation.contains(&leg)).unwrap();
        let (operations, mut times) =
            (&situation.rules().operations, Vec::from_iter(self.legs.iter().map(|leg| leg.earliest)));
        for _ in 0..=self.legs.len() {
            let before = times.clone();
            for (day, team) in days.iter().zip(&self.teams).filter(|(day, _)| !day.is_empty()) {
                let briefing = if team.own.is_empty() { operations.airport_standby_briefing.0 } else { 0 };
                times[day[0]] = times[day[0]].max(team.ready? + briefing);
                for pair in day.windows(2).filter(|pair| tail_of(pair[0]) != tail_of(pair[1])) {
                    let [first, next] = [self.legs[pair[0]], self.legs[pair[1]]];
                    let rostered = team
                        .own
                        .windows(2)
                        .any(|own| own == pair)
                        .then(|| next.departure - first.departure - first.block);
                    let connection = operations.crew_connection.0.min(rostered.unwrap_or(i32::MAX));
                    times[pair[1]] = times[pair[1]].max(times[pair[0]] + first.block + connection);
                }
                day.windows(2)
                    .for_each(|pair| times[pair[1]] = times[pair[1]].max(times[pair[0]] + self.legs[pair[0]].block));
            }
            for (tail, rotation) in rotations.iter().enumerate() {
                let mut ready = at(NOW);
                for &number in rotation {
                    let leg = self.legs[number];
                    let mut leaves =
                        times[number].max(ready).max(at(NOW) + if leg.tail == tail { 0 } else { SWAP_NOTICE });
                    let stops = |leaves: Time| {
                        self.outages
                            .iter()
                            .find(|(out, from, until)| *out == tail && leaves < *until && *from < leaves + leg.block)
                    };
                    while let Some((_, _, until)) = stops(leaves) {
                        leaves = *until;
                    }
                    (times[number], ready) = (leaves, leaves + leg.block + TURN);
                }
            }
            if times == before {
                return times
                    .iter()
                    .zip(&self.legs)
                    .all(|(time, leg)| *time - leg.departure <= LONGEST_DELAY)
                    .then_some(times);
            }
        }
        None
    }

    /// What the flights alone cost, which no choice of crews can undercut.
    fn least_cost(&self, situation: &Situation, rotations: &Lists, times: &[Time]) -> Money {
        let mut bill = Bill::default();
        for (number, leg) in self.legs.iter().enumerate() {
            let id = situation.network.find_leg(&format!("ZZ{number}1/2026-12-14")).unwrap();
            let tail = rotations.iter().position(|rotation| rotation.contains(&number));
            let departure = if tail.is_some() { times[number] } else { leg.departure };
            let (arrival, cancelled, tail) = (departure + leg.block, tail.is_none(), tail.unwrap_or(leg.tail).into());
            operating::charge_flight(
                situation,
                id,
                model::plan::Flight { departure, arrival, tail, cancelled },
                &mut bill,
            );
        }
        bill.total()
    }

    /// The price of a choice that is legal.
    fn judge(&self, Choice { rotations, days, working }: &Choice, times: &[Time]) -> Option<Money> {
        let leg = |number: usize| {
            let name = format!("ZZ{number}1/2026-12-14");
            let Some(tail) = rotations.iter().position(|rotation| rotation.contains(&number)) else {
                return json!({ "leg": name, "cancelled": true });
            };
            let seated = |works: u8| {
                let teams = (0..days.len())
                    .filter(|team| days[*team].contains(&number) && working[*team] >> number & 1 == works);
                Vec::from_iter(teams.flat_map(|team| [format!("C{team}"), format!("F{team}")]))
            };
            json!({ "leg": name, "tail": format!("T{tail}"), "departure": times[number], "crew": seated(1), "positioning": seated(0) })
        };
        let plan = serde_json::from_value((0..self.legs.len()).map(leg).collect()).unwrap();
        let situation = solver::supposing(self.situation(), &WhatIf { plan, ..WhatIf::default() }).unwrap();
        let (operation, mut out) =
            (Operation::new(&situation, situation.own_plan.as_ref().unwrap()), Verdicts::counting());
        Agent::ALL.into_iter().for_each(|agent| drop(Checklist::of(agent).judge(&operation, &mut out)));
        (out.tally.breaches + out.tally.consents == 0).then(|| cost::price(&operation).total)
    }

    /// Every way for the teams after those in `choice` to work the legs that are `left`.
    fn crew(&self, situation: &Situation, choice: &mut Choice, (flown, left): (&Lists, u8), best: &mut Money) {
        let Some(times) = self.times(situation, choice.rotations, &choice.days) else { return };
        let prices = &situation.prices().amounts;
        let travelled =
            choice.days.iter().zip(&choice.working).map(|(day, works)| day.len() as i32 - works.count_ones() as i32);
        if self.least_cost(situation, choice.rotations, &times) + prices.crew_positioning * (2 * travelled.sum::<i32>())
            >= *best
        {
            return;
        }
        if choice.days.len() == self.teams.len() {
            *best = self.judge(choice, &times).map_or(*best, |price| price.min(*best));
            return;
        }
        let is_last = choice.days.len() + 1 == self.teams.len();
        for day in flown {
            let subsets =
                (0..=left).rev().filter(|works| works & !(bits(day) & left) == 0 && (!is_last || *works == left));
            for works in subsets {
                choice.days.push(day.clone());
                choice.working.push(works);
                self.crew(situation, choice, (flown, left & !works), best);
                choice.days.pop();
                choice.working.pop();
            }
        }
    }

    /// The cheapest legal plan's cost, if it is below `bound`.
    pub fn optimum_below(&self, bound: Money) -> Option<Money> {
        let (situation, mut best) = (self.situation(), bound);
        for rotations in &self.all_rotations() {
            let (flying, mut choice) =
                (bits(&rotations.concat()), Choice { rotations, days: Vec::new(), working: Vec::new() });
            self.crew(&situation, &mut choice, (&self.chains(flying), flying), &mut best);
        }
        (best < bound).then_some(best)
    }
}

/// How many of these puzzles the solver solves as well as the exhaustive search, how many better, and the others.
pub fn compare(seeds: std::ops::Range<u64>) -> (usize, usize, Vec<String>) {
    let (mut equal, mut better, mut missed) = (0, 0, Vec::new());
    for seed in seeds {
        let puzzle = puzzle(seed);
        let options = puzzle.case().decide().0.options;
        let legal = options.first().filter(|option| option.legality == model::finding::Legality::Legal);
        let found = legal.map_or(Money::whole(100_000_000), |option| option.cost.total);
        match puzzle.optimum_below(found + Money(1)) {
            Some(optimum) if optimum == found => equal += 1,
            Some(optimum) => missed.push(format!("seed {seed}: {found} against {optimum}")),
            None => better += 1,
        }
    }
    (equal, better, missed)
}
