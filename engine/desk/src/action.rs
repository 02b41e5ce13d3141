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

    /// Those whose granting sentence a text holds.
    pub fn stated_in(text: &str) -> Vec<Self> {
        Self::GRANTED.into_iter().filter(|remedy| text.contains(wording("granted", remedy.word()))).collect()
    }

    /// What a draft grants, if a person approves it: only what was asked for and is surely due.
    pub(crate) fn proposed(triage: &Triage, reasons: &[Reason], facts: &Facts) -> Vec<Self> {
        let is_to_be_paid = reasons.iter().any(|reason| matches!(reason, Reason::Payment | Reason::LargeRefund));
        let is_due = |remedy: Self| facts.in_question().iter().any(|it| it.doubt.is_none() && remedy.is_due(it));
        let is_decided = |remedy: Self| if remedy.is_payment() { is_to_be_paid } else { !reasons.is_empty() };
        Self::GRANTED.into_iter().filter(|it| triage.claims.contains(it) && is_due(*it) && is_decided(*it)).collect()
    }

    /// One action for each journey that it is due for. Failing those, an exception covers the journeys in question.
    /// Each comes with its journey's destination. An error says why there is none.
    pub fn actions(self, facts: &Facts, is_exception: bool) -> Result<Vec<(&str, Action)>, String> {
        let (due, others): (Vec<_>, Vec<_>) = facts.in_question().into_iter().partition(|it| self.is_due(it));
        let journeys = match self {
            Self::Rebooking => return Err("a rebooking needs a seat, so it has a route of its own".to_owned()),
            _ if !due.is_empty() => due,
            Self::Compensation => return Err("no compensation is due, so there is no sum to pay".to_owned()),
            _ if is_exception => others,
            _ => return Err(format!("no {self} is due")),
        };
        let action = |journey: &BookedJourney| {
            let each = match self {
                Self::Refund if !facts.has_begun(journey) => Some(&journey.fare),
                Self::Compensation => journey.rights.payment(),
                _ => None,
            };
            let amount = each.map(|each| each.times(facts.passengers));
            Action { remedy: self, passengers: facts.passengers, amount, due: journey.due, legs: Vec::new() }
        };
        Ok(journeys.into_iter().map(|journey| (journey.to.as_str(), action(journey))).collect())
    }
}
