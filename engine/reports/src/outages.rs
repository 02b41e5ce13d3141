//! Aircraft, crew members and airports that are out for a period.

use model::cause::Cause;
use model::disruption::{AircraftOut, AirportLimit, CrewOut, Disruption};
use model::network::{AircraftId, AirportId, CrewId, Movements, Role, numbered};
use model::time::{Span, Time, Zone};
use text::problem::{nearest, quoted, suggestion};
use text::scan::among;
use text::words::list;

use crate::days::distinct;
use crate::gaps::{Choice, Gap, Gaps, Missing};
use crate::lengths::movements;
use crate::meaning::{Kind, Meaning};
use crate::statements::Statement;
use crate::term::Term;
use crate::whereabouts::Track;
use crate::{Desk, absences, legs, open_ends, periods};

pub(crate) const PARTS_OF_AN_AIRPORT: &str =
    "runway rwy terminal gate taxiway apron stand lounge partly partially road";

fn no_strangers<'n>(statement: &Statement, missing: Missing, known: impl Iterator<Item = &'n str>) -> Result<(), Gap> {
    statement.terms().find(|term| term.meaning == Meaning::Stranger).map_or(Ok(()), |term| {
        let (known, what): (Vec<&str>, _) = (known.collect(), missing.word().replace('_', " "));
        let ending = term.plain.rsplit(' ').next().unwrap_or_default().to_uppercase();
        let mut near: Vec<&str> = known.iter().copied().filter(|name| name.ends_with(&ending)).collect();
        if near.is_empty() {
            near.extend(nearest(term.written, known.iter().copied()));
        }
        let question = format!("which {what} is meant by {}{}", quoted(term.written), suggestion(term.written, known));
        Err(missing.ask(question).about(term).offering(near.into_iter().map(Choice::plain)))
    })
}

/// With no subject, the period is still asked for.
fn each<T>(
    statement: &Statement,
    subjects: Result<Vec<T>, Gap>,
    outage: impl Fn(T, &mut Gaps) -> Option<Disruption>,
    desk: &Desk,
    gaps: &mut Gaps,
) -> Vec<Disruption> {
    let Some(subjects) = gaps.note(subjects) else {
        gaps.note(periods::of(statement, &Zone::UTC, desk.now));
        return Vec::new();
    };
    subjects.into_iter().filter_map(|subject| outage(subject, gaps)).collect()
}

/// Where the subject is, and its period and next update on that place's clock. `period` is given the clock and the earliest start.
fn locate(
    track: &Track,
    (statement, all): (&Statement, &[Statement]),
    period: impl Fn(&Zone, Time) -> Result<Span, Gap>,
    desk: &Desk,
    gaps: &mut Gaps,
) -> Option<(Option<String>, Span, Option<Time>)> {
    let presumed = track.presumed(desk.now);
    let from = period(desk.zone(presumed), desk.now).map_or(desk.now, |span| span.from);
    let position = track.position(statement, all, from, desk);
    let place = position.as_ref().ok().and_then(|it| desk.network.find_airport(it.airport.as_ref()?));
    let start = position.as_ref().ok().and_then(|it| it.lands).unwrap_or(desk.now);
    let zone = desk.zone(place.unwrap_or(presumed));
    let span = gaps.note(period(zone, start));
    let (airport, span) = (gaps.note(position)?.airport, span?);
    Some((airport, span, gaps.note(open_ends::next_update(statement, span, zone, desk.now))?))
}

pub(crate) fn tails(statement: &Statement, desk: &Desk) -> Result<Vec<AircraftId>, Gap> {
    no_strangers(statement, Missing::Aircraft, desk.network.aircraft.iter().map(|aircraft| aircraft.tail.as_str()))?;
    let named = distinct(
        statement.terms().filter_map(|term| if let Meaning::Tail(tail) = term.meaning { Some(tail) } else { None }),
    );
    if !statement.any(Term::is_flight) {
        return if named.is_empty() {
            Err(Missing::Aircraft.ask("which aircraft is out of service (give its tail)"))
        } else {
            Ok(named)
        };
    }
    let flying = distinct(legs::meant(statement, false, desk)?.iter().map(|leg| leg.tail));
    if named.is_empty() || named == flying {
        return Ok(flying);
    }
    let tails = list(flying.iter().map(|tail| &desk.network.aircraft[*tail].tail), 4);
    Err(Missing::Aircraft
        .ask(format!("which aircraft is out of service (the flight is planned on {tails})"))
        .offering(flying.iter().chain(&named).map(|tail| Choice::plain(&desk.network.aircraft[*tail].tail))))
}

