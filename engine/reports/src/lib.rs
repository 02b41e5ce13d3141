//! Reads a report in plain words, with no model. A wrong reading is worse than a question, so it never guesses.
//!
//! Text becomes terms, terms become clauses, and clauses gather into statements of one disruption each.
//!
//! It reads against the network alone, asks where it would have to guess, and knows no rule, plan or model.

mod absences;
mod better_news;
mod better_words;
mod blame;
mod calendar;
#[cfg(test)]
mod cause_tests;
mod causes;
mod clauses;
mod days;
mod doubts;
mod flights;
mod hearing;
mod interpretation;
mod leftovers;
mod legs;
mod lengths;
mod meaning;
mod mentions;
mod names;
#[cfg(test)]
mod news_tests;
mod open_ends;
#[cfg(test)]
mod outage_tests;
mod outages;
mod periods;
mod pieces;
mod restated;
#[cfg(test)]
mod restated_tests;
mod retiming;
mod signs;
mod slot_words;
mod slots;
mod statements;
mod term;
mod terms;
#[cfg(test)]
mod tests;
mod things;
mod unknowns;
mod vocabulary;
mod whereabouts;

use model::cause::Cause;
use model::config::Config;
use model::disruption::{Cancellation, Delay, Disruption, Diversion};
use model::network::{AirportId, Network};
use model::time::{Time, Zone};
use text::problem::quoted;
use text::words::list;

pub use self::interpretation::ReportInterpretation;
use self::meaning::{Kind, Meaning};
pub use self::restated::{Restatement, closer_question};
use self::signs::Sign;
pub use self::signs::equipment;
use self::statements::Statement;
use self::term::Term;
use self::things::Scene;

/// What a report is checked against.
struct Desk<'a> {
    network: &'a Network,
    now: Time,
}

impl Desk<'_> {
    fn zone(&self, airport: AirportId) -> &Zone {
        &self.network.airports[airport].zone
    }

    fn config(&self) -> Result<Config, String> {
        let Network { airline, own_rules, own_prices, .. } = self.network;
        Config::new(&airline.currency, own_rules.as_deref(), own_prices.as_deref())
            .map_err(|problems| format!("which rules apply ({problems})"))
    }
}

/// Everything that is missing, so that one answer settles it.
#[derive(Default)]
struct Gaps(Vec<String>);

impl Gaps {
    fn ask(&mut self, gap: String) {
        if !self.0.contains(&gap) {
            self.0.push(gap);
        }
    }

    fn note<T>(&mut self, result: Result<T, String>) -> Option<T> {
        result.map_err(|gap| self.ask(gap)).ok()
    }
}

/// The disruptions in a report, or one question for the duty manager.
pub fn read(report: &str, network: &Network, now: Time) -> Result<Vec<Disruption>, String> {
    let found = parse(report, network, now)?;
    let heard = hearing::spell_out(report, network);
    if heard == report {
        return Ok(found);
    }
    // The parser takes "zulu zulu four one three" for plain words, and would drop what is said of it.
    let written = terms::read(report, network, now);
    let is_new = |term: &Term| written.iter().all(|other| other.meaning != term.meaning);
    let is_name = |term: &Term| term.is_flight() || matches!(term.meaning, Meaning::Tail(_));
    match terms::read(&heard, network, now).iter().find(|term| is_name(term) && is_new(term)) {
        Some(name) => Err(format!("What has happened to {}?", quoted(name.written))),
        // Nor must an end in other words pass for none.
        None if found.iter().any(Disruption::has_no_end) && parse(&heard, network, now).as_ref() != Ok(&found) => {
            Err("Until when (a time, a length, the rest of the day, or no estimate)?".into())
        }
        None => Ok(found),
    }
}

