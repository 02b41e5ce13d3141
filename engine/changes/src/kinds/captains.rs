//! Advice to the captains of flights in the air. They decide, on the fuel that only they know.

use model::network::LegId;
use model::news::Advice;
use model::operation::Operation;
use model::time::Length;

use crate::actions::Action;
use crate::why::Reason;

pub(super) fn advice(operation: &Operation) -> impl Iterator<Item = (Action, Reason)> {
    let (situation, network) = (operation.situation, &operation.situation.network);
    let action = move |id: LegId| {
        let (leg, arrival) = (operation.leg(id), operation.flights[id].arrival);
        let (to, landing) = (network.code(leg.destination), situation.when(arrival));
        let (by, advice, closed) = match *situation.news.advice.get(&id)? {
            Advice::Hold(minutes, _) => {
                (arrival - minutes, format!("hold {} for {to}, on blocks at {landing}", Length(minutes)), to)
            }
            Advice::Divert { from, by } => (
                by,
                format!("divert to {to} in place of {}, on blocks at {landing}", network.code(from)),
                network.code(from),
            ),
        };
        let text = format!("Advise the captain of {} to {advice}, fuel permitting", leg.flight);
        let (text, because) = match by < situation.now {
            true => (format!("{text}; it is overdue, so confirm where it is"), None),
            false => (text, Some(format!("{} must know by then where it can land", leg.flight))),
        };
        let why = Reason::Known(format!("Without it {} reaches {closed} when it cannot land there.", leg.flight));
        Some((Action::new(by.max(situation.now), "dispatch", text, because), why))
    };
    operation.legs().filter(|_| !situation.news.advice.is_empty()).filter_map(action)
}
