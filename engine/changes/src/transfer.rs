//! A plan carried from the network that it was made on to a later one. Records are matched by name, and whatever the
//! plan changes or relies on must be as it was.

use jiff::civil::Date;
use model::network::{
    AircraftId, Booking, BookingId, Duty, DutyId, DutyKind, Leg, LegId, LegKind, Network, Ride, Sector, ShipmentId,
    numbered,
};
use model::time::Time;
use rustc_hash::FxHashMap;

/// A possible ferry takes its date from the clock, so it goes by its route alone.
type LegKey<'a> = (&'a str, &'a str, Option<Date>);
/// A duty after a layover goes by the duty before it.
type DutyKey<'a> = (&'a str, Time, DutyKind, bool);

fn leg_key<'a>(network: &'a Network, leg: &'a Leg) -> LegKey<'a> {
    (&leg.flight, network.code(leg.origin), (!leg.kind.is_added()).then_some(leg.date))
}

fn duty_key(network: &Network, id: DutyId) -> DutyKey<'_> {
    let after_layover = network.duties[id].after_layover;
    let duty = &network.duties[id.index() - usize::from(after_layover)];
    (&network.crew[duty.crew].id, duty.start, duty.kind, after_layover)
}

pub(crate) struct Transfer<'a> {
    old: &'a Network,
    new: &'a Network,
    legs: FxHashMap<LegKey<'a>, LegId>,
    duties: FxHashMap<DutyKey<'a>, DutyId>,
    bookings: FxHashMap<(&'a str, Time), BookingId>,
}

/// What is no longer as it was, in words.
pub(crate) type Changed = String;

impl<'a> Transfer<'a> {
    pub fn new(old: &'a Network, new: &'a Network) -> Self {
        Self {
            old,
            new,
            legs: numbered(&new.legs).map(|(id, leg)| (leg_key(new, leg), id)).collect(),
            duties: numbered(&new.duties).map(|(id, _)| (duty_key(new, id), id)).collect(),
            bookings: numbered(&new.bookings).map(|(id, booking)| ((booking.id.as_str(), booking.due), id)).collect(),
        }
    }

    pub fn legs(&self, legs: &[LegId]) -> Result<Vec<LegId>, Changed> {
        each(legs, |leg| self.leg(*leg))
    }

    pub fn leg(&self, id: LegId) -> Result<LegId, Changed> {
        let (old, name) = (&self.old.legs[id], || self.old.name_of(&self.old.legs[id]));
        let found = self.legs.get(&leg_key(self.old, old)).copied();
        let found = found.ok_or_else(|| format!("{} is no longer in the schedule", name()))?;
        let (new, tail) =
            (&self.new.legs[found], |network: &Network, leg: &Leg| network.aircraft[leg.tail].tail.clone());
        let route = |network: &'a Network, leg: &Leg| (leg.departure, leg.arrival, network.code(leg.destination));
        match old.kind {
            LegKind::Ferry | LegKind::Restart => Ok(found),
            _ if tail(self.old, old) != tail(self.new, new) => {
                Err(format!("{} is now flown by {}", name(), tail(self.new, new)))
            }
            _ if route(self.old, old) != route(self.new, new) => Err(format!(
                "{} now leaves at {} and reaches {} at {}",
                name(),
                new.departure.clock(),
                self.new.code(new.destination),
                new.arrival.clock()
            )),
            _ => Ok(found),
        }
    }

    pub fn tail(&self, id: AircraftId) -> Result<AircraftId, Changed> {
        let tail = &self.old.aircraft[id].tail;
        self.new.find_tail(tail).map_err(|_| format!("{tail} is no longer in the fleet"))
    }

    /// Whether it still has the seats is for the rules to say.
    pub fn ride(&self, ride: &Ride) -> Result<Ride, Changed> {
        let gone = || format!("{} is no longer to be had", ride.label(self.old));
        let [origin, destination] = [ride.origin, ride.destination].map(|id| self.new.find_airport(self.old.code(id)));
        let new = Ride { origin: origin.ok_or_else(gone)?, destination: destination.ok_or_else(gone)?, ..ride.clone() };
        let is_linked =
            self.new.links(new.origin, new.destination).any(|link| link.ride(new.origin, new.departure) == new);
        Some(new).filter(|new| is_linked || !new.number.is_empty()).ok_or_else(gone)
    }

    pub fn sectors(&self, sectors: &[Sector]) -> Result<Vec<Sector>, Changed> {
        each(sectors, |sector| Ok(Sector { leg: self.leg(sector.leg)?, ..*sector }))
    }

    pub fn duty(&self, id: DutyId) -> Result<DutyId, Changed> {
        let (old, key) = (&self.old.duties[id], duty_key(self.old, id));
        let is_same = |new: &Duty| {
            (new.report, new.end) == (old.report, old.end) && self.sectors(&old.sectors).as_ref() == Ok(&new.sectors)
        };
        let found = self.duties.get(&key).copied().filter(|id| is_same(&self.new.duties[*id]));
        found.ok_or_else(|| format!("the duty of {} has changed", key.0))
    }

    pub fn booking(&self, id: BookingId) -> Result<BookingId, Changed> {
        let old = &self.old.bookings[id];
        let is_same =
            |new: &Booking| new.passengers == old.passengers && self.legs(&old.legs).as_ref() == Ok(&new.legs);
        let found = self.bookings.get(&(old.id.as_str(), old.due)).copied();
        found.filter(|id| is_same(&self.new.bookings[*id])).ok_or_else(|| format!("booking {} has changed", old.id))
    }

    pub fn shipment(&self, id: ShipmentId) -> Result<ShipmentId, Changed> {
        let (old, legs) = (&self.old.shipments[id], self.legs(&self.old.shipments[id].legs)?);
        let found = self.new.shipments.iter().position(|new| new.awb == old.awb && new.legs == legs);
        found.map(ShipmentId::from).ok_or_else(|| format!("shipment {} has changed", old.awb))
    }
}

pub(crate) fn each<T, U>(items: &[T], carry: impl Fn(&T) -> Result<U, Changed>) -> Result<Vec<U>, Changed> {
    items.iter().map(carry).collect()
}
