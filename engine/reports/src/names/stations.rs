//! Airports that the network does not know by the name given: ICAO codes, run-together routes and alternates' cities.

use std::sync::LazyLock;

use formats::messages::{iata_code, stations};
use model::network::{Airport, Network};

use crate::words::lexicon;
use crate::words::pieces::{Plain, Text};

pub(crate) const MOVING: &str = "heading headed making going proceeding continuing rerouted rerouting redirected \
    returning returned coming land lands landing landed";
pub(crate) const TOWARDS: &str = "to for into in at back the its their alternate altn";
const DIVERTING: &str = "div, divert*, diversion, dvt*";

/// Whether the word at `at` is where a flight diverts to.
pub(crate) fn is_alternate(text: &Text, at: usize) -> bool {
    let verb = at.wrapping_sub(1 + usize::from(text.follows(at, "to into")));
    text.after_any(verb, DIVERTING).is_some()
}

/// Whether a flight may be going to the word at `at`.
pub(crate) fn is_goal(text: &Text, at: usize) -> bool {
    let verb = (at.saturating_sub(4)..at).rfind(|before| !text.is(*before, TOWARDS));
    is_alternate(text, at) || text.follows(at, "alternate altn") || verb.is_some_and(|verb| text.is(verb, MOVING))
}

/// `EDDL` as `DUS`, and `DUSCPH` as `DUS-CPH`.
pub(crate) fn code(text: &Text, at: usize, network: &Network) -> Plain {
    let code = text.word(at).to_uppercase();
    if !matches!(code.len(), 4 | 6) || lexicon::is_known(text.word(at)) {
        return None;
    }
    let is_served = |code: &str| network.find_airport(code).is_some();
    if let Some((from, to)) = code.split_at_checked(3).filter(|(from, to)| is_served(from) && is_served(to)) {
        return Some((format!("{from}-{to}"), at + 1));
    }
    let iata = iata_code(&code);
    let is_meant = is_served(iata) || is_goal(text, at) || (text.capitals(at) && text.is(at + 1, "closed clsd"));
    (iata != code && is_meant).then(|| (iata.to_owned(), at + 1))
}

/// The codes of every airport of the city that a flight diverts to.
pub(crate) fn of_city(text: &Text, at: usize) -> Option<(Vec<String>, usize)> {
    static CITIES: LazyLock<Vec<(String, String)>> = LazyLock::new(|| {
        stations().filter_map(Airport::built_in).map(|airport| (airport.city.to_lowercase(), airport.code)).collect()
    });
    if !is_goal(text, at) || text.word(at).len() < 4 || lexicon::is_known(text.word(at)) {
        return None;
    }
    let end = CITIES.iter().filter_map(|(city, _)| text.after(at, city)).max()?;
    let fitting = CITIES.iter().filter(|(city, _)| text.after(at, city) == Some(end));
    let codes: Vec<String> = fitting.map(|(_, code)| code.clone()).collect();
    // "Porto OPO"
    match codes.iter().find(|code| code.eq_ignore_ascii_case(text.word(end))) {
        Some(code) => Some((vec![code.clone()], end + 1)),
        None => Some((codes, end)),
    }
}
