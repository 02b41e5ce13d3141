//! A slot message as a claim.

use model::network::message_log::{Claim, Fact, Rank};
use model::network::{Leg, LegId, numbered};
use model::time::{Clock, DAY, HOUR, Length, Minutes, Time, Zone};

use super::fields::registration;
use super::filing::Filing;
use super::matching::designator;
use super::slot::{Slot, State};

/// A suspension gives no end, and a delay needs one.
const SUSPENSION: Minutes = 3 * HOUR;
/// No slot is this long before its flight plan's time off blocks.
const EARLIEST: Minutes = HOUR;

impl Filing<'_> {
    pub(super) fn file_slot(&mut self, slot: &Slot, mut rank: Rank) -> Result<(), String> {
        rank.sent = rank.sent.or(slot.sent.map(|sent| sent.near(&Zone::UTC, self.now, self.now)));
        let id = self.slotted_leg(slot)?;
        let leg = &self.network.legs[id];
        let name = self.network.name_of(leg);
        let (at, note) = match slot.state {
            State::TakeOff(stamp) => {
                let planned = slot.planned().unwrap_or(leg.departure);
                let take_off = stamp.near(&Zone::UTC, planned, planned - EARLIEST);
                let taxi = slot.taxi.unwrap_or(self.taxi(&slot.origin)?.0);
                let note = format!(
                    "has a slot to take off at {}, after {} of taxiing",
                    take_off.brief(self.now),
                    Length(taxi)
                );
                (Some(take_off - taxi), note)
            }
            State::Suspended => {
                let note = format!(
                    "is suspended with no end given, and is held for {} unless a DES or a slot comes",
                    Length(SUSPENSION)
                );
                (Some(self.now.max(leg.published()) + SUSPENSION), note)
            }
            State::Free => (self.let_go(id, rank), "is held by no slot or suspension".to_owned()),
        };
        let claim = Claim::new(Fact::Slot { at }, slot.origin.clone(), rank, at.map(|_| slot.cause), false);
        self.claim(vec![(id, claim)])?;
        self.notes.push(format!("{name} {note}."));
        Ok(())
    }

    /// A leg that was held past its departure cannot have left before it was let go.
    pub(super) fn let_go(&self, id: LegId, rank: Rank) -> Option<Time> {
        let leg = &self.network.legs[id];
        let (held, _) = self.record(id)?.hold(self.network.code(leg.origin))?;
        Some(rank.sent.unwrap_or(self.now).min(self.now).min(held)).filter(|at| *at > leg.departure)
    }

    /// A flight plan is dated by its own time off blocks, which a delay may have moved past midnight.
    fn slotted_leg(&self, slot: &Slot) -> Result<LegId, String> {
        let network = &self.network;
        let noon = slot.date.map(|date| Zone::UTC.at(date, Clock(DAY / 2)));
        let filed = slot.filed.map(|filed| filed.near(&Zone::UTC, self.now, self.now - DAY));
        let anchor = slot.planned().or(noon).or(filed).unwrap_or(self.now);
        let is_on_route = |leg: &Leg| {
            network.code(leg.origin) == slot.origin
                && slot.destination.as_ref().is_none_or(|code| network.code(leg.destination) == code)
        };
        let expected = |id: LegId| self.record(id).and_then(|record| record.read(network, &network.legs[id]).expected);
        let apart = |id: LegId, leg: &Leg| {
            let times = [leg.published(), leg.departure].into_iter().chain(expected(id));
            times.map(|time| (time - anchor).abs()).min().unwrap_or(DAY)
        };
        let on_route = numbered(&network.legs).filter(|(_, leg)| is_on_route(leg));
        let near: Vec<(LegId, Minutes)> =
            on_route.map(|(id, leg)| (id, apart(id, leg))).filter(|(_, apart)| *apart <= DAY * 3 / 4).collect();
        let given = designator(network, &slot.call_sign);
        let numbered = near.iter().filter(|(id, _)| self.flights.route_of(*id).is_some_and(|(name, _)| name == given));
        // A call sign such as DLH4KF, or a registration, says only whose flight it is.
        let is_ours = slot.call_sign.get(..3).is_some_and(|prefix| network.airline.answers_to(prefix));
        let timed = Vec::from_iter(near.iter().filter(|(id, apart)| {
            let tail = &network.aircraft[network.legs[*id].tail].tail;
            *apart == 0 && slot.filed.is_some() && (is_ours || registration(tail) == slot.call_sign)
        }));
        let found = numbered.min_by_key(|(_, apart)| *apart).or(timed.first().copied().filter(|_| timed.len() == 1));
        found.map(|(id, _)| *id).ok_or_else(|| {
            format!(
                "the schedule has no {} from {} on {}; check the flight and its airports, and icao in airline.toml",
                slot.call_sign,
                slot.origin,
                anchor.utc_date()
            )
        })
    }
}