/// A fault that holds a flight or a tail, with no estimate, is its aircraft's outage in other words.
pub(crate) fn is_unestimated_fault(statement: &Statement, cause: Option<Cause>) -> bool {
    let is_named = statement.any(|term| term.is_flight() || matches!(term.meaning, Meaning::Tail(_)));
    let is_aog =
        statement.any(|term| among(&term.word, "aog grounded") || (term.is_cause() && among(&term.word, "gone went")));
    let is_another = statement.any(|term| term.is("inbound incoming previous") || term.word == "mel");
    let is_unestimated = (is_aog || open_ends::is_declared(statement)) && open_ends::is_open(statement);
    is_named && !is_another && is_unestimated && cause.is_some_and(Cause::holds_aircraft)
}

/// A delay with no length says no more than the outage of its aircraft, with no end, in the same report.
pub(crate) fn explains(all: &[Statement], delay: &Statement, desk: &Desk) -> bool {
    let is_it = |other: &Statement| {
        let is_same = || tails(other, desk).is_ok_and(|grounded| tails(delay, desk) == Ok(grounded));
        other.kinds() == [Kind::Grounded] && open_ends::is_open(other) && is_same()
    };
    open_ends::is_open(delay) && all.iter().any(is_it)
}

pub(crate) fn aircraft(
    statement: &Statement,
    all: &[Statement],
    cause: Option<Cause>,
    desk: &Desk,
    gaps: &mut Gaps,
) -> Vec<Disruption> {
    let outage = |id: AircraftId, gaps: &mut Gaps| {
        let aircraft = &desk.network.aircraft[id];
        let track = Track::of_aircraft(id, desk);
        let held = track.held_since(statement, desk);
        let period = |zone: &Zone, start| {
            let span = periods::of(statement, zone, start)?;
            // As under a technical delay, the flight itself is kept on the ground.
            Ok(held.filter(|_| span == Span::new(desk.now, Time::NEVER)).map_or(span, |due| Span::new(due, span.until)))
        };
        let (airport, Span { from, until }, next_update) = locate(&track, (statement, all), period, desk, gaps)?;
        let cause = cause.unwrap_or(Cause::Technical);
        Some(Disruption::AircraftOut(AircraftOut {
            tail: aircraft.tail.clone(),
            from,
            until,
            cause,
            airport,
            next_update,
        }))
    };
    each(statement, tails(statement, desk), outage, desk, gaps)
}

pub(crate) fn members(statement: &Statement, desk: &Desk) -> Result<Vec<CrewId>, Gap> {
    let network = desk.network;
    no_strangers(statement, Missing::Member, network.crew.iter().map(|member| member.id.as_str()))?;
    let named = distinct(
        statement.terms().filter_map(|term| if let Meaning::Crew(id) = term.meaning { Some(id) } else { None }),
    );
    let choice = |id: &CrewId| {
        let member = &network.crew[*id];
        Choice::new(format!("{}, {}", member.id, member.role.word().replace('_', " ")), format!("crew {}", member.id))
    };
    for pair in statement.clauses.iter().flat_map(|clause| clause.terms.windows(2)) {
        if let (Meaning::Role(Some(rank)), Meaning::Crew(id)) = (&pair[0].meaning, &pair[1].meaning)
            && network.crew[*id].role != *rank
            && *rank != Role::Cabin
        {
            let question = format!("which crew member is out (the roster has {})", choice(id).label);
            return Err(Missing::Member.ask(question).about(&pair[1]).offering([choice(id)]));
        }
    }
    if !named.is_empty() {
        return Ok(named);
    }
    let roles = distinct(
        statement.terms().filter_map(|term| if let Meaning::Role(role) = term.meaning { Some(role) } else { None }),
    );
    if roles.is_empty() || !statement.any(|term| term.is_flight() || term.is_place()) {
        return Err(Missing::Member.ask("which crew member is out (give the crew id, or the rank and flight)"));
    }
    let mut found = Vec::new();
    for leg in legs::meant(statement, false, desk)? {
        let operates =
            |sector: &model::network::Sector| !sector.positioning && std::ptr::eq(&network.legs[sector.leg], leg);
        let on_board =
            distinct(network.duties.iter().filter(|duty| duty.sectors.iter().any(operates)).map(|duty| duty.crew));
        for role in &roles {
            let fitting: Vec<CrewId> =
                on_board.iter().copied().filter(|id| role.is_none_or(|role| network.crew[*id].role == role)).collect();
            let [only] = fitting[..] else {
                let ids = if fitting.is_empty() {
                    "nobody of that rank".into()
                } else {
                    list(fitting.iter().map(|id| &network.crew[*id].id), 8)
                };
                return Err(Missing::Member
                    .ask(format!("which crew member of {} is out (the roster has {ids})", leg.flight))
                    .offering(if fitting.is_empty() { &on_board } else { &fitting }.iter().map(choice)));
            };
            found.push(only);
        }
    }
    Ok(distinct(found))
}

/// Whatever keeps a member away, it is the crew that is missing.
pub(crate) fn crew_cause(stated: Option<Cause>) -> Cause {
    stated.filter(|cause| *cause == Cause::OwnStrike).unwrap_or(Cause::Crew)
}

