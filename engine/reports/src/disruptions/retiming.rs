//! How late a leg is, from a length, a new departure or an arrival estimate; and where a diverted one lands.

use model::disruption::LONGEST_DELAY;
use model::network::{Airport, Leg};
use model::time::{HOUR, Length, Minutes, Time, Zone};
use text::problem::quoted;
use text::words::list;

use super::slots;
use crate::Desk;
use crate::gaps::{Choice, Gap, Missing};
use crate::grammar::clauses::{Clause, day_beside, gives_a_slot, is_now};
use crate::grammar::statements::Statement;
use crate::words::days::{Basis, TimeOfDay, distinct};
use crate::words::meaning::{Kind, Meaning};
use crate::words::signs::Sign;
use crate::words::term::Term;
use crate::words::vocabulary::{ARRIVING, NEW, NOT_THE_FLIGHT};

/// Past this, a time with no date is more likely a slip than the next day's.
const LONGEST_UNDATED: Minutes = 18 * HOUR;
/// Farther off the route, an airport only shares its name with the alternate, or its code is a slip.
const LONGEST_DETOUR_KM: f64 = 4000.0;
const DEPARTING: &str = "etd departure departs depart departing departed dep leave leaves leaving takeoff off pushback";

/// What a time of day is the time of.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Stamp {
    Scheduled,
    Departure,
    Arrival,
    DoorsClosed,
    Other,
}

fn is_arrival(lead: &[Term]) -> bool {
    lead.iter().any(|term| term.is(ARRIVING))
}

pub(crate) fn stamp(clause: &Clause, at: usize) -> Stamp {
    let start = clause.terms[..at].iter().rposition(|term| term.is_time()).map_or(0, |time| time + 1);
    let lead = &clause.terms[start..at];
    let near = &lead[lead.iter().rposition(|term| term.kind().is_some()).unwrap_or(0)..];
    let says = |list: &str| near.iter().any(|term| term.is(list));
    let is_new = says(NEW) || is_now(clause, at);
    let after_kind = clause.terms[..at].iter().any(|term| term.kind().is_some());
    let names_leg = clause.any(Term::is_flight) || clause.any(Term::is_place) || clause.link == "(";
    let was_planned = says("std scheduled originally original planned instead was due") && !is_new;
    match () {
        () if lead.iter().any(|term| term.meaning == Meaning::Doors) => Stamp::DoorsClosed,
        () if clause.leads(at, 2, "instead") && start > 0 && is_arrival(&clause.terms[..start]) => Stamp::Other,
        () if clause.leads(at, 1, "the our") => Stamp::Scheduled,
        () if !clause.owns(at) || says("sta") || (says("next") && !says("etd")) || clause.leads(at, 2, "since as") => {
            Stamp::Other
        }
        () if says(ARRIVING) && !says(DEPARTING) => {
            if was_planned {
                Stamp::Other
            } else {
                Stamp::Arrival
            }
        }
        () if was_planned || clause.leads(at, 1, "from") => Stamp::Scheduled,
        () if !after_kind && !is_new && names_leg && (clause.any(Term::is_flight) || !says(DEPARTING)) => {
            let is_dateline = clause.terms[at..].iter().any(Term::is_flight) && at <= 2;
            if is_dateline { Stamp::Other } else { Stamp::Scheduled }
        }
        () if is_new || says(DEPARTING) || says("until till til untill to for >") => Stamp::Departure,
        () if near.len() == 1 && near[0].kind() == Some(Kind::Delay) && near[0].word != "late" => Stamp::Departure,
        () => Stamp::Other,
    }
}

struct Written<'a> {
    time: TimeOfDay,
    clause: &'a Clause<'a>,
    at: usize,
}

impl Written<'_> {
    /// Its readings after `earliest`.
    fn readings(&self, earliest: Time, bases: &[Basis], zone: &Zone, now: Time) -> Vec<Time> {
        let day = day_beside(self.clause, self.at).and_then(|at| self.clause.terms[at].day());
        let read = |basis: &Basis| match day {
            Some(day) => self.time.on_day(day, now, *basis, zone),
            None => self.time.around(earliest, *basis, zone),
        };
        let reach = if day.is_some() { LONGEST_DELAY } else { LONGEST_UNDATED };
        distinct(bases.iter().flat_map(read).filter(|time| (1..=reach).contains(&(*time - earliest))))
    }

    fn which(&self, readings: &[Time], now: Time, missing: Missing) -> Gap {
        let written = quoted(self.clause.terms[self.at].written);
        if readings.is_empty() {
            return missing.ask(format!(
                "which date and time are meant by {written} (it is past, or not after the scheduled time)"
            ));
        }
        let options: Vec<String> = readings.iter().map(|time| time.brief(now)).collect();
        missing
            .ask(format!("is {written} local time or UTC ({})", options.join(" or ")))
            .offering(options.into_iter().map(Choice::plain))
    }
}