fn parse(report: &str, network: &Network, now: Time) -> Result<Vec<Disruption>, String> {
    let desk = Desk { network, now };
    let clauses = clauses::split(&terms::read(report, network, now));
    doubts::check(&clauses)?;
    leftovers::check(&clauses, network)?;
    let strays = leftovers::strays(&clauses, network);
    let statements = statements::gather(clauses);
    let (mut found, mut questions) = (Vec::new(), Vec::new());
    for statement in &statements {
        let mut gaps = Gaps::default();
        for disruption in disruptions(statement, &statements, &desk, &mut gaps) {
            if let Some((field, what)) = disruption.fault() {
                gaps.ask(format!("how long does it last ({field} {what})"));
            } else if !found.contains(&disruption) {
                if let Some(leg) =
                    leg_of(&disruption).filter(|leg| found.iter().any(|other| leg_of(other) == Some(leg)))
                {
                    gaps.ask(format!("which of the two things said of {leg} holds"));
                }
                found.push(disruption);
            }
        }
        if !gaps.0.is_empty() {
            let subject = statement.terms().find(|term| term.is_flight() || term.is_id() || term.is_place());
            let subject = subject.map(|term| quoted(term.written)).filter(|name| !gaps.0[0].contains(name));
            questions.push(subject.map(|name| format!("for {name}, ")).unwrap_or_default() + &gaps.0.join(", and "));
        }
    }
    if found.is_empty() && questions.is_empty() {
        questions.push(WHAT_HAPPENED.into());
    }
    if questions.is_empty() {
        questions = strays;
        questions.extend(open_ends::doubt(&found, &statements, &desk));
    }
    causes::pass_on(&mut found, &desk);
    let mut question = list(questions, 4);
    match question.get_mut(..1) {
        Some(first) => first.make_ascii_uppercase(),
        None => return Ok(found),
    }
    Err(question + "?")
}

const WHAT_HAPPENED: &str = "which flight, aircraft, crew member or airport is disrupted, how, and for how long";

fn leg_of(disruption: &Disruption) -> Option<&str> {
    match disruption {
        Disruption::Delay(Delay { leg, .. })
        | Disruption::Cancellation(Cancellation { leg, .. })
        | Disruption::Diversion(Diversion { leg, .. }) => Some(leg),
        _ => None,
    }
}

fn disruptions(statement: &Statement, all: &[Statement], desk: &Desk, gaps: &mut Gaps) -> Vec<Disruption> {
    let cause = causes::of(statement, all);
    let known = cause.clone().unwrap_or_default();
    // In "the captain reports the aircraft AOG" and "captain's seat u/s" nothing is wrong with the captain.
    let of_crew = statement.clauses.iter().any(|clause| {
        let scene = Scene::of(clause);
        let is_head = clause.kinds().next().is_some() || clause.any(|term| matches!(term.meaning, Meaning::Crew(_)));
        is_head && scene.has(&[Sign::Crew]) && !scene.has(&[Sign::Aircraft, Sign::Part])
    });
    let has_tail = statement.any(|term| matches!(term.meaning, Meaning::Tail(_)));
    // Nor with the aircraft in "ZZ412, ILS u/s".
    let of_aircraft = has_tail || !matches!(known, Some(Cause::Airport | Cause::Atc | Cause::Other));
    let of_passenger = known == Some(Cause::Medical) && statement.any(|term| term.sign == Some(Sign::Passenger));
    let crew = |gaps: &mut Gaps| {
        let besides = statement.clauses.iter().filter(|clause| !clause.is_reason && clause.kinds().next().is_none());
        if causes::stated(besides).is_ok_and(|cause| cause.is_some_and(Cause::holds_aircraft)) {
            gaps.ask("is an aircraft out of service too, and until when (the report names a fault)".into());
        }
        outages::crew(statement, all, known, desk, gaps)
    };
    let found = match statement.kinds()[..] {
        [Kind::Better(subject)] => return better_news::disruptions(statement, subject, desk, gaps),
        [Kind::Delay] if outages::explains(all, statement, desk) => Vec::new(),
        [] | [Kind::Delay] if outages::is_unestimated_fault(statement, known) => {
            outages::aircraft(statement, all, known, desk, gaps)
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
            outages::aircraft(statement, all, known, desk, gaps)
        }
        [Kind::Unavailable] if !of_crew && of_aircraft => outages::aircraft(statement, all, known, desk, gaps),
        [Kind::Airport] => outages::airport(statement, known, desk, gaps),
        _ if statement.any(Term::is_flight) => {
            gaps.note(legs::meant(statement, true, desk));
            gaps.ask("is it delayed, cancelled or diverted, and if delayed, by how long".into());
            Vec::new()
        }
        _ => {
            gaps.ask(WHAT_HAPPENED.into());
            Vec::new()
        }
    };
    gaps.note(cause);
    found
}
