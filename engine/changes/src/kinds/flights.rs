//! Delays, swaps, cancellations, ferries and restarts.

use std::collections::BTreeSet;

use model::network::{AircraftId, LegId, LegKind};
use model::operation::Operation;
use model::plan::{Flight, Plan};
use model::time::{Length, Minutes};
use text::words::list as in_words;

use super::captains::advice;
use crate::actions::{Actions, OPERATIONS};
use crate::change::Change;
use crate::transfer::{Changed, Transfer, each};
use crate::why::{Reason, Undo};

pub(super) struct Flights;

impl Change for Flights {
    fn concerns(&self, operation: &Operation, leg: LegId) -> bool {
        operation.is_moved(leg) || operation.flights[leg] != operation.situation.waiting[leg].flight
    }

    fn carry(&self, transfer: &Transfer, from: &Plan, to: &mut Plan) -> Result<(), Changed> {
        let carry = |&(leg, flight): &(LegId, Flight)| {
            Ok((transfer.leg(leg)?, Flight { tail: transfer.tail(flight.tail)?, ..flight }))
        };
        to.flights = each(&from.flights, carry)?;
        Ok(())
    }

    fn word(&self, actions: &mut Actions) {
        (0..actions.operation.rotations.len()).for_each(|tail| aircraft(actions, tail.into()));
        actions.list.extend(advice(actions.operation));
    }
}

fn aircraft(actions: &mut Actions, tail: AircraftId) {
    let (operation, situation) = (actions.operation, actions.operation.situation);
    let (network, rules) = (&situation.network, &situation.rules().operations);
    let name = &network.aircraft[tail].tail;
    let needs = |what: &str, notice: Minutes| Some(format!("{what} needs {}", Length(notice)));
    let instead = |legs: &[LegId], flight: &dyn Fn(LegId) -> Flight| Undo {
        flights: legs.iter().map(|leg| (*leg, flight(*leg))).collect(),
        ..Undo::default()
    };
    let unflown = |leg: LegId| {
        Reason::Undoing(instead(&[leg], &|leg| Flight { cancelled: true, ..Flight::scheduled(operation.leg(leg)) }))
    };
    let dropped = situation.index.rotations[tail]
        .iter()
        .copied()
        .filter(|leg| !operation.flies(*leg) && !situation.news.cancelled.contains_key(leg));
    let dropped: Vec<LegId> = dropped.collect();
    if let Some(&first) = dropped.first() {
        let notice = rules.cancellation_notice.0;
        let booked = BTreeSet::from_iter(dropped.iter().flat_map(|leg| &situation.index.bookings_on[*leg]));
        let flown = Undo {
            journeys: booked.into_iter().map(|id| (*id, None)).collect(),
            ..instead(&dropped, &|leg| Flight { cancelled: false, ..situation.waiting[leg].flight })
        };
        actions.add(
            actions.would_leave(first) - notice,
            OPERATIONS,
            format!("Cancel {}", actions.flights(&dropped)),
            needs("a cancellation", notice),
            Reason::Undoing(flown),
        );
    }
    for &leg in situation.elsewhere.adopted.iter().filter(|leg| operation.leg(**leg).tail == tail) {
        let text = format!("Cancel {}, as reported earlier", situation.label(leg));
        let why = Reason::Known("Without it the schedule still holds a flight that will not fly.".to_owned());
        actions.add(actions.would_leave(leg) - rules.cancellation_notice.0, OPERATIONS, text, None, why);
    }
    let owner = |leg: &LegId| (!operation.leg(*leg).kind.is_added()).then(|| operation.leg(*leg).tail);
    for run in operation.rotations[tail].chunk_by(|one, next| owner(one).is_some() && owner(one) == owner(next)) {
        let (first, notice) = (operation.leg(run[0]), rules.swap_notice.0);
        let (by, leaves) = (actions.would_leave(run[0]) - notice, situation.when(operation.flights[run[0]].departure));
        match owner(&run[0]) {
            None => {
                let (from, to) = (network.code(first.origin), network.code(first.destination));
                let (text, what) = match first.kind {
                    LegKind::Restart => {
                        (format!("Start {} from {from} to {to} with {name} at {leaves}", first.flight), "a restart")
                    }
                    _ => (format!("Ferry {name} from {from} to {to} at {leaves}"), "a ferry"),
                };
                actions.add(by, OPERATIONS, text, needs(what, notice), unflown(run[0]));
            }
            Some(owner) if owner != tail => {
                let text =
                    format!("Fly {} with {name} instead of {}", actions.flights(run), network.aircraft[owner].tail);
                let own = instead(run, &|leg| Flight { tail: owner, ..operation.flights[leg] });
                actions.add(by, OPERATIONS, text, needs("an aircraft swap", notice), Reason::Undoing(own));
            }
            Some(_) => {}
        }
    }
    let ahead = operation.rotations[tail].iter().copied().filter(|leg| !situation.has_left(*leg));
    for leg in ahead.clone().filter(|leg| operation.leg(*leg).kind == LegKind::Continuation) {
        let (onward, leaves) = (operation.leg(leg), operation.flights[leg].departure);
        let text = format!(
            "Fly {} on from {} to {} at {}",
            onward.flight,
            network.code(onward.origin),
            network.code(onward.destination),
            situation.when(leaves)
        );
        actions.add(leaves - rules.swap_notice.0, OPERATIONS, text, None, unflown(leg));
    }
    let late: Vec<LegId> =
        ahead.filter(|leg| operation.delay(*leg) > 0 && operation.leg(*leg).kind == LegKind::Scheduled).collect();
    if let Some(&first) = late.first() {
        let each = late.iter().map(|&leg| format!("{} by {}", situation.label(leg), Length(operation.delay(leg))));
        let held = operation.flights[first].departure > actions.would_leave(first);
        let because = held.then(|| format!("{} leaves then unless it is held", situation.label(first)));
        let by = if held { actions.would_leave(first) } else { operation.leg(first).departure };
        let on_time = instead(&late, &|leg| Flight { tail, ..Flight::scheduled(operation.leg(leg)) });
        actions.add(by, OPERATIONS, format!("Delay {}", in_words(each, 4)), because, Reason::Undoing(on_time));
    }
}
