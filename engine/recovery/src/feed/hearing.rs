//! Messages as the log takes them. Most are about one flight, and are judged on an excerpt of the network, so that they
//! cost the same however large the airline is and however long the day has been.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use formats::messages::{Flights, Message, parse, registration, withdraw};
use model::disruption::Disruption;
use model::excerpt::Lookup;
use model::network::message_log::{Delivery, Observation};
use model::network::{AircraftId, Delta, Leg, Network, numbered};
use model::reported::Reported;
use model::time::{DAY, HOUR, Time};

use super::update::{Update, receive_from};
use crate::arbitration::{Decision, Status};

/// From this visibility on no approach has a doubt.
const CLEAR_METRES: i32 = 1500;
/// With more aircraft than this in it, an excerpt saves nothing.
const MOST_AIRCRAFT: usize = 24;

/// Finds what a message is about. It holds for as long as no leg, duty or booking changes.
pub struct Directory {
    lookup: Lookup,
    flights: Flights,
    tails: HashMap<String, AircraftId>,
}

pub struct Hearing {
    pub delta: Delta,
    /// The legs and airports that it has news of, and the aircraft of those that are late.
    pub subjects: BTreeSet<String>,
    pub disruptions: Vec<Disruption>,
    /// The same, as reports.
    pub told: Vec<Reported>,
    pub notes: Vec<String>,
    /// The result, where there is nothing for a case to solve.
    pub answer: Option<Decision>,
    /// It is more than a repeat of what the network holds.
    pub is_news: bool,
}

impl Directory {
    pub fn new(network: &Network) -> Self {
        let tails = numbered(&network.aircraft).map(|(id, aircraft)| (registration(&aircraft.tail), id)).collect();
        Self { lookup: Lookup::new(network), flights: Flights::new(network), tails }
    }

    /// `None` for a message that may be about any flight.
    fn aircraft(&self, network: &Network, message: &Message, now: Time) -> Option<Vec<AircraftId>> {
        if message.is_weather_or_nothing() {
            // Any that flies about now shows that the schedule covers the day.
            let next = network.legs.partition_point(|leg| leg.departure < now).min(network.legs.len().checked_sub(1)?);
            return Some(vec![network.legs[next].tail]);
        }
        let (flight, named) = message.movement()?;
        let flown = self.flights.legs_of(network, flight, now).into_iter().map(|id| network.legs[id].tail);
        Some(flown.chain(self.tails.get(named).copied()).collect()).filter(|tails: &Vec<_>| !tails.is_empty())
    }
}

impl Hearing {
    /// `old` is the network that the update was made on, and `stored` the one that its delta is for.
    fn of(update: Update, (old, stored): (&Arc<Network>, &Network), reports: &[Reported], now: Time) -> Self {
        let new = update.network.as_ref().unwrap_or(old);
        let told = Reported::following(Reported::all(new, now, &update.disruptions), new, reports, BTreeSet::new());
        let delta = Delta::between(stored, new);
        let mut subjects = delta.subjects(new);
        subjects.extend(told.iter().flat_map(|report| report.names(new)));
        let (is_news, Update { disruptions, notes, answer, .. }) = (new.heard.adds_to(&old.heard), update);
        Self { delta, subjects, disruptions, told, notes, answer, is_news }
    }
}

/// `reports` are those that stand.
pub fn hear(
    network: &Arc<Network>,
    directory: &Directory,
    reports: &[Reported],
    text: &str,
    now: Time,
    delivery: &Delivery,
) -> Hearing {
    on_an_excerpt(network, directory, reports, text, now, delivery).unwrap_or_else(|| {
        Hearing::of(receive_from(network, reports, text, now, delivery), (network, network), reports, now)
    })
}

/// What messages that may have been recorded do to the network as it is now.
pub fn hear_again(network: &Arc<Network>, reports: &[Reported], text: &str, now: Time, delivery: &Delivery) -> Hearing {
    let without = withdraw(network, &delivery.case).map_or_else(|| network.clone(), Arc::new);
    let judged = Hearing::of(receive_from(&without, reports, text, now, delivery), (&without, &without), reports, now);
    let filed = receive_from(network, reports, text, now, delivery).network;
    Hearing { delta: filed.map(|new| Delta::between(network, &new)).unwrap_or_default(), ..judged }
}

/// `None` if the messages change the schedule, do not fit the excerpt, or bear on the rest of the network.
fn on_an_excerpt(
    network: &Network,
    directory: &Directory,
    reports: &[Reported],
    text: &str,
    now: Time,
    delivery: &Delivery,
) -> Option<Hearing> {
    let aircraft = parse(text).ok()?.into_iter().map(|message| directory.aircraft(network, &message, now));
    let mut tails = BTreeSet::from_iter(aircraft.collect::<Option<Vec<_>>>()?.into_iter().flatten());
    while tails.len() <= MOST_AIRCRAFT {
        let is_watched = |leg: &Leg| leg.arrival > now - 12 * HOUR && leg.departure < now + 2 * DAY;
        let excerpt = Arc::new(directory.lookup.excerpt(network, &tails, is_watched));
        let reports = about(&excerpt, reports);
        let update = receive_from(&excerpt, &reports, text, now, delivery);
        let reached = Vec::from_iter(update.reaches.iter().filter_map(|tail| directory.tails.get(&registration(tail))));
        if reached.iter().any(|tail| !tails.contains(tail)) {
            tails.extend(reached);
            continue;
        }
        let is_refused =
            update.has_refusal || update.answer.as_ref().is_some_and(|it| it.status == Status::NeedsClarification);
        let has_weather = update.network.as_ref().is_some_and(|new| has_weather(&excerpt, new));
        let hearing = Hearing::of(update, (&excerpt, &excerpt), &reports, now);
        return (!is_refused && !has_weather && !hearing.delta.changes_the_schedule()).then_some(hearing);
    }
    None
}

/// Whether an airport's weather may now stop a landing, or may have until now.
fn has_weather(old: &Network, new: &Network) -> bool {
    let is_poor = |observed: &Observation| observed.is_closed || observed.metres.0 < CLEAR_METRES;
    let mut changed =
        new.heard.weather.iter().filter(|(code, observed)| old.heard.weather.get(*code) != Some(observed));
    old.subjects != new.subjects
        || changed.any(|(code, observed)| is_poor(observed) || old.heard.weather.get(code).is_some_and(is_poor))
}

fn about(excerpt: &Network, reports: &[Reported]) -> Vec<Reported> {
    let legs = excerpt.legs.iter().filter(|_| !reports.is_empty());
    let legs = legs.flat_map(|leg| {
        [excerpt.name_of(leg), excerpt.code(leg.origin).to_owned(), excerpt.code(leg.destination).to_owned()]
    });
    let people = excerpt.aircraft.iter().map(|it| it.tail.clone()).chain(excerpt.crew.iter().map(|it| it.id.clone()));
    let names = BTreeSet::from_iter(legs.chain(people));
    reports.iter().filter(|report| report.subjects().any(|name| names.contains(name))).cloned().collect()
}
