//! A plan leaves alone what another trouble, still undecided, has caught.

use model::finding::{Agent, Finding, Verdicts};
use model::network::{DutyId, LegId};
use model::operation::Operation;
use model::plan::Flight;
use model::situation::Elsewhere;

use crate::rule::{Rule, Scope};

pub(super) const RULE: Rule = Rule { agent: Agent::Regulatory, cites: &[], scope: Scope::Leg(judge) };

fn judge(operation: &Operation, id: LegId, out: &mut Verdicts) {
    let elsewhere = &operation.situation.elsewhere;
    if let Some(what) = (elsewhere.has_legs()).then(|| trespass(elsewhere, operation, id)).flatten() {
        let name = || operation.situation.name(id);
        let text = || format!("{what} in another trouble, still undecided; decide that first");
        out.enter(true);
        out.require(false, || Finding::new("another case", name(), text()).on(name()));
    }
}

fn trespass(elsewhere: &Elsewhere, operation: &Operation, id: LegId) -> Option<&'static str> {
    let (situation, leg, flight) = (operation.situation, operation.leg(id), operation.flights[id]);
    let (network, scheduled) = (&situation.network, Flight::scheduled(leg));
    let is_retimed = (flight.departure, flight.cancelled) != (scheduled.departure, scheduled.cancelled);
    let is_borrowed = |duty: &DutyId| {
        let (rostered, work) = (&network.duties[*duty], &operation.work[*duty]);
        elsewhere.has_member(rostered.crew) && (work.report, &work.sectors) != (rostered.report, &rostered.sectors)
    };
    let mut duties = operation.crew_on[id].iter().chain(&situation.index.rostered_on[id]);
    let takes_aircraft = elsewhere.keeps_tail(leg) || !flight.cancelled && elsewhere.has_aircraft(flight.tail);
    match () {
        () if elsewhere.has_leg(id) && operation.is_changed(id) => Some("It is caught"),
        () if flight != scheduled && takes_aircraft => Some("Its aircraft is caught"),
        () if is_retimed && elsewhere.keeps_time(situation, id) || duties.any(is_borrowed) => {
            Some("Its crew is caught")
        }
        () if !flight.cancelled && elsewhere.bar(network, leg, flight.departure).is_some() => {
            Some("At that time one of its airports is caught")
        }
        () => None,
    }
}
