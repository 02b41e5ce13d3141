//! Gathers clauses into statements, each about one thing that has happened.

use super::clauses::{Clause, is_now};
use crate::words::days::distinct;
use crate::words::meaning::{Kind, Meaning};
use crate::words::term::Term;
use crate::words::vocabulary::NEW;

const SPARING: &str = "keep keeping kept operate operating run running fly flying protect protecting save saving leave \
    leaving use using send sending retain maintain prioritise prioritize watch monitor check board release \
    landed departed arrived airborne alternate altn unlike apart besides";

#[derive(Clone, Debug, Default)]
pub(crate) struct Statement<'a> {
    pub clauses: Vec<Clause<'a>>,
}

impl<'a> Statement<'a> {
    pub fn terms(&self) -> impl Iterator<Item = &Term<'a>> {
        self.clauses.iter().flat_map(|clause| &clause.terms)
    }

    /// Each term with its clause and its position there.
    pub fn placed(&self) -> impl Iterator<Item = (&Clause<'a>, usize, &Term<'a>)> {
        self.clauses.iter().flat_map(|clause| clause.terms.iter().enumerate().map(move |(at, term)| (clause, at, term)))
    }

    pub fn any(&self, wanted: impl Fn(&Term<'a>) -> bool) -> bool {
        self.terms().any(wanted)
    }

    pub fn kinds(&self) -> Vec<Kind> {
        let stated = distinct(self.terms().filter_map(Term::kind));
        let retimes = self.placed().any(|(clause, at, term)| match term.meaning {
            Meaning::Time(_) => clause.owns(at) && (clause.leads(at, 6, NEW) || is_now(clause, at)),
            Meaning::Length(_) | Meaning::Vague => clause.leads(at, 1, "+"),
            Meaning::TakeOff(_) => !clause.is_aside,
            _ => false,
        });
        if stated.is_empty() && retimes { vec![Kind::Delay] } else { stated }
    }

    /// The sentence of its subject.
    pub fn sentence(&self) -> usize {
        let head = self.clauses.iter().find(|clause| has_subject(clause)).or(self.clauses.first());
        head.map_or(0, |clause| clause.sentence)
    }

    fn is_kindless(&self) -> bool {
        self.kinds().is_empty()
    }

    /// Its flights and ids, for a statement that goes on about them.
    fn subjects(&self, sentence: usize) -> Clause<'a> {
        let names = self
            .clauses
            .iter()
            .filter(|clause| !clause.is_aside && clause.any(|term| term.is_flight() || term.is_id()));
        let before_kind = names.flat_map(|clause| {
            let end = clause.terms.iter().position(|term| term.kind().is_some()).unwrap_or(usize::MAX);
            let is_kept = move |(at, term): &(usize, &Term)| {
                term.is_flight() || term.is_id() || (*at < end && !term.is_figure() && !term.is_cause())
            };
            clause.terms.iter().enumerate().filter(is_kept).map(|(_, term)| term.clone())
        });
        Clause { terms: before_kind.collect(), sentence, ..Clause::default() }
    }
}

/// "The Lisbon flight", "FRA-LIS", "the 10:45 to Lisbon".
fn names_a_route(clause: &Clause) -> bool {
    let kind = clause.terms.iter().position(|term| term.kind().is_some()).unwrap_or(clause.terms.len());
    let places = clause.terms.iter().filter(|term| term.is_place()).count();
    let timed = clause.terms[..kind].windows(2).any(|pair| pair[0].is("the our") && pair[1].is_time());
    !clause.is_reason
        && !clause.is_aside
        && (timed || places > 1 || (places == 1 && clause.says("flight service flights")))
}

fn has_subject(clause: &Clause) -> bool {
    let of_airport = clause.any(Term::is_place) && clause.kinds().any(|kind| kind != Kind::Diversion);
    let listed = !clause.is_reason
        && clause.any(Term::is_place)
        && clause.terms.iter().all(|term| term.is_place() || term.is("airport both"));
    clause.any(|term| term.is_flight() || term.is_id()) || names_a_route(clause) || of_airport || listed
}

