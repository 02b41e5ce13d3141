//! What a reply may rest on, how conflicts within it are settled, and when it calls for a person.

use model::money::Money;
use model::network::document::Kind;
use model::network::journey::BookedJourney;
use retrieval::{Found, Hit};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use text::keywords;

use crate::facts::Facts;
use crate::figures::Figures;
use crate::kinds::{Reason, Topic};
use crate::records::Records;
use crate::triage::Triage;

/// A passage that is less surely the answer is shown to the person, and not quoted.
const LEAST_CONFIDENCE: f64 = 0.75;

keywords!(
    /// Highest first. Nobody votes.
    pub Authority { Policy = "approved_policy", Knowledge = "stored_knowledge", Agent = "agent_output" }
);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "DeskConflict")]
pub struct Conflict {
    pub prevails: Authority,
    pub over: Authority,
    pub what: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Evidence {
    /// Null if there is no such booking.
    pub facts: Option<Facts>,
    /// Why the flights and bookings that the message names call for a person.
    pub strangers: Vec<Reason>,
    /// Public passages on the rights that were asked about.
    pub passages: Vec<Hit>,
    /// The passage that answers a question about policy.
    pub quote: Option<Hit>,
    pub conflicts: Vec<Conflict>,
}

impl Evidence {
    pub fn of(records: &Records, facts: Option<Facts>, references: &[String]) -> Self {
        let strangers = facts.as_ref().map(|facts| records.strangers(references, facts)).unwrap_or_default();
        Self { facts, strangers, ..Self::default() }
    }

    /// What to look up for the rights that were asked about. It holds nothing that the passenger wrote.
    pub fn rights_query(&self, triage: &Triage) -> Option<String> {
        let journeys = self.facts.as_ref()?.in_question();
        let journey = journeys.first().filter(|journey| journey.is_disturbed())?;
        let subjects = [(Topic::Compensation, "compensation"), (Topic::Care, "meals hotel"), (Topic::Refund, "refund")];
        let asked = Vec::from_iter(subjects.iter().filter(|it| triage.topics.contains(&it.0)).map(|it| it.1));
        let (model::network::Compensation::Due { law, .. }
        | model::network::Compensation::NotDue { law: Some(law), .. }) = &journey.rights.compensation
        else {
            return None;
        };
        let (law, fate) = (crate::sentences::law_in_words(law), journey.fate.word().replace('_', " "));
        (!asked.is_empty()).then(|| format!("{} {fate} flight {law}", asked.join(" ")))
    }

    /// A passage of the airline's that gives another compensation than the rules do is set aside.
    pub fn add(&mut self, found: Found, answers_the_question: bool) {
        let settled = found.conflicts.iter().map(|conflict| Conflict {
            prevails: Authority::Policy,
            over: Authority::Knowledge,
            what: conflict.text.clone(),
        });
        self.conflicts.extend(settled);
        let owed = Vec::from_iter(
            self.facts.iter().flat_map(Facts::in_question).filter_map(|it| it.rights.payment().cloned()),
        );
        let standing = found.passages.iter().filter(|hit| !found.is_overruled(&hit.passage));
        for (place, hit) in standing.enumerate() {
            let (passage, sums) = (&hit.passage, Figures::of(&hit.passage.text).sums);
            let speaks_of_it = passage.kind != Kind::Law && passage.text.to_lowercase().contains("compensat");
            let contradicted = owed.iter().find(|owed| {
                let mut named = sums.iter().filter(|(currency, _)| *currency == owed.currency).peekable();
                named.peek().is_some() && named.all(|(_, amount)| ![owed.amount, owed.amount * 2].contains(amount))
            });
            match contradicted.filter(|_| speaks_of_it) {
                Some(owed) => self.conflicts.push(Conflict {
                    prevails: Authority::Policy,
                    over: Authority::Knowledge,
                    what: format!("{} gives another sum than the rules' {owed}, and is set aside.", passage.citation()),
                }),
                None if answers_the_question
                    && place == 0
                    && hit.confidence >= LEAST_CONFIDENCE
                    && passage.kind != Kind::Law =>
                {
                    self.quote = Some(hit.clone());
                }
                None => self.passages.push(hit.clone()),
            }
        }
    }

    /// Every reason for a person to decide, the gravest first.
    pub fn reasons(&self, triage: &Triage) -> Vec<Reason> {
        let asks = |topic| triage.topics.contains(&topic);
        let mut reasons = [triage.reasons.as_slice(), &self.strangers].concat();
        reasons.extend((asks(Topic::Policy) && self.quote.is_none()).then_some(Reason::NoPolicy));
        match &self.facts {
            Some(facts) => {
                let (journeys, named) = (facts.in_question(), triage.largest_sum.unwrap_or_default());
                let fares: Money = journeys.iter().map(|journey| journey.fare.amount * facts.passengers).sum();
                let wanted = if triage.asks_for_refund { fares.max(named) } else { named };
                let payments = journeys.iter().filter_map(|journey| journey.rights.payment());
                let is_owed =
                    payments.into_iter().any(|each| named <= each.amount || named == each.amount * facts.passengers);
                let about_rights = triage.occasion.is_none() && triage.topics.iter().any(|topic| topic.is_a_right());
                let has_no_offer = facts.alternatives.is_empty();
                let (refunded, wanted_journeys): (Vec<&BookedJourney>, Vec<_>) =
                    journeys.iter().copied().partition(|journey| facts.is_refunded(journey.due));
                let mut broken = wanted_journeys.iter().filter(|journey| journey.late_minutes.is_none());
                let is_broken = broken.clone().next().is_some();
                let found = [
                    (Reason::LargeRefund, asks(Topic::Refund) && wanted > facts.refund_threshold.amount),
                    (Reason::Exception, triage.asks_for_sum && !is_owed && !(asks(Topic::Refund) && named <= fares)),
                    (
                        Reason::NoSeat,
                        has_no_offer
                            && !triage.topics.is_empty()
                            && broken.any(|it| it.recovered || triage.asks_to_rebook),
                    ),
                    (Reason::Change, has_no_offer && triage.asks_to_rebook && !is_broken),
                    (
                        Reason::UncertainRights,
                        about_rights && wanted_journeys.iter().any(|journey| journey.doubt.is_some()),
                    ),
                    // What else a refunded journey is owed is for a person to say.
                    (Reason::Payment, about_rights && !triage.notice && !refunded.is_empty()),
                ];
                reasons.extend(found.into_iter().filter(|(_, holds)| *holds).map(|(reason, _)| reason));
            }
            None if triage.topics.is_empty() => {}
            None => reasons.push(Reason::UnknownBooking),
        }
        reasons.sort();
        reasons.dedup();
        reasons
    }
}
