//! Where a report puts an aircraft or a crew member. That a leg left on time is only an assumption, which it may beat.

use model::network::{AircraftId, AirportId, CrewId, Leg, LegId, numbered};
use model::standing::standing;
use model::time::{DAY, Minutes, Span, Time};
use text::problem::quoted;

use super::legs;
use crate::Desk;
use crate::gaps::{Choice, Gap, Missing};
use crate::grammar::clauses::Clause;
use crate::grammar::statements::Statement;
use crate::words::days::distinct;
use crate::words::meaning::{Kind, Meaning};
use crate::words::term::Term;

/// This near its arrival, a flight that is said to be on the ground may as well have landed early.
const EARLY_ARRIVAL: Minutes = 20;
/// A flight that is this long overdue with no word of a delay has surely left.
const LONG_GONE: Minutes = 30;
/// A clause with one of these tells where somebody or something else is.
const OTHERS: &str = "spare spares standby sby reserve replacement relief part parts engineer engineers mechanic \
    mechanics pax passenger passengers";

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Spot {
    BeforeDeparture,
    /// Before a duty's first departure.
    BeforeDuty,
    OnTheGround,
    OnArrival,
}

/// Without their articles.
const SPOTS: &[(Spot, &str)] = &[
    (
        Spot::BeforeDeparture,
        "before departure, before dep, prior to departure, before pushback, before push, on pushback, during pushback, \
         before takeoff, before take - off, before take off, before boarding, during boarding, preflight, pre - flight, \
         walkaround, walk - around, taxi out, taxi - out, returned to stand, returned to gate, return to stand, \
         back on stand, rejected takeoff, rejected take - off, at origin, not gone, not leave, not depart",
    ),
    (
        Spot::BeforeDuty,
        "called in, phoned in, rang in, rung in, at home, at hotel, in hotel, no show, before report, at report",
    ),
    (
        Spot::OnTheGround,
        "on stand, at stand, at gate, on gate, on ground, on ramp, on apron, in the hangar, on blocks, in crew room",
    ),
    (
        Spot::OnArrival,
        "on arrival, upon arrival, after arrival, from arrival, on landing, upon landing, after landing, from landing, \
         it lands, it arrives, once landed, at destination, in air, airborne, in flight, inflight, en route, enroute, \
         after this flight, after this sector, after this leg",
    ),
];

pub(crate) fn spots<'a>(clauses: impl Iterator<Item = &'a Clause<'a>>) -> Vec<Spot> {
    let mut found = Vec::new();
    for clause in clauses.filter(|clause| is_of_the_subject(clause)) {
        let word = |term: &Term| match term.meaning {
            Meaning::Not => "not".to_owned(),
            _ => term.plain.clone(),
        };
        let words: Vec<String> = clause.terms.iter().filter(|term| !term.is("the a its his her")).map(word).collect();
        let line = format!(" {} {} ", clause.link, words.join(" "));
        // "Bird strike on landing" may be the landing before.
        let is_past = !clause.any(|term| term.kind().is_some() && !term.plain.is_empty()) && clause.any(Term::is_cause);
        let says = |phrases: &str| phrases.split(", ").any(|phrase| line.contains(&format!(" {phrase} ")));
        let said = SPOTS.iter().filter(|(spot, phrases)| says(phrases) && !(is_past && *spot == Spot::OnArrival));
        found.extend(said.map(|(spot, _)| *spot));
        found.extend(clause.says("not never").then_some(Spot::BeforeDeparture));
        found.extend((clause.link == "after" && clause.terms[0].is_flight()).then_some(Spot::OnArrival));
    }
    distinct(found)
}

fn is_of_the_subject(clause: &Clause) -> bool {
    clause.kinds().next().is_some() || !clause.any(|term| text::scan::among(&term.word, OTHERS))
}

/// The places that say where and not whither, each with whether it is said of the outage itself.
fn places<'a>(statement: &'a Statement) -> Vec<(&'a Term<'a>, &'a [String], bool)> {
    let located = statement.placed().filter(|(clause, at, _)| {
        let is_place = |at: usize| clause.terms.get(at).is_some_and(Term::is_place);
        let is_route = clause.leads(*at, 1, "from to ex for of into - / >")
            || clause.is_at(at + 1, "- / > flight service based base bound crew")
            || (clause.is_at(at + 1, "to") && is_place(at + 2))
            || is_place(at + 1)
            || is_place(at.wrapping_sub(1));
        !is_route && is_of_the_subject(clause)
    });
    let place = |(clause, _, term): (&Clause, usize, &'a Term<'a>)| match &term.meaning {
        Meaning::Place(codes) => {
            Some((term, codes.as_slice(), clause.kinds().next().is_some() || clause.any(Term::is_id)))
        }
        _ => None,
    };
    located.filter_map(place).collect()
}

