//! What a rule is: its agent, its citations, what it is checked on, and the check.

use model::finding::{Agent, Citation, Verdicts};
use model::network::{AircraftId, AirportId, CrewId, LegId, Movements};
use model::operation::Operation;
use model::time::Time;

use crate::roster::{Roster, Scheme};

pub(crate) struct Rule {
    /// The safety agent that answers for it.
    pub agent: Agent,
    /// For the names that its findings give. Any other name cites the airline's own data.
    pub cites: &'static [Citation],
    pub scope: Scope,
}

/// What a rule is checked on, with the check. A rule that does not say otherwise is only given what the plan touches.
#[derive(Clone, Copy)]
pub(crate) enum Scope {
    /// Every leg, touched or not. The rule says which count, with [`Verdicts::enter`].
    Leg(LegCheck),
    /// A leg that has yet to leave.
    Departure(LegCheck),
    /// Each departure and arrival that is still to come.
    Movement(MovementCheck),
    /// The landing of a leg that has yet to leave.
    Approach(LegCheck),
    /// What is on board any leg that has yet to leave. The rule says which count.
    Load(LoadCheck),
    /// As `Load`, for a rule that the search need not count, since its plans are made to comply afterwards.
    Ground(LoadCheck),
    /// Each leg that an aircraft has yet to fly.
    Flight(FlightCheck),
    Aircraft(AircraftCheck),
    Member(MemberCheck),
    /// Each duty that has not ended.
    Duty(DutyCheck),
    /// The same, without the standbys and ground duties that the member is absent from.
    WorkedDuty(DutyCheck),
    /// The whole plan at once. That is too slow for the search, which must keep to the rule by its own means.
    Plan(PlanCheck),
}

pub(crate) type LegCheck = fn(&Operation, LegId, &mut Verdicts);
pub(crate) type MovementCheck = fn(&Operation, LegId, (Movements, AirportId, Time), &mut Verdicts);
pub(crate) type LoadCheck = fn(&Operation, LegId, Load, &mut Verdicts);
pub(crate) type FlightCheck = fn(&Operation, Flown, &mut Verdicts);
pub(crate) type AircraftCheck = fn(&Operation, AircraftId, &mut Verdicts);
pub(crate) type MemberCheck = fn(&Operation, CrewId, &mut Verdicts);
pub(crate) type DutyCheck = fn(&Rostered, &mut Verdicts);
pub(crate) type PlanCheck = fn(&Operation, &mut Verdicts);

#[derive(Clone, Copy)]
pub(crate) struct Load {
    /// Whether the plan touches the leg itself.
    pub is_touched: bool,
    pub passengers: i32,
    /// It takes cargo from another leg.
    pub is_reloaded: bool,
}

/// One leg of an aircraft's rotation.
#[derive(Clone, Copy)]
pub(crate) struct Flown {
    pub tail: AircraftId,
    pub id: LegId,
    pub before: Option<LegId>,
    /// Of the leg in the rotation.
    pub place: usize,
}

/// One period of a member's roster.
pub(crate) struct Rostered<'r, 'a> {
    pub roster: &'r Roster<'a>,
    pub scheme: &'r Scheme,
    pub index: usize,
    /// Where the plan has the member before it.
    pub place: AirportId,
}
