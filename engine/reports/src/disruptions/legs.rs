//! Finds the legs that a statement means, and checks what it says of them against the schedule.

use model::network::{AircraftId, Leg};
use model::time::{HOUR, Minutes};
use text::problem::quoted;
use text::words::list;

use super::stamps::{Stamp, stamp};
use crate::Desk;
use crate::gaps::{Choice, Gap, Missing};
use crate::grammar::clauses::{Clause, day_beside};
use crate::grammar::statements::Statement;
use crate::names::flight_parts;
use crate::words::days::{Basis, Day, TimeOfDay, distinct};
use crate::words::meaning::{Kind, Meaning};
use crate::words::term::Term;

/// A leg due longer ago than this has presumably left.
const RECENTLY_DUE: Minutes = 3 * HOUR;
/// A leg this close belongs to the operating day, even past midnight.
const SOON: Minutes = 6 * HOUR;

#[derive(Default)]
struct Description<'a> {
    origins: Vec<&'a [String]>,
    destinations: Vec<&'a [String]>,
    either_end: Vec<&'a [String]>,
    days: Vec<Day>,
    departures: Vec<TimeOfDay>,
    tails: Vec<AircraftId>,
}

impl<'a> Description<'a> {
    fn add(&mut self, clause: &'a Clause, of_flight: bool) {
        let diverts = clause.terms.iter().position(|term| term.kind() == Some(Kind::Diversion));
        let is_head = clause.any(|term| term.is_flight() || term.kind().is_some());
        let place_at = |at: usize| clause.terms.get(at).is_some_and(Term::is_place);
        for (at, term) in clause.terms.iter().enumerate() {
            let is_own = clause.owns(at)
                || (is_head && !clause.terms[..at].iter().any(|term| term.is_cause() || term.kind().is_some()));
            match &term.meaning {
                Meaning::Tail(tail) if of_flight && !clause.says("swap swapped spare replacement") => {
                    self.tails.push(*tail)
                }
                _ if !is_own || clause.is_reason => {}
                Meaning::Place(_)
                    if diverts.is_some_and(|diverts| diverts < at) || clause.says("landed landing eta") => {}
                Meaning::Place(codes) => {
                    let opens_pair = place_at(at + 1)
                        || (clause.is_at(at + 1, "- / > to") && (place_at(at + 2) || clause.is_at(at + 2, ">")));
                    let closes_pair = place_at(at.wrapping_sub(1))
                        || (clause.leads(at, 1, "- / >") && (place_at(at.wrapping_sub(2)) || clause.leads(at, 1, ">")));
                    let same =
                        |other: usize| clause.terms.get(other).is_some_and(|other| other.meaning == term.meaning);
                    match () {
                        () if same(at + 1) || same(at.wrapping_sub(1)) => self.either_end.push(codes),
                        () if closes_pair
                            || clause.leads(at, 1, "to for into")
                            || clause.is_at(past_hyphen(clause, at), "bound") =>
                        {
                            self.destinations.push(codes)
                        }
                        () if opens_pair || clause.leads(at, 1, "from ex of / departing leaving departs") => {
                            self.origins.push(codes)
                        }
                        () => self.either_end.push(codes),
                    }
                }
                Meaning::Day(day) => {
                    let times = (0..clause.terms.len()).filter(|time| clause.terms[*time].is_time());
                    let mut new_times = times.filter(|time| !of_flight || stamp(clause, *time) != Stamp::Scheduled);
                    let of_new_time = new_times.any(|time| {
                        day_beside(clause, time) == Some(at)
                            && (time < at
                                || clause.leads(at, 2, "until till to etd eta departs departing from")
                                || clause.leads(time, 1, "at"))
                    });
                    if !of_new_time && !clause.leads(at, 1, "until till to") {
                        self.days.push(*day);
                    }
                }
                Meaning::Time(time) if of_flight && stamp(clause, at) == Stamp::Scheduled => {
                    self.departures.push(*time)
                }
                _ => {}
            }
        }
    }

    fn fits(&self, leg: &Leg, desk: &Desk) -> bool {
        let (network, zone) = (desk.network, desk.zone(leg.origin));
        let is_in = |codes: &[String], airport| codes.iter().any(|code| code == network.code(airport));
        let on_day = |day: &Day| {
            let small_hours = zone.clock(leg.departure).0 < 5 * HOUR;
            match day {
                Day::Tonight if small_hours => (-RECENTLY_DUE..20 * HOUR).contains(&(leg.departure - desk.now)),
                _ => day.dates(zone.date(desk.now)).contains(&leg.date),
            }
        };
        let departs = |time: &TimeOfDay| {
            Basis::EITHER.iter().any(|basis| time.around(leg.departure, *basis, zone).contains(&leg.departure))
        };
        self.origins.iter().all(|codes| is_in(codes, leg.origin))
            && self.destinations.iter().all(|codes| is_in(codes, leg.destination))
            && self.either_end.iter().all(|codes| is_in(codes, leg.origin) || is_in(codes, leg.destination))
            && self.tails.iter().all(|tail| *tail == leg.tail)
            && self.days.iter().all(on_day)
            && self.departures.iter().all(departs)
    }

    fn is_empty(&self) -> bool {
        self.origins.len() + self.destinations.len() + self.either_end.len() + self.departures.len() + self.tails.len()
            == 0
    }
}

fn past_hyphen(clause: &Clause, at: usize) -> usize {
    at + 1 + usize::from(clause.is_at(at + 1, "-"))
}