fn times<'a>(statement: &'a Statement) -> impl Iterator<Item = (Stamp, Written<'a>)> {
    statement.placed().filter_map(|(clause, at, term)| match term.meaning {
        Meaning::Time(time) => Some((stamp(clause, at), Written { time, clause, at })),
        _ => None,
    })
}

/// A number that neither counts nor labels anything: the 3 of "delayed 3".
pub(crate) fn is_bare_number(clause: &Clause, at: usize) -> bool {
    let counts = clause.terms.get(at + 1).is_some_and(|next| {
        next.is_cause()
            || (next.meaning == Meaning::Word
                && next.word.starts_with(char::is_alphabetic)
                && (!next.is("or to at on today") || clause.is_at(at + 2, "board")))
    });
    clause.terms[at].meaning == Meaning::Number
        && !counts
        && clause.owns(at)
        && !(at > 0 && clause.terms[at - 1].is_cause())
        && !(clause.terms[at].glued && clause.leads(at, 1, "a"))
}

/// "Another 30 minutes" is not the whole of it.
pub(crate) fn adds_to_a_delay(clause: &Clause, at: usize) -> bool {
    clause.leads(at, 2, "another additional extra reduced shortened cut")
        || clause.leads(at, 3, "further")
        || clause.terms[at].written.contains("more")
        || clause.is_at(at + 1, "more")
}

/// The delay as a length, where the statement gives one.
pub(crate) fn stated_length(statement: &Statement) -> Result<Option<Minutes>, Gap> {
    let (mut own, mut all) = (Vec::<Minutes>::new(), Vec::new());
    for (clause, at, term) in statement.placed().filter(|(clause, at, _)| !clause.is_relative(*at) && !clause.is_aside)
    {
        let mut after = clause.terms[at + 1..].iter().filter(|term| !term.is_cause() && !term.is("-"));
        let is_own = clause.owns(at) || after.next().is_some_and(|next| next.kind() == Some(Kind::Delay));
        let adds = adds_to_a_delay(clause, at);
        match term.meaning {
            Meaning::Length(minutes) if !is_own && is_a_share(clause, at) && own.iter().any(|own| minutes < *own) => {}
            Meaning::Length(minutes) if !is_own => all.push(minutes),
            Meaning::Length(minutes) if !adds && (1..=LONGEST_DELAY).contains(&minutes) => own.push(minutes),
            Meaning::Number if !is_bare_number(clause, at) => {}
            Meaning::Length(_) | Meaning::Vague | Meaning::Number | Meaning::RestOfDay | Meaning::NoEnd if is_own => {
                return Err(Missing::Delay.ask(format!(
                    "how long is the whole delay ({} gives no single length, in hours or minutes, from 1 minute to a week)",
                    clause.quote()
                )));
            }
            _ => {}
        }
    }
    match (own.first(), distinct(own.iter().chain(&all).copied()).as_slice()) {
        (None, _) if has_new_time(statement) || statement.clauses.iter().any(gives_a_slot) => Ok(None),
        (None, _) => Err(Missing::Delay.ask("how long is the delay (a length, or the new departure time)")),
        (Some(_), [only]) => Ok(Some(*only)),
        (Some(_), several) => Err(Missing::Delay
            .ask(format!("how long is the delay (the report gives {})", list(several.iter().copied().map(Length), 4)))
            .offering(lengths(several))),
    }
}

fn lengths(all: &[Minutes]) -> Vec<Choice> {
    all.iter().map(|minutes| Choice::new(Length(*minutes).to_string(), format!("{minutes} minutes"))).collect()
}

/// In "delayed 45 min, bags 20 min" the shorter is only a part of the delay.
fn is_a_share(clause: &Clause, at: usize) -> bool {
    let is_of_a_thing = clause.terms[..at].iter().any(|term| term.sign.is_some() && term.kind().is_none());
    is_of_a_thing
        && !adds_to_a_delay(clause, at)
        && !clause.says("plus + then top actually now")
        && !matches!(clause.link.as_str(), "and" | "&" | "+")
}

