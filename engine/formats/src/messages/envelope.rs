//! Cuts a text into its messages, and takes off their Type B envelopes.

use model::event::{Event, LARGEST_EVENT_BYTES};
use text::problem::{Problems, quoted};

use super::advisory::{self, Advisory};
use super::fields::{FlightDay, Stamp};
use super::metar::Metar;
use super::movement::Movement;
use super::notam::{self, Notam};
use super::schedule::{self, Action, Change};
use super::season::{self, Season};
use super::slot::{self, Slot};
use super::taf::Forecast;
use super::{aidx, sign_off, wrapping};

/// In one text. Each part of an ASM counts.
pub const MOST_MESSAGES: usize = 5000;
pub const LONGEST_LINE_BYTES: usize = 1000;

/// They share a feed with ours, and say nothing that a recovery uses.
const OTHER_KINDS: [&str; 10] = ["LDM", "CPM", "UCM", "PSM", "PTM", "PNL", "ADL", "BSM", "SCR", "TAF"];

/// One message, or one part of an ASM, an SSM or an AIDX document.
#[derive(Clone, Debug, PartialEq)]
pub struct Message {
    pub(super) line: usize,
    /// From the Type B signature line.
    pub(super) sent: Option<Stamp>,
    pub(super) correction: bool,
    /// Marked `PDM`.
    pub(super) may_be_repeat: bool,
    /// The line on which a greeting or a name under it starts.
    pub(super) sign_off: Option<usize>,
    pub(super) body: Body,
}

impl Message {
    pub(super) fn plain(line: usize, body: Body) -> Self {
        Self { line, sent: None, correction: false, may_be_repeat: false, sign_off: None, body }
    }

    /// The flight and the registration of an MVT, a DIV or an AIDX leg's times. AIDX may leave the registration empty.
    pub fn movement(&self) -> Option<(&FlightDay, &str)> {
        if let Body::Movement(movement) = &self.body { Some((&movement.flight, &movement.registration)) } else { None }
    }

    /// A METAR, a TAF, or a kind that is passed over.
    pub fn is_weather_or_nothing(&self) -> bool {
        matches!(self.body, Body::Weather(_) | Body::Forecast(_) | Body::Other(_))
    }

    pub(super) fn action(&self) -> Option<Action> {
        match &self.body {
            Body::Schedule(change) | Body::Season(Season { change, .. }) => Some(change.action),
            _ => None,
        }
    }

