//! All that the coordinator knows of a turn so far, and what it hands to each agent.

use std::collections::BTreeSet;

use desk::{Draft, Earlier, Evidence, Reason, Review, Triage, classify_message, mask};
use model::demands::Demands;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use skymarshal_shared::controls::{Routed, Spent};
use skymarshal_shared::{Context, Error};
use tiers::delegation::Task;
use tiers::{Classification, Kind, Payer};

use crate::agent::{DeskAgent, Job, Subject};
use crate::ticket::{Ticket, TicketStore};
use crate::turn::Turn;

/// After this many messages on a ticket, the desk is not helping or is talking to a machine.
const MOST_ANSWERED: usize = 8;

/// A task in hand.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Errand {
    pub agent: DeskAgent,
    pub task: Task,
    pub is_fallback: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Progress {
    pub turn: Turn,
    pub booking_id: String,
    /// The version whose handoff policy holds.
    pub network: String,
    pub earlier: Option<Earlier>,
    /// A person already has the ticket, so the passenger has been told that.
    pub was_waiting: bool,
    pub routed: Routed,
    pub tier: u8,
    pub spent: Spent,
    pub triage: Option<Triage>,
    /// What a person has yet to decide, of earlier messages, and how often the booking had been moved by then.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub waiting: Option<Box<(Triage, usize)>>,
    pub evidence: Option<Evidence>,
    pub draft: Option<Draft>,
    pub review: Option<Review>,
    /// Why a person must decide, once that is settled, and what the passenger is told meanwhile.
    pub reasons: Vec<Reason>,
    pub holding: Option<Draft>,
    pub errand: Option<Errand>,
    /// The response agent's task, which stays open while its draft is checked.
    pub drafting: Option<Errand>,
    pub context_tokens: usize,
}

/// What the rules alone find in a turn that no agent could sort, so that an emergency keeps its priority.
pub(super) fn urgent_reasons(turn: &Turn) -> Vec<Reason> {
    turn.message().map(|message| Triage::of(message, None).reasons).unwrap_or_default()
}

impl Progress {
    pub async fn open(context: &Context, ticket: &Ticket, turn: Turn) -> Result<Self, Error> {
        let store = &context.store;
        let (class, demands) = match turn.message() {
            Some(message) => (classify_message(message), turn.routing),
            None => (Classification::new(Kind::Message), Demands { tier: Some(1), ..Demands::default() }),
        };
        let (unit, payer) = (ticket.id().to_string(), Payer::of(&turn.by));
        let routing = store.controls.route_unit(&unit, turn.at, class, (&demands, &payer), &context.models);
        let before = async {
            match ticket.answered {
                _ if turn.is_decision() => TicketStore::of(store).referral(ticket).await,
                Some(answered) => {
                    TicketStore::of(store).conclusion(ticket.id(), answered).await.map(Option::unwrap_or_default)
                }
                None => Ok(Default::default()),
            }
        };
        let (routed, live, before) = tokio::try_join!(routing, store.networks.loaded(), before)?;
        let waiting = match ticket.is_waiting() {
            true => {
                let referral = TicketStore::of(store).referral(ticket).await?;
                referral.triage.clone().map(|triage| Box::new((triage, referral.rebookings())))
            }
            false => None,
        };
        let mut offered = BTreeSet::new();
        if turn.number > 1 && turn.message().is_some() {
            let (_, conclusions) = TicketStore::of(store).conversation(ticket.id()).await?;
            offered.extend(conclusions.iter().filter_map(|it| it.draft.as_ref()).flat_map(Draft::offered));
        }
        let earlier = (turn.number > 1).then(|| Earlier {
            topics: before.triage.map(|triage| triage.topics).unwrap_or_default(),
            offered: offered.into_iter().collect(),
            is_repeated: ticket.repeats(turn.number, MOST_ANSWERED),
        });
        let (spent, triage, draft, review, reasons, holding, errand, drafting) = Default::default();
        Ok(Self {
            booking_id: ticket.summary.booking_id.clone(),
            network: live.version,
            was_waiting: ticket.is_waiting(),
            tier: routed.route.tier,
            evidence: before.evidence.filter(|_| turn.occasion.is_none()),
            context_tokens: 0,
            turn,
            earlier,
            waiting,
            routed,
            spent,
            triage,
            draft,
            review,
            reasons,
            holding,
            errand,
            drafting,
        })
    }

    /// What validation is to check now.
    pub fn subject(&self) -> Option<Subject> {
        Some(match &self.holding {
            Some(holding) => Subject::Holding(holding.clone()),
            None if self.turn.is_decision() => {
                Subject::ByPerson { text: self.turn.text.clone()?, is_exception: self.turn.is_exception() }
            }
            None => Subject::Answer {
                draft: self.draft.clone()?,
                triage: Box::new(self.triage.clone()?),
                message: self.turn.message().map(str::to_owned),
            },
        })
    }

    /// No more than the agent's code needs. The response agent never gets the passenger's words.
    pub fn job(&self, agent: DeskAgent) -> Option<Job> {
        let (booking_id, now, triage) = (self.booking_id.clone(), self.turn.now, self.triage.clone().map(Box::new));
        Some(match agent {
            DeskAgent::Triage => Job::Sort { message: self.turn.message()?.to_owned(), earlier: self.earlier.clone() },
            DeskAgent::Knowledge => Job::Gather { booking_id, now, triage: triage? },
            DeskAgent::Response => {
                let Evidence { facts, strangers, quote, .. } = self.evidence.clone().unwrap_or_default();
                Job::Draft {
                    triage: triage?,
                    evidence: Box::new(Evidence { facts, strangers, quote, ..Evidence::default() }),
                }
            }
            DeskAgent::Validation => {
                let quote = self.evidence.as_ref().and_then(|evidence| evidence.quote.clone()).map(Box::new);
                Job::Check { booking_id, now, quote, subject: self.subject()? }
            }
        })
    }

    /// All that the handoff policy may let the agent's model see.
    pub fn contents(&self, agent: DeskAgent) -> Map<String, Value> {
        let reads_the_message = matches!(agent, DeskAgent::Triage | DeskAgent::Validation);
        let (evidence, triage) = (self.evidence.as_ref(), self.triage.as_ref());
        let contents = [
            ("message", json!(self.turn.message().filter(|_| reads_the_message).map(mask))),
            ("booking", json!(self.booking_id)),
            ("earlier", json!(self.earlier.as_ref().map(|earlier| &earlier.topics))),
            (
                "triage",
                json!(triage.map(|it| json!({ "category": it.category, "topics": it.topics, "risk": it.risk }))),
            ),
            ("facts", json!(evidence.map(|evidence| &evidence.facts))),
            ("passages", json!(evidence.map(|evidence| &evidence.passages))),
            ("draft", json!(self.draft.as_ref().map(Draft::text))),
            ("doubts", json!(self.draft.as_ref().map(|draft| &draft.doubts))),
            ("faults", json!(self.review.as_ref().map(|review| &review.faults))),
        ];
        contents.into_iter().filter(|(_, value)| !value.is_null()).map(|(name, value)| (name.into(), value)).collect()
    }
}
