//! MVT (AHM 780) and DIV (AHM 781) messages.

use model::cause::Cause;
use model::time::Minutes;
use text::problem::quoted;

use super::codes;
use super::envelope::{Fault, Line};
use super::fields::{FlightDay, Stamp, is_station, number, registration, station};
use super::sign_off::is_remarks;

const TIMES: [&str; 9] = ["AD", "AA", "EA", "EB", "ED", "EO", "NI", "RR", "FR"];
/// Loads, fuel, weights and the like. The rest of their line goes with them.
const PASSED_OVER: [&str; 12] = ["PX", "DLA", "FLD", "RC", "TOF", "TOW", "ZFW", "CRT", "MAP", "ALC", "TERM", "CONT"];
/// Their times may be left out.
const RETURNS: [&str; 2] = ["RR", "FR"];
const DELAYS: [&str; 3] = ["EDL", "DL", "DR"];
const FLIGHT_LINE: &str = "ZZ412/14.DAZZA.FRA";

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Movement {
    pub flight: FlightDay,
    pub registration: String,
    /// Where it moved; in a DIV, where it was going.
    pub station: String,
    pub is_diversion: bool,
    pub times: Times,
    /// The station after `EA`.
    pub bound_for: Option<String>,
    pub why: Why,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Times {
    pub off_blocks: Option<Stamp>,
    pub airborne: Option<Stamp>,
    pub touchdown: Option<Stamp>,
    pub on_blocks: Option<Stamp>,
    pub expected_off_blocks: Option<Stamp>,
    pub expected_airborne: Option<Stamp>,
    pub expected_touchdown: Option<Stamp>,
    pub expected_on_blocks: Option<Stamp>,
    pub next_information: Option<Stamp>,
    pub back_on_ramp: Option<Stamp>,
    /// `RR` and `FR`, with or without their times.
    pub is_back_on_ramp: bool,
    pub has_turned_back: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Why {
    /// Of the longest delay that has a cause of its own.
    pub cause: Option<Cause>,
    /// The longest delay is one that an earlier flight passed on.
    pub knock_on: bool,
    /// The delays' lengths, added up.
    pub minutes: Minutes,
}

impl Movement {
    pub fn parse(start: usize, lines: &[Line], is_diversion: bool) -> Result<Self, Fault> {
        let Some(((line, first), rest)) = lines.split_first() else {
            return Err((start, format!("has no flight line; add one like {FLIGHT_LINE}")));
        };
        let mut movement = Self::identified(&first[0], is_diversion).map_err(|what| (*line, what))?;
        let (mut delays, mut remarks) = (Vec::new(), None::<String>);
        for (line, words) in
            [(line, &first[1..])].into_iter().chain(rest.iter().map(|(line, words)| (line, &words[..])))
        {
            match &mut remarks {
                Some(remarks) => remarks.extend([" ", &words.join(" ")]),
                None => remarks = movement.read_line(words, &mut delays).map_err(|what| (*line, what))?,
            }
        }
        movement.why = why(delays, &remarks.unwrap_or_default());
        let Times { expected_touchdown, expected_on_blocks, .. } = movement.times;
        if is_diversion && (movement.bound_for.is_none() || expected_touchdown.or(expected_on_blocks).is_none()) {
            return Err((start, "does not say where and when it lands; add a line like EA1310 OPO".into()));
        }
        if movement.times == Times::default() {
            return Err((start, "gives no time; add a line such as AD1050/1102, ED141345 or AA1338/1345".into()));
        }
        Ok(movement)
    }

    fn identified(text: &str, is_diversion: bool) -> Result<Self, String> {
        let [flight, tail, place] = text.split('.').collect::<Vec<_>>()[..] else {
            return Err(format!("{} is not a flight line; write it like {FLIGHT_LINE}", quoted(text)));
        };
        Ok(Self {
            flight: FlightDay::parse(flight)?,
            registration: registration(tail),
            station: station(place)?,
            is_diversion,
            times: Times::default(),
            bound_for: None,
            why: Why::default(),
        })
    }

    /// Gives the free text, if this line starts it.
    fn read_line(&mut self, words: &[String], delays: &mut Vec<(String, Minutes)>) -> Result<Option<String>, String> {
        let mut words = words.iter().map(String::as_str).peekable();
        let mut passing_over = false;
        while let Some(word) = words.next() {
            if is_remarks(word) {
                return Ok(Some(std::iter::once(&word[2..]).chain(words).collect::<Vec<_>>().join(" ")));
            } else if let Some(key) = key_of(word) {
                let is_value = |next: &&str| !RETURNS.contains(&key) || !next.starts_with(char::is_alphabetic);
                let value =
                    Some(&word[key.len()..]).filter(|value| !value.is_empty()).or_else(|| words.next_if(is_value));
                self.turn_back(key);
                match value {
                    None if RETURNS.contains(&key) => {}
                    None => return Err(format!("{key} has nothing after it; complete it or remove it")),
                    Some(value) if DELAYS.contains(&key) => delays.extend(read_delays(value)?),
                    Some(value) if key == "EA" => {
                        let joined = value.split_at_checked(value.len().saturating_sub(3));
                        let joined = joined.filter(|(time, station)| !time.is_empty() && is_station(station));
                        self.times.read(key, joined.map_or(value, |(time, _)| time))?;
                        let station =
                            joined.map(|(_, station)| station).or_else(|| words.next_if(|next| is_station(next)));
                        self.bound_for = station.map(str::to_owned);
                    }
                    Some(value) => self.times.read(key, value)?,
                }
            } else if PASSED_OVER.iter().any(|key| word.starts_with(key)) {
                passing_over = true;
            } else if !passing_over {
                return Err(format!("{} is not known in this message; correct it, or put it after SI", quoted(word)));
            }
        }
        Ok(None)
    }

    /// What the message has said of the landing so far no longer holds once the flight returns.
    fn turn_back(&mut self, key: &str) {
        self.times.is_back_on_ramp |= key == "RR";
        self.times.has_turned_back |= key == "FR";
        if RETURNS.contains(&key) && self.bound_for.take_if(|station| *station != self.station).is_some() {
            (self.times.expected_touchdown, self.times.expected_on_blocks) = (None, None);
        }
    }
}

fn key_of(word: &str) -> Option<&'static str> {
    TIMES.into_iter().chain(DELAYS).find(|key| {
        let coded = DELAYS.contains(key) && !word.starts_with("DLA");
        word.strip_prefix(key).is_some_and(|value| coded || !value.starts_with(char::is_alphabetic))
    })
}

/// Whether a line that starts with the word is part of an MVT. A name may start like a delay code.
pub(super) fn is_element(word: &str) -> bool {
    let is_short = word.bytes().take_while(u8::is_ascii_alphabetic).count() <= 4;
    let starts = |key: &&str| word.strip_prefix(key).is_some_and(|rest| !rest.starts_with(char::is_alphabetic));
    key_of(word).is_some() && is_short || PASSED_OVER.iter().any(starts)
}

impl Times {
    fn read(&mut self, key: &str, value: &str) -> Result<(), String> {
        let (first, second) = value.split_once('/').unwrap_or((value, ""));
        let stamp = |text: &str| Stamp::parse(text.strip_suffix('Z').unwrap_or(text));
        let given = |text: &str| (!text.is_empty()).then(|| stamp(text)).transpose();
        let (one, other) = match key {
            "AD" => (&mut self.off_blocks, Some(&mut self.airborne)),
            "AA" | "FR" => (&mut self.touchdown, Some(&mut self.on_blocks)),
            "EA" => (&mut self.expected_touchdown, None),
            "EB" => (&mut self.expected_on_blocks, None),
            "ED" => (&mut self.expected_off_blocks, None),
            "EO" => (&mut self.expected_airborne, None),
            "NI" => (&mut self.next_information, None),
            _ => (&mut self.back_on_ramp, None),
        };
        if one.is_some() {
            return Err(format!("{key} is given twice; keep one, or start another message"));
        }
        match other {
            Some(other) if value != "/" => (*one, *other) = (given(first)?, given(second)?),
            _ => *one = Some(stamp(value)?),
        }
        Ok(())
    }
}

/// `93/41/0025/0015`: the codes, and their lengths in the same order.
fn read_delays(value: &str) -> Result<Vec<(String, Minutes)>, String> {
    let (mut codes, mut lengths) = (Vec::new(), Vec::new());
    for part in value.split('/').filter(|part| !part.is_empty()) {
        match number(part) {
            Some(length) if part.len() == 4 && length % 100 < 60 => lengths.push(length / 100 * 60 + length % 100),
            _ if part.len() <= 3 && part.bytes().all(|byte| byte.is_ascii_alphanumeric()) => {
                codes.push(part.to_owned())
            }
            _ => {
                return Err(format!(
                    "{} is neither a delay code nor HHMM; write it like DL93/41/0025/0015",
                    quoted(part)
                ));
            }
        }
    }
    Ok(codes.into_iter().zip(lengths.into_iter().chain(std::iter::repeat(0))).collect())
}

pub(super) fn why(mut delays: Vec<(String, Minutes)>, remarks: &str) -> Why {
    delays.sort_by_key(|(_, minutes)| -minutes);
    let causes = || delays.iter().map(|(code, _)| codes::of_delay(code, remarks));
    Why {
        cause: causes().flatten().next(),
        knock_on: causes().next() == Some(None),
        minutes: delays.iter().take(8).map(|(_, minutes)| minutes).sum(),
    }
}
