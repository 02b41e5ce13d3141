//! What each time of day in a statement is the time of, and which instants it may be.

use model::disruption::LONGEST_DELAY;
use model::time::{HOUR, Minutes, Time, Zone};
use text::problem::quoted;

use crate::gaps::{Choice, Gap, Missing};
use crate::grammar::clauses::{Clause, day_beside, is_now};
use crate::grammar::statements::Statement;
use crate::words::days::{Basis, TimeOfDay, distinct};
use crate::words::meaning::{Kind, Meaning};
use crate::words::term::Term;
use crate::words::vocabulary::{ARRIVING, NEW};

/// Past this, a time with no date is more likely a slip than the next day's.
const LONGEST_UNDATED: Minutes = 18 * HOUR;
pub(super) const DEPARTING: &str =
    "etd departure departs depart departing departed dep leave leaves leaving takeoff off pushback";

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
    let is_due_in = near.iter().any(|term| match term.plain.as_str() {
        "due at" => near.last().is_some_and(Term::is_place),
        plain => matches!(plain, "due in" | "due to arrive" | "due to land"),
    });
    match () {
        () if lead.iter().any(|term| term.meaning == Meaning::Doors) => Stamp::DoorsClosed,
        () if is_due_in && is_new => Stamp::Other,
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

pub(super) struct Written<'a> {
    pub time: TimeOfDay,
    pub clause: &'a Clause<'a>,
    pub at: usize,
}

impl Written<'_> {
    /// Its readings after `earliest`.
    pub fn readings(&self, earliest: Time, bases: &[Basis], zone: &Zone, now: Time) -> Vec<Time> {
        let day = day_beside(self.clause, self.at).and_then(|at| self.clause.terms[at].day());
        let read = |basis: &Basis| match day {
            Some(day) => self.time.on_day(day, now, *basis, zone),
            None => self.time.around(earliest, *basis, zone),
        };
        let reach = if day.is_some() { LONGEST_DELAY } else { LONGEST_UNDATED };
        distinct(bases.iter().flat_map(read).filter(|time| (1..=reach).contains(&(*time - earliest))))
    }

    pub fn which(&self, readings: &[Time], now: Time, missing: Missing) -> Gap {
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

pub(super) fn times<'a>(statement: &'a Statement) -> impl Iterator<Item = (Stamp, Written<'a>)> {
    statement.placed().filter_map(|(clause, at, term)| match term.meaning {
        Meaning::Time(time) => Some((stamp(clause, at), Written { time, clause, at })),
        _ => None,
    })
}