/// "Due to the late inbound ZZ101" and "passengers rebooked on ZZ414" mention a flight that is not disrupted.
pub(crate) fn only_mentions_flight(clause: &Clause) -> bool {
    let takes_passengers = clause.is_at(0, "pax passengers") && clause.is_at(1, "to onto");
    let mentions = clause.says("inbound incoming rebooked rebook rebooking reaccommodated protected reprotected")
        || takes_passengers
        || (clause.is_reason
            && matches!(&clause.terms[..], [.., what, link, flight]
                if what.sign.is_some() && link.is("from off ex") && flight.is_flight()))
        || (clause.says("swap swapped")
            && clause.any(Term::is_id)
            && !clause.any(|term| term.is_flight() || term.is_figure()))
        || (clause.is_aside && clause.is_reason);
    mentions && clause.kinds().next().is_none() && !clause.any(|term| matches!(term.meaning, Meaning::Length(_)))
}

fn cut<'a>(clauses: Vec<Clause<'a>>) -> Vec<Statement<'a>> {
    let mut statements: Vec<Statement> = Vec::new();
    let mut waiting: Vec<Clause> = Vec::new();
    let last_subject = |sentence| {
        clauses
            .iter()
            .rposition(|clause| clause.sentence == sentence && has_subject(clause) && clause.kinds().next().is_some())
    };
    let subject_follows: Vec<bool> =
        clauses.iter().enumerate().map(|(at, clause)| last_subject(clause.sentence) > Some(at)).collect();
    for (mut clause, subject_follows) in clauses.into_iter().zip(subject_follows) {
        if !statements.is_empty() && only_mentions_flight(&clause) {
            clause.terms.retain(|term| !term.is_flight() && !term.is_id());
            clause.is_aside = true;
        }
        let open = statements.last_mut();
        let opens_sentence =
            open.as_ref().is_none_or(|open| open.clauses.iter().all(|old| old.sentence < clause.sentence));
        let family = clause.kinds().next().map(Kind::is_of_a_flight);
        match open {
            _ if has_subject(&clause) => {
                waiting.push(clause);
                statements.push(Statement { clauses: std::mem::take(&mut waiting) });
            }
            Some(open) if !(opens_sentence && subject_follows) => {
                let old = open.terms().find_map(Term::kind).map(Kind::is_of_a_flight);
                let of_crew =
                    clause.any(|term| matches!(term.meaning, Meaning::Role(_))) && !open.kinds().contains(&Kind::Sick);
                if family.is_some() && old.is_some() && (family != old || (family == Some(false) && of_crew)) {
                    let clauses = vec![open.subjects(clause.sentence), clause];
                    statements.push(Statement { clauses });
                } else {
                    open.clauses.push(clause);
                }
            }
            _ => waiting.push(clause),
        }
    }
    statements.extend((!waiting.is_empty()).then_some(Statement { clauses: waiting }));
    statements
}

