//! Which kind of disruption a statement tells of.

use model::cause::Cause;
use model::disruption::Disruption;

use super::{aircraft, airports, better_news, crew, flights, legs};
use crate::causes::things::Scene;
use crate::checks::unread;
use crate::gaps::{Choice, Gap, Gaps, Missing};
use crate::grammar::statements::Statement;
use crate::words::meaning::{Kind, Meaning};
use crate::words::signs::Sign;
use crate::words::term::Term;
use crate::{Desk, causes};

pub(crate) fn disruptions(statement: &Statement, all: &[Statement], desk: &Desk, gaps: &mut Gaps) -> Vec<Disruption> {
    let cause = causes::of(statement, all);
    let known = cause.clone().unwrap_or_default();
    // In "the captain reports the aircraft AOG" and "captain's seat u/s" nothing is wrong with the captain.
    let of_crew = statement.clauses.iter().any(|clause| {
        let scene = Scene::of(clause);
        let is_head = clause.kinds().next().is_some()
            || clause.any(|term| matches!(term.meaning, Meaning::Crew(_)))
            || (statement.kinds() == [Kind::Unavailable] && !clause.is_reason);
        is_head && scene.has(&[Sign::Crew]) && !scene.has(&[Sign::Aircraft, Sign::Part])
    });
    let has_tail = statement.any(|term| matches!(term.meaning, Meaning::Tail(_)));
    // Nor with the aircraft in "ZZ412, ILS u/s".
    let of_aircraft =
        has_tail || !matches!(known, Some(Cause::Airport | Cause::Atc | Cause::Crew | Cause::Medical | Cause::Other));
    let of_passenger = known == Some(Cause::Medical) && statement.any(|term| term.sign == Some(Sign::Passenger));
    let crew = |gaps: &mut Gaps| {
        let besides = statement.clauses.iter().filter(|clause| !clause.is_reason && clause.kinds().next().is_none());
        if causes::stated(besides).is_ok_and(|cause| cause.is_some_and(Cause::holds_aircraft)) {
            gaps.ask(
                Missing::Event.ask("is an aircraft out of service too, and until when (the report names a fault)"),
            );
        }
        crew::disruptions(statement, all, known, desk, gaps)
    };
    let found = match statement.kinds()[..] {
        [Kind::Better(subject)] => return better_news::disruptions(statement, subject, desk, gaps),
        [Kind::Delay] if aircraft::explains(all, statement, desk) => Vec::new(),
        [] | [Kind::Delay] if aircraft::is_unestimated_fault(statement, known) => {
            aircraft::disruptions(statement, all, known, desk, gaps)
        }
        [first, ..] if first.is_of_a_flight() => {
            flights::disruptions(statement, known.unwrap_or(Cause::Other), desk, gaps)
        }
        [Kind::Sick] | [Kind::Sick, Kind::Unavailable] if !has_tail && !of_passenger => {
            return crew(gaps);
        }
        [Kind::Grounded | Kind::Unavailable] if of_crew && !has_tail => {
            return crew(gaps);
        }
        [Kind::Grounded] | [Kind::Grounded, Kind::Unavailable] if of_aircraft => {
            aircraft::disruptions(statement, all, known, desk, gaps)
        }
        [Kind::Unavailable] if !of_crew && of_aircraft => aircraft::disruptions(statement, all, known, desk, gaps),
        [Kind::Airport] => airports::disruptions(statement, known, desk, gaps),
        _ if statement.any(Term::is_flight) => {
            gaps.note(legs::meant(statement, true, desk));
            let gap = Missing::Event.ask("is it delayed, cancelled or diverted, and if delayed, by how long");
            gaps.ask(gap.offering(["delayed", "cancelled", "diverted"].map(Choice::plain)));
            Vec::new()
        }
        _ => {
            gaps.ask(what_happened(statement));
            Vec::new()
        }
    };
    if let Some(clause) =
        unread::reason(statement).filter(|_| cause == Ok(None) && found.iter().any(|it| it.cause() == Cause::Other))
    {
        let causes =
            [Cause::Technical, Cause::Crew, Cause::Weather, Cause::Atc, Cause::Airport, Cause::Security, Cause::Other];
        gaps.ask(
            Missing::Cause
                .ask(format!("which cause is meant by {}", clause.quote()))
                .offering(causes.map(Choice::of_cause)),
        );
    }
    gaps.note(cause);
    found
}

/// The question for a statement with no verb that fits.
fn what_happened(statement: &Statement) -> Gap {
    let (question, verbs): (&str, &[&str]) = match () {
        () if statement.any(|term| matches!(term.meaning, Meaning::Tail(_))) => {
            ("is the aircraft out of service, and until when", &["out of service"])
        }
        () if statement.any(|term| matches!(term.meaning, Meaning::Crew(_))) => {
            ("is the crew member unavailable, and until when", &["unavailable"])
        }
        () if statement.any(Term::is_place) => (
            "is the airport closed or limited to an hourly rate, and until when, or which flight is disrupted",
            &["closed", "closed to arrivals", "closed to departures"],
        ),
        () => ("which flight, aircraft, crew member or airport is disrupted, how, and for how long", &[]),
    };
    Missing::Event.ask(question).offering(verbs.iter().copied().map(Choice::plain))
}