    /// It says when it was sent, or that it may have been sent before.
    pub fn is_known_when_repeated(&self) -> bool {
        let is_dated = match &self.body {
            Body::Movement(_) => false,
            Body::Schedule(change) | Body::Season(Season { change, .. }) => change.reference.is_some(),
            Body::Slot(slot) => slot.sent.is_some(),
            Body::Advisory(advisory) => advisory.sent.is_some(),
            Body::Weather(_) | Body::Forecast(_) | Body::Notam(_) | Body::Other(_) => true,
        };
        is_dated || self.sent.is_some() || self.may_be_repeat
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Body {
    Movement(Movement),
    Schedule(Change),
    Season(Season),
    Slot(Slot),
    Advisory(Advisory),
    Notam(Notam),
    Weather(Metar),
    Forecast(Forecast),
    Other(&'static str),
}

/// A line's number, and its words in upper case.
pub(super) type Line = (usize, Vec<String>);
/// A line's number, and what is wrong there.
pub(super) type Fault = (usize, String);

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Movement,
    Diversion,
    Schedule,
    Season,
    Slot,
    Advisory,
    Notam,
    Aidx,
    Weather,
    Forecast,
    Other(&'static str),
}

struct Draft {
    kind: Kind,
    line: usize,
    sent: Option<Stamp>,
    flags: Vec<String>,
    lines: Vec<Line>,
}

/// Any line end serves, as do the control characters that frame a Type B message.
fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let numbered = (1..).zip(text.split('\n')).flat_map(|(number, line)| {
        line.split(['\r', '\u{1}', '\u{2}', '\u{3}'])
            .map(move |part| (number, part.trim_start_matches('\u{feff}').trim()))
    });
    numbered.filter(|(_, line)| !line.is_empty())
}

fn words(line: &str) -> Vec<String> {
    line.trim_end_matches('=').split_whitespace().map(str::to_ascii_uppercase).collect()
}

/// `COR` and `REV` correct an earlier message; `PDM` marks one that may be a repeat.
fn is_flag(word: &str) -> bool {
    matches!(word, "COR" | "REV" | "PDM")
}

/// The kind of message that starts on this line, and how many of its words only say so.
fn heading(words: &[String]) -> Option<(Kind, usize)> {
    let whole = [
        (Kind::Slot, slot::starts(words)),
        (Kind::Advisory, advisory::starts(words)),
        (Kind::Notam, notam::starts(words)),
        (Kind::Aidx, aidx::starts(words)),
        (Kind::Forecast, Forecast::starts(words)),
    ];
    if let Some((kind, _)) = whole.into_iter().find(|(_, starts)| *starts) {
        return Some((kind, 0));
    }
    let flags = |from: usize| words.iter().skip(from).take_while(|word| is_flag(word)).count();
    let first = flags(0);
    let taken = first + 1 + flags(first + 1);
    let rest = words.get(taken..)?;
    let names_flight =
        || rest.first().is_none_or(|word| FlightDay::parse(word.split('.').next().unwrap_or("")).is_ok());
    match words[first].as_str() {
        "MVT" | "MVA" if names_flight() => Some((Kind::Movement, taken)),
        "DIV" if names_flight() => Some((Kind::Diversion, taken)),
        "ASM" if rest.is_empty() => Some((Kind::Schedule, taken)),
        "SSM" if rest.is_empty() => Some((Kind::Season, taken)),
        "TAF" if is_forecast(rest) => Some((Kind::Forecast, taken + usize::from(rest == ["AMD"]))),
        "METAR" | "SPECI" if rest.is_empty() || Metar::starts(rest) => Some((Kind::Weather, taken)),
        word => match OTHER_KINDS.into_iter().find(|kind| *kind == word && (rest.is_empty() || word == "TAF")) {
            Some(kind) => Some((Kind::Other(kind), taken)),
            None => (words[first].len() == 4 && Metar::starts(&words[first..])).then_some((Kind::Weather, first)),
        },
    }
}

/// Whether what follows the word `TAF` is a forecast's start, and not talk of one.
fn is_forecast(rest: &[String]) -> bool {
    let rest = &rest[usize::from(rest.first().is_some_and(|word| word == "AMD"))..];
    rest.is_empty() || Metar::starts(rest) || Forecast::parse(&[(0, rest.to_vec())]).is_some()
}

pub(super) fn starts_message(words: &[String]) -> bool {
    heading(words).is_some()
}

/// XML needs no line ends.
fn is_too_long(line: &str) -> bool {
    line.len() > LONGEST_LINE_BYTES && !line.starts_with('<')
}

fn is_address(word: &str) -> bool {
    matches!(word.len(), 7 | 8)
        && word.bytes().take(3).all(|byte| byte.is_ascii_uppercase())
        && word.bytes().all(|byte| byte.is_ascii_alphanumeric())
}

/// `.FRAOOZZ 140930`, which says who sent the message and when.
fn signature(words: &[String]) -> Option<Option<Stamp>> {
    words.first()?.strip_prefix('.').filter(|sender| is_address(sender))?;
    let time = |word: &String| Stamp::parse(word.rsplit('/').next()?).ok().filter(|stamp| stamp.day.is_some());
    Some(words.iter().skip(1).find_map(time))
}

/// A priority such as `QU`, then addresses. `alone` allows a line that has no priority.
fn is_address_line(words: &[String], alone: bool) -> bool {
    let priority = words.first().is_some_and(|word| word.len() == 2 && word.starts_with('Q'));
    let addresses = &words[usize::from(priority)..];
    (priority || alone) && !addresses.is_empty() && addresses.iter().all(|word| is_address(word))
}

/// Whether a report holds messages rather than plain words.
pub fn is_message(text: &str) -> bool {
    let starts_one = |line| heading(&words(line)).is_some_and(|(kind, _)| !matches!(kind, Kind::Other(_)));
    lines(text).any(|(_, line)| !is_too_long(line) && starts_one(line))
}

/// Whether an event is messages alone, and so has no id of its sender's.
pub fn is_plain_text(bytes: &[u8]) -> bool {
    let text = text::parsing::decode(bytes);
    !text.trim_start().starts_with(['{', '[']) && is_message(&text)
}

/// Messages sent as plain text, as an event. Its id comes from what they say.
pub(crate) fn as_event(bytes: &[u8]) -> Option<Result<Event, Problems>> {
    let text = is_plain_text(bytes).then(|| text::parsing::decode(bytes))?;
    Some(parse(&text).map(|_| {
        let report = lines(&text).map(|(_, line)| line).collect::<Vec<_>>().join("\n");
        let digest = text::words::digest(report.as_bytes());
        Event { id: format!("message-{digest}"), report: Some(report), ..Event::default() }
    }))
}

/// Reads every message in a text, or reports every fault. Whether their flights exist is for the network to say.
pub fn parse(text: &str) -> Result<Vec<Message>, Problems> {
    within_limits(text)?;
    let (drafts, mut faults) = cut(lines(text).map(|(number, line)| (number, words(line))).collect());
    let mut messages = Vec::new();
    for Draft { kind, line, sent, flags, mut lines } in drafts {
        let is_flagged = |flag: &str| flags.iter().any(|given| given == flag);
        let (correction, may_be_repeat) = (is_flagged("COR") || is_flagged("REV"), is_flagged("PDM"));
        let is_typed = matches!(kind, Kind::Movement | Kind::Diversion | Kind::Schedule | Kind::Season);
        let mut sign_off = is_typed.then(|| sign_off::take(&mut lines)).flatten();
        let one = |body: Result<Body, String>| vec![body.map(|body| (line, body)).map_err(|what| (line, what))];
        let bodies = match kind {
            Kind::Movement | Kind::Diversion => {
                vec![Movement::parse(line, &lines, kind == Kind::Diversion).map(|read| (line, Body::Movement(read)))]
            }
            Kind::Schedule => schedule::parse(line, &lines),
            Kind::Season => season::parse(line, &lines),
            Kind::Slot => slot::parse(line, &lines),
            Kind::Advisory => one(Advisory::parse(&lines).map(Body::Advisory)),
            Kind::Notam => one(Notam::parse(&lines).map(Body::Notam)),
            Kind::Aidx => {
                match aidx::parse(line, &lines) {
                    Ok(read) => messages.extend(read),
                    Err(fault) => faults.push(fault),
                }
                continue;
            }
            Kind::Weather => one(Metar::parse(&lines).map(Body::Weather)),
            Kind::Forecast => {
                one(Ok(Forecast::parse(&lines).map_or(Body::Other("A TAF that cannot be read"), Body::Forecast)))
            }
            Kind::Other(kind) => vec![Ok((line, Body::Other(kind)))],
        };
        for body in bodies {
            match body {
                Ok((line, body)) => {
                    messages.push(Message { line, sent, correction, may_be_repeat, sign_off: sign_off.take(), body })
                }
                Err(fault) => faults.push(fault),
            }
        }
    }
    if messages.len() > MOST_MESSAGES {
        return Err(Problems::one(
            "report",
            format_args!("holds more than {MOST_MESSAGES} messages; send it in parts"),
        ));
    }
    if messages.is_empty() && faults.is_empty() {
        faults.push((1, "holds no message; start one with a heading such as MVT, ASM or METAR".into()));
    }
    at_lines(faults).or(messages)
}

pub(super) fn at_lines(mut faults: Vec<Fault>) -> Problems {
    faults.sort();
    let mut problems = Problems::default();
    faults.into_iter().for_each(|(line, what)| problems.add(format_args!("line {line}"), what));
    problems
}

pub(crate) fn within_limits(text: &str) -> Result<(), Problems> {
    if text.len() > LARGEST_EVENT_BYTES {
        return Err(Problems::one("report", "is larger than 256 KiB; send it in parts"));
    }
    match lines(text).find(|(_, line)| is_too_long(line)) {
        Some((number, _)) => Err(Problems::one(
            format_args!("line {number}"),
            format_args!("is longer than {LONGEST_LINE_BYTES} bytes; restore the message's line ends"),
        )),
        None => Ok(()),
    }
}

fn cut(lines: Vec<Line>) -> (Vec<Draft>, Vec<Fault>) {
    let mut lines = wrapping::as_type_b(lines);
    let (mut drafts, mut faults) = (Vec::<Draft>::new(), wrapping::take_clock_notes(&mut lines));
    lines.retain(|(_, words)| !words.is_empty());
    let has_xml = lines.iter().any(|(_, words)| aidx::starts(words));
    let (mut open, mut sent, mut flags) = (false, None, Vec::new());
    for (place, (line, words)) in lines.iter().enumerate() {
        let before_signature = || lines.get(place + 1).is_some_and(|(_, next)| signature(next).is_some());
        if let Some(last) = drafts.last_mut().filter(|last| open && last.kind == Kind::Aidx) {
            last.lines.push((*line, words.clone()));
            open = !aidx::ends(words);
        } else if let Some((kind, taken)) = heading(words) {
            flags.extend(words[..taken].iter().filter(|word| is_flag(word)).cloned());
            let first = (taken < words.len()).then(|| (*line, words[taken..].to_vec()));
            // A bulletin has the word METAR or TAF on a line of its own, above its reports.
            let bulletin = drafts.pop_if(|last| is_weather(last.kind) && is_weather(kind) && last.lines.is_empty());
            flags.extend(bulletin.into_iter().flat_map(|bulletin| bulletin.flags));
            let flags = std::mem::take(&mut flags);
            drafts.push(Draft { kind, line: *line, sent: sent.take(), flags, lines: first.into_iter().collect() });
            open = kind != Kind::Aidx || !aidx::ends(words);
        } else if has_xml && (words[0].starts_with('<') || words[0].starts_with("XMLNS")) {
            // A declaration, or a wrapper such as SOAP's.
            open = false;
        } else if lines.get(place + 1).is_some_and(|(_, next)| is_bulletin_heading(words, next)) {
            open = false;
        } else if words.iter().all(|word| is_flag(word)) {
            let last = drafts.last_mut().filter(|last| open && last.lines.is_empty());
            last.map_or(&mut flags, |last| &mut last.flags).extend_from_slice(words);
        } else if let Some(stamp) = signature(words) {
            (open, sent) = (false, stamp);
        } else if matches!(words[0].as_str(), "ZCZC" | "NNNN") || is_address_line(words, !open || before_signature()) {
            open = false;
        } else if let Some(last) = drafts.last_mut().filter(|_| open) {
            last.lines.push((*line, words.clone()));
        } else if !lines.get(place + 1).is_some_and(|(_, next)| is_weather_title(words, next)) {
            let what = "is not part of a message; remove it, or send words as a report of their own";
            faults.push((*line, format!("{} {what}", quoted(&words.join(" ")))));
        }
    }
    (drafts, faults)
}

/// Weather services put a date or a bulletin's number above a report.
fn is_weather_title(words: &[String], next: &[String]) -> bool {
    words.len() <= 4
        && words.iter().filter(|word| word.bytes().any(|byte| byte.is_ascii_digit())).count() == 2
        && heading(next).is_some_and(|(kind, _)| is_weather(kind))
}

/// `FTPO31 LPMG 140500`, which ends whatever came before it.
fn is_bulletin_heading(words: &[String], next: &[String]) -> bool {
    words[0].len() == 6
        && words.get(2).is_some_and(|time| time.len() == 6 && Stamp::parse(time).is_ok())
        && is_weather_title(words, next)
}

fn is_weather(kind: Kind) -> bool {
    matches!(kind, Kind::Weather | Kind::Forecast)
}