pub(crate) fn gather<'a>(clauses: Vec<Clause<'a>>) -> Vec<Statement<'a>> {
    let mut gathered: Vec<Statement> = Vec::new();
    let mut rest = cut(clauses).into_iter().peekable();
    while let Some(mut statement) = rest.next() {
        let has_flight = statement.any(Term::is_flight);
        if !statement.is_kindless() {
            gathered.push(statement);
            continue;
        }
        if statement.any(|term| term.meaning == Meaning::Normal) && !statement.any(Term::is_figure) {
            if gathered.iter().any(|old| same_flight(old, &statement)) {
                gathered.push(statement);
            }
            continue;
        }
        let sentence = statement.sentence();
        let echoes = statement.any(|term| term.is("too also same well likewise ditto"));
        let is_bare = statement.clauses.iter().find(|clause| has_subject(clause)).is_some_and(is_only_a_name);
        let has_length =
            statement.placed().any(|(clause, at, term)| matches!(term.meaning, Meaning::Length(_)) && clause.owns(at));
        let next_is_other_flight =
            rest.peek().is_some_and(|next| has_flight && next.any(Term::is_flight) && !same_flight(next, &statement));
        let leads_on = rest.peek().is_some_and(|next| {
            (next.sentence() == sentence || gathered.is_empty())
                && (!next_is_other_flight || (is_bare && next.sentence() == sentence))
        });
        let is_context = !has_flight && !statement.clauses.iter().any(names_a_route) && !is_bare;
        // "Cancel ZZ412 and ZZ413 no crew"
        let ends_a_list = statement.clauses.first().is_some_and(|clause| {
            let [flight, reason @ ..] = &clause.terms[..] else { return false };
            (flight.is_bare_flight() || flight.is_flight() && matches!(clause.link.as_str(), "and" | "&"))
                && reason.iter().all(|term| term.is_cause() || term.word == "no")
        });
        let follows_flight = statement
            .clauses
            .first()
            .is_some_and(|clause| clause.link == "after" && clause.terms.iter().all(Term::is_flight) && has_flight);
        // A word before the name may be a verb of its own.
        let is_plain = statement.clauses.first().is_some_and(|clause| {
            let mut lead =
                clause.terms.iter().take_while(|term| !term.is_flight() && !term.is_id() && !term.is_place());
            lead.all(|term| !term.is_strange())
        });
        let says_where = follows_flight || (is_bare && !has_flight && !statement.any(Term::is_id));
        match gathered.last_mut() {
            // "ZZ412 delayed 2 hours and ZZ413 3 hours"
            Some(last) if has_flight && has_length && last.kinds() == [Kind::Delay] => {
                let verb = last.terms().filter(|term| term.kind().is_some()).take(1).cloned().collect();
                statement.clauses.insert(0, Clause { terms: verb, sentence, ..Clause::default() });
                gathered.push(statement);
            }
            Some(last) if ends_a_list && verb_leads(last) => last.clauses.append(&mut statement.clauses),
            // "D-AZZA AOG, Lisbon", "A1 unfit after ZZ412"
            Some(last) if says_where && !leads_on && last.kinds().iter().all(|kind| kind.is_an_outage()) => {
                last.clauses.append(&mut statement.clauses);
            }
            Some(last) if (is_bare && is_plain && (echoes || verb_leads(last))) || same_flight(last, &statement) => {
                last.clauses.append(&mut statement.clauses);
            }
            Some(last) if is_context && last.sentence() == sentence => last.clauses.append(&mut statement.clauses),
            _ if leads_on => {
                if let Some(next) = rest.peek_mut() {
                    next.clauses.splice(..0, statement.clauses);
                }
            }
            Some(last) if !has_flight && (is_context || statement.clauses[0].link == "(") => {
                last.clauses.append(&mut statement.clauses)
            }
            _ => gathered.push(statement),
        }
    }
    gathered
}

fn same_flight(one: &Statement, other: &Statement) -> bool {
    other.any(Term::is_flight)
        && other.terms().filter(|term| term.is_flight()).all(|term| one.any(|own| own.meaning == term.meaning))
}

pub(crate) fn is_only_a_name(clause: &Clause) -> bool {
    let fillers =
        "flight flights both the our to from on for - / > : too also same as well is likewise ditto airport today";
    let name = clause.terms.iter().position(|term| term.is_flight() || term.is_id() || term.is_place()).unwrap_or(0);
    let is_part = |term: &Term| {
        term.is_flight()
            || term.is_id()
            || term.is_place()
            || term.is_time()
            || term.day().is_some()
            || term.is(fillers)
    };
    // "Cancel ZZ412, keep ZZ413"
    let lead = &clause.terms[..name];
    let is_verb = |term: &Term| term.word == "boarding" || (term.is_strange() && lead.len() == 1);
    let has_own_verb = lead.iter().any(|term| term.is(SPARING) || is_verb(term));
    !has_own_verb
        && clause.terms[name..].iter().all(is_part)
        && !clause.terms[..name].iter().any(Term::is_cause)
        && !clause.is_reason
}

/// "Cancel ZZ412 and ZZ413": the list runs on after the verb.
fn verb_leads(statement: &Statement) -> bool {
    let first =
        statement.terms().find(|term| term.kind().is_some() || term.is_flight() || term.is_id() || term.is_place());
    first.is_some_and(|term| term.kind().is_some())
}
