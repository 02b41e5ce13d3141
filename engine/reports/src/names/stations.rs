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
    // "Diversion ZZ412 to Porto"
    let code = 1 + usize::from(text.word(verb.wrapping_sub(1)).len() <= 3);
    let verb = if text.follows(at, "to") && text.digits(verb).is_some() { verb.wrapping_sub(code) } else { verb };
    text.after_any(verb, DIVERTING).is_some()
}

/// Whether a flight may be going to the word at `at`.
pub(crate) fn is_goal(text: &Text, at: usize) -> bool {
    let verb = (at.saturating_sub(4)..at).rfind(|before| !text.is(*before, TOWARDS));
    is_alternate(text, at) || text.follows(at, "alternate altn eta") || verb.is_some_and(|verb| text.is(verb, MOVING))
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

/// The codes of every airport of the city that is named here.
pub(crate) fn city(text: &Text, at: usize) -> Option<(Vec<String>, usize)> {
    static CITIES: LazyLock<Vec<(String, String)>> = LazyLock::new(|| {
        stations().filter_map(Airport::built_in).map(|airport| (airport.city.to_lowercase(), airport.code)).collect()
    });
    if text.word(at).len() < 4 || lexicon::is_known(text.word(at)) {
        return None;
    }
    // "Porto OPO" and "Santiago (SCQ)"
    let given = text.skip(at + 1, "(");
    let is_given = |(city, code): &&(String, String)| {
        code.eq_ignore_ascii_case(text.word(given)) && city.starts_with(text.word(at))
    };
    if let Some((_, code)) = CITIES.iter().find(is_given) {
        return Some((vec![code.clone()], if given > at + 1 { text.skip(given + 1, ")") } else { given + 1 }));
    }
    // Toulouse/Blagnac is Toulouse, but Lyon/Bron gives way to Lyon.
    let named = |(city, _): &(String, String)| Some((text.after(at, city.split('/').next()?)?, !city.contains('/')));
    let best = CITIES.iter().filter_map(named).max()?;
    let fitting = CITIES.iter().filter(|city| named(city) == Some(best));
    let (codes, end): (Vec<String>, _) = (fitting.map(|(_, code)| code.clone()).collect(), best.0);
    match codes.iter().find(|code| code.eq_ignore_ascii_case(text.word(end))) {
        Some(code) => Some((vec![code.clone()], end + 1)),
        None => Some((codes, end)),
    }
}
