//! What no plan can undercut: each leg that the news itself holds up, flown as early as its airports allow by whichever
//! aircraft makes that cheapest, or cancelled. Knock-on delay, crew, cargo and booked passengers count for nothing.

use model::money::Money;
use model::network::{AircraftId, LegId, numbered};
use model::plan::Flight;
use model::situation::Situation;
use model::time::Time;

use super::{Bill, operating};

pub fn least_cost(situation: &Situation) -> Money {
    let network = &situation.network;
    let mut fleet: Vec<AircraftId> = numbered(&network.aircraft).map(|(tail, _)| tail).collect();
    let kind = |tail: &AircraftId| (&network.aircraft[*tail].model, network.aircraft[*tail].seats);
    fleet.sort_by_key(kind);
    fleet.dedup_by_key(|tail| kind(tail));
    let least = |id: LegId| {
        let price = |flight: Flight| {
            let mut bill = Bill::default();
            operating::charge_flight(situation, id, flight, &mut bill);
            bill.total()
        };
        let (leg, departure) = (&network.legs[id], earliest(situation, id));
        if situation.has_left(id) || situation.news.cancelled.contains_key(&id) {
            return price(situation.waiting[id].flight);
        }
        let flown = |tail: AircraftId| Flight { departure, arrival: departure + leg.block(), tail, cancelled: false };
        let cancelled = price(Flight { cancelled: true, ..Flight::scheduled(leg) });
        let is_late = |tail: &AircraftId| departure > leg.departure || *tail == leg.tail;
        fleet.iter().copied().chain([leg.tail]).filter(is_late).map(flown).map(price).fold(cancelled, Money::min)
    };
    situation.disturbed().filter(|id| !network.legs[*id].kind.is_added()).map(least).sum()
}

/// Whatever aircraft and crew fly it.
fn earliest(situation: &Situation, id: LegId) -> Time {
    let (leg, news) = (&situation.network.legs[id], &situation.news);
    let mut departure =
        news.holds.get(&id).into_iter().flatten().map(|(until, _)| *until).fold(leg.departure, Time::max);
    let reopens = |departure: Time| {
        let flight = Flight { departure, arrival: departure + leg.block(), ..Flight::scheduled(leg) };
        flight.movements(leg).into_iter().find_map(|(movement, airport, time)| {
            let mut closures = news.limits.iter().map(|(limit, _)| limit).filter(|limit| limit.per_hour == 0);
            let closure =
                closures.find(|it| (it.airport, it.movement) == (airport, movement) && it.span.contains(time))?;
            Some(departure + (closure.span.until - time))
        })
    };
    while let Some(later) = reopens(departure) {
        departure = later;
    }
    departure
}
