//! Which aircraft a message is about, and the cause that it leaves unsaid.

use model::cause::Cause;
use model::disruption::{AircraftOut, Disruption};
use model::network::message_log::{Claim, Fact};
use model::network::{AircraftId, LegId};
use model::time::Time;

use super::filing::Filing;

impl Filing<'_> {
    /// Gives a claim that names no cause the one that a person reported, and says which aircraft an estimate is about.
    /// `named` is the message's own registration.
    pub(super) fn attribute(&self, id: LegId, named: Option<AircraftId>, mut claim: Claim) -> Claim {
        let (network, leg) = (&self.network, &self.network.legs[id]);
        if claim.station != network.code(leg.origin) {
            return claim;
        }
        if let Fact::Expected { at, block } = &mut claim.fact {
            let (is_fault, has_cause) =
                (claim.cause.is_some_and(Cause::holds_aircraft), claim.cause.is_some() || claim.knock_on);
            let broken = self.broken_on(id).into_iter().find(|(tail, until, _)| match named {
                Some(named) if is_fault => named == *tail,
                // Where the message leaves a doubt, it may lengthen a repair and never shorten it.
                Some(named) => named == *tail && !has_cause && *at >= *until,
                None => is_fault && *at >= *until && !self.was_swapped_by_message(id),
            });
            let first = self.record(id).and_then(|record| network.find_tail(record.first_tail.as_ref()?).ok());
            let former = named.filter(|named| is_fault && Some(*named) == first && *named != leg.tail);
            let other = broken.map(|(tail, ..)| tail).or(former);
            claim.aircraft = Some(network.aircraft[other.unwrap_or(leg.tail)].tail.clone());
            if other.is_some() {
                (*block, claim.cause) = (None, claim.cause.or(broken.map(|(.., cause)| cause)));
            }
        }
        if !claim.has_cause() && matches!(claim.fact, Fact::Expected { .. } | Fact::Left { .. }) {
            claim.cause = self.reported_cause(id);
        }
        claim
    }

    /// What stands of the reports about a leg.
    fn reported(&self, id: LegId) -> impl Iterator<Item = &Disruption> {
        let name = self.network.name_of(&self.network.legs[id]);
        self.reported.iter().filter(move |(leg, _)| *leg == name).map(|(_, left)| left)
    }

    /// `None` if the messages already give it.
    fn reported_cause(&self, id: LegId) -> Option<Cause> {
        let heard =
            self.record(id).map(|record| record.read(&self.network, &self.network.legs[id])).unwrap_or_default();
        let delays = self.reported(id).filter(|left| matches!(left, Disruption::Delay(_)));
        let cause = delays.map(Disruption::cause).max_by_key(|cause| (cause.holds_aircraft(), *cause != Cause::Other));
        cause.filter(|cause| *cause != Cause::Other && Some(*cause) != heard.cause && !heard.knock_on)
    }

    /// The aircraft that broke on a leg and lost it, each with the end of its repair and its cause.
    fn broken_on(&self, id: LegId) -> Vec<(AircraftId, Time, Cause)> {
        let heard = self
            .record(id)
            .into_iter()
            .flat_map(|record| record.repairs().filter_map(|(tail, until)| Some((tail, until, record.fault(tail)?))));
        let reported = self.reported(id).filter_map(|left| match left {
            Disruption::AircraftOut(AircraftOut { tail, until, cause, .. }) => Some((tail.as_str(), *until, *cause)),
            _ => None,
        });
        let broken = heard
            .chain(reported)
            .filter_map(|(tail, until, cause)| Some((self.network.find_tail(tail).ok()?, until, cause)));
        broken.filter(|(tail, ..)| *tail != self.network.legs[id].tail).collect()
    }

    /// Whoever sent the swap means the new aircraft by what they send next.
    fn was_swapped_by_message(&self, id: LegId) -> bool {
        let (network, leg) = (&self.network, &self.network.legs[id]);
        self.record(id).and_then(|record| record.tail(network.code(leg.origin)))
            == Some(&network.aircraft[leg.tail].tail)
    }
}
