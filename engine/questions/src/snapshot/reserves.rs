//! The standbys and the spare aircraft that nothing has claimed.

use model::network::{AircraftId, Duty, numbered};
use model::operation::Operation;
use model::situation::{call_out, having};
use model::time::{Span, Time};
use rules::maintenance::deferrals;

use super::views::Views;
use super::{Row, row};

impl Views {
    /// A standby that is not over, whose member has been neither called nor reported absent.
    pub(super) fn is_free(&self, duty: &Duty) -> bool {
        let (situation, end) = (&self.situation, duty.end.unwrap_or(Time::NEVER));
        let first_minute = duty.start.max(situation.now);
        let is_absent = situation.news.absences[duty.crew]
            .iter()
            .any(|(span, _)| span.overlap(Span::new(first_minute, first_minute + 1)) > 0);
        duty.kind.is_standby() && duty.sectors.is_empty() && duty.called.is_none() && situation.now < end && !is_absent
    }

    pub(super) fn state_of(&self, operation: &Operation, tail: AircraftId) -> &'static str {
        let (situation, now) = (&self.situation, self.situation.now);
        let slots = having(&situation.network.hangar_slots, |it| it.tail, tail);
        match () {
            () if self.in_the_air(operation, tail).is_some() => "airborne",
            () if situation.news.outages[tail].iter().any(|outage| outage.span.contains(now)) => "out_of_service",
            () if slots.iter().any(|it| it.span.contains(now)) => "in_maintenance",
            () => "on_ground",
        }
    }

    /// A spare that is neither broken nor in the hangar, and has no deferral that has run out.
    pub(super) fn is_available(&self, operation: &Operation, tail: AircraftId) -> bool {
        let (situation, now) = (&self.situation, self.situation.now);
        let has_run_out = situation.network.defects.iter().filter(|it| it.tail == tail).any(|it| {
            now < deferrals::repaired(situation, it)
                && deferrals::expiry(situation, it).is_some_and(|(_, end)| end <= now)
        });
        situation.is_spare(tail) && self.state_of(operation, tail) == "on_ground" && !has_run_out
    }

    pub(super) fn reserves(&self, operation: &Operation) -> Vec<Row> {
        let (situation, network, now) = (&self.situation, &self.situation.network, self.situation.now);
        let spares = numbered(&network.aircraft).filter(|(id, _)| self.is_available(operation, *id));
        let spares = spares.map(|(id, it)| {
            row![it.tail, "spare_aircraft", it.model, network.code(operation.position(id, now)), now, None::<Time>]
        });
        let standbys = network.duties.iter().filter(|duty| duty.start <= now && self.is_free(duty)).map(|duty| {
            let member = &network.crew[duty.crew];
            row![member.id, duty.kind, member.role, network.code(duty.airport), call_out(situation, duty).0, duty.end]
        });
        spares.chain(standbys).collect()
    }
}
