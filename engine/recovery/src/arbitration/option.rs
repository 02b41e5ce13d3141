//! One plan, written out with names in place of positions.

use std::collections::BTreeSet;

use changes::{Action, actions_for, deadline, explained_actions_for};
use model::finding::{Agent, Finding, Legality};
use model::network::{LegId, LegKind, Subject};
use model::operation::Operation;
use model::plan::{Aim, Plan};
use model::situation::Situation;
use model::time::{Minutes, Time};
use model::what_if::OwnLeg;
use rules::cost::{self, Cost};
use rules::impact::Impact;
use serde::{Deserialize, Serialize};

use super::particulars::{Particulars, RideView};
use super::prospect::Prospect;
use crate::agents::Review;
use crate::forecast::Forecast;
use crate::notes::{self, Note};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
pub struct PlanView {
    pub id: String,
    /// An option's place among the plans of the round that was decided, whatever its letter.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub plan: Option<usize>,
    pub aim: Aim,
    pub legality: Legality,
    /// Whose consent it needs.
    pub consents: Vec<String>,
    /// The what-if constraints that it does not keep.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub breaks_what_if: Vec<String>,
    /// Where the trouble has no known end, for the soonest.
    pub cost: Cost,
    #[serde(flatten)]
    pub prospect: Prospect,
    pub reason: String,
    pub decide_by: Option<Time>,
    pub decide_by_reason: Option<String>,
    pub impact: Impact,
    /// The likely knock-on, where the airline has given its history.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub forecast: Option<Forecast>,
    pub actions: Vec<Action>,
    pub legs: Vec<LegView>,
    /// Where it takes an approved plan's place, `legs` are the changes to that. These are the changes with that taken
    /// back, as a what-if's plan gives them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub legs_afresh: Option<Vec<LegView>>,
    /// The bookings that change flights.
    pub journeys: Vec<JourneyView>,
    pub findings: Vec<Finding>,
    pub findings_omitted: usize,
    pub not_checked: Vec<Subject>,
    /// Free text on the records that the plan touches, and the notices in force where it flies them.
    pub remarks: Vec<Remark>,
    /// What its exports need besides.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub particulars: Option<Particulars>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
pub struct LegView {
    pub leg: String,
    pub kind: String,
    pub origin: String,
    pub destination: String,
    pub tail: String,
    pub cancelled: bool,
    pub departure: Time,
    pub arrival: Time,
    pub delay_minutes: Minutes,
    pub crew: Vec<String>,
    /// Crew who travel as passengers.
    pub positioning: Vec<String>,
}

impl From<LegView> for OwnLeg {
    fn from(LegView { leg, tail, cancelled, departure, crew, positioning, .. }: LegView) -> Self {
        let (kind, origin, destination, arrival, delay_minutes) = Default::default();
        // A network with no rosters lists nobody.
        let (crew, positioning) = (!crew.is_empty()).then_some((crew, positioning)).unzip();
        let (tail, departure) = (Some(tail), Some(departure));
        Self { leg, kind, origin, destination, tail, cancelled, departure, arrival, delay_minutes, crew, positioning }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
pub struct JourneyView {
    pub booking_id: String,
    pub passengers: i32,
    pub legs: Vec<String>,
    pub stranded: bool,
    /// The part of the way that is not on the airline's own flights.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ride: Option<RideView>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
pub struct Remark {
    pub subject: String,
    pub text: String,
    /// By the model of each safety agent that it concerns.
    #[serde(default)]
    pub read: bool,
}

impl PlanView {
    pub(super) fn may_be_offered(&self) -> bool {
        self.legality.may_be_offered() && self.breaks_what_if.is_empty()
    }

    pub(super) fn needs_the_commander(&self) -> bool {
        self.findings.iter().any(Finding::is_for_the_commander)
    }

    /// The aircraft and crew that it gives legs which were not theirs.
    pub fn borrowed(&self) -> BTreeSet<String> {
        let legs =
            self.legs.iter().zip(self.particulars.iter().flat_map(|more| &more.legs)).filter(|(leg, _)| !leg.cancelled);
        let is_added = |leg: &LegView| leg.kind.parse().is_ok_and(LegKind::is_added);
        legs.flat_map(|(leg, was)| {
            was.joining.iter().chain((leg.tail != was.tail || is_added(leg)).then_some(&leg.tail))
        })
        .cloned()
        .collect()
    }

    /// With a reason for each action.
    pub fn explained(self, situation: &Situation, plan: &Plan) -> Self {
        Self { actions: explained_actions_for(&Operation::new(situation, plan), &self.findings), ..self }
    }

    /// `reviews` holds each agent's, in the order of [`Agent::ALL`]. A missing safety review makes the plan unknown.
    pub fn new(situation: &Situation, plan: &Plan, reviews: [Option<&Review>; 7]) -> Self {
        let operation = Operation::new(situation, plan);
        let verdict = |(agent, review): (Agent, Option<&Review>)| {
            review.map(|review| review.legality).or(agent.is_safety().then_some(Legality::Unknown))
        };
        let reviewed = || reviews.into_iter().flatten();
        let findings: Vec<Finding> = reviewed().flat_map(|review| review.findings.clone()).collect();
        let mut consents: Vec<String> = findings.iter().filter_map(|finding| finding.consent_by.clone()).collect();
        consents.sort();
        consents.dedup();
        let actions = actions_for(&operation, &findings);
        let (decide_by, decide_by_reason) = deadline(&operation, &actions).unzip();
        Self {
            id: String::new(),
            plan: None,
            aim: plan.aim,
            legality: Agent::ALL.into_iter().zip(reviews).filter_map(verdict).max().unwrap_or(Legality::Unknown),
            cost: reviewed().find_map(|review| review.opinion.cost.clone()).unwrap_or_else(|| cost::price(&operation)),
            reason: "Keeps every aircraft and crew member, and waits.".into(),
            breaks_what_if: situation.constraints.broken_by(&operation),
            impact: Impact::of(&operation),
            forecast: Forecast::of(&operation),
            legs_afresh: None,
            legs: operation
                .legs()
                .filter(|leg| operation.is_changed(*leg))
                .map(|leg| leg_view(&operation, leg))
                .collect(),
            journeys: plan
                .journeys
                .iter()
                .map(|(id, journey)| {
                    let (booking, legs) = (
                        &situation.network.bookings[*id],
                        journey.legs.iter().map(|leg| situation.name(*leg)).collect(),
                    );
                    JourneyView {
                        booking_id: booking.id.clone(),
                        passengers: booking.passengers,
                        legs,
                        stranded: journey.stranded,
                        ride: journey.ride.as_ref().map(|ride| RideView::of(&situation.network, ride)),
                    }
                })
                .collect(),
            findings_omitted: reviewed().map(|review| review.omitted).sum(),
            not_checked: crate::agents::unchecked_subjects(situation),
            particulars: Particulars::of(&operation, plan),
            remarks: remarks(&operation, reviews),
            prospect: Prospect::of(situation, plan),
            consents,
            decide_by,
            decide_by_reason,
            actions,
            findings,
        }
        .with_urgency()
    }
}

fn leg_view(operation: &Operation, id: LegId) -> LegView {
    let (network, leg, flight) = (&operation.situation.network, operation.leg(id), operation.flights[id]);
    let on_board = |working: bool| {
        let duties = operation.crew_on[id]
            .iter()
            .filter(|duty| !flight.cancelled && operation.operating(id).any(|own| own == **duty) == working);
        let mut members: Vec<_> = duties.map(|duty| operation.member(*duty)).collect();
        members.sort_by_key(|member| member.role);
        members.into_iter().map(|member| member.id.clone()).collect()
    };
    LegView {
        leg: network.name_of(leg),
        kind: leg.kind.to_string(),
        origin: network.code(leg.origin).to_owned(),
        destination: network.code(leg.destination).to_owned(),
        tail: operation.aircraft(id).tail.clone(),
        cancelled: flight.cancelled,
        departure: flight.departure,
        arrival: flight.arrival,
        delay_minutes: operation.delay(id),
        crew: on_board(true),
        positioning: on_board(false),
    }
}

fn remarks(operation: &Operation, reviews: [Option<&Review>; 7]) -> Vec<Remark> {
    let remark = |note: Note| {
        let mut readers = Agent::ALL.into_iter().zip(reviews).filter(|(agent, _)| note.is_for(*agent));
        Remark {
            subject: note.subject(operation.situation),
            text: note.text(operation.situation).to_owned(),
            read: readers.all(|(_, review)| review.is_some_and(|review| review.read.contains(&note))),
        }
    };
    notes::touched(operation).into_iter().map(remark).collect()
}
