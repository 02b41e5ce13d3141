//! ASM, the ad hoc schedule message (SSIM chapter 5).

use model::cause::Cause;
use text::keywords;
use text::problem::quoted;

use super::codes;
use super::envelope::{Body, Fault, Line};
use super::fields::{Day, FlightDay, Stamp, is_station, number, registration, station};

const MOST_FLIGHTS: usize = 20;
const MOST_LEGS: usize = 20;

keywords!(pub(super) Action {
    New = "NEW", Cancel = "CNL", Reinstate = "RIN", Replace = "RPL", Administer = "ADM", Configure = "CON",
    Equip = "EQT", Renumber = "FLT", Reroute = "RRT", Retime = "TIM", Acknowledge = "ACK", NotActioned = "NAC",
});

/// What one part of an ASM does to one flight.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Change {
    pub local_time: bool,
    /// The day and the serial number of the message.
    pub reference: Option<(Day, i32)>,
    pub action: Action,
    pub cause: Option<Cause>,
    /// The reason is `ROTA`: the aircraft's earlier leg has the cause.
    pub knock_on: bool,
    /// Takes back earlier messages: the reason `RTNS`.
    pub withdraws: bool,
    pub flight: FlightDay,
    /// The part of the route that it concerns; empty for all of it.
    pub stations: Vec<String>,
    pub renumbered: Option<FlightDay>,
    pub registration: Option<String>,
    pub legs: Vec<Timing>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Timing {
    pub origin: String,
    pub departure: Stamp,
    pub destination: String,
    pub arrival: Stamp,
}

pub(super) fn parse(start: usize, mut lines: &[Line]) -> Vec<Result<(usize, Body), Fault>> {
    let mut take = |wanted: &dyn Fn(&str) -> bool| {
        let ((_, words), rest) = lines.split_first().filter(|((_, words), _)| wanted(&words[0]))?;
        lines = rest;
        Some(words[0].as_str())
    };
    let local_time = take(&|word| matches!(word, "UTC" | "LT")) == Some("LT");
    let reference = take(&|word| reference(word).is_some()).and_then(reference);
    let parts = lines
        .split(|(_, words)| words[0] == "//")
        .filter(|part| part.first().is_some_and(|(_, words)| words[0] != "SI"));
    let mut bodies = Vec::new();
    for part in parts {
        match changes(part, local_time, reference) {
            Ok(Some(changes)) => {
                bodies.extend(changes.into_iter().map(|change| Ok((part[0].0, Body::Schedule(change)))))
            }
            Ok(None) => return vec![Ok((start, Body::Other("An ASM that only answers another")))],
            Err(fault) => bodies.push(Err(fault)),
        }
    }
    if bodies.is_empty() {
        bodies.push(Err((start, "has no action; add a line such as TIM or CNL, and the flight".into())));
    }
    bodies
}

/// `14DEC00144E001`: the day, the message's number, and its place in a group.
pub(super) fn reference(word: &str) -> Option<(Day, i32)> {
    let serial = number(word.get(5..10)?).filter(|_| matches!(word.get(10..11), Some("C" | "E")))?;
    Some((Day::parse(word.get(..5)?)?, serial * 1000 + number(word.get(11..14)?)?))
}

