//! The words of a passage that make up each of its pieces.

use text::scan::among;

use super::edit::wording;
use crate::disruptions::open_ends::{OF_AN_END, STARTING};
use crate::disruptions::retiming::is_bare_number;
use crate::disruptions::stamps::{Stamp, stamp};
use crate::draft::{Draft, Passage};
use crate::grammar::clauses::{Clause, dates_a_time};
use crate::words::meaning::{Kind, Meaning};
use crate::words::term::Term;
use crate::words::vocabulary::LEAD_INS;

/// What leads up to a figure, or trails it, and means nothing without it.
const AROUND_A_FIGURE: &str = "to at from in between and or - / > least up than over under more another further \
    additional extra new etd eta departs dep next update max minimum while quite";

pub(super) struct Parts<'d, 'a> {
    pub passage: &'d Passage<'a>,
    /// Also those that part its clauses.
    terms: Vec<&'d Term<'a>>,
}

impl<'d, 'a> Parts<'d, 'a> {
    pub fn of(draft: &'d Draft<'a>, passage: &'d Passage<'a>) -> Self {
        let terms = draft.terms.iter().filter(|term| passage.source.contains(&term.source.start)).collect();
        Self { passage, terms }
    }

    /// The terms that are `wanted`, each with the `joints` that stand before it.
    pub fn with(
        &self,
        joints: impl Fn(&Term) -> bool,
        wanted: impl Fn(&Clause, usize, &Term) -> bool,
    ) -> Vec<&'d Term<'a>> {
        let placed = self.passage.statement.placed().filter(|(clause, at, term)| wanted(clause, *at, term));
        let sources: Vec<_> = placed.map(|(_, _, term)| &term.source).collect();
        let (mut found, mut leads_to_one) = (Vec::new(), false);
        for term in self.terms.iter().rev() {
            leads_to_one = sources.contains(&&term.source) || (leads_to_one && joints(term));
            found.extend(leads_to_one.then_some(*term));
        }
        found.reverse();
        found
    }

    pub fn figures(&self, wanted: impl Fn(&Clause, usize) -> bool) -> Vec<&'d Term<'a>> {
        let is_joint = |term: &Term| term.is(LEAD_INS) || term.is(AROUND_A_FIGURE);
        self.with(is_joint, |clause, at, term| {
            let is_figure = term.is_figure()
                || term.is_update()
                || is_bare_number(clause, at)
                || (term.day().is_some() && (dates_a_time(clause, at) || clause.leads(at, 1, "until till til")));
            is_figure
                && !(term.is_time() && self.is_of_flight() && stamp(clause, at) == Stamp::Scheduled)
                && wanted(clause, at)
        })
    }

    /// All that tells of an end, however vaguely. The start goes too, unless it is to be kept.
    pub fn end(&self, keeps_start: bool) -> Vec<&'d Term<'a>> {
        let starts = |clause: &Clause, at: usize| {
            let opens_range = clause.is_at(at + 1, "- to") && clause.terms.get(at + 2).is_some_and(Term::is_time);
            clause.terms[at].is_time() && (opens_range || clause.leads(at, 1, STARTING))
        };
        let is_start = |clause: &Clause, at: usize| {
            starts(clause, at) || clause.terms[at].day().is_some() && !clause.leads(at, 1, "until till til")
        };
        let mut found = self.figures(|clause, at| !(keeps_start && is_start(clause, at)));
        found.extend(self.with(|term| term.is(LEAD_INS), |_, _, term| term.is(OF_AN_END)));
        // "While" parts clauses, so no clause holds it.
        let is_a_while = |run: &&[&Term]| run[1].is("a") && run[2].is("while");
        found.extend(self.terms.windows(3).filter(is_a_while).flatten().filter(|term| term.kind().is_none()));
        found
    }

