//! A report as far as it is understood: each passage with its disruptions, or with what it lacks.

use std::ops::Range;

use model::disruption::Disruption;
use text::problem::quoted;
use text::words::list;

use crate::checks::{bystanders, doubts, framing, leftovers, lesser_troubles, unread};
use crate::disruptions::{happenings, open_ends};
use crate::gaps::{Gap, Gaps, Missing};
use crate::grammar::statements::Statement;
use crate::grammar::{splitting, statements};
use crate::words::meaning::Meaning;
use crate::words::term::Term;
use crate::{Desk, causes, leg_of, terms};

pub(crate) struct Passage<'a> {
    pub statement: Statement<'a>,
    pub source: Range<usize>,
    pub found: Vec<Disruption>,
    pub gaps: Vec<Gap>,
}

pub(crate) struct Draft<'a> {
    pub report: &'a str,
    pub terms: Vec<Term<'a>>,
    pub passages: Vec<Passage<'a>>,
}

impl<'a> Draft<'a> {
    pub fn of(report: &'a str, desk: &Desk) -> Self {
        let terms = terms::read(report, desk.network, desk.now);
        let clauses = splitting::split(&terms);
        let doubt = doubts::check(&clauses).and_then(|()| leftovers::check(&clauses, desk.network)).err();
        let strays = leftovers::strays(&clauses, desk.network);
        let mut statements = statements::gather(clauses);
        statements.iter_mut().for_each(bystanders::dismiss);
        if statements.is_empty() {
            statements.push(Statement::default());
        }
        let mut draft = Self { report, terms, passages: Vec::new() };
        for statement in &statements {
            let passage = draft.passage(statement, &statements, desk);
            draft.passages.push(passage);
        }
        draft.share_out();
        if let Some(doubt) = doubt {
            draft.doubt(doubt);
        }
        for stray in strays {
            let passage = draft.holder(&stray);
            // Another gap may be what the number is for.
            if passage.gaps.iter().all(|gap| gap.missing == Missing::Word) {
                passage.gaps.push(stray);
            }
        }
        if let Some(gap) =
            open_ends::doubt(&draft.found(desk), &statements, desk).filter(|_| draft.gaps().next().is_none())
        {
            draft.ask_of_open_ends(&gap);
        }
        draft
    }

    pub fn ask_of_open_ends(&mut self, gap: &Gap) {
        let is_open = |passage: &&mut Passage| passage.found.iter().any(Disruption::has_no_end);
        self.passages.iter_mut().filter(is_open).for_each(|passage| passage.gaps.push(gap.clone()));
    }

    /// For a gap that has no place in the report, so that nothing counts as understood.
    pub fn ask_of_all(&mut self, gap: Gap) {
        self.join(0..self.passages.len(), gap);
    }

    fn passage(&self, statement: &Statement<'a>, all: &[Statement], desk: &Desk) -> Passage<'a> {
        let (mut gaps, mut found) = (Gaps::default(), Vec::new());
        for disruption in happenings::disruptions(statement, all, desk, &mut gaps) {
            let earlier = || self.passages.iter().flat_map(|passage| &passage.found).chain(&found);
            if let Some((field, what)) = disruption.fault() {
                gaps.ask(Missing::Period.ask(format!("how long does it last ({field} {what})")));
            } else if !earlier().any(|other| *other == disruption) {
                if let Some(leg) = leg_of(&disruption).filter(|leg| earlier().any(|other| leg_of(other) == Some(leg))) {
                    gaps.ask(Missing::Event.ask(format!("which of the two things said of {leg} holds")));
                }
                found.push(disruption);
            }
        }
        if gaps.0.is_empty() {
            gaps.0.extend(
                unread::gap(statement)
                    .or_else(|| bystanders::gap(statement))
                    .or_else(|| lesser_troubles::gap(statement))
                    .or_else(|| framing::gap(statement)),
            );
        }
        Passage { statement: statement.clone(), source: 0..0, found, gaps: gaps.0 }
    }

    /// Each passage runs up to the marks before the next, so that no word belongs to none.
    fn share_out(&mut self) {
        let mut starts = Vec::new();
        for passage in &self.passages {
            // A statement may borrow its subject or verb from the one before.
            let is_own = |start: &usize| {
                let mut earlier = self.passages[..starts.len()].iter().flat_map(|it| it.statement.terms());
                !earlier.any(|term| term.source.start == *start)
            };
            let own = passage.statement.terms().map(|term| term.source.start).filter(is_own).min();
            let least = starts.last().copied();
            starts.push(least.map_or(0, |least: usize| own.unwrap_or(least).max(least)));
        }
        let ends = starts.iter().skip(1).map(|next| {
            let said =
                self.terms.iter().filter(|term| term.source.end <= *next && !term.is(", ; . / + | - & and but \n"));
            said.map(|term| term.source.end).max().unwrap_or(0)
        });
        let ends = ends.chain([self.report.trim_end_matches([' ', '.', '\n']).len()]);
        for ((passage, start), end) in self.passages.iter_mut().zip(&starts).zip(ends) {
            passage.source = *start..end.max(*start);
        }
    }

    fn place_of(&self, position: usize) -> usize {
        self.passages.iter().rposition(|passage| passage.source.start <= position).unwrap_or(0)
    }

    fn holder(&mut self, gap: &Gap) -> &mut Passage<'a> {
        let at = self.place_of(gap.words.as_ref().map_or(0, |words| words.start));
        &mut self.passages[at]
    }

