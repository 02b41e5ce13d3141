//! From the operation to a booking's facts. Only what was reported or approved counts: no plan that is merely on offer.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use formats::messages::is_flight;
use model::disruption::{Cancellation, Delay, Disruption};
use model::network::journey::{BookedJourney, Claim, Mishap, Sum};
use model::network::message_log::AFTERMATH;
use model::network::{Booking, LegId, Network};
use model::plan;
use model::reported::{Reported, outstanding};
use model::situation::Situation;
use model::time::Time;
use rules::cost::{Break, first_break, passengers};
use rules::journeys::{Advance, after_recovery, describe};
use rustc_hash::FxHashMap;
use text::problem::Problems;

use crate::facts::{Alternative, Facts};
use crate::grants::Grants;
use crate::kinds::Reason;

pub struct Records {
    pub(crate) situation: Situation,
    pub(crate) flights: Vec<plan::Flight>,
    /// By id in capitals: places among the travelling bookings, and after them the stranded ones.
    bookings: FxHashMap<String, Vec<usize>>,
    cancelled_at: BTreeMap<LegId, Time>,
}

impl Records {
    /// The operation as it stood after the last report, which a later message does not change.
    pub fn new(network: Arc<Network>, now: Time, reports: &[Reported]) -> Result<Self, Problems> {
        let now = reports.iter().map(|report| report.at).max().unwrap_or(now);
        let mut disruptions: Vec<Disruption> = outstanding(&network, now, reports).into_iter().flatten().collect();
        // That is how "now on time" is kept.
        disruptions.retain(|disruption| !matches!(disruption, Disruption::Delay(Delay { minutes: 1, .. })));
        let situation = Situation::new(network, now, &disruptions)?.likely()?;
        let (network, mut bookings) = (&situation.network, FxHashMap::<_, Vec<_>>::default());
        for (place, booking) in network.bookings.iter().chain(&network.stranded).enumerate() {
            bookings.entry(booking.id.to_uppercase()).or_default().push(place);
        }
        let cancellations = reports.iter().rev().filter_map(|report| match &report.disruption {
            Disruption::Cancellation(Cancellation { leg, .. }) => Some((network.find_leg(leg).ok()?, report.at)),
            _ => None,
        });
        let cancelled_at = cancellations.collect();
        let flights = situation.waiting.iter().map(|waiting| waiting.flight).collect();
        Ok(Self { situation, flights, bookings, cancelled_at })
    }

    /// One for each direction, the earliest first.
    fn bookings(&self, booking_id: &str) -> Vec<&Booking> {
        let network = &self.situation.network;
        let booking = |place: &usize| {
            network.bookings.get(*place).or_else(|| network.stranded.get(place - network.bookings.len()))
        };
        let places = self.bookings.get(&booking_id.trim().to_uppercase()).into_iter().flatten();
        let mut bookings = Vec::from_iter(places.filter_map(booking));
        bookings.sort_by_key(|booking| booking.due);
        bookings
    }

    /// Each with the booking as it would then be.
    pub(crate) fn offered(&self, booking_id: &str, due: Time, now: Time) -> Vec<(Alternative, Booking)> {
        let booking = self.bookings(booking_id).into_iter().find(|booking| booking.due == due);
        booking.map(|booking| self.alternatives(booking, now.max(self.situation.now))).unwrap_or_default()
    }

    pub fn facts(&self, booking_id: &str, grants: &Grants, now: Time) -> Option<Facts> {
        let facts = self.journeys(booking_id, grants, now)?;
        let wanted = facts.journeys.iter().filter(|journey| !facts.is_refunded(journey.due));
        let offered = wanted.map(|journey| self.offered(booking_id, journey.due, now)).find(|it| !it.is_empty());
        let alternatives = offered.into_iter().flatten().map(|(alternative, _)| alternative).collect();
        Some(Facts { alternatives, ..facts })
    }

