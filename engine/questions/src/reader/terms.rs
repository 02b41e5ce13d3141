//! Gives every word of a question a term. One that has no meaning here stays in the list, as unknown.

use jiff::civil::Date;
use model::network::Airport;

use super::asides::without_asides;
use super::calendar::{clock, number};
use super::periods::Period;
use super::spelling::rash_guess;
use super::vocabulary::{LONGEST_PHRASE, Term, Tested, Unit, VOCABULARY, Word};
use super::words::{Piece, folded};
use super::{READ_AS, Reader};

/// A question with one of these is about what recoveries cost.
const OF_CASES: [&str; 13] = [
    "cost",
    "costing",
    "costs",
    "costliest",
    "costly",
    "spend",
    "spent",
    "spending",
    "compensation",
    "case",
    "cases",
    "recoveries",
    "expenses",
];

#[derive(Clone, Debug)]
pub struct Said {
    pub term: Term,
    /// As written.
    pub words: String,
}

impl Said {
    pub(crate) fn is_among(&self, words: &[&str]) -> bool {
        words.iter().any(|word| self.words.eq_ignore_ascii_case(word))
    }

    pub(crate) fn is_plural(&self) -> bool {
        self.words.ends_with(['s', 'S']) && !self.words.ends_with("ss")
    }
}

/// Rewords what means something else beside other words.
fn by_context(pieces: &mut [Piece], is_shouted: bool) {
    let line = format!(" {} ", Vec::from_iter(pieces.iter().map(|piece| piece.word.as_str())).join(" "));
    let has = |phrases: &[&str]| phrases.iter().any(|phrase| line.contains(&format!(" {phrase} ")));
    for piece in pieces {
        let meant = match piece.word.as_str() {
            "us" if piece.written == "US" && !is_shouted => "usa",
            "overnight"
                if has(&["aircraft", "planes", "tails"]) && has(&["at", "in"]) && !has(&["maintenance", "hangar"]) =>
            {
                "nightstop"
            }
            "left" if has(&["standby", "standbys", "reserves", "spare", "spares"]) => "remaining",
            // "How many does it have left" is not "how many have left". Time that is left is no count of rows at all.
            "left" if has(&["have left"]) && has(&["do", "does"]) || has(&["got left"]) => {
                match has(&["time", "hours", "minutes"]) {
                    true => "leftover",
                    false => "remaining",
                }
            }
            _ => continue,
        };
        piece.word = meant.to_owned();
    }
}

/// In "I have a lady who needs to get to Rome, what is the next flight?" the lady narrows nothing.
fn drop_the_traveller(pieces: &mut Vec<Piece>) {
    const TRAVELLERS: [&str; 9] =
        ["guy", "lady", "man", "woman", "gentleman", "passenger", "pax", "customer", "colleague"];
    const NEEDS: [&str; 12] =
        ["who", "that", "here", "is", "needs", "wants", "has", "trying", "needing", "to", "get", "go"];
    let words = Vec::from_iter(pieces.iter().map(|piece| piece.word.as_str()));
    let Some(start) = words.windows(2).position(|it| it[0] == "a" && TRAVELLERS.contains(&it[1])) else { return };
    let needs = words[start + 2..].iter().take_while(|word| NEEDS.contains(word)).count();
    let verb = words[start + 2..][..needs].iter().position(|word| ["get", "go"].contains(word));
    let is_moved = start > 0 && words[start - 1] == "get";
    let Some(end) = verb.map(|at| start + 3 + at).or(is_moved.then_some(start + 2)) else { return };
    if words[end..].iter().any(|word| ["next", "first", "earliest", "last"].contains(word)) {
        pieces.drain(start - usize::from(is_moved)..end);
    }
}

