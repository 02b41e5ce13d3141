//! A journey's entitlement, from the very terms that the guest experience agent applies.

use model::cause::Cause;
use model::network::Booking;
use model::network::journey::{BookedFlight, Claim, Compensation, FlightState, Ground, Mishap, Rights, Sum};
use model::situation::Situation;

use crate::cost::passengers::needs_hotel;
use crate::rights::{ApplicableLaw, Provision};

fn ground(
    terms: &ApplicableLaw,
    claim: Option<&Claim>,
    exemption: Option<Provision>,
    is_extraordinary: bool,
) -> Ground {
    let Some(claim) = claim else { return Ground::Undisturbed };
    let at_short_notice = Claim { mishap: Mishap::Cancelled(0), excused: Some(0), controllable: true, ..*claim };
    match (exemption, terms.thresholds()[0], claim.mishap) {
        (Some(_), ..) if terms.regulation.is_none() => Ground::OutsideControl,
        (Some(_), ..) if is_extraordinary => Ground::Extraordinary,
        (Some(_), ..) => Ground::PartlyExtraordinary,
        (_, None, _) if terms.law().is_some() => Ground::UnitedStates,
        (_, None, _) => Ground::NoLaw,
        (.., Mishap::Cancelled(_)) if terms.award(&at_short_notice).is_some() => Ground::LongNotice,
        (.., Mishap::Cancelled(_)) => Ground::Rerouted,
        _ => Ground::Short,
    }
}

/// Whether a flight, or what replaces the first that was lost, leaves on a later day than was booked.
pub(super) fn slips_a_day(flights: &[BookedFlight]) -> bool {
    let delayed = flights.iter().filter(|flight| flight.state == FlightState::Delayed).map(|flight| (flight, flight));
    let lost = flights.iter().find(|flight| !flight.is_taken());
    let replaced = lost.zip(flights.iter().find(|flight| flight.state == FlightState::New));
    delayed.chain(replaced).any(|(was, is)| is.departure.at > was.scheduled.at && is.departure.day != was.scheduled.day)
}

pub(super) fn rights_of(
    situation: &Situation,
    (booking, flights): (&Booking, &[BookedFlight]),
    claim: Option<&Claim>,
    cause: Option<Cause>,
) -> Rights {
    let terms = ApplicableLaw::of(situation, booking);
    let delayed = || flights.iter().filter(|flight| flight.state == FlightState::Delayed);
    let wait = delayed().map(|flight| flight.departure.at - flight.scheduled.at).max().unwrap_or(0);
    let (care, refund) = terms.for_a_late_departure(wait);
    let care = claim.and_then(|claim| terms.care(claim)).or(care);
    let [compensation_from, care_from, refund_from] = terms.thresholds();
    let cited = |provision: Provision| provision.to_string();
    let compensation = match claim.and_then(|claim| terms.award(claim)) {
        Some(award) => Compensation::Due {
            law: cited(award.rule),
            each: Sum::new(award.currency, award.payable),
            reduced: award.payable < award.full,
        },
        None => {
            let exemption = claim.and_then(|claim| terms.exemption(claim)).map(|(provision, _)| provision);
            let is_extraordinary = cause.is_some_and(|it| situation.rules().passengers.extraordinary.contains(&it));
            let ground = ground(&terms, claim, exemption, is_extraordinary);
            Compensation::NotDue { law: exemption.or(terms.law()).map(cited), ground }
        }
    };
    Rights {
        compensation,
        care: care.map(cited),
        overnight: (care.is_some() && slips_a_day(flights))
            || claim.is_some_and(|claim| claim.late.is_some() && needs_hotel(situation, booking, claim)),
        refund: claim.and_then(|claim| terms.refund(claim)).or(refund).map(cited),
        compensation_from,
        care_from,
        refund_from,
    }
}
