//! What the airline's own systems are to do for a booking, beyond sending words.

use model::network::journey::{BookedJourney, Sum};
use model::time::Time;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::facts::Facts;
use crate::kinds::{Reason, Remedy};
use crate::sentences::wording;
use crate::triage::Triage;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "DeskAction")]
pub struct Action {
    pub remedy: Remedy,
    pub passengers: i32,
    /// For all of them. Null for care, and for the refund of a journey that has begun.
    pub amount: Option<Sum>,
    /// The arrival on the ticket, which tells a booking's journeys apart.
    pub due: Time,
    /// For a rebooking: the whole new route.
    pub legs: Vec<String>,
}

impl Remedy {
    const GRANTED: [Self; 4] = [Self::Refund, Self::Compensation, Self::Hotel, Self::Meal];

    fn is_due(self, journey: &BookedJourney) -> bool {
        let rights = &journey.rights;
        match self {
            Self::Rebooking => false,
            Self::Refund => rights.refund.is_some(),
            Self::Compensation => rights.payment().is_some(),
            Self::Hotel => rights.care.is_some() && (rights.overnight || journey.late_minutes.is_none()),
            Self::Meal => rights.care.is_some(),
        }
    }

    fn is_granted(self, facts: &Facts, journey: &BookedJourney) -> bool {
        if self == Self::Compensation { facts.unpaid(journey).is_none() } else { facts.has_had(self, journey) }
    }

    /// The journeys that it is due for. Compensation is for what has happened, and the rest for a journey that is still
    /// ahead, if there is one.
    fn due_for(self, facts: &Facts) -> Vec<&BookedJourney> {
        let mut due = Vec::from_iter(facts.in_question().into_iter().filter(|journey| self.is_due(journey)));
        if self != Self::Compensation && due.iter().any(|journey| !journey.is_over(facts.now)) {
            due.retain(|journey| !journey.is_over(facts.now));
        }
        due
    }

    /// Those whose granting sentence a text holds.
    pub fn stated_in(text: &str) -> Vec<Self> {
        Self::GRANTED.into_iter().filter(|remedy| text.contains(wording("granted", remedy.word()))).collect()
    }

    /// What a draft grants, if a person approves it: only what was asked for and is surely due.
    pub(crate) fn proposed(triage: &Triage, reasons: &[Reason], facts: &Facts) -> Vec<Self> {
        let is_to_be_paid = reasons.iter().any(|reason| matches!(reason, Reason::Payment | Reason::LargeRefund));
        let is_due = |remedy: Self| {
            let is_sure = |journey: &&BookedJourney| match remedy {
                Self::Compensation => !facts.awaits_a_choice(journey) || triage.claims.contains(&Self::Refund),
                _ => !facts.is_refunded(journey.due),
            };
            remedy
                .due_for(facts)
                .into_iter()
                .filter(is_sure)
                .any(|it| it.doubt.is_none() && !remedy.is_granted(facts, it))
        };
        let is_decided = |remedy: Self| if remedy.is_payment() { is_to_be_paid } else { !reasons.is_empty() };
        Self::GRANTED.into_iter().filter(|it| triage.claims.contains(it) && is_due(*it) && is_decided(*it)).collect()
    }

    /// Whether a claim for compensation must wait for the passenger to choose a flight.
    pub(crate) fn is_put_off(triage: &Triage, reasons: &[Reason], facts: &Facts) -> bool {
        reasons.contains(&Reason::Payment)
            && triage.claims.contains(&Self::Compensation)
            && !Self::proposed(triage, reasons, facts).contains(&Self::Compensation)
            && facts.journeys.iter().any(|journey| facts.awaits_a_choice(journey))
    }

    /// One action for each journey that it is due for. Failing those, an exception covers the journeys in question.
    /// An error says why there is none.
    pub fn actions(self, facts: &Facts, is_exception: bool) -> Result<Vec<Action>, String> {
        let mut journeys = match self.due_for(facts) {
            _ if self == Self::Rebooking => return Err("a rebooking needs a seat, so it has a route of its own".into()),
            due if !due.is_empty() => due,
            _ if self == Self::Compensation => return Err("no compensation is due, so there is no sum to pay".into()),
            _ if is_exception => facts.in_question(),
            _ => return Err(format!("no {self} is due")),
        };
        journeys.retain(|journey| !self.is_granted(facts, journey) || (is_exception && !self.is_payment()));
        if journeys.is_empty() {
            let way = if self.is_payment() { "" } else { ", and a second needs an exception" };
            return Err(format!("the journey has had it already{way}"));
        }
        journeys.retain(|journey| self != Self::Compensation || is_exception || !facts.awaits_a_choice(journey));
        if journeys.is_empty() {
            return Err("the passenger may yet take a flight on which less is due, so it needs an exception".into());
        }
        let action = |journey: &BookedJourney| {
            let amount = match self {
                Self::Refund if !facts.has_begun(journey) => Some(journey.fare.times(facts.passengers)),
                Self::Compensation => facts.unpaid(journey),
                _ => None,
            };
            Action { remedy: self, passengers: facts.passengers, amount, due: journey.due, legs: Vec::new() }
        };
        Ok(journeys.into_iter().map(action).collect())
    }
}
