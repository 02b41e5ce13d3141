//! AIDX flight leg notifications, as the movements and changes that say the same.

use jiff::SignedDuration;
use model::cause::Cause;
use model::time::{Minutes, Time, parse_date};
use text::problem::quoted;

use super::envelope::{Body, Fault, Line, Message};
use super::fields::{FlightDay, Stamp, iata_code, is_flight, registration, station};
use super::movement::{self, Movement, Times, Why};
use super::schedule::{Action, Change};
use super::slot::{Slot, State};
use super::xml::{self, Element, each, text};

/// The end of the root element's name.
pub(super) const ROOT: &str = "FLIGHTLEGNOTIFRQ";

pub(super) fn starts(words: &[String]) -> bool {
    words.first().is_some_and(|word| word.starts_with('<')) && words.iter().any(|word| word.contains(ROOT))
}

/// Whether the line holds the root's end tag, and no start after it.
pub(super) fn ends(words: &[String]) -> bool {
    let last = words.iter().flat_map(|word| word.split('<')).rfind(|tag| tag.contains(ROOT));
    last.is_some_and(|tag| tag.starts_with('/') && !tag.contains(".XSD"))
}

pub(super) fn parse(start: usize, lines: &[Line]) -> Result<Vec<Message>, Fault> {
    let elements = xml::read(lines)?;
    let mut messages = Vec::new();
    for (root, inside) in each(&elements, "IATA_AIDX_FLIGHTLEGNOTIFRQ").chain(each(&elements, ROOT)) {
        let sent = root.attribute("TIMESTAMP").and_then(|time| instant(time).ok()).map(Stamp::from);
        for (Element { line, .. }, leg) in each(inside, "FLIGHTLEG") {
            let bodies = bodies(leg).map_err(|what| (*line, what))?;
            messages.extend(bodies.into_iter().map(|body| Message { sent, ..Message::plain(*line, body) }));
        }
    }
    match messages.is_empty() {
        true => Err((start, "holds no FlightLeg; add one, with its LegIdentifier and LegData".into())),
        false => Ok(messages),
    }
}

/// AIDX keeps to UTC, so a time may leave out its zone.
fn instant(text: &str) -> Result<Time, String> {
    text.parse().or_else(|what| format!("{text}Z").parse().map_err(|_| what))
}

