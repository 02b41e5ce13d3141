//! Passengers moved to other flights, or handed to other airlines.

use model::network::{BookingId, LegId};
use model::plan::{Journey, Plan};
use model::time::Time;
use text::words::{count, list as in_words};

use crate::actions::Actions;
use crate::change::Change;
use crate::transfer::{Changed, Transfer, each};

pub(super) struct Rebooking;

impl Change for Rebooking {
    fn relies_on(&self, plan: &Plan) -> Vec<LegId> {
        plan.journeys.iter().flat_map(|(_, journey)| &journey.legs).copied().collect()
    }

    fn carry(&self, transfer: &Transfer, from: &Plan, to: &mut Plan) -> Result<(), Changed> {
        let carry = |(booking, journey): &(BookingId, Journey)| {
            Ok((
                transfer.booking(*booking)?,
                Journey { legs: transfer.legs(&journey.legs)?, stranded: journey.stranded },
            ))
        };
        to.journeys = each(&from.journeys, carry)?;
        Ok(())
    }

    fn word(&self, actions: &mut Actions) {
        let (operation, situation) = (actions.operation, actions.operation.situation);
        let (network, rules) = (&situation.network, &situation.rules().operations);
        let (mut moved, mut stranded, mut first) = (0, 0, Time::NEVER);
        for (booking, journey) in network.bookings.iter().zip(&operation.journeys) {
            let Some(journey) = journey else { continue };
            *if journey.stranded { &mut stranded } else { &mut moved } += booking.passengers;
            first = [actions.first_to_leave(&booking.legs), actions.first_to_leave(&journey.legs)]
                .into_iter()
                .flatten()
                .fold(first, Time::min);
        }
        if moved + stranded > 0 {
            let parts = [(moved, "on other flights"), (stranded, "on other airlines")];
            let parts = parts
                .iter()
                .filter(|(heads, _)| *heads > 0)
                .map(|(heads, place)| format!("{} {place}", count(*heads, "passenger")));
            let by = if first == Time::NEVER { situation.now } else { first - rules.rebooking_notice.0 };
            actions.add(by, "passenger services", format!("Rebook {}", in_words(parts, 2)), None);
        }
    }
}
