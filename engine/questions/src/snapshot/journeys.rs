//! Passengers' connections, and the journeys that cannot be finished.

use model::network::journey::{BookedFlight, Fate, FlightState};
use model::network::{Booking, LegId, LegKind};
use model::operation::Operation;
use model::time::DAY;
use rules::cost::{Break, connection, first_break};

use super::views::Views;
use super::{Row, row};

impl Views {
    pub(super) fn connections(&self, operation: &Operation) -> Vec<Row> {
        let (situation, network, flights) = (&self.situation, &self.situation.network, &operation.flights);
        let mut rows = Vec::new();
        for booking in network.bookings.iter() {
            let broken = first_break(situation, flights, booking, &booking.legs);
            for (&inbound, &onward) in booking.legs.iter().zip(booking.legs.iter().skip(1)) {
                let (first, second) = (&network.legs[inbound], &network.legs[onward]);
                if second.kind == LegKind::Continuation {
                    continue;
                }
                let both_fly = operation.flies(inbound) && operation.flies(onward);
                let minutes = both_fly.then(|| flights[onward].departure - flights[inbound].arrival);
                let spare = minutes.map(|minutes| minutes - connection(situation, flights, booking, inbound, onward));
                let missed = matches!(broken, Some(Break::Missed { onward: lost, .. }) if lost == onward);
                let [origin, airport, destination] =
                    [first.origin, second.origin, second.destination].map(|id| network.code(id));
                let cells = [
                    row![booking.id, booking.passengers, airport, situation.name(inbound), situation.name(onward)],
                    row![first.flight, second.flight, origin, destination, second.published()],
                    self.local(second.origin, Some(second.published())),
                    row![minutes, spare, missed],
                ];
                rows.push(cells.concat());
            }
        }
        rows
    }

    /// Its journey breaks as things stand, and no plan has given it another way.
    fn broken(&self, operation: &Operation, booking: &Booking) -> Option<Row> {
        let (situation, network) = (&self.situation, &self.situation.network);
        let (culprit, lost, why): (LegId, _, _) =
            match first_break(situation, &operation.flights, booking, &booking.legs)? {
                Break::Cancelled(leg) => (leg, leg, "cancellation"),
                Break::Missed { inbound, onward, .. } => (inbound, onward, "missed_connection"),
            };
        let (lost, last) = (&network.legs[lost], &network.legs[*booking.legs.last()?]);
        let cells = [
            row![booking.id, booking.passengers, booking.assistance, network.code(lost.origin)],
            row![network.code(last.destination), why, situation.name(culprit), network.legs[culprit].flight],
            row![lost.published(), lost.date, false],
        ];
        Some(cells.concat())
    }

    /// An approved plan found it no way to its destination.
    fn left_behind(&self, booking: &Booking) -> Option<Row> {
        let network = &self.situation.network;
        let journey = &booking.recovery.as_ref().filter(|it| it.journey.late_minutes.is_none())?.journey;
        // A journey names cities, so the airports come from its legs.
        let leg_of = |flight: &BookedFlight| {
            let mut legs = network.legs.iter().chain(&network.cancelled);
            legs.find(|leg| leg.flight == flight.flight && leg.published() == flight.scheduled.at)
        };
        let booked = Vec::from_iter(journey.flights.iter().filter_map(|it| Some((it, leg_of(it)?))));
        let (_, lost) = *booked.iter().find(|(it, _)| !it.is_taken()).or(booked.last())?;
        let (_, last) = *booked.iter().rfind(|(it, _)| it.to == journey.to).or(booked.last())?;
        let flown = booking.legs.last().map(|leg| &network.legs[*leg]);
        let cancelled = booked.iter().find(|(it, _)| it.state == FlightState::Cancelled);
        let (culprit, why) = match (cancelled, flown) {
            (Some(&(_, leg)), _) => (leg, "cancellation"),
            (_, Some(leg)) if journey.fate == Fate::MissedConnection => (leg, "missed_connection"),
            _ if journey.fate == Fate::MissedConnection => (lost, "missed_connection"),
            _ => (lost, "no_seat"),
        };
        let airport = network.code(flown.map_or(lost.origin, |leg| leg.destination));
        let cells = [
            row![booking.id, booking.passengers, booking.assistance, airport, network.code(last.destination), why],
            row![network.name_of(culprit), culprit.flight, lost.published(), lost.date, true],
        ];
        Some(cells.concat())
    }

    /// A day after they were due, nothing here says where they are.
    pub(super) fn stranded(&self, operation: &Operation) -> Vec<Row> {
        let (network, now) = (&self.situation.network, self.situation.now);
        let recent = network.bookings.iter().chain(&network.stranded).filter(|booking| now < booking.due + DAY);
        recent.filter_map(|booking| self.left_behind(booking).or_else(|| self.broken(operation, booking))).collect()
    }
}
