//! Passengers moved to other flights or to a bus, or handed to other airlines.

use std::collections::BTreeMap;

use model::network::{BookingId, LegId, Ride, numbered};
use model::plan::{Journey, Plan};
use model::time::Time;
use text::words::{count, list as in_words};

use crate::actions::{Actions, PASSENGER_SERVICES};
use crate::change::Change;
use crate::transfer::{Changed, Transfer, each};
use crate::why::{Reason, Undo};

pub(super) struct Rebooking;

impl Change for Rebooking {
    fn relies_on(&self, plan: &Plan) -> Vec<LegId> {
        plan.journeys.iter().flat_map(|(_, journey)| &journey.legs).copied().collect()
    }

    fn carry(&self, transfer: &Transfer, from: &Plan, to: &mut Plan) -> Result<(), Changed> {
        let carry = |(booking, journey): &(BookingId, Journey)| {
            let ride = journey.ride.as_deref().map(|ride| transfer.ride(ride).map(Box::new)).transpose()?;
            Ok((
                transfer.booking(*booking)?,
                Journey { legs: transfer.legs(&journey.legs)?, stranded: journey.stranded, ride },
            ))
        };
        to.journeys = each(&from.journeys, carry)?;
        Ok(())
    }

    fn word(&self, actions: &mut Actions) {
        let (operation, situation) = (actions.operation, actions.operation.situation);
        let (network, rules) = (&situation.network, &situation.rules().operations);
        let (mut moved, mut stranded, mut first) = (0, 0, Time::NEVER);
        let (mut rebooked, mut riding) = (Vec::new(), BTreeMap::<&Ride, Vec<BookingId>>::new());
        let as_booked = |ids: Vec<BookingId>| {
            Reason::Undoing(Undo { journeys: ids.into_iter().map(|id| (id, None)).collect(), ..Undo::default() })
        };
        for ((id, booking), journey) in numbered(&network.bookings).zip(&operation.journeys) {
            let Some(journey) = journey else { continue };
            if let Some(ride) = journey.ride.as_deref().filter(|_| journey.ride != booking.ride) {
                riding.entry(ride).or_default().push(id);
                continue;
            }
            rebooked.push(id);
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
            // The price of stranding is that of another airline's seat, so undoing that shows no difference.
            let unseated = || Reason::Known(format!("Without it {} cannot get through.", count(stranded, "passenger")));
            let why = if moved > 0 { as_booked(rebooked) } else { unseated() };
            actions.add(by, PASSENGER_SERVICES, format!("Rebook {}", in_words(parts, 2)), None, why);
        }
        for (ride, ids) in riding {
            let heads: i32 = ids.iter().map(|id| network.bookings[*id].passengers).sum();
            let text = format!(
                "Put {} on {} at {}",
                count(heads, "passenger"),
                ride.label(network),
                situation.when(ride.departure)
            );
            actions.add(ride.departure - rules.rebooking_notice.0, PASSENGER_SERVICES, text, None, as_booked(ids));
        }
    }
}
