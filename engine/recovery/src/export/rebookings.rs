//! The bookings that a plan moves to other flights, and those for which it has no seats.

use super::cells;
use crate::arbitration::{JourneyView, RideView, Ticket};

pub(super) fn write<'a>(journeys: impl Iterator<Item = (&'a JourneyView, &'a Ticket)>) -> String {
    let text = |value: Option<String>| value.unwrap_or_default();
    let row = |(journey, ticket): (&JourneyView, &Ticket)| {
        [
            journey.booking_id.clone(),
            journey.passengers.to_string(),
            if journey.stranded { "stranded" } else { "rebooked" }.to_owned(),
            ticket.booked.join(" "),
            journey.legs.join(" "),
            ticket.due.to_string(),
            text(ticket.arrival.map(|arrival| arrival.to_string())),
            text(ticket.arrival.map(|arrival| (arrival - ticket.due).max(0).to_string())),
            text(journey.ride.as_ref().map(RideView::describe)),
        ]
    };
    let header =
        ["booking_id", "passengers", "status", "booked_legs", "new_legs", "due", "arrival", "late_minutes", "ride"];
    cells::table(header, journeys.map(row))
}