    /// A doubt reaches to the end of its sentence, and a condition or a retraction back to its start as well. What it
    /// reaches becomes one passage, of which nothing is understood.
    fn doubt(&mut self, gap: Gap) {
        let position = gap.words.as_ref().map_or(0, |words| words.start);
        let own = self.place_of(position);
        let word = self.terms.iter().find(|term| term.source.start == position);
        let looks_back =
            word.is_some_and(|it| matches!(it.meaning, Meaning::If | Meaning::Retraction) || it.is("? or should"));
        let sentence = self.passages[own].statement.sentence();
        let is_near = |passage: &&Passage| passage.statement.sentence() == sentence;
        let first = own - if looks_back { self.passages[..own].iter().rev().take_while(is_near).count() } else { 0 };
        let last = own + self.passages[own + 1..].iter().take_while(is_near).count();
        self.join(first..last + 1, gap);
    }

    fn join(&mut self, passages: Range<usize>, gap: Gap) {
        let first = passages.start;
        let source = self.passages[first].source.start..self.passages[passages.end - 1].source.end;
        let clauses = self.passages.drain(passages).flat_map(|passage| passage.statement.clauses).collect();
        self.passages
            .insert(first, Passage { statement: Statement { clauses }, source, found: Vec::new(), gaps: vec![gap] });
    }

    /// Each with its passage. A doubt comes first, since it may make the rest needless.
    pub fn gaps(&self) -> impl Iterator<Item = (&Passage<'a>, &Gap)> {
        let all = || self.passages.iter().flat_map(|passage| passage.gaps.iter().map(move |gap| (passage, gap)));
        all().filter(|(_, gap)| is_whole(gap)).chain(all().filter(|(_, gap)| !is_whole(gap)))
    }

    /// The disruptions of the passages that lack nothing.
    pub fn found(&self, desk: &Desk) -> Vec<Disruption> {
        let sound = self.passages.iter().filter(|passage| passage.gaps.is_empty());
        let mut found: Vec<Disruption> = sound.flat_map(|passage| passage.found.clone()).collect();
        causes::pass_on(&mut found, desk);
        found
    }

    pub fn question(&self) -> Option<String> {
        let (_, first) = self.gaps().next()?;
        if is_whole(first) {
            return Some(first.question.clone());
        }
        let ask = |passage: &Passage| {
            let first = passage.gaps.first()?;
            let subject = passage.statement.terms().find(|term| term.is_flight() || term.is_id() || term.is_place());
            let subject = subject.map(|term| quoted(term.written)).filter(|name| !first.question.contains(name));
            let all: Vec<&str> = passage.gaps.iter().map(|gap| gap.question.as_str()).collect();
            Some(subject.map(|name| format!("for {name}, ")).unwrap_or_default() + &all.join(", and "))
        };
        let mut question = list(self.passages.iter().filter_map(ask), 4);
        question.get_mut(..1)?.make_ascii_uppercase();
        Some(question + "?")
    }
}

/// It is a sentence, and not a part of one.
fn is_whole(gap: &Gap) -> bool {
    gap.question.ends_with('?')
}
