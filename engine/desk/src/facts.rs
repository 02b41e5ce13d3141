//! What is true of one booking. It holds no name, and nothing of any other booking.

use model::money::Money;
use model::network::journey::{BookedFlight, BookedJourney, Sum};
use model::time::{DAY, Minutes, Time};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::kinds::Remedy;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "BookingFacts")]
pub struct Facts {
    pub booking_id: String,
    pub airline: String,
    pub passengers: i32,
    pub now: Time,
    /// One for each direction.
    pub journeys: Vec<BookedJourney>,
    /// A person decides a request for a larger refund.
    pub refund_threshold: Sum,
    pub rules_version: String,
    /// For its next journey that is disturbed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub alternatives: Vec<Alternative>,
    /// By any of the booking's tickets.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub granted: Vec<Granted>,
}

/// A grant that still counts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Granted {
    pub remedy: Remedy,
    /// That of its journey.
    pub due: Time,
    pub amount: Option<Sum>,
}

/// Flights that get the booking there sooner than it now would. No seat is held.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Alternative {
    /// Its legs' names, with a space between.
    pub id: String,
    pub flights: Vec<BookedFlight>,
    /// The ticket's arrival for the journey that it would replace.
    pub due: Time,
    pub late_minutes: Minutes,
    /// Free on the fullest of its new flights.
    pub seats: i32,
    /// Less compensation would be due on it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub lessens_compensation: bool,
}

/// The flights that a passenger was told they are on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Itinerary {
    /// For each journey.
    flights: Vec<Vec<(String, Time, Time)>>,
}

/// A smaller change of times is not worth a message.
const NEWSWORTHY: Minutes = 15;
/// A journey with no way to its destination is followed for this long after it was due there.
const FOLLOWED: Minutes = 2 * DAY;

impl Alternative {
    /// Whether it is what a passenger who was shown the other would expect.
    pub(super) fn is_as(&self, shown: &Self) -> bool {
        let is_near = |(is, was): (&BookedFlight, &BookedFlight)| {
            (is.departure.at - was.departure.at).abs().max((is.arrival.at - was.arrival.at).abs()) < NEWSWORTHY
        };
        self.id == shown.id && self.flights.iter().zip(&shown.flights).all(is_near)
    }
}

impl Facts {
    /// The journeys that a question about rights is about: the disturbed ones, or else the next.
    pub(super) fn in_question(&self) -> Vec<&BookedJourney> {
        let disturbed: Vec<&BookedJourney> = self.journeys.iter().filter(|journey| journey.is_disturbed()).collect();
        let next = self.journeys.iter().find(|journey| !journey.is_over(self.now)).or(self.journeys.last());
        if disturbed.is_empty() { Vec::from_iter(next) } else { disturbed }
    }

    /// Its own, and those that it is offered.
    pub(super) fn flights(&self) -> impl Iterator<Item = &BookedFlight> {
        let own = self.journeys.iter().flat_map(|journey| &journey.flights);
        own.chain(self.alternatives.iter().flat_map(|alternative| &alternative.flights))
    }

    pub(super) fn has_begun(&self, journey: &BookedJourney) -> bool {
        journey.flights.iter().any(|flight| flight.is_taken() && flight.departure.at < self.now)
    }

    pub(super) fn alternatives_for(&self, journey: &BookedJourney) -> Vec<&Alternative> {
        self.alternatives.iter().filter(|alternative| alternative.due == journey.due).collect()
    }

    fn grants(&self, remedy: Remedy, due: Time) -> impl Iterator<Item = &Granted> {
        self.granted.iter().filter(move |it| it.remedy == remedy && it.due == due)
    }

    pub(super) fn has_had(&self, remedy: Remedy, journey: &BookedJourney) -> bool {
        self.grants(remedy, journey.due).next().is_some()
    }

    pub fn is_refunded(&self, due: Time) -> bool {
        self.grants(Remedy::Refund, due).next().is_some()
    }

    /// How often the desk has moved the booking.
    pub fn rebookings(&self) -> usize {
        self.granted.iter().filter(|it| it.remedy == Remedy::Rebooking).count()
    }

    /// The compensation that is left to pay, for all passengers. A payment in another currency settles it.
    pub(super) fn unpaid(&self, journey: &BookedJourney) -> Option<Sum> {
        let owed = journey.rights.payment()?.times(self.passengers);
        let amount = |it: &Granted| Some(it.amount.as_ref().filter(|it| it.currency == owed.currency)?.amount);
        let paid: Money = self.grants(Remedy::Compensation, journey.due).map(amount).sum::<Option<_>>()?;
        (paid < owed.amount).then(|| Sum::new(&owed.currency, owed.amount - paid))
    }

    /// Whether the passenger may yet take a flight on which less compensation is due.
    pub(super) fn awaits_a_choice(&self, journey: &BookedJourney) -> bool {
        self.alternatives_for(journey).iter().any(|alternative| alternative.lessens_compensation)
    }

    /// Whether a text speaks of any of its flights.
    pub fn is_told_by(&self, text: &str) -> bool {
        self.flights().any(|flight| text.contains(&flight.flight))
    }

    /// Whether a draft that was made on the other facts still says what these would.
    pub fn is_as(&self, other: &Self) -> bool {
        let offered = |facts: &Self| Vec::from_iter(facts.alternatives.iter().map(|it| it.flights.clone()));
        self.journeys == other.journeys && self.granted == other.granted && offered(self) == offered(other)
    }

    fn ahead(&self) -> impl Iterator<Item = &BookedJourney> {
        self.journeys
            .iter()
            .filter(|it| !it.is_over(self.now) && self.now < it.due + FOLLOWED && !self.is_refunded(it.due))
    }

    /// Whether a disturbed journey has yet to end.
    pub fn is_unsettled(&self) -> bool {
        self.ahead().any(BookedJourney::is_disturbed)
    }

    pub fn itinerary(&self) -> Itinerary {
        let taken = |journey: &BookedJourney| {
            let taken = journey.flights.iter().filter(|flight| flight.is_taken());
            taken.map(|it| (it.flight.clone(), it.departure.at, it.arrival.at)).collect()
        };
        Itinerary { flights: self.journeys.iter().map(taken).collect() }
    }

    /// Whether someone who was told of a disturbed journey should hear again.
    pub fn has_news_since(&self, told: &Itinerary) -> bool {
        let (now, least) = (self.itinerary(), if self.is_unsettled() { NEWSWORTHY } else { 1 });
        let differs = |(was, is): (&(String, Time, Time), &(String, Time, Time))| {
            was.0 != is.0 || (is.2 > self.now && (is.1 - was.1).abs().max((is.2 - was.2).abs()) >= least)
        };
        let each = told.flights.iter().zip(&now.flights).zip(&self.journeys);
        let mut wanted = each.filter(|(_, journey)| !self.is_refunded(journey.due));
        self.ahead().next().is_some()
            && (told.flights.len() != now.flights.len()
                || wanted.any(|((was, is), _)| was.len() != is.len() || was.iter().zip(is).any(differs)))
    }
}
