//! A flight that a change of schedule has brought forward.

use model::cause::Cause;
use model::network::journey::{Claim, Mishap};
use model::network::{Booking, LegId};
use model::plan::Flight;
use model::situation::Situation;
use model::time::Minutes;

use crate::rights::ApplicableLaw;

#[derive(Clone, Copy)]
pub struct Advance {
    early: Minutes,
    notice: Minutes,
    pub cause: Option<Cause>,
}

impl Advance {
    /// The furthest on a journey.
    pub fn of(situation: &Situation, flights: &[Flight], booking: &Booking) -> Option<Self> {
        booking.legs.iter().filter_map(|leg| Self::of_leg(situation, flights, *leg)).max_by_key(|it| it.early)
    }

    pub(crate) fn of_leg(situation: &Situation, flights: &[Flight], id: LegId) -> Option<Self> {
        let network = &situation.network;
        let leg = Some(&network.legs[id]).filter(|leg| leg.retimed < 0)?;
        let (record, origin) = (network.heard.legs.get(&network.name_of(leg))?, network.code(leg.origin));
        // Pushing back a few minutes before the new time adds nothing.
        let early = leg.published() - record.timetable(origin)?.0.max(flights[id.index()].departure);
        let notice = leg.published() - record.retimed_at.unwrap_or(situation.now);
        (early > 0).then(|| Self { early, notice, cause: record.read(network, leg).cause })
    }

    /// Where the law counts it as a cancellation. `delay` is the claim for arriving late all the same.
    pub fn claim(self, situation: &Situation, booking: &Booking, delay: Option<&Claim>) -> Option<Claim> {
        let extraordinary = self.cause.is_some_and(|cause| situation.rules().passengers.extraordinary.contains(&cause));
        let terms = ApplicableLaw::of(situation, booking);
        let is_paid_already = delay.is_some_and(|delay| terms.award(delay).is_some());
        (terms.counts_as_cancelled(self.early) && !is_paid_already).then(|| Claim {
            mishap: Mishap::Cancelled(self.notice),
            late: delay.map_or(Some(0), |delay| delay.late),
            excused: (!extraordinary).then_some(0),
            controllable: !extraordinary,
            rebooked: false,
            smaller_aircraft: false,
            early: Some(self.early),
        })
    }
}