/// The nearest to now first.
fn candidates(legs: &[&Leg], desk: &Desk) -> Vec<Choice> {
    let mut legs = legs.to_vec();
    legs.sort_by_key(|leg| (leg.departure < desk.now - 12 * HOUR, (leg.departure - desk.now).abs()));
    let network = desk.network;
    let shown = |leg: &Leg| {
        let tail = &network.aircraft[leg.tail].tail;
        format!("{} to {} at {} on {tail}", network.name_of(leg), network.code(leg.destination), leg.departure.clock())
    };
    legs.into_iter().map(|leg| Choice::new(shown(leg), network.name_of(leg))).collect()
}

fn choose<'n>(
    name: &str,
    legs: &[&'n Leg],
    description: &Description,
    airborne: bool,
    desk: &Desk,
) -> Result<&'n Leg, Gap> {
    let ask = |why: &str, legs: &[&Leg]| {
        let choices = candidates(legs, desk);
        let listed = list(choices.iter().map(|choice| &choice.label), 4);
        Err(Missing::Flight.ask(format!("which leg is meant by {name} ({why} {listed})")).offering(choices))
    };
    let fitting: Vec<&Leg> = legs.iter().copied().filter(|leg| description.fits(leg, desk)).collect();
    if fitting.is_empty() {
        return ask("the route, date, time or tail fits none; the schedule has", legs);
    }
    let is_live = |leg: &&Leg| desk.now - if airborne { leg.arrival } else { leg.departure } <= RECENTLY_DUE;
    let is_today = |leg: &&Leg| leg.date == desk.zone(leg.origin).date(desk.now) || leg.departure - desk.now <= SOON;
    let mut meant: Vec<&Leg> = fitting.iter().copied().filter(is_live).collect();
    if description.days.is_empty() {
        meant.retain(|leg| is_today(leg) || fitting.len() == 1);
    } else if fitting.len() == 1 || distinct(fitting.iter().map(|leg| leg.date)).len() > 1 {
        meant =
            fitting.iter().copied().filter(|leg| fitting.len() > 1 || desk.now - leg.arrival <= 12 * HOUR).collect();
    }
    if airborne && meant.iter().any(|leg| leg.departure <= desk.now && desk.now <= leg.arrival) {
        meant.retain(|leg| leg.departure <= desk.now && desk.now <= leg.arrival);
    }
    match meant[..] {
        [only] => Ok(only),
        [] => ask("none is due now; give the date of one of", &fitting),
        _ => ask("it fits", &meant),
    }
}

fn unknown(term: &Term, wanted: &str, desk: &Desk) -> Gap {
    let flights = distinct(desk.network.legs.iter().map(|leg| leg.flight.as_str()));
    let number = |flight: &str| flight_parts(flight, &desk.network.airline.code).1.parse::<i64>().unwrap_or(0);
    let nearest = flights
        .into_iter()
        .min_by_key(|flight| (strsim::damerau_levenshtein(flight, wanted), number(flight).abs_diff(number(wanted))));
    let hint = nearest.map_or_else(String::new, |flight| format!("; the nearest is {flight}"));
    let gap = Missing::Flight
        .ask(format!("which flight is meant by {} (it is not in the schedule{hint})", quoted(term.written)));
    gap.about(term).offering(nearest.map(Choice::plain))
}

/// `of_flight` is false where the flight only points at its aircraft or crew.
pub(crate) fn meant<'n>(statement: &Statement, of_flight: bool, desk: &Desk<'n>) -> Result<Vec<&'n Leg>, Gap> {
    let network = desk.network;
    let airborne = !of_flight
        || statement.any(|term| term.kind() == Some(Kind::Diversion) || term.is("eta arr arrive arrives arriving"));
    let mut legs: Vec<&Leg> = Vec::new();
    for (home, _, term) in statement.placed() {
        let Meaning::Flight { airline, number } = &term.meaning else { continue };
        let is_named = |leg: &&Leg| {
            let (code, own) = flight_parts(&leg.flight, &network.airline.code);
            own == number && (airline.is_empty() || code == airline)
        };
        let named: Vec<&Leg> = network.legs.iter().filter(is_named).collect();
        if named.is_empty() {
            let code = if airline.is_empty() { &network.airline.code } else { airline };
            return Err(unknown(term, &format!("{code}{number}"), desk));
        }
        let (mut description, mut shared_days) = (Description::default(), Vec::new());
        for clause in &statement.clauses {
            if std::ptr::eq(clause, home)
                || !clause.any(Term::is_flight)
                || clause.any(|other| other.meaning == term.meaning)
            {
                description.add(clause, of_flight);
            } else {
                let mut other = Description::default();
                other.add(clause, of_flight);
                shared_days.append(&mut other.days);
            }
        }
        if description.days.is_empty() {
            description.days = shared_days;
        }
        legs.push(choose(&quoted(term.written), &named, &description, airborne, desk).map_err(|gap| gap.about(term))?);
    }
    if legs.is_empty() {
        let mut description = Description::default();
        statement.clauses.iter().for_each(|clause| description.add(clause, of_flight));
        if description.is_empty() || statement.any(|term| term.is("all flights every")) {
            return Err(Missing::Flight.ask("which flight is meant (give each flight's number)"));
        }
        let head = statement
            .clauses
            .iter()
            .find(|clause| clause.any(|term| term.is_place() || term.is_time() || term.is_id()));
        let all: Vec<&Leg> = network.legs.iter().collect();
        legs.push(choose(&head.map(Clause::quote).unwrap_or_default(), &all, &description, airborne, desk)?);
    }
    legs.dedup_by(|one, other| std::ptr::eq(*one, *other));
    Ok(legs)
}
