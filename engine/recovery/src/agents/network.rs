//! Network: knock-on, connection banks, where aircraft spend the night, and the next first wave.

use std::collections::BTreeMap;

use model::finding::{Finding, Verdicts};
use model::network::{AircraftId, AirportId, LegId, LegKind, Subject};
use model::operation::Operation;
use model::time::{Clock, DAY, HOUR, Length, Time, add_days};
use rules::cost::{Break, passengers};
use solver::Wish;
use text::words::{count, list};

use super::advice::Advice;
use super::{Opinion, Review, Specialist};

/// The local time that divides one flying day from the next.
const DEAD_OF_NIGHT: Clock = Clock(3 * HOUR);
/// In minutes of delay, for comparing plans.
const CANCELLED_LEG: i64 = 300;
const MISPLACED_AIRCRAFT: i64 = 120;

pub(super) const SPECIALIST: Specialist = Specialist { subjects: &[(Subject::Bookings, 1)], examine, advise };

/// The coming night at the airport where an aircraft now is.
fn night(operation: &Operation, tail: AircraftId) -> Time {
    let situation = operation.situation;
    let zone = &situation.airport(operation.position(tail, situation.now)).zone;
    zone.at(add_days(zone.date(situation.now), 1), DEAD_OF_NIGHT)
}

fn first_wave(operation: &Operation, tail: AircraftId) -> Option<LegId> {
    let night = night(operation, tail);
    let next =
        operation.situation.index.rotations[tail].iter().copied().find(|leg| operation.leg(*leg).departure >= night);
    next.filter(|leg| operation.leg(*leg).departure < night + DAY / 2)
}

fn examine(operation: &Operation, out: &mut Verdicts) -> Opinion {
    let (situation, network) = (operation.situation, &operation.situation.network);
    let (mut late, mut minutes, mut cancelled, mut misplaced) = (0, 0, 0, 0);
    for tail in (0..network.aircraft.len()).map(AircraftId::from).filter(|tail| operation.touches_aircraft(*tail)) {
        let (name, own) = (&network.aircraft[tail].tail, &situation.index.rotations[tail]);
        let delayed: Vec<LegId> =
            operation.rotations[tail].iter().copied().filter(|leg| operation.delay(*leg) > 0).collect();
        let total: i64 = delayed.iter().map(|leg| i64::from(operation.delay(*leg))).sum();
        (late, minutes) = (late + delayed.len(), minutes + total);
        cancelled += own.iter().filter(|leg| !operation.flies(**leg)).count();
        if let Some(&last) = delayed.last() {
            out.note(Some(-operation.delay(last)), || {
                let flights = list(delayed.iter().map(|leg| &operation.leg(*leg).flight), 5);
                let finding = Finding::new("knock-on", name, format!("{flights} late, {total} minutes in all"))
                    .on(situation.name(last));
                delayed.iter().take(12).fold(finding, |finding, leg| {
                    finding.step(format!("{}: {}", situation.name(*leg), Length(operation.delay(*leg))))
                })
            });
        }
        let night = night(operation, tail);
        let planned = own.iter().map(|leg| operation.leg(*leg)).rfind(|leg| leg.departure < night);
        let (planned, actual) =
            (planned.map_or(network.aircraft[tail].airport, |leg| leg.destination), operation.position(tail, night));
        if planned != actual {
            misplaced += 1;
            out.note(None, || {
                let text = format!("Spends the night at {}, not at {}", network.code(actual), network.code(planned));
                Finding::new("overnight position", name, text).input("night", night)
            });
        }
        if let Some(leg) = first_wave(operation, tail).filter(|leg| !operation.flies(*leg) || operation.delay(*leg) > 0)
        {
            let delay = operation.flies(leg).then(|| operation.delay(leg));
            out.note(delay.map(|delay| -delay), || {
                let fate =
                    delay.map_or_else(|| "is cancelled".to_owned(), |delay| format!("leaves {} late", Length(delay)));
                Finding::new("first wave", situation.name(leg), format!("The next day's first departure {fate}"))
                    .on(situation.name(leg))
                    .input("scheduled", operation.leg(leg).departure)
            });
        }
    }
    if operation.legs().any(|leg| operation.is_moved(leg)) {
        banks(operation, out);
    }
    Opinion {
        concern: minutes + cancelled as i64 * CANCELLED_LEG + misplaced as i64 * MISPLACED_AIRCRAFT,
        summary: format!(
            "{} late by {minutes} minutes, {cancelled} cancelled and {misplaced} aircraft out of place overnight",
            count(late, "leg")
        ),
        cost: None,
    }
}

/// A bank is the departures of one hour at one airport that booked passengers connect to.
fn banks(operation: &Operation, out: &mut Verdicts) {
    let (situation, network) = (operation.situation, &operation.situation.network);
    let mut banks: BTreeMap<(AirportId, Time), (i32, i32)> = BTreeMap::new();
    for booking in network.bookings.iter() {
        for pair in booking.legs.windows(2).filter(|pair| operation.leg(pair[1]).kind == LegKind::Scheduled) {
            let onward = operation.leg(pair[1]);
            let (connecting, broken) = banks.entry((onward.origin, onward.departure.hour_start())).or_default();
            let disturbed = pair.iter().any(|leg| operation.is_moved(*leg));
            let lost = disturbed
                && matches!(
                    passengers::first_break(situation, &operation.flights, booking, pair),
                    Some(Break::Missed { .. } | Break::Cancelled(_))
                );
            *connecting += booking.passengers;
            *broken += booking.passengers * i32::from(lost);
        }
    }
    for ((airport, hour), (connecting, broken)) in banks.into_iter().filter(|(_, (_, broken))| *broken > 0) {
        out.note(None, || {
            let text = format!(
                "The bank at {} loses {broken} of its {connecting} connecting passengers",
                situation.when(hour)
            );
            Finding::new("connection bank", network.code(airport), text).input("hour", hour)
        });
    }
}

fn advise(operation: &Operation, review: &Review) -> Advice {
    let per_minute = operation.situation.prices().amounts.delay_minute;
    let tails = (0..operation.rotations.len()).map(AircraftId::from);
    let wishes = tails.filter_map(|tail| first_wave(operation, tail)).map(|leg| Wish::Protect { leg, per_minute });
    let recommendation = match review.opinion.concern {
        0 => "Waiting leaves the network as scheduled.".into(),
        _ => format!("Stop the knock-on and protect the next first wave. Waiting leaves {}.", review.opinion.summary),
    };
    Advice { wishes: wishes.collect(), constraints: Vec::new(), recommendation }
}
