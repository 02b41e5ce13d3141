//! What a booking's journeys have been granted, so that no ticket grants it again and no letter offers it.

use model::cause::Cause;
use model::network::journey::{BookedJourney, Compensation, Sum};
use model::time::{DAY, HOUR, Minutes, Time};
use serde::{Deserialize, Serialize};
use text::words::digest;

use crate::action::Action;
use crate::facts::{Facts, Granted};
use crate::kinds::Remedy;

/// An upload can move a journey's arrival, so it is known by its destination and by being due within this.
const SAME_JOURNEY: Minutes = 3 * DAY;
const SAME_NIGHT: Minutes = 18 * HOUR;
const SAME_MEAL: Minutes = 3 * HOUR;

/// One booking's, as they are stored.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Grants(Vec<Entry>);

#[derive(Clone, Serialize, Deserialize)]
struct Entry {
    remedy: Remedy,
    journey: String,
    due: Time,
    at: Time,
    amount: Option<Sum>,
    /// Of a refund: the compensation as it then stood, which no later plan for the booking changes, and its cause.
    settled: Option<(Compensation, Option<Cause>)>,
}

/// A digest, since the record outlives the ticket's erasure.
fn name_of(booking_id: &str, journey: &BookedJourney) -> String {
    digest(format!("{} {}", booking_id.to_uppercase(), journey.to).as_bytes())
}

impl Entry {
    /// Money is paid once, and care as often as it is needed.
    fn stands(&self, now: Time) -> bool {
        match self.remedy {
            Remedy::Hotel => now - self.at < SAME_NIGHT,
            Remedy::Meal => now - self.at < SAME_MEAL,
            Remedy::Rebooking | Remedy::Refund | Remedy::Compensation => true,
        }
    }
}

impl Grants {
    /// The facts with those that still count.
    pub(crate) fn known_to(&self, mut facts: Facts) -> Facts {
        for entry in self.0.iter().filter(|entry| entry.stands(facts.now)) {
            let apart = |journey: &&mut BookedJourney| (entry.due - journey.due).abs();
            let alike =
                facts.journeys.iter_mut().filter(|journey| name_of(&facts.booking_id, journey) == entry.journey);
            let Some(journey) = alike.min_by_key(apart).filter(|journey| apart(journey) < SAME_JOURNEY) else {
                continue;
            };
            if let Some((compensation, cause)) = &entry.settled {
                let is_corrected = journey.cause != *cause;
                if !is_corrected || journey.cause.is_none() {
                    (journey.rights.compensation, journey.cause) = (compensation.clone(), *cause);
                }
                journey.doubt =
                    journey.doubt.take().or(is_corrected.then(|| "its cause has changed since its refund".to_owned()));
            }
            facts.granted.push(Granted { remedy: entry.remedy, due: journey.due, amount: entry.amount.clone() });
        }
        facts
    }

    pub fn add(&mut self, facts: &Facts, action: &Action) {
        let entry = |journey: &BookedJourney| Entry {
            remedy: action.remedy,
            journey: name_of(&facts.booking_id, journey),
            due: action.due,
            at: facts.now,
            amount: action.amount.clone(),
            settled: (action.remedy == Remedy::Refund).then(|| (journey.rights.compensation.clone(), journey.cause)),
        };
        self.0.extend(facts.journeys.iter().find(|journey| journey.due == action.due).map(entry));
    }
}