    /// The facts without the alternatives, which take far longer to find.
    pub fn journeys(&self, booking_id: &str, grants: &Grants, now: Time) -> Option<Facts> {
        let (network, prices, now) = (&self.situation.network, self.situation.prices(), now.max(self.situation.now));
        let bookings = self.bookings(booking_id);
        let journeys = bookings.iter().map(|it| Some(self.journey(it, now)?.0)).collect::<Option<_>>()?;
        Some(grants.known_to(Facts {
            booking_id: bookings.first()?.id.clone(),
            airline: network.airline.name.clone().unwrap_or_else(|| network.airline.code.clone()),
            passengers: bookings.first()?.passengers,
            now,
            journeys,
            refund_threshold: Sum::new(&prices.currency, prices.amounts.refund_threshold),
            rules_version: self.situation.config.rules.version.clone(),
            alternatives: Vec::new(),
            granted: Vec::new(),
        }))
    }

    /// Why a person is needed for the references in a message that are not this booking's own.
    pub(crate) fn strangers(&self, references: &[String], facts: &Facts) -> Vec<Reason> {
        let plain = |flight: &str| {
            format!(
                "{}{}",
                flight.get(..2).unwrap_or(flight),
                flight.get(2..).unwrap_or_default().trim_start_matches('0')
            )
        };
        let is_own = |code: &str| {
            code.eq_ignore_ascii_case(&facts.booking_id) || facts.flights().any(|own| plain(&own.flight) == plain(code))
        };
        let reason = |code: &String| match () {
            () if is_own(code) => None,
            () if self.bookings.contains_key(code) => Some(Reason::OtherPassenger),
            () if is_flight(code) && code.bytes().take(2).all(|it| it.is_ascii_alphabetic()) && code.len() > 4 => {
                Some(Reason::OtherFlight)
            }
            () => (is_flight(code) && code.starts_with(&self.situation.network.airline.code))
                .then_some(Reason::OtherFlight),
        };
        references.iter().filter_map(reason).collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// With what first befell it, if anything has.
    pub(crate) fn journey(&self, booking: &Booking, now: Time) -> Option<(BookedJourney, Option<Claim>)> {
        let (situation, flights) = (&self.situation, &self.flights);
        if let Some(recovery) =
            booking.recovery.as_ref().filter(|recovery| recovery.claim.late.is_none() || booking.legs.is_empty())
        {
            return Some((recovery.journey.clone(), Some(recovery.claim)));
        }
        let broken = first_break(situation, flights, booking, &booking.legs);
        let ride = booking.ride.as_deref();
        let arrival = passengers::arrival(situation, flights, &booking.legs, ride).filter(|_| broken.is_none());
        let mut claim = passengers::claim(situation, flights, booking, arrival, arrival.is_some());
        // Notice runs from when this cancellation was reported.
        if let (Some(claim), Some(Break::Cancelled(leg))) = (&mut claim, broken)
            && let Some(at) = self.cancelled_at.get(&leg)
        {
            claim.mishap = Mishap::Cancelled(situation.network.legs[leg].departure - *at);
        }
        let advance = Advance::of(situation, flights, booking).filter(|_| broken.is_none());
        let early = advance.and_then(|advance| advance.claim(situation, booking, claim.as_ref()));
        claim = early.or(claim);
        let mut journey = describe(situation, flights, booking, (None, ride), claim.as_ref())?;
        let was_retimed = booking.legs.iter().any(|leg| situation.network.legs[*leg].retimed != 0);
        // A report on the first leg is the first to be let go.
        let first_ends = situation.network.legs[*booking.legs.first()?].arrival;
        let doubt = match () {
            () if booking.recovery.is_some() || early.is_some() => None,
            () if claim.is_none() && first_ends + AFTERMATH < now => Some("reports of that day may no longer be held"),
            () if journey.rights.payment().is_some() && was_retimed => {
                Some("the schedule was changed, for no known cause")
            }
            () => None,
        };
        journey.doubt = journey.doubt.or(doubt.map(str::to_owned));
        Some((after_recovery(situation, booking, journey), booking.recovery.as_ref().map(|it| it.claim).or(claim)))
    }
}
