//! A recovery is as complex as the disruption's reach, and as risky as what waiting would break.

use model::disruption::{Delay, Disrupted, Disruption};
use model::finding::{Agent, Legality};
use model::operation::Operation;
use model::plan::Plan;
use model::situation::Situation;
use model::time::{Length, Minutes};
use text::words::count;
use tiers::{Classification, Kind, Level};

use crate::agents::reviewed;
use crate::notes;

/// The most legs, aircraft and passengers that waiting may disturb in tier 1, and in tier 2.
const REACH: [[usize; 3]; 2] = [[6, 2, 900], [40, 12, 6000]];
/// From here on passengers are owed care and miss connections, so a plan can save much.
const COSTLY_DELAY: Minutes = 90;
/// Aircraft that are each reported broken or late, before a case counts as a tangle.
const MANY_DISRUPTIONS: usize = 3;
/// Under this a leg counts as punctual.
const SLIGHT_DELAY: Minutes = 15;

/// With `can_read`, there is a model for remarks and notices.
pub fn classify_recovery(situation: &Situation, can_read: bool) -> Classification {
    let mut class = Classification::new(Kind::Recovery);
    let operation = Operation::new(situation, &Plan::waiting(situation));
    let moved: Vec<_> = operation.legs().filter(|leg| operation.is_moved(*leg)).collect();
    let aircraft = (0..operation.rotations.len()).filter(|tail| operation.touches_aircraft((*tail).into())).count();
    let passengers: usize = moved.iter().map(|leg| situation.index.booked[*leg].max(0) as usize).sum();

    let passes = |scale: f64| {
        let past = |most: &&[usize; 3]| {
            [moved.len(), aircraft, passengers].iter().zip(*most).any(|(has, most)| *has as f64 * scale > *most as f64)
        };
        [Level::Low, Level::Medium, Level::High][REACH.iter().filter(past).count()]
    };
    let (legs, people) = (count(moved.len(), "leg"), count(passengers, "passenger"));
    class.complex(passes(1.0), format!("waiting disturbs {legs}, {aircraft} aircraft and {people}"));
    if situation.disruptions.len() >= MANY_DISRUPTIONS && passes(1.0) > Level::Low {
        class.complex(Level::High, format!("{} disruptions bear on each other", situation.disruptions.len()));
    }
    if Agent::ALL.into_iter().any(|agent| agent.is_safety() && reviewed(agent, &operation).legality != Legality::Legal)
    {
        class.risky(Level::Medium, "waiting is not plainly legal");
    }
    let risks = situation.disruptions.iter().filter_map(|disruption| risk(situation, disruption));
    if let Some((level, reason)) = risks.max_by_key(|(level, _)| *level).filter(|_| !moved.is_empty()) {
        class.risky(level, reason);
    }
    let is_slight = |it: &Disruption| matches!(it, Disruption::Delay(Delay { minutes, .. }) if *minutes < SLIGHT_DELAY);
    // No plan will call on a spare or a standby then, so their remarks can stay unread.
    let only_waits = class.tier == 1 && situation.disruptions.iter().all(is_slight);
    if can_read
        && !(notes::touched(&operation).is_empty() && (only_waits || notes::within_reach(&operation).is_empty()))
    {
        class.risky(Level::Medium, "there are remarks or notices for a model to read");
    }
    // A fifth more would have been another tier.
    class.confidence = if passes(1.2).tier() > class.tier { 0.7 } else { 0.95 };
    class
}

fn risk(situation: &Situation, disruption: &Disruption) -> Option<(Level, String)> {
    let medium = |reason: &str| Some((Level::Medium, reason.to_owned()));
    if let Disruption::Delay(delay) = disruption {
        return medium(&format!("a leg is {} late", Length(delay.minutes))).filter(|_| delay.minutes >= COSTLY_DELAY);
    }
    match disruption.subject() {
        Disrupted::Airport(code) if is_hub(situation, code) => Some((Level::High, format!("{code} is a hub"))),
        Disrupted::Airport(_) => medium("an airport is closed or limited"),
        Disrupted::Leg(_) => medium("passengers need another way on"),
        Disrupted::Aircraft(_) | Disrupted::Member(_) => medium("legs have lost their aircraft or crew"),
    }
}

/// One with at least half the departures of the busiest.
fn is_hub(situation: &Situation, code: &str) -> bool {
    let network = &situation.network;
    let mut departures = vec![0_usize; network.airports.len()];
    network.legs.iter().for_each(|leg| departures[leg.origin] += 1);
    let busiest = departures.iter().copied().max().unwrap_or(0);
    network.find_airport(code).is_some_and(|airport| 2 * departures[airport] >= busiest)
}