struct Trip<'n> {
    leg: &'n Leg,
    span: Span,
    /// Its destination, or where a message has sent it.
    ends_at: String,
    /// A movement message says that it left.
    is_heard: bool,
}

/// The legs of one aircraft or crew member, as messages have left them.
pub(crate) struct Track<'n> {
    name: &'n str,
    home: AirportId,
    trips: Vec<Trip<'n>>,
}

#[derive(Default)]
pub(crate) struct Position {
    pub airport: Option<String>,
    /// For an outage that starts on arrival.
    pub lands: Option<Time>,
}

impl<'n> Track<'n> {
    pub fn of_aircraft(id: AircraftId, desk: &Desk<'n>) -> Self {
        let aircraft = &desk.network.aircraft[id];
        let legs = numbered(&desk.network.legs).filter(|(_, leg)| leg.tail == id).map(|(leg, _)| leg);
        Self::new(&aircraft.tail, aircraft.airport, legs, desk)
    }

    pub fn of_member(id: CrewId, desk: &Desk<'n>) -> Self {
        let member = &desk.network.crew[id];
        let sectors = desk.network.duties.iter().filter(|duty| duty.crew == id).flat_map(|duty| &duty.sectors);
        Self::new(&member.id, member.base, sectors.map(|sector| sector.leg), desk)
    }

    fn new(name: &'n str, home: AirportId, legs: impl Iterator<Item = LegId>, desk: &Desk<'n>) -> Self {
        let (network, heard) = (desk.network, standing(desk.network));
        let trip = |id: LegId| {
            let leg = &network.legs[id];
            let reading = heard.iter().find(|it| it.id == id).map(|it| it.reading.clone()).unwrap_or_default();
            let departure = reading.expected.map_or(leg.departure, |expected| expected.max(leg.departure));
            let flown = reading.flown(leg, desk.now);
            let span = flown.unwrap_or(Span::new(departure, departure + leg.block()));
            let is_heard = flown.is_some() || reading.diversion.is_some();
            let (ends_at, until) = reading.diversion.unwrap_or((network.code(leg.destination).to_owned(), span.until));
            (!reading.cancelled).then_some(Trip { leg, span: Span::new(span.from, until), ends_at, is_heard })
        };
        let mut trips: Vec<Trip> = legs.filter_map(trip).collect();
        trips.sort_by_key(|trip| trip.span.from);
        Self { name, home, trips }
    }

    /// Where the last leg to have left by `time` goes.
    pub fn presumed(&self, time: Time) -> AirportId {
        self.trips.iter().rfind(|trip| trip.span.from < time).map_or(self.home, |trip| trip.leg.destination)
    }

    /// When the named flight was due out, if it is overdue and the statement means that it has not left.
    pub fn held_since(&self, statement: &Statement, desk: &Desk) -> Option<Time> {
        let named = statement.any(Term::is_flight).then(|| legs::meant(statement, false, desk).ok())??;
        let trip = self.trips.iter().find(|trip| named.iter().any(|leg| std::ptr::eq(*leg, trip.leg)))?;
        let is_unplaced = spots(statement.clauses.iter()).is_empty() && places(statement).is_empty();
        let is_held = statement.kinds() == [Kind::Delay] || (is_unplaced && desk.now + EARLY_ARRIVAL < trip.span.until);
        (is_held && !trip.is_heard && trip.span.from < desk.now).then_some(trip.leg.departure)
    }