    /// The places, time, tail and perhaps the day by which a flight is described.
    pub fn description(&self, with_day: bool) -> Vec<&'d Term<'a>> {
        self.with(
            |term| term.is("the our from to ex for on - / >"),
            |clause, at, term| match term.meaning {
                _ if clause.is_reason => false,
                Meaning::Place(_) => !self
                    .verb()
                    .is_some_and(|verb| verb.kind() == Some(Kind::Diversion) && verb.source.start < term.source.start),
                Meaning::Time(_) => stamp(clause, at) == Stamp::Scheduled,
                Meaning::Day(_) => with_day && !dates_a_time(clause, at),
                Meaning::Tail(_) => self.is_of_flight(),
                _ => term.is("flight flights all every rotation"),
            },
        )
    }

    fn is_of_flight(&self) -> bool {
        self.passage.statement.kinds().iter().all(|kind| kind.is_of_a_flight())
            && self.passage.statement.any(|term| term.is_flight() || term.kind().is_some())
    }

    pub fn verb(&self) -> Option<&'d Term<'a>> {
        self.passage.statement.terms().find(|term| matches!(term.meaning, Meaning::Kind(_)))
    }

    /// Where a name belongs: at the head of the clause with the verb.
    pub fn head(&self) -> usize {
        let head = self.passage.statement.clauses.iter().find(|clause| clause.kinds().next().is_some());
        let start = head.and_then(|clause| clause.terms.first()).map(|term| term.source.start);
        start.filter(|start| self.passage.source.contains(start)).unwrap_or(self.passage.source.start)
    }

    /// Its names and their day, with nothing that is said of them.
    pub fn subject(&self) -> String {
        let statement = &self.passage.statement;
        let has_name = statement.any(|term| term.is_flight() || term.is_id());
        let verb = self.verb().map_or(usize::MAX, |verb| verb.source.start);
        let is_of_crew = statement.kinds().iter().all(|kind| kind.is_an_outage());
        let is_joint = |term: &Term| term.is("from to of and & - /");
        let own = self.with(is_joint, |clause, at, term| match term.meaning {
            _ if clause.is_reason || clause.is_aside => false,
            Meaning::Role(_) => is_of_crew && self.verb().is_some(),
            Meaning::Place(_) => {
                term.source.start < verb && (!has_name || clause.any(Term::is_flight))
                    || (!has_name && verb < term.source.start)
            }
            Meaning::Day(_) => !has_name || !dates_a_time(clause, at),
            Meaning::Tail(_) => !statement.any(Term::is_flight),
            _ => term.is_flight() || term.is_id(),
        });
        let borrowed = statement
            .terms()
            .filter(|term| (term.is_flight() || term.is_id()) && term.source.start < self.passage.source.start);
        wording(borrowed.chain(own.into_iter().skip_while(|term| is_joint(term))))
    }

    /// The words that say why, each clause's after a comma.
    pub fn reason(&self) -> String {
        let is_reason =
            |term: &Term| term.kind().is_none() && !term.is_id() && term.meaning != Meaning::Not && term.sign.is_some();
        let of = |clause: &Clause| {
            let is_news = |term: &Term| {
                term.kind().is_some()
                    || term.is_figure()
                    || term.is_flight()
                    || term.is_id()
                    || matches!(term.meaning, Meaning::Hedge | Meaning::If | Meaning::Retraction)
            };
            let rest = &clause.terms[clause.terms.iter().rposition(is_news).map_or(0, |at| at + 1)..];
            let words = match rest.iter().any(is_reason) {
                true => wording(rest.iter().filter(|term| !term.is("?") && term.day().is_none())),
                false => wording(clause.terms.iter().filter(|term| {
                    is_reason(term)
                        && !matches!(term.meaning, Meaning::Role(_))
                        && !among(&term.word, "slot ctot runway rwy")
                })),
            };
            let is_condition = clause.any(|term| term.meaning == Meaning::If);
            if words.is_empty() || is_condition { String::new() } else { format!(", {words}") }
        };
        self.passage.statement.clauses.iter().map(of).collect()
    }
}