/// One for each flight that the part names. `None` for an answer, which may quote the message that it answers.
fn changes(part: &[Line], local_time: bool, reference: Option<(Day, i32)>) -> Result<Option<Vec<Change>>, Fault> {
    let (start, head) = (part[0].0, &part[0].1);
    let mut words = head.iter().flat_map(|word| word.split('/'));
    let action: Action = words.next().unwrap_or_default().parse().map_err(|what| (start, what))?;
    if matches!(action, Action::Acknowledge | Action::NotActioned) {
        return Ok(None);
    }
    let reasons: Vec<&str> = words.filter(|word| word.len() == 4 && *word != "XASM").collect();
    let (mut flights, mut tail, mut legs) = (Vec::new(), None, Vec::new());
    for (line, words) in part[1..].iter().take_while(|(_, words)| words[0] != "SI") {
        let at_line = |what| (*line, what);
        if flights.is_empty() || FlightDay::parse(&words[0]).is_ok() {
            flights.push(flight_line(words).map_err(at_line)?);
        } else if words[0].len() == 1 && words.get(1).is_some_and(|model| model.len() <= 4) {
            // Service type, aircraft type, configuration, registration, then numbered extras such as 3/ZZ.
            let named = words.get(3).filter(|word| !word.contains('/')).map(|word| registration(word));
            if tail.is_some() && tail != named {
                return Err(at_line("names a second aircraft; send one part for each".into()));
            }
            tail = named;
        } else if !is_segment_data(words) {
            legs.push(timing(words).map_err(at_line)?);
        }
        if flights.len() > MOST_FLIGHTS || legs.len() > MOST_LEGS {
            return Err(at_line(format!(
                "is past {MOST_FLIGHTS} flights or {MOST_LEGS} legs in one part; split it with //"
            )));
        }
    }
    // What our own exports say where the aircraft's type has no code.
    let remarked = part.iter().find_map(|(_, words)| match &words[..] {
        [si, aircraft, tail] if si == "SI" && aircraft == "AIRCRAFT" => Some(registration(tail)),
        _ => None,
    });
    let tail = tail.or(remarked.filter(|_| matches!(action, Action::New | Action::Administer)));
    let needs_legs = matches!(action, Action::New | Action::Replace | Action::Reroute | Action::Retime);
    if flights.is_empty() {
        return Err((start, format!("{action} names no flight; add a line like ZZ412/14DEC26")));
    } else if needs_legs && legs.is_empty() {
        return Err((start, format!("{action} gives no leg; add a line like FRA141345 LIS141645")));
    } else if action == Action::Renumber && flights.iter().any(|(_, _, renumbered)| renumbered.is_none()) {
        return Err((start, "FLT gives no new number; write it like ZZ412/14DEC26 ZZ9412/14DEC26".into()));
    }
    let change = |(flight, stations, renumbered)| Change {
        cause: reasons.iter().find_map(|reason| codes::of_reason(reason)),
        knock_on: reasons.first() == Some(&"ROTA"),
        withdraws: reasons.contains(&"RTNS"),
        registration: tail.clone(),
        legs: if needs_legs { legs.clone() } else { Vec::new() },
        local_time,
        reference,
        action,
        flight,
        stations,
        renumbered,
    };
    Ok(Some(flights.into_iter().map(change).collect()))
}

/// `ZZ412/14DEC26`, then perhaps a part of its route such as `FRA/LIS`, and a new number.
fn flight_line(words: &[String]) -> Result<(FlightDay, Vec<String>, Option<FlightDay>), String> {
    let (flight, mut stations, mut renumbered) = (FlightDay::parse(&words[0])?, Vec::new(), None);
    for word in words[1..].iter().filter(|word| !is_numbered_extra(word)) {
        if word.contains('/') && word.split('/').all(is_station) {
            stations = word.split('/').map(str::to_owned).collect();
        } else {
            renumbered = Some(FlightDay::parse(word)?);
        }
    }
    Ok((flight, stations, renumbered))
}

fn is_numbered_extra(word: &str) -> bool {
    word.split_once('/').is_some_and(|(element, _)| element.len() <= 3 && number(element).is_some())
}

/// `FRALIS 10/XX123`: code shares, meals and the like.
fn is_segment_data(words: &[String]) -> bool {
    words[0].len() == 6 && words[0].bytes().all(|byte| byte.is_ascii_uppercase()) && words.len() > 1
}

/// `FRA141345 LIS141645`. A time after a slash is the passengers', and is passed over.
fn timing(words: &[String]) -> Result<Timing, String> {
    let not_a_leg = || format!("{} is not a leg; write it like FRA141345 LIS141645", quoted(&words.join(" ")));
    let end = |place: usize| {
        let (code, time) = words.get(place).and_then(|word| word.split_at_checked(3)).ok_or_else(not_a_leg)?;
        let (time, extra) = time.split_once('/').unwrap_or((time, "0000"));
        Stamp::parse(extra)?;
        Ok::<_, String>((station(code).map_err(|_| not_a_leg())?, Stamp::parse(time)?))
    };
    let ((origin, departure), (destination, arrival)) = (end(0)?, end(1)?);
    Ok(Timing { origin, departure, destination, arrival })
}