fn bodies(leg: &[Element]) -> Result<Vec<Body>, String> {
    let identifier = each(leg, "LEGIDENTIFIER").next().map_or(&[][..], |(_, inside)| inside);
    let need = |name: &'static str| {
        let found =
            identifier.iter().find(|element| element.name.eq_ignore_ascii_case(name) && !element.text.is_empty());
        found.map(|element| element.text.as_str()).ok_or_else(|| format!("the LegIdentifier has no {name}; add it"))
    };
    let suffix = text(identifier, "OPERATIONALSUFFIX").unwrap_or_default();
    let number = format!("{}{}{suffix}", need("Airline")?, need("FlightNumber")?);
    if !is_flight(&number) {
        return Err(format!("{} is not a flight; check Airline and FlightNumber", quoted(&number)));
    }
    let date = parse_date(need("OriginDate")?.trim_end_matches('Z'))?;
    let flight = FlightDay { flight: number, day: date.into() };
    let (origin, destination) =
        (station(iata_code(need("DepartureAirport")?))?, station(iata_code(need("ArrivalAirport")?))?);
    let time = |event: &str, kinds: &[&str]| {
        let given = |kind: &&str| {
            let fits = |it: &&Element| {
                it.attribute("OPERATIONQUALIFIER") == Some(event) && it.attribute("TIMETYPE") == Some(kind)
            };
            each(leg, "OPERATIONTIME").map(|(it, _)| it).filter(fits).find(|it| !it.text.is_empty())
        };
        kinds.iter().find_map(given).map(|it| instant(&it.text).map(Stamp::from)).transpose()
    };
    let (actual, estimate) = (|event| time(event, &["ACT"]), |event| time(event, &["EST", "TAR"]));
    let has_status = |codes: &[&str]| each(leg, "OPERATIONALSTATUS").any(|(it, _)| codes.contains(&it.text.as_str()));
    let (tail, why) = (text(leg, "REGISTRATION").map(registration), why(leg));
    let change = |action, registration| {
        Body::Schedule(Change {
            local_time: false,
            reference: None,
            action,
            cause: why.cause,
            knock_on: why.knock_on,
            withdraws: false,
            flight: flight.clone(),
            stations: vec![origin.clone(), destination.clone()],
            renumbered: None,
            registration,
            legs: Vec::new(),
        })
    };
    if has_status(&["DX", "NOP", "CX", "CNL", "CANCELLED", "CANCELED"]) {
        return Ok(vec![change(Action::Cancel, None)]);
    }
    let moved = |station: &str, times, bound_for: Option<&str>, is_diversion| {
        let (flight, registration) = (flight.clone(), tail.clone().unwrap_or_default());
        let (station, bound_for) = (station.to_owned(), bound_for.map(str::to_owned));
        Body::Movement(Movement { flight, registration, station, is_diversion, times, bound_for, why })
    };
    let planned =
        each(leg, "PLANNEDARRIVALAPTHISTORY").map(|(it, _)| iata_code(&it.text)).filter(|it| !it.is_empty()).last();
    let lands_at = station(if has_status(&["RT"]) { &origin } else { planned.unwrap_or(&destination) })?;
    let is_diverted = lands_at != destination;
    let (off_blocks, airborne) = (actual("OFB")?, actual("TKO")?);
    let has_left = off_blocks.or(airborne).is_some();
    let is_back_on_ramp = has_status(&["GRT"]);
    let landed =
        Times { touchdown: actual("TDN")?, on_blocks: actual("ONB")?.filter(|_| !is_back_on_ramp), ..Times::default() };
    let due = Times { expected_touchdown: estimate("TDN")?, expected_on_blocks: estimate("ONB")?, ..Times::default() };
    let none = Times::default();
    if has_status(&["DV", "DIV", "DIVERTED"]) && !is_diverted || is_diverted && landed == none && due == none {
        return Err(format!(
            "{} is diverted, but not to a place and time; add PlannedArrivalAptHistory and an estimated TDN or ONB",
            flight.flight
        ));
    }
    let leaves = Times {
        off_blocks,
        airborne,
        expected_off_blocks: estimate("OFB")?.filter(|_| !has_left || is_back_on_ramp),
        expected_airborne: estimate("TKO")?.filter(|_| airborne.is_none()),
        is_back_on_ramp,
        ..none
    };
    let mut bodies = Vec::from_iter(has_status(&["SQ"]).then(|| change(Action::Reinstate, None)));
    bodies.extend((leaves != none).then(|| moved(&origin, leaves, None, false)));
    if landed != none {
        bodies.push(moved(&lands_at, landed, None, false));
    } else if is_diverted {
        bodies.push(moved(&destination, due, Some(&lands_at), true));
    } else if due != none && (leaves == none || has_left && !is_back_on_ramp) {
        bodies.push(moved(&destination, due, None, false));
    }
    if let Some(take_off) = time("TKO", &["CAL"])?.filter(|_| !has_left) {
        let (call_sign, state, filed) = (flight.flight.clone(), State::TakeOff(take_off), time("OFB", &["SCT"])?);
        let (origin, destination, date) = (origin.clone(), Some(destination.clone()), Some(date));
        bodies.push(Body::Slot(Slot {
            call_sign,
            origin,
            destination,
            date,
            filed,
            state,
            taxi: None,
            cause: Cause::Atc,
            sent: None,
        }));
    }
    if bodies.is_empty() {
        bodies.push(match tail.clone() {
            Some(tail) => change(Action::Equip, Some(tail)),
            None => Body::Other("An AIDX leg with no new time, status or aircraft"),
        });
    }
    Ok(bodies)
}

fn why(leg: &[Element]) -> Why {
    let delays = each(leg, "IRREGULARITYDELAY").filter_map(|(delay, inside)| {
        let code = text(inside, "REASONCODE")
            .or(delay.attribute("REASONCODE"))
            .or(Some(delay.text.as_str()).filter(|it| !it.is_empty()))?;
        let length =
            text(inside, "DURATION").or(delay.attribute("DURATION")).and_then(|it| it.parse::<SignedDuration>().ok());
        Some((code.to_owned(), length.map_or(0, |length| length.as_mins().clamp(0, 10_080) as Minutes)))
    });
    movement::why(delays.collect(), text(leg, "REMARKFREETEXT").unwrap_or_default())
}