pub(crate) fn crew(
    statement: &Statement,
    all: &[Statement],
    cause: Option<Cause>,
    desk: &Desk,
    gaps: &mut Gaps,
) -> Vec<Disruption> {
    let outage = |id: CrewId, gaps: &mut Gaps| {
        let member = &desk.network.crew[id];
        let track = Track::of_member(id, desk);
        let period = |zone: &Zone, start| absences::period(statement, id, zone, start, desk);
        let (airport, Span { from, until }, next_update) = locate(&track, (statement, all), period, desk, gaps)?;
        Some(Disruption::CrewOut(CrewOut {
            crew_id: member.id.clone(),
            from,
            until,
            cause: crew_cause(cause),
            airport,
            next_update,
        }))
    };
    each(statement, members(statement, desk), outage, desk, gaps)
}

pub(crate) fn airports(statement: &Statement, desk: &Desk) -> Result<Vec<AirportId>, Gap> {
    let mut found = Vec::new();
    let is_subject = |clause: &crate::clauses::Clause| {
        // "Storm: FRA and MUC closed"
        let opens_list = matches!(&clause.terms[..], [.., mark, place] if mark.is(":") && place.is_place());
        !clause.is_reason && (clause.kinds().next().is_some() || !clause.any(Term::is_cause) || opens_list)
    };
    let has_subject = statement.clauses.iter().any(|clause| is_subject(clause) && clause.any(Term::is_place));
    for (_, _, term) in statement.placed().filter(|(clause, ..)| is_subject(clause) || !has_subject) {
        let Meaning::Place(codes) = &term.meaning else { continue };
        let served = numbered(&desk.network.airports).filter(|(_, airport)| codes.contains(&airport.code));
        match served.map(|(id, _)| id).collect::<Vec<AirportId>>()[..] {
            [only] => found.push(only),
            [] => {
                return Err(Missing::Airport
                    .ask(format!("which airport is meant (the network has no {})", quoted(term.written)))
                    .about(term));
            }
            _ => {
                return Err(Missing::Airport
                    .ask(format!("which airport is meant by {} (it fits {})", quoted(term.written), list(codes, 6)))
                    .about(term)
                    .offering(codes.iter().map(Choice::plain)));
            }
        }
    }
    if found.is_empty() {
        Err(Missing::Airport.ask("which airport is meant (give its three-letter code)"))
    } else {
        Ok(distinct(found))
    }
}

/// Departures and arrivals an hour; neither for a closure.
fn rates(statement: &Statement) -> Result<[Option<u16>; 2], Gap> {
    let ask = || {
        Err(Missing::Rate
            .ask("how many departures and how many arrivals an hour does the airport take")
            .offering(["closed", "closed to arrivals", "closed to departures"].map(Choice::plain)))
    };
    let mut rates = [None; 2];
    for term in statement.terms() {
        let Meaning::Rate(rate, which) = term.meaning else { continue };
        let Some(which) = which else { return ask() };
        for (slot, _) in rates.iter_mut().zip(Movements::EACH).filter(|(_, movement)| which.covers(*movement)) {
            if slot.replace(rate).is_some_and(|other| other != rate) {
                return ask();
            }
        }
    }
    for clause in
        statement.clauses.iter().filter(|clause| clause.any(|term| term.meaning == Meaning::Kind(Kind::Airport)))
    {
        let shuts = clause.any(|term| {
            term.meaning == Meaning::Kind(Kind::Airport) && term.word.starts_with(['c', 's']) && term.word != "capped"
        });
        let in_part = clause.says(PARTS_OF_AN_AIRPORT);
        if in_part || (!shuts && rates == [None; 2]) {
            return ask();
        }
        let named = distinct(clause.terms.iter().filter_map(|term| movements(&term.word)));
        if let ([only], true) = (&named[..], shuts) {
            rates[usize::from(*only == Movements::Arrivals)].get_or_insert(0);
        }
    }
    Ok(rates)
}

pub(crate) fn airport(statement: &Statement, cause: Option<Cause>, desk: &Desk, gaps: &mut Gaps) -> Vec<Disruption> {
    if let Some(term) = statement.terms().find(|term| term.is_flight() || term.is_id()) {
        gaps.ask(Missing::Event.ask(format!("what has happened to {}", quoted(term.written))));
    }
    let [departures_per_hour, arrivals_per_hour] = gaps.note(rates(statement)).unwrap_or_default();
    let cause = cause.unwrap_or(Cause::Other);
    let limited = |id: AirportId, gaps: &mut Gaps| {
        let span @ Span { from, until } = gaps.note(periods::of(statement, desk.zone(id), desk.now))?;
        let next_update = gaps.note(open_ends::next_update(statement, span, desk.zone(id), desk.now))?;
        let airport = desk.network.code(id).to_owned();
        Some(Disruption::Airport(AirportLimit {
            airport,
            from,
            until,
            departures_per_hour,
            arrivals_per_hour,
            cause,
            next_update,
        }))
    };
    each(statement, airports(statement, desk), limited, desk, gaps)
}
