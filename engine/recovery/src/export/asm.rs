//! A plan's changes to flights as ASMs, with a part for each change.

use formats::messages::codes::reason_for;
use formats::messages::{is_station, registration};
use model::cause::Cause;
use model::disruption::Disruption;
use model::network::{FERRY, LegKind};
use model::time::Time;
use text::problem::quoted;

use super::equipment;
use crate::arbitration::{LegView, Timetable};

const HEADING: &str = "ASM\nUTC\n";
/// A Type B telegram holds 3,840 characters. The rest is left for the addresses and the reference.
const LONGEST_TEXT: usize = 3500;

pub(super) fn write(disruptions: &[Disruption], legs: &[(&LegView, &Timetable)]) -> Result<String, String> {
    let mut parts = Vec::new();
    for (place, &(leg, was)) in legs.iter().enumerate() {
        let Some(number) = designator(&was.flight).filter(|_| is_station(&leg.origin) && is_station(&leg.destination))
        else {
            return Err(format!(
                "has {}, which a message cannot name; give it an IATA flight number and airports",
                quoted(&leg.leg)
            ));
        };
        let flight = format!("{number}/{}", was.day.strftime("%d%b%y").to_string().to_uppercase());
        let up_to = |destination: &str| match was.is_part {
            true => format!("{flight} {}/{destination}", leg.origin),
            false => flight.clone(),
        };
        let (this_leg, reason) = (up_to(&leg.destination), was.cause.map_or("OPER", reason_for));
        let equipment = equipment::line(if leg.leg.starts_with(FERRY) { 'P' } else { 'J' }, &leg.tail, was);
        let aircraft = || format!("SI AIRCRAFT {}", registration(&leg.tail));
        match leg.kind.parse()? {
            kind @ (LegKind::Ferry | LegKind::Restart) => {
                let reason = if kind == LegKind::Ferry { "POSI" } else { "OPER" };
                parts.push(match equipment {
                    Some(equipment) => format!("NEW {reason}\n{flight}\n{equipment}\n{}", timing(leg)),
                    None => format!("NEW {reason}\n{flight}\n{}\n{}", timing(leg), aircraft()),
                })
            }
            LegKind::Diverted => {
                let goes_on = |(next, its): &&(&LegView, &Timetable)| {
                    next.kind == LegKind::Continuation.word()
                        && (&its.flight, &next.origin) == (&was.flight, &leg.destination)
                };
                let onward = legs[place..].iter().find(goes_on).map(|(next, _)| *next);
                // It names the leg that is replaced. With none named, the new legs would be the flight's whole route.
                let replaced = up_to(&onward.unwrap_or(leg).destination);
                let onward = onward.map(|next| format!("\n{}", timing(next))).unwrap_or_default();
                parts.push(format!("RRT {reason}\n{replaced}\n{}{onward}", timing(leg)));
            }
            _ if leg.cancelled => parts.push(format!("CNL {reason}\n{this_leg}")),
            kind => {
                parts.extend(was.reinstated.then(|| format!("RIN {reason}\n{this_leg}")));
                if leg.tail != was.tail {
                    parts.push(match equipment {
                        Some(equipment) => format!("EQT {reason}\n{this_leg}\n{equipment}"),
                        None => format!("ADM {reason}\n{this_leg}\n{}", aircraft()),
                    });
                }
                if kind == LegKind::Scheduled && (leg.departure, leg.arrival) != (was.departure, was.arrival) {
                    // TECH would say that this leg's own aircraft is under repair.
                    let is_reported = disruptions.iter().any(|disruption| disruption.leg() == Some(&leg.leg));
                    let is_knock_on =
                        was.cause.is_some_and(Cause::holds_aircraft) && !(is_reported && leg.tail == was.tail);
                    parts.push(format!("TIM {}\n{flight}\n{}", if is_knock_on { "ROTA" } else { reason }, timing(leg)));
                }
            }
        }
    }
    Ok(telegrams(parts).join("\n"))
}

/// Each is whole, and short enough once every line ends in two characters.
fn telegrams(parts: Vec<String>) -> Vec<String> {
    let as_sent = |text: &str| text.len() + text.lines().count();
    let mut telegrams: Vec<String> = Vec::new();
    for part in parts {
        let more = format!("//\n{part}\n");
        match telegrams.last_mut().filter(|last| as_sent(last) + as_sent(&more) <= LONGEST_TEXT) {
            Some(last) => last.push_str(&more),
            None => telegrams.push(format!("{HEADING}{part}\n")),
        }
    }
    telegrams
}

/// The airline, a number of three or four digits, and perhaps a suffix: `ZZ007`.
fn designator(flight: &str) -> Option<String> {
    let (airline, rest) =
        flight.split_at_checked(2 + flight.get(2..)?.find(|letter: char| letter.is_ascii_digit())?)?;
    let (number, suffix) = rest.split_at(rest.find(|letter: char| !letter.is_ascii_digit()).unwrap_or(rest.len()));
    formats::messages::is_flight(flight).then(|| format!("{airline}{number:0>3}{suffix}"))
}

fn timing(leg: &LegView) -> String {
    let stamp = |time: Time| format!("{:02}{}", time.utc_date().day(), time.clock().replace([':', 'Z'], ""));
    format!("{}{} {}{}", leg.origin, stamp(leg.departure), leg.destination, stamp(leg.arrival))
}
