//! The visibility in a METAR or SPECI report, and whether the airport is closed. Nothing else in one bears on a rule.

use text::problem::quoted;

use super::envelope::Line;
use super::fields::{Stamp, number};

const MILE_METRES: f64 = 1609.344;
const FOOT_METRES: f64 = 0.3048;
/// The steps of runway visual range that minima are written in, and the metres that count as the same.
const FEET_AS_METRES: [(i32, i32); 14] = [
    (150, 50),
    (300, 75),
    (400, 125),
    (500, 150),
    (600, 175),
    (700, 200),
    (1000, 300),
    (1200, 350),
    (1600, 500),
    (1800, 550),
    (2000, 600),
    (2400, 750),
    (4000, 1200),
    (5000, 1500),
];
/// What `9999` and `CAVOK` stand for.
const CLEAR_METRES: i32 = 10_000;
/// From here on a report forecasts or remarks, and no longer observes.
const ENDS: [&str; 5] = ["RMK", "TEMPO", "BECMG", "NOSIG", "INTER"];

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Metar {
    pub station: String,
    pub observed: Stamp,
    pub correction: bool,
    /// The lowest runway visual range, or else the prevailing visibility. `None` if the station could not measure it.
    pub metres: Option<i32>,
    pub is_closed: bool,
}

impl Metar {
    /// Whether the words start with a station and a time, such as `EDDF 140920Z`.
    pub fn starts(words: &[String]) -> bool {
        let [station, time, ..] = words else { return false };
        matches!(station.len(), 3 | 4)
            && station.starts_with(|letter: char| letter.is_ascii_uppercase())
            && station.bytes().all(|byte| byte.is_ascii_alphanumeric())
            && time.strip_suffix('Z').is_some_and(|digits| digits.len() == 6 && number(digits).is_some())
    }

    pub fn parse(lines: &[Line]) -> Result<Self, String> {
        let words: Vec<String> = lines.iter().flat_map(|(_, words)| words).cloned().collect();
        if !Self::starts(&words) {
            return Err("has no station and time; start it like METAR EDDF 140920Z".into());
        }
        let groups: Vec<&str> = words[2..].iter().map(String::as_str).take_while(|word| !ENDS.contains(word)).collect();
        let (mut prevailing, mut ranges) = (None, Vec::new());
        let in_feet = groups.iter().any(|group| group.ends_with("SM"));
        let seen = groups.iter().position(|group| is_temperature_or_pressure(group)).unwrap_or(groups.len());
        for (place, group) in groups[..seen].iter().enumerate() {
            let unreadable =
                || format!("{} is not a visibility; write it like 0400, 1 1/2SM or R25L/0550", quoted(group));
            if let Some(range) = runway_range(group, in_feet) {
                ranges.push(range.ok_or_else(unreadable)?);
            } else if let Some(miles) = group.strip_suffix("SM").filter(|miles| !miles.starts_with("//")) {
                let whole = place.checked_sub(1).map(|before| groups[before]).filter(|before| before.len() == 1);
                prevailing = prevailing.or(Some(statute(whole.and_then(number), miles).ok_or_else(unreadable)?));
            } else {
                prevailing = prevailing.or(metric(group));
            }
        }
        let visibility = ranges.into_iter().min().or(prevailing);
        // From here on such a group is a runway's state. One that only a range can be may still lower the figure.
        let misplaced =
            groups[seen..].iter().filter(|group| group.ends_with(['U', 'D', 'N', 'T']) || group.contains("/M"));
        let misplaced = misplaced.filter_map(|group| runway_range(group, in_feet).flatten());
        Ok(Self {
            station: words[0].clone(),
            observed: Stamp::parse(&words[1][..6])?,
            correction: groups.iter().any(|group| *group == "COR" || (group.len() == 3 && group.starts_with("CC"))),
            metres: misplaced.chain(visibility).min(),
            is_closed: words[2..].iter().any(|group| closes(group)),
        })
    }
}

