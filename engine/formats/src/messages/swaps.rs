//! A leg that left on another aircraft: the two exchange their legs until they can change back.

use model::network::message_log::{Claim, Fact, LegStatus, Rank};
use model::network::{AircraftId, AirportId, LegId, numbered};
use model::time::Time;

use super::filing::Filing;
use super::filing_movements::USUAL_TURN;

/// Where an aircraft stands, and from when it could leave.
type Stand = (AirportId, Time);

impl Filing<'_> {
    /// `id` has just gone from `planned` to the aircraft that it now has.
    pub(super) fn follow_swap(&mut self, id: LegId, planned: AircraftId, rank: Rank) -> Result<(), String> {
        let (network, leg) = (&self.network, &self.network.legs[id]);
        let (named, left) = (leg.tail, self.status(id).left.unwrap_or(leg.departure));
        let rotation = |tail: AircraftId| {
            let legs =
                numbered::<LegId, _>(&network.legs).filter(|(_, other)| other.tail == tail).map(|(other, _)| other);
            Vec::from_iter(legs.filter(|other| *other != id && !self.status(*other).cancelled))
        };
        let own = Vec::from_iter([id].into_iter().chain(rotation(planned).into_iter().filter(|other| *other > id)));
        // What the named aircraft has flown, or had to fly to get here, stays its own.
        let is_behind = |other: &LegId| {
            let (status, other) = (self.status(*other), &network.legs[*other]);
            let leaves = status.expected.map_or(other.departure, |expected| expected.max(other.departure));
            match status.flown(other, self.now) {
                Some(flown) => flown.from < left,
                None => leaves < left && (other.origin != leg.origin || leaves + other.block() <= left),
            }
        };
        let mut theirs = rotation(named);
        let behind = theirs.iter().rposition(|other| is_behind(other) && network.legs[*other].origin != leg.origin);
        theirs.drain(..behind.map_or(0, |place| place + 1));
        theirs
            .drain(..theirs.iter().take_while(|other| is_behind(other) && self.status(**other).left.is_some()).count());

        let repaired = self.record(id).into_iter().flat_map(|record| record.repairs());
        let repaired =
            repaired.filter(|(tail, _)| *tail == network.aircraft[planned].tail).map(|(_, until)| until).max();
        let named_at = self.stands(named, (leg.origin, left), &own);
        let planned_at = self.stands(planned, (leg.origin, repaired.unwrap_or_default()), &theirs);
        let can_take = |(place, ready): Stand, next: Option<&LegId>| {
            next.map(|next| &network.legs[*next]).is_none_or(|next| next.origin == place && ready <= next.departure)
        };
        let mut places = (1..=own.len()).flat_map(|given| (0..=theirs.len()).map(move |taken| (given, taken)));
        let meet = places.find(|&(given, taken)| {
            named_at[given].0 == planned_at[taken].0
                && can_take(named_at[given], theirs.get(taken))
                && can_take(planned_at[taken], own.get(given))
        });
        let (given, taken) = meet.unwrap_or((own.len(), theirs.len()));
        let moves = own[1..given].iter().map(|id| (*id, named)).chain(theirs[..taken].iter().map(|id| (*id, planned)));
        let claims = moves.map(|(id, tail)| {
            let fact = Fact::FlownBy { actual: false, is_first: false, tail: network.aircraft[tail].tail.clone() };
            (id, Claim::new(fact, network.code(network.legs[id].origin).to_owned(), rank, None, false))
        });
        self.claim(claims.collect())
    }

    fn status(&self, id: LegId) -> LegStatus {
        self.record(id).map(|record| record.read(&self.network, &self.network.legs[id])).unwrap_or_default()
    }

    /// Before the legs, and after each.
    fn stands(&self, tail: AircraftId, start: Stand, legs: &[LegId]) -> Vec<Stand> {
        let turn = self.network.aircraft[tail].min_turn.unwrap_or(USUAL_TURN);
        let after = legs.iter().scan(start.1, |ready, id| {
            let (leg, status) = (&self.network.legs[*id], self.status(*id));
            let lands =
                status.flown(leg, self.now).map_or(leg.departure.max(*ready) + leg.block(), |flown| flown.until);
            *ready = lands + turn;
            Some((leg.destination, *ready))
        });
        [start].into_iter().chain(after).collect()
    }
}
