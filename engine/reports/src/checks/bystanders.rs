//! Names that stand near a verb which is not said of them: `D-AZZB AOG, D-AZZS available`, `ZZ412 de-icing cancelled`.

use std::mem::discriminant;

use text::problem::quoted;

use crate::gaps::{Choice, Gap, Missing};
use crate::grammar::clauses::Clause;
use crate::grammar::statements::{Statement, is_only_a_name};
use crate::words::meaning::{Kind, Meaning};
use crate::words::signs::Sign;
use crate::words::term::Term;
use crate::words::vocabulary::TELLING;

const IN_ORDER: &str = "available ok fine open ready";
const CALLED_IN: &str = "standby spare reserve cover covering covers called out in is as on the has been will now \
    to replace replaces replacing him her takes taking over for";

/// The name in a clause with no verb, if the verb has another of its sort and the two are no list.
fn other_name<'c, 'a>(clause: &'c Clause<'a>, statement: &Statement) -> Option<&'c Term<'a>> {
    let closes = statement.kinds() == [Kind::Airport];
    let is_name = |term: &&Term| if closes { term.is_place() && !clause.any(Term::is_cause) } else { term.is_id() };
    let name = clause.terms.iter().find(is_name)?;
    let heads = statement.clauses.iter().filter(|clause| clause.kinds().next().is_some());
    let is_rival =
        |term: &Term| discriminant(&term.meaning) == discriminant(&name.meaning) && term.meaning != name.meaning;
    let has_rival = heads.flat_map(|clause| &clause.terms).any(is_rival);
    let is_ranked =
        clause.terms.iter().all(|term| term.sign == Some(Sign::Crew) || term.is("both the too also standby"));
    let is_sender = closes && clause.says("from");
    let is_listed = (is_only_a_name(clause) && !is_sender)
        || is_ranked
        || clause.kinds().next().is_some()
        || (closes && clause.is_reason);
    (has_rival && !is_listed).then_some(name)
}

/// Drops what only says that another is in order, or stands in.
pub(crate) fn dismiss(statement: &mut Statement) {
    if !statement.kinds().iter().all(|kind| kind.is_an_outage() || *kind == Kind::Airport) {
        return;
    }
    let is_well = |clause: &Clause| {
        let is_plain = |term: &Term| term.is_id() || term.is_place() || term.is(IN_ORDER) || term.is(CALLED_IN);
        let is_called_out = clause.says("called") && clause.says("out")
            || clause.says("him her")
            || clause.says("takes taking") && clause.says("over");
        clause.terms.iter().all(is_plain)
            && (clause.says(IN_ORDER) || clause.says("cover covering covers") || is_called_out)
    };
    let whole = statement.clone();
    statement.clauses.retain(|clause| !(is_well(clause) && other_name(clause, &whole).is_some()));
}

/// What the verb at `at` is said of, if that is only a job for the flight or a part of the airport.
fn lesser_subject<'c, 'a>(clause: &'c Clause<'a>, at: usize) -> Option<&'c Term<'a>> {
    let Meaning::Kind(kind) = clause.terms[at].meaning else { return None };
    let end = clause.terms[..at].iter().rposition(|term| !term.is("is are was has have been now running"))?;
    let (lead, last) = (&clause.terms[..end], &clause.terms[end]);
    match (kind, lead) {
        (Kind::Cancellation | Kind::Delay, [.., job, link]) if last.is_flight() && link.is("for of") => {
            (job.is_a_job() || job.sign == Some(Sign::Crew)).then_some(job)
        }
        (Kind::Cancellation, _) => (last.is_a_job() && lead.iter().any(Term::is_flight)).then_some(last),
        (Kind::Grounded, _) => (last.sign == Some(Sign::Vehicle) && lead.last()?.is_id()).then_some(last),
        (Kind::Airport, _) if lead.iter().any(Term::is_place) => {
            let is_a_part =
                matches!(last.sign, Some(Sign::Security | Sign::Office | Sign::Installation | Sign::Handling));
            let is_a_building = last.is("station") && lead.last().is_some_and(|term| term.sign.is_some());
            (is_a_part || is_a_building || last.is("hangar ramp")).then_some(last)
        }
        (Kind::Airport, _) => clause.terms.get(at + 2).filter(|term| clause.is_at(at + 1, "to") && term.is_a_job()),
        _ => None,
    }
}