impl Reader<'_> {
    /// Adds what it corrected to `assumed`.
    pub(super) fn terms(&self, text: &str, assumed: &mut Vec<String>) -> Vec<Said> {
        let text = without_asides(text);
        let (mut pieces, is_shouted) = (self.as_meant(self.pieces(&text), assumed), !text.contains(char::is_lowercase));
        drop_the_traveller(&mut pieces);
        by_context(&mut pieces, is_shouted);
        let of_cases = pieces.iter().any(|piece| OF_CASES.contains(&piece.word.as_str()));
        let (mut said, mut at): (Vec<Said>, _) = (Vec::new(), 0);
        while at < pieces.len() {
            let before = said.last().map(|said| &said.term);
            let (terms, length) = self.next(&pieces[at..], before, (is_shouted, of_cases), self.today);
            let words = Vec::from_iter(pieces[at..at + length].iter().map(|piece| piece.written.as_str())).join(" ");
            let (terms, words) = match rash_guess(&pieces[at..at + length], &terms) {
                Some(typed) => {
                    assumed.retain(|note| !note.starts_with(&format!("{READ_AS}\"{}\"", folded(typed))));
                    (vec![Term::Unknown], typed.to_owned())
                }
                None => (terms, words),
            };
            at += length;
            let is_listed = pieces[at - 1].comma && matches!(terms.last(), Some(Term::Place(_) | Term::Field(_)));
            let terms = terms.into_iter().chain(is_listed.then_some(Term::Word(Word::And)));
            said.extend(terms.map(|term| Said { term: self.settled(term), words: words.clone() }));
        }
        self.in_context(said, assumed)
    }

    fn settled(&self, term: Term) -> Term {
        match term {
            Term::Country(country) => self.in_country(country),
            Term::Maker(starts) => {
                self.types(|model| starts.split('|').any(|start| model.starts_with(start))).unwrap_or(Term::Unknown)
            }
            Term::Currency(currency) if currency == self.network.airline.currency => Term::Unit(Unit("money", 1.0)),
            Term::Currency(_) => {
                Term::Unclear(format!("Amounts are in {0}. How much is that in {0}?", self.network.airline.currency))
            }
            Term::Relative(name) => Period::named(name, self.today).map_or(Term::Unknown, Term::Period),
            term => term,
        }
    }

    /// The longest reading of the first words. Of two as long, the earlier in this list wins.
    fn next(
        &self,
        pieces: &[Piece],
        before: Option<&Term>,
        (is_shouted, of_cases): (bool, bool),
        today: Date,
    ) -> (Vec<Term>, usize) {
        let (first, written) = (&pieces[0].word, &pieces[0].written);
        let one = |term: Option<Term>| term.map(|term| (vec![term], 1));
        let several = |found: Option<(Term, usize)>| found.map(|(term, length)| (vec![term], length));
        let phrase = (1..=LONGEST_PHRASE.min(pieces.len())).rev().find_map(|length| {
            let phrase = Vec::from_iter(pieces[..length].iter().map(|piece| piece.word.as_str())).join(" ");
            let meaning = VOCABULARY.meaning(&phrase)?;
            Some((meaning.in_cases.as_ref().filter(|_| of_cases).unwrap_or(&meaning.terms).clone(), length))
        });
        let is_capitals = !written.contains(char::is_lowercase) && !is_shouted;
        let is_directed = matches!(before, Some(Term::Word(Word::From | Word::To | Word::At | Word::Via)));
        let is_filler = phrase.as_ref().is_some_and(|(terms, _)| terms[..] == [Term::Filler]);
        let airport = self.network.find_airport(first).map(|id| Term::Place(vec![self.network.code(id).to_owned()]));
        let elsewhere =
            Airport::built_in(written).filter(|_| is_capitals && is_directed).map(|it| Term::Place(vec![it.code]));
        let introduced = match before {
            Some(Term::Subject(subject))
                if !pieces.get(1).is_some_and(|next| {
                    VOCABULARY.meaning(&next.word).is_some_and(|it| matches!(it.terms[0], Term::Unit(_)))
                }) =>
            {
                self.name_of(Some(if subject.key == "leg" { "flight" } else { subject.key }), written)
            }
            Some(Term::Word(Word::Maker) | Term::Field("type")) => self.name_of(Some("type"), written),
            _ => None,
        };
        let in_two = pieces.get(1).filter(|_| {
            first.len() <= 2 && !first.starts_with(|it: char| it.is_ascii_digit()) && (phrase.is_none() || is_capitals)
        });
        let in_two = in_two.and_then(|next| Some((self.name(&format!("{written}{}", next.written))?, 2)));
        let readings = [
            one(airport.clone().filter(|_| is_capitals || (is_directed && !is_filler))),
            one(self.handling_code(written).filter(|_| is_capitals)),
            one(introduced.filter(|_| phrase.is_none())),
            phrase.clone(),
            one(airport),
            one(elsewhere),
            several(self.city(pieces)),
            several(self.own_airline(pieces).filter(|_| phrase.is_none())),
            one(written.parse().ok().map(|time| Term::Period(Period::Instant(crate::plan::Test::Is, time)))),
            several(self.date(pieces, today)),
            several(clock(pieces)),
            one(phrase.is_none().then(|| self.name(written)).flatten()),
            several(in_two),
            several(number(pieces)),
            self.type_by_number(pieces),
            one(self.by_icao(written)),
            one(self.short_tail(written)),
        ];
        let best = readings.into_iter().flatten().rev().max_by_key(|(_, length)| *length);
        match best {
            // "A320s" are aircraft.
            Some((terms, 1))
                if first.ends_with('s') && matches!(terms[..], [Term::Is(Tested { field: "type", .. })]) =>
            {
                (terms.into_iter().chain(super::grammar::subject_named("aircraft").map(Term::Subject)).collect(), 1)
            }
            Some(found) => found,
            None if written.contains(char::is_uppercase)
                && written.contains(|it: char| it.is_ascii_digit() || it == '-') =>
            {
                (vec![self.stranger(written)], 1)
            }
            None => (vec![Term::Unknown], 1),
        }
    }
}