/// `M02/M03`, `Q1019` or `A3008`, which come after every group about visibility.
fn is_temperature_or_pressure(group: &str) -> bool {
    let is_figure = |text: &str, digits| text.len() == digits && number(text).is_some();
    let is_degrees = |text: &str| is_figure(text.trim_start_matches('M'), 2);
    group.strip_prefix(['Q', 'A']).is_some_and(|figure| is_figure(figure, 4) || figure == "////")
        || group.split_once('/').is_some_and(|(air, dew)| is_degrees(air) && is_degrees(dew))
}

/// `SNOCLO` in any of its spellings, a state of all runways (88) whose depth is 99 for out of use, or the military
/// colour `BLACK`.
fn closes(group: &str) -> bool {
    let state = group.strip_prefix("R88/").or(group.strip_prefix("88")).filter(|state| state.len() == 6);
    let colour = group.strip_prefix("BLACK").map(|colour| colour.trim_end_matches(['+', '1', '2']));
    group.split('/').any(|part| part == "SNOCLO")
        || state.is_some_and(|state| state.get(2..4) == Some("99"))
        || colour.is_some_and(|colour| ["BLU", "WHT", "GRN", "YLO", "AMB", "RED"].contains(&colour))
}

/// A figure after `M` means less than it, and after `P` more.
fn bounded(text: &str, metres: impl Fn(&str) -> Option<f64>) -> Option<i32> {
    match text.strip_prefix('M') {
        Some(figure) => Some((metres(figure)?.ceil() as i32 - 1).max(0)),
        None => Some(metres(text.strip_prefix('P').unwrap_or(text))? as i32),
    }
}

pub(super) fn metric(group: &str) -> Option<i32> {
    if let Some(kilometres) = group.strip_suffix("KM").filter(|figure| figure.len() <= 2) {
        return Some(number(kilometres)? * 1000);
    }
    let (digits, direction) = group.split_at_checked(4)?;
    match (digits, direction) {
        ("CAVO", "K") | ("9999", "" | "NDV") => Some(CLEAR_METRES),
        (_, "" | "NDV" | "N" | "NE" | "E" | "SE" | "S" | "SW" | "W" | "NW") => number(digits),
        _ => None,
    }
}

/// A fraction is always under one, so `11/2` is `1 1/2` with its space lost, and never five and a half.
pub(super) fn statute(whole: Option<i32>, miles: &str) -> Option<i32> {
    bounded(miles, |miles| {
        let Some((above, below)) = miles.split_once('/') else {
            return number(miles).filter(|miles| *miles < 100).map(|miles| f64::from(miles) * MILE_METRES);
        };
        let (above, below) = (number(above)?, number(below).filter(|below| [2, 4, 8, 16].contains(below))?);
        let (whole, above) = if above < below { (whole.unwrap_or(0), above) } else { (above / 10, above % 10) };
        let miles = f64::from(whole) + f64::from(above) / f64::from(below);
        (0 < above && above < below && whole < 10).then_some(miles * MILE_METRES)
    })
}

/// `R25L/0550`, `R09/M0600FT` or `R25/0200V0400U`, of which the lower figure counts. `None` for any other group, such
/// as a runway's state or a range that was not measured, and `Some(None)` for a range that cannot be read.
fn runway_range(group: &str, in_feet: bool) -> Option<Option<i32>> {
    let (runway, range) = group.strip_prefix('R')?.split_once('/')?;
    // 88 is all runways, and 99 repeats the last state.
    number(runway.trim_end_matches(['L', 'C', 'R'])).filter(|runway| ![88, 99].contains(runway))?;
    let is_state = range.len() == 6 && range.bytes().all(|byte| byte.is_ascii_digit() || byte == b'/');
    let is_cleared = range.contains("CLRD") || range.len() == 3 && range.ends_with('D');
    if is_state || is_cleared || range.starts_with('/') || range.starts_with("SNOCLO") {
        return None;
    }
    let metres = |figure: i32| match FEET_AS_METRES.iter().find(|(feet, _)| *feet == figure) {
        _ if !in_feet && !range.contains("FT") => f64::from(figure),
        Some((_, metres)) => f64::from(*metres),
        None => f64::from(figure) * FOOT_METRES,
    };
    let lowest = range.split(['V', 'F', 'U', 'D', 'N', '/']).next().unwrap_or_default();
    Some(bounded(lowest, |figure| number(figure).filter(|_| figure.len() == 4).map(metres)))
}
