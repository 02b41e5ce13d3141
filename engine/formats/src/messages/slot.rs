//! EUROCONTROL's slot messages, in ADEXP.

use jiff::civil::Date;
use model::cause::Cause;
use model::time::{Clock, Minutes, Time, Zone};
use text::problem::quoted;

use super::codes;
use super::envelope::{Body, Fault, Line};
use super::fields::{Stamp, iata_code, short_date};

/// Proposals, requests and answers, none of which binds a flight.
const NOT_BINDING: [&str; 14] =
    ["SIP", "RRP", "RRN", "ERR", "ACK", "SPA", "SRJ", "RFI", "SWM", "REA", "FCM", "RJT", "FUM", "FSA"];

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Slot {
    pub call_sign: String,
    pub origin: String,
    pub destination: Option<String>,
    /// The flight plan's day and time off blocks.
    pub date: Option<Date>,
    pub filed: Option<Stamp>,
    pub state: State,
    pub taxi: Option<Minutes>,
    pub cause: Cause,
    pub sent: Option<Stamp>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum State {
    TakeOff(Stamp),
    Suspended,
    Free,
}

impl Slot {
    pub fn planned(&self) -> Option<Time> {
        Some(Zone::UTC.at(self.date?, Clock(self.filed?.clock)))
    }
}

pub(super) fn starts(words: &[String]) -> bool {
    matches!(words, [title, _, ..] if title == "-TITLE")
        || matches!(words, [dash, title, _, ..] if dash == "-" && title == "TITLE")
}

/// A hyphen starts each field, wherever the lines end.
pub(super) fn parse(start: usize, lines: &[Line]) -> Vec<Result<(usize, Body), Fault>> {
    let text = lines.iter().map(|(_, words)| words.join(" ")).collect::<Vec<_>>().join(" ");
    let fields = text.split('-').map(|field| field.split_whitespace().collect::<Vec<_>>());
    let fields = Vec::from_iter(fields.filter(|field| !field.is_empty()));
    let each = fields.chunk_by(|_, next| next[0] != "TITLE");
    each.map(|fields| read(fields).map(|body| (start, body)).map_err(|what| (start, what))).collect()
}

fn read(fields: &[Vec<&str>]) -> Result<Body, String> {
    let field = |key: &str| fields.iter().find(|field| field[0] == key);
    let value = |key: &str| field(key).and_then(|field| field.get(1).copied());
    let title = value("TITLE").unwrap_or_default();
    let need =
        |key: &str, like: &str| value(key).ok_or_else(|| format!("{title} has no {key}; add one like -{key} {like}"));
    let stamp = |key: &str| value(key).map(Stamp::parse).transpose();
    let state = match title {
        "SAM" | "SRM" => State::TakeOff(Stamp::parse(value("NEWCTOT").map_or_else(|| need("CTOT", "1105"), Ok)?)?),
        "SLC" | "DES" => State::Free,
        "FLS" => State::Suspended,
        _ => {
            let kind = NOT_BINDING.into_iter().find(|kind| *kind == title);
            return kind.map(Body::Other).ok_or_else(|| {
                format!("{} is not a slot message; send SAM, SRM, SLC, FLS or DES, or say it in words", quoted(title))
            });
        }
    };
    let date = value("EOBD")
        .map(|date| short_date(date).ok_or_else(|| format!("{} is not a date; write YYMMDD", quoted(date))));
    let cause = field("REGCAUSE")
        .and_then(|field| field.last())
        .and_then(|code| codes::of_delay(code.trim_start_matches(char::is_alphabetic), ""));
    Ok(Body::Slot(Slot {
        call_sign: need("ARCID", "ZZ412")?.to_owned(),
        origin: iata_code(need("ADEP", "EDDF")?).to_owned(),
        destination: value("ADES").map(|station| iata_code(station).to_owned()),
        date: date.transpose()?,
        filed: stamp("EOBT")?,
        state,
        taxi: stamp("TAXITIME")?.map(|length| length.clock),
        cause: cause.filter(|cause| *cause != Cause::Other && !cause.holds_aircraft()).unwrap_or(Cause::Atc),
        sent: stamp("FILTIM")?.filter(|sent| sent.day.is_some()),
    }))
}