fn has_new_time(statement: &Statement) -> bool {
    times(statement).any(|(stamp, _)| matches!(stamp, Stamp::Departure | Stamp::Arrival))
}

pub(crate) fn delay(statement: &Statement, length: Option<Minutes>, leg: &Leg, desk: &Desk) -> Result<Minutes, Gap> {
    let is_stated = length.is_some() || has_new_time(statement);
    let stated = is_stated.then(|| agreed(statement, length, leg, desk)).transpose()?;
    slots::delay(statement, stated, leg, desk)?.or(stated).ok_or_else(|| Missing::Delay.ask("how long is the delay"))
}

/// The one delay on which the length and every new time agree.
fn agreed(statement: &Statement, length: Option<Minutes>, leg: &Leg, desk: &Desk) -> Result<Minutes, Gap> {
    let origin = desk.zone(leg.origin);
    // "From 11:45 to 14:45": the scheduled time shows which clock the writer reads.
    let shows = |basis: &Basis| {
        let mut scheduled = times(statement).filter(|(stamp, _)| *stamp == Stamp::Scheduled);
        scheduled.all(|(_, written)| written.time.around(leg.departure, *basis, origin).contains(&leg.published()))
    };
    let bases: Vec<Basis> = Basis::EITHER.into_iter().filter(shows).collect();
    let mut possible = length.map(|length| vec![length]);
    let mut question = Missing::Delay.ask("how long is the delay");
    // Block times stretch and shrink, so an arrival estimate counts only where nothing else is given.
    let departs = times(statement).any(|(stamp, _)| stamp == Stamp::Departure);
    for (stamp, written) in times(statement) {
        let (scheduled, zone) = match stamp {
            Stamp::Departure => (leg.published(), origin),
            Stamp::Arrival if !departs => (leg.arrival - leg.retimed, desk.zone(leg.destination)),
            _ => continue,
        };
        let mut readings = written.readings(scheduled, &bases, zone, desk.now);
        readings.retain(|time| *time >= desk.now || written.clause.says("departed arrived landed"));
        // "ZZ412 estimating 14:10Z", of a flight that should be in the air.
        let is_told = statement.any(|term| term.kind().is_some() || term.is(DEPARTING));
        let may_land = leg.departure < desk.now && readings.iter().any(|time| *time > leg.arrival);
        if stamp == Stamp::Departure && may_land && !is_told {
            let time = written.clause.terms[written.at].written;
            return Err(Missing::Delay
                .ask(format!("is {} the new departure or the new arrival", quoted(time)))
                .offering(readings.iter().flat_map(|time| {
                    ["ETD", "ETA"].map(|name| Choice::plain(format!("{name} {}", time.brief(desk.now))))
                })));
        }
        question = written.which(&readings, desk.now, Missing::Delay);
        if stamp == Stamp::Arrival {
            question.choices.iter_mut().for_each(|choice| choice.answer.insert_str(0, "ETA "));
        }
        let delays: Vec<Minutes> = readings.iter().map(|time| *time - scheduled).collect();
        let known = possible.unwrap_or_else(|| delays.clone());
        let agreed: Vec<Minutes> = known.iter().copied().filter(|known| delays.contains(known)).collect();
        if agreed.is_empty() && !delays.is_empty() {
            let all: Vec<Minutes> = known.into_iter().chain(delays).collect();
            let figures = list(all.iter().copied().map(Length), 4);
            return Err(Missing::Delay
                .ask(format!("how long is the delay of {} (the report's figures give {figures})", leg.flight))
                .offering(lengths(&all)));
        }
        if agreed.is_empty() {
            return Err(question);
        }
        possible = Some(agreed);
    }
    if let Some([only]) = possible.as_deref() { Ok(*only) } else { Err(question) }
}

pub(crate) fn doors_closed(statement: &Statement, leg: &Leg, desk: &Desk) -> Result<Option<Time>, Gap> {
    let Some((_, written)) = times(statement).find(|(stamp, _)| *stamp == Stamp::DoorsClosed) else { return Ok(None) };
    let mut readings = written.readings(desk.now - 12 * HOUR, &Basis::EITHER, desk.zone(leg.origin), desk.now);
    readings.retain(|time| *time <= desk.now);
    if let [only] = readings[..] {
        Ok(Some(only))
    } else {
        Err(written.which(&readings, desk.now, Missing::Delay).offering(["local", "UTC"].map(Choice::plain)))
    }
}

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
