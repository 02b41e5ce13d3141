//! Where and when a diverted leg lands.

use model::network::{Airport, Leg};
use model::time::Time;

use super::stamps::{Stamp, Written, times};
use crate::Desk;
use crate::gaps::{Choice, Gap, Missing};
use crate::grammar::statements::Statement;
use crate::words::days::Basis;
use crate::words::meaning::{Kind, Meaning};
use crate::words::signs::Sign;
use crate::words::term::Term;
use crate::words::vocabulary::NOT_THE_FLIGHT;

/// Farther off the route, an airport only shares its name with the alternate, or its code is a slip.
const LONGEST_DETOUR_KM: f64 = 4000.0;

/// `leg` is the one that diverts, if that is known.
pub(crate) fn alternate(statement: &Statement, leg: Option<&Leg>, desk: &Desk) -> Result<Airport, Gap> {
    let from_verb = statement.placed().skip_while(|(_, _, term)| term.kind() != Some(Kind::Diversion));
    let mut places = from_verb.filter_map(|(clause, at, term)| match &term.meaning {
        Meaning::Place(codes) if clause.owns(at) && !clause.leads(at, 1, "from of") => Some(codes),
        _ => None,
    });
    // "Landed in Porto, diverted for fog"
    let mut landings = statement.placed().filter_map(|(clause, at, term)| match &term.meaning {
        Meaning::Place(codes) if clause.owns(at) && clause.leads(at, 2, "landed") => Some(codes),
        _ => None,
    });
    let codes = places.next().or_else(|| landings.next()).map_or(&[][..], Vec::as_slice);
    let known = |code: &str| desk.network.find_airport(code).map(|id| desk.network.airports[id].clone());
    let mut fitting: Vec<Airport> =
        codes.iter().filter_map(|code| known(code).or_else(|| Airport::built_in(code))).collect();
    if let Some(leg) = leg {
        let [origin, destination] = [leg.origin, leg.destination].map(|end| &desk.network.airports[end]);
        let detour =
            |via: &Airport| via.distance_km(origin) + via.distance_km(destination) - origin.distance_km(destination);
        fitting.retain(|airport| detour(airport) < LONGEST_DETOUR_KM);
        if codes.is_empty()
            && statement.any(|term| term.kind().is_some() && (term.word == "air" || term.word.starts_with("turn")))
        {
            fitting.push(origin.clone());
        }
    }
    match &fitting[..] {
        [only] => Ok(only.clone()),
        several => Err(Missing::Alternate
            .ask("to which airport does it divert (give its three-letter code)")
            .offering(several.iter().map(|airport| Choice::plain(&airport.code)))),
    }
}

/// `place` is the leg and its alternate, where both are known.
pub(crate) fn landing(statement: &Statement, place: Option<(&Leg, &Airport)>, desk: &Desk) -> Result<Time, Gap> {
    let is_landing = |(stamp, written): &(Stamp, Written)| {
        let clause = written.clause;
        let is_bare = *stamp != Stamp::Scheduled
            && clause.owns(written.at)
            && clause.says("ground blocks est estimated estimating expected there");
        // "Diverting to OPO 13:10Z"
        let follows_alternate = written.at > 0
            && clause.terms[written.at - 1].is_place()
            && clause.terms[..written.at].iter().any(|term| term.kind().is_some())
            && times(statement).count() == 1;
        let is_back = clause.is_at(0, "back") && clause.says("stand gate") && !clause.any(Term::is_cause);
        // A telex runs its reason into the estimate: "DIV OPO DUE WX BLW MIN ETA 1405Z".
        let is_of_another =
            clause.any(|term| term.is(NOT_THE_FLIGHT) || matches!(term.sign, Some(Sign::Vehicle | Sign::Repair)));
        let ends_reason = clause.is_reason && clause.leads(written.at, 2, "eta") && !is_of_another;
        *stamp == Stamp::Arrival || ends_reason || is_back || is_bare || follows_alternate || clause.terms.len() == 1
    };
    let Some((_, written)) = times(statement).filter(is_landing).last() else {
        return Err(Missing::Landing.ask("at what time does it arrive there"));
    };
    let Some((leg, airport)) = place else { return Ok(desk.now) };
    let mut readings = written.readings(leg.departure, &Basis::EITHER, &airport.zone, desk.now);
    if readings.len() > 1 {
        let has_landed = written.clause.says("landed arrived");
        let sensible: Vec<Time> = readings.iter().copied().filter(|time| (*time <= desk.now) == has_landed).collect();
        readings = if sensible.is_empty() { readings } else { sensible };
    }
    if let [only] = readings[..] { Ok(only) } else { Err(written.which(&readings, desk.now, Missing::Landing)) }
}