/// `A1 says A2 is sick`
fn witness<'c, 'a>(clause: &'c Clause<'a>) -> Option<&'c Term<'a>> {
    let (before, after) = clause.terms.split_at(clause.terms.iter().position(|term| term.is(TELLING))?);
    let is_member = |term: &&Term| matches!(term.meaning, Meaning::Crew(_) | Meaning::Role(Some(_)));
    after.iter().find(is_member).and(before.iter().find(is_member))
}

/// The second name of `cancel ZZ412 instead of ZZ413` or `S1 in for A1`, which is no item of a list.
fn counterpart<'s, 'a>(statement: &'s Statement<'a>) -> Option<&'s Term<'a>> {
    let terms: Vec<&Term> = statement.terms().collect();
    if statement.clauses.iter().any(|clause| clause.link == "and" && clause.is_at(0, "for")) {
        return None;
    }
    (2..terms.len()).find_map(|at| {
        let (name, link, lead) = (terms[at], terms[at - 1], terms[at - 2]);
        let is_rival =
            |term: &&Term| discriminant(&term.meaning) == discriminant(&name.meaning) && term.meaning != name.meaning;
        let is_apart = (link.is("for") && !lead.is("same also likewise ditto goes"))
            || (link.is("of") && lead.is("instead place favour favor ahead"));
        ((name.is_flight() || name.is_id()) && is_apart && terms[..at].iter().any(is_rival)).then_some(name)
    })
}

/// The second name of `D-AZZB hit D-AZZC`. Two names share a trouble only if nothing but a list joins them.
fn unlisted<'c, 'a>(clause: &'c Clause<'a>) -> Option<&'c Term<'a>> {
    let is_joint = |term: &Term| match term.meaning {
        Meaning::Word => {
            !term.word.starts_with(char::is_alphabetic)
                || term.is("and plus both also as well the its our flight flights return aircraft standby to from ex")
        }
        Meaning::Cause => false,
        _ => true,
    };
    let mut names = clause.terms.iter().enumerate().filter(|(_, term)| term.is_flight() || term.is_id());
    let found = names.find(|(at, name)| {
        let is_alike = |term: &Term| discriminant(&term.meaning) == discriminant(&name.meaning);
        let rival =
            clause.terms[..*at].iter().rposition(is_alike).filter(|at| clause.terms[*at].meaning != name.meaning);
        rival.is_some_and(|rival| !clause.terms[rival + 1..*at].iter().all(is_joint))
    });
    found.map(|(_, name)| name)
}

pub(crate) fn gap(statement: &Statement) -> Option<Gap> {
    if let Some(term) = statement.placed().find_map(|(clause, at, _)| lesser_subject(clause, at)) {
        return Some(
            Missing::Event.ask(format!("what exactly is disrupted (it may be only {})", quoted(term.written))),
        );
    }
    if let Some(name) = counterpart(statement).or_else(|| statement.clauses.iter().find_map(unlisted)) {
        let question = format!("exactly which is disrupted (the report also names {})", quoted(name.written));
        let ids = statement.terms().filter(|term| term.is_id()).map(|term| Choice::plain(term.written));
        return Some(match name.meaning {
            Meaning::Tail(_) => Missing::Aircraft.ask(question).offering(ids),
            Meaning::Crew(_) => Missing::Member.ask(question).offering(ids),
            _ => Missing::Event.ask(question),
        });
    }
    let stops = statement.kinds().iter().all(|kind| kind.is_an_outage() || *kind == Kind::Airport);
    let mut clauses = statement.clauses.iter().filter(|_| stops);
    let name = clauses.find_map(|clause| other_name(clause, statement).or_else(|| witness(clause)))?;
    Some(Missing::Event.ask(format!("exactly who or what is out (the report also names {})", quoted(name.written))))
}
