//! Verbs that shorthand leaves out: `D-AZZA tyre change 1100-1230Z` is an outage, and `ZZ412 dep 1345Z` a delay.

use text::scan::among;

use super::clauses::{Clause, estimates_a_repair};
use crate::words::lexicon;
use crate::words::meaning::{Kind, Meaning};
use crate::words::signs::Sign;
use crate::words::term::Term;

const RETURNING: &str = "etr ets rts back ready serviceable";
/// With one of these the aircraft may well fly on.
const FLYABLE: &str =
    "mel cdl deferred defer apu impact overnight tonight due planned scheduled done complete completed";
const NOT_ILL_NOW: &str = "had was recovered recovering over fit ok fine better well but still will cover covering \
    test negative jab vaccination wife husband partner son daughter";

fn has_name(clause: &Clause) -> bool {
    clause.any(|term| term.is_flight() || term.is_id())
}

/// In `tech log` and `tech crew` the word only says which log or crew.
fn is_a_label(clause: &Clause, at: usize) -> bool {
    let is_a_noun = |next: &Term| {
        matches!(next.meaning, Meaning::Word | Meaning::Role(_))
            && next.word.starts_with(char::is_alphabetic)
            && !(lexicon::is_link(&next.word) || next.is(RETURNING) || next.is("work ground hangar stand"))
            && !next.sign.is_some_and(|sign| sign.is_trouble() || sign.is_equipment())
    };
    let term = &clause.terms[at];
    let is_labelling = term.plain.ends_with(" log") || clause.terms.get(at + 1).is_some_and(is_a_noun);
    among(&term.word, "tech technical mx") && is_labelling && !estimates_a_repair(clause)
}

/// `run` is the clause that names the tail, with those that go on about it.
fn is_outage(run: &[Clause], tail: usize, stands_alone: bool) -> bool {
    let placed = || run.iter().flat_map(|clause| (0..clause.terms.len()).map(move |at| (clause, at)));
    let terms = || placed().filter(|(clause, at)| !is_a_label(clause, *at)).map(|(clause, at)| &clause.terms[at]);
    let says = |list: &str| terms().any(|term| among(&term.word, list));
    let is_filler = |term: &&Term| term.is("is has now still currently in a and") || term.is_place();
    let state = run[0].terms.iter().enumerate().skip(tail + 1).find(|(_, term)| !is_filler(term));
    let is_down = state.filter(|(at, _)| !is_a_label(&run[0], *at)).is_some_and(|(_, term)| {
        among(&term.plain, "tech technical inop inoperative us nogo down ground hangar")
            || term.plain.starts_with("no go")
    });
    let is_worked_on = says("tech mx stuck leak borescope boroscope check nogo")
        || terms().any(|term| {
            matches!(term.sign, Some(Sign::Repair | Sign::Damage | Sign::Bird | Sign::Lightning))
                || (term.sign == Some(Sign::Change) && terms().any(|it| it.sign.is_some_and(Sign::is_equipment)))
        })
        // An aircraft with no fault may only be "back" from a flight.
        || (says(RETURNING) && terms().any(|term| term.sign.is_some() && !(term.is_id() && says("back"))));
    let has_end = run.iter().any(|clause| {
        clause.terms.iter().enumerate().any(|(at, term)| match term.meaning {
            Meaning::Length(_) => !clause.is_relative(at) || clause.leads(at, 3, RETURNING),
            Meaning::Time(_) => {
                clause.leads(at, 2, "until till til to - by")
                    || clause.leads(at, 3, RETURNING)
                    || estimates_a_repair(clause)
            }
            Meaning::RestOfDay => true,
            _ => false,
        })
    });
    let is_of_flight = says("etd eta ctot swap swapped") || terms().any(Term::is_flight);
    let is_stopped =
        if has_end { is_down || is_worked_on } else { is_down && stands_alone && !says("ground issue problem log") };
    is_stopped && !is_of_flight && !says(FLYABLE)
}

fn is_delay(run: &[Clause]) -> bool {
    let is_new = |clause: &Clause| {
        clause.terms.iter().enumerate().any(|(at, term)| match term.meaning {
            Meaning::Time(_) => {
                clause.owns(at)
                    && clause.leads(at, 2, "dep off departs departing departure leaves leaving arr arrives arriving")
            }
            Meaning::Length(_) => clause.any(|term| term.word == "code" && term.sign.is_some()),
            _ => false,
        })
    };
    let is_told = |clause: &Clause| {
        clause.says("std scheduled planned new now will etd eta") || clause.any(|it| it.meaning == Meaning::Normal)
    };
    run.iter().any(is_new) && !run.iter().any(is_told)
}

/// `A1 has flu`, where nothing says that it is over or another's.
fn is_ill(run: &[Clause]) -> bool {
    let terms = || run.iter().flat_map(|clause| &clause.terms);
    let is_aside = |term: &Term| term.is(NOT_ILL_NOW) || term.sign == Some(Sign::Passenger);
    run[0].says("flu fever covid migraine stomach")
        && !run[0].any(|term| term.meaning == Meaning::Not)
        && !terms().any(is_aside)
        && run[0].terms.iter().filter(|term| term.is_id()).count() == 1
        && terms().any(|term| term.is("off out home"))
}

pub(crate) fn add_verbs(clauses: &mut [Clause]) {
    let stands_alone = !clauses.iter().any(|clause| clause.any(Term::is_flight));
    for index in 0..clauses.len() {
        let Some(at) = clauses[index].terms.iter().position(|term| term.is_flight() || term.is_id()) else { continue };
        let more = clauses[index + 1..].iter().take_while(|clause| !has_name(clause)).count();
        let (run, name) = (&clauses[index..=index + more], &clauses[index].terms[at]);
        if run[0].is_reason || run.iter().any(|clause| clause.is_aside || clause.kinds().next().is_some()) {
            continue;
        }
        let kind = match name.meaning {
            Meaning::Tail(_) if is_outage(run, at, stands_alone) => Kind::Grounded,
            Meaning::Crew(_) if is_ill(run) => Kind::Sick,
            Meaning::Flight { .. } if is_delay(run) && !run[0].says("inbound incoming rebooked") => Kind::Delay,
            _ => continue,
        };
        let verb = Term::implied(kind, name.source.end);
        clauses[index].terms.insert(at + 1, verb);
    }
}