    /// At the start of its outage. `all` are the report's statements.
    pub fn position(&self, statement: &Statement, all: &[Statement], from: Time, desk: &Desk) -> Result<Position, Gap> {
        let network = desk.network;
        let at = |code: &str| Position { airport: Some(code.to_owned()), lands: None };
        let origin = |trip: &Trip| network.code(trip.leg.origin);
        let (gone, to_come) = self.trips.split_at(self.trips.partition_point(|trip| trip.span.from < from));
        let flying = gone.last().filter(|trip| trip.span.from < desk.now && from < trip.span.until);
        let flights = statement.any(Term::is_flight).then(|| legs::meant(statement, false, desk).ok()).flatten();
        let named = self.trips.iter().find(|trip| flights.iter().flatten().any(|leg| std::ptr::eq(*leg, trip.leg)));
        let is_told = |kinds: &[Kind]| {
            let mut told = all.iter().filter(|other| kinds.iter().any(|kind| other.kinds() == [*kind]));
            told.any(|other| {
                let is_it = |leg: &&Leg| gone.last().is_some_and(|trip| std::ptr::eq(*leg, trip.leg));
                let is_en_route = other.kinds() == [Kind::Delay] && other.any(|term| term.is("eta arrives arriving"));
                !is_en_route && legs::meant(other, true, desk).is_ok_and(|legs| legs.iter().any(is_it))
            })
        };
        if is_told(&[Kind::Diversion]) {
            return Ok(Position::default());
        }

        let presumed = gone.last().map_or(network.code(self.home), |trip| trip.ends_at.as_str());
        let assumed = gone.iter().rev().take_while(|trip| !trip.is_heard && from - trip.span.from < DAY);
        let possible: Vec<&str> = assumed.chain(to_come.first()).map(origin).chain([presumed]).collect();
        let spots = spots(statement.clauses.iter());
        if let Some(trip) = named.or(flying).filter(|_| spots == [Spot::OnArrival]) {
            let lands = Some(trip.span.until).filter(|lands| *lands > from);
            let is_there = |(_, codes, _): &(&Term, &[String], bool)| codes.contains(&trip.ends_at);
            if places(statement).iter().all(is_there) && (lands.is_some() || possible.contains(&trip.ends_at.as_str()))
            {
                return Ok(Position { lands, ..at(&trip.ends_at) });
            }
        }
        let mut stated = Vec::new();
        for (term, codes, is_of_outage) in places(statement) {
            match codes.iter().find(|code| possible.contains(&code.as_str())) {
                Some(code) => stated.push(code.as_str()),
                None if is_of_outage => {
                    let how = if flying.is_some() { "on its way to" } else { "at" };
                    let (name, place) = (self.name, quoted(term.written));
                    return Err(Missing::Position
                        .ask(format!("where is {name} (the report says {place}, and we have it {how} {presumed})"))
                        .offering(distinct(possible).into_iter().map(|code| Choice::plain(format!("at {code}")))));
                }
                None => {}
            }
        }
        if let [only] = distinct(stated)[..] {
            return Ok(at(only));
        }

        let has = |spot: Spot| spots.contains(&spot) && !spots.contains(&Spot::OnArrival);
        let can_be_there = |trip: &&Trip| !trip.is_heard && possible.contains(&origin(trip));
        let is_waiting = |trip: &&Trip| {
            let is_first =
                !gone.iter().any(|it| it.span.from < trip.span.from && trip.span.from - it.span.until < DAY / 3);
            has(Spot::BeforeDeparture)
                || (has(Spot::OnTheGround) && from + EARLY_ARRIVAL < trip.span.until)
                || (has(Spot::BeforeDuty) && is_first && from < trip.span.until)
        };
        if let Some(trip) = named.or(flying).filter(can_be_there).filter(is_waiting) {
            return Ok(at(origin(trip)));
        }
        match flying.filter(|trip| !trip.is_heard) {
            Some(trip) if is_told(&[Kind::Delay, Kind::Cancellation]) => Ok(at(origin(trip))),
            Some(trip) if desk.now - trip.span.from > LONG_GONE && named.is_none() => {
                Ok(Position::default())
            }
            Some(trip) if named.is_none_or(|named| named.span.from < desk.now) => Err(Missing::Position.ask(format!(
                "is {} still at {}, or out on arrival at {} (by the schedule {} left at {}, and no message confirms it)",
                self.name,
                origin(trip),
                trip.ends_at,
                network.name_of(trip.leg),
                trip.span.from.brief(desk.now)
            )).offering([
                Choice::new(format!("Still at {}", origin(trip)), format!("at {}", origin(trip))),
                Choice::new(format!("Out on arrival at {}", trip.ends_at), "on arrival"),
            ])),
            _ => Ok(Position::default()),
        }
    }
}
