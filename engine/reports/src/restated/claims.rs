//! A model's sentences, each with the words of the report that bear it out.

use model::cause::Cause;
use model::disruption::{Disrupted, Disruption};
use schemars::JsonSchema;
use serde::Deserialize;
use text::problem::quoted;

use super::mentions::{Mention, mentions};
use crate::disruptions::whereabouts::spots;
use crate::grammar::clauses::Clause;
use crate::grammar::splitting;
use crate::grammar::statements::is_only_a_name;
use crate::words::lengths::movements;
use crate::words::meaning::{Kind, Meaning};
use crate::words::pieces::Text;
use crate::words::term::Term;
use crate::{Desk, causes, parse, terms};

const LONGEST_SENTENCE: usize = 200;

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Sentence {
    pub sentence: String,
    pub cause: Option<Cause>,
    pub cause_words: Option<String>,
}

/// A sentence that the parser has read.
pub(super) struct Claim {
    pub disruption: Disruption,
    /// For each of its names and figures, the report's mentions that bear it out.
    pub grounds: Vec<Vec<usize>>,
    /// `arrivals`, for an airport that is closed only to those.
    pub has_direction: bool,
}

pub(super) struct Report<'a> {
    pub clauses: &'a [Clause<'a>],
    pub mentions: Vec<Mention<'a>>,
    pub desk: Desk<'a>,
}

pub(super) fn kind_of(disruption: &Disruption) -> Kind {
    match (disruption.subject(), disruption) {
        (_, Disruption::Cancellation(_)) => Kind::Cancellation,
        (_, Disruption::Diversion(_)) => Kind::Diversion,
        (Disrupted::Leg(_), _) => Kind::Delay,
        (Disrupted::Aircraft(_), _) => Kind::Grounded,
        (Disrupted::Member(_), _) => Kind::Sick,
        (Disrupted::Airport(_), _) => Kind::Airport,
    }
}

impl Claim {
    pub(super) fn uses(&self, mention: usize) -> bool {
        self.grounds.iter().flatten().any(|used| *used == mention)
    }
}

impl<'a> Report<'a> {
    pub(super) fn claim(&self, sentence: &str) -> Result<Claim, String> {
        let Desk { network, now } = self.desk;
        if sentence.len() > LONGEST_SENTENCE {
            return Err(format!("keep each sentence under {LONGEST_SENTENCE} characters"));
        }
        let read = parse(sentence, network, now).map_err(|question| format!("a sentence is unclear: {question}"))?;
        let [disruption] = read.try_into().map_err(|_| "give each disruption a sentence of its own".to_owned())?;
        let (kind, said) = (kind_of(&disruption), splitting::split(&terms::read(sentence, network, now)));
        let ground = |claim: &Mention| {
            let all = 0..self.mentions.len();
            let found: Vec<usize> = all.filter(|at| self.mentions[*at].bears_out(claim, kind, &self.desk)).collect();
            if found.is_empty() {
                Err(format!("the report does not give {}", quoted(claim.term().written)))
            } else {
                Ok(found)
            }
        };
        let mut grounds: Vec<_> =
            mentions(&said).iter().filter(|it| it.is_claim()).map(ground).collect::<Result<_, _>>()?;
        if kind == Kind::Cancellation {
            // No figure vouches for a cancellation, so a word must.
            let words = (0..self.mentions.len()).filter(|at| self.mentions[*at].term().kind() == Some(kind));
            grounds.push(words.collect());
        }
        if said.iter().flat_map(Clause::kinds).any(|kind| matches!(kind, Kind::Better(_))) {
            return Err("use only the forms given".to_owned());
        }
        if disruption.has_no_end() {
            // Nor for a trouble with no end.
            let is_word = |term: &Term| {
                let is_verb = |own| own == kind || own == Kind::Unavailable;
                term.meaning == Meaning::NoEnd || term.is_update() || term.kind().is_some_and(is_verb)
            };
            grounds.push((0..self.mentions.len()).filter(|at| is_word(self.mentions[*at].term())).collect());
        }
        let stated = spots(self.clauses.iter());
        if kind.is_an_outage() && spots(said.iter()).iter().any(|spot| !stated.contains(spot)) {
            return Err("the report does not say where it is".to_owned());
        }
        let has_direction = said.iter().any(|clause| clause.any(|term| movements(&term.word).is_some()));
        Ok(Claim { disruption, grounds, has_direction })
    }

    /// Whether a figure or verb is said of this claim's subject, and not of another's.
    pub(super) fn is_about(&self, mention: &Mention, claim: &Claim, all: &[Claim]) -> bool {
        let subjects = |claim: &Claim| -> Vec<usize> {
            let of_airport = kind_of(&claim.disruption) == Kind::Airport;
            let used = claim.grounds.iter().flatten().map(|at| &self.mentions[*at]);
            used.filter(|it| if of_airport { it.term().is_place() } else { it.is_name() }).map(|it| it.index).collect()
        };
        let (own, heads) = (subjects(claim), all.iter().flat_map(subjects));
        let is_listed = own.iter().any(|index| is_only_a_name(&self.clauses[*index]));
        let head = heads.filter(|index| *index <= mention.index).max();
        own.is_empty() || is_listed || head.is_none_or(|head| own.contains(&head))
    }

    pub(super) fn clauses_about(&self, claim: &Claim, all: &[Claim]) -> impl Iterator<Item = &'a Clause<'a>> {
        let own = self.mentions.iter().filter(|mention| mention.at == 0 && self.is_about(mention, claim, all));
        own.map(|mention| mention.clause).collect::<Vec<_>>().into_iter()
    }

    /// The cause decides compensation, so it needs the report's word too.
    pub(super) fn cause(&self, sentence: &Sentence, report: &str) -> Result<Option<Cause>, String> {
        let Some(cause) = sentence.cause.filter(|cause| *cause != Cause::Other) else { return Ok(None) };
        let words = sentence.cause_words.as_deref().unwrap_or_default();
        let terms = terms::read(words, self.desk.network, self.desk.now);
        // Words that the parser knows have been weighed where they stand: the "weather" of "weather radar" is none.
        let is_new = terms.iter().any(|term| term.meaning == Meaning::Word && term.sign.is_none())
            && !terms.iter().any(Term::is_cause);
        let (whole, quote) = (Text::new(report), Text::new(words));
        let stands_at = |at: usize| (0..quote.0.len()).all(|index| whole.word(at + index) == quote.word(index));
        let is_quoted = words.trim().len() >= 3 && (0..whole.0.len()).any(stands_at) && is_new;
        // "ZZ412 stuck for an hour and ZZ413 binned, fog"
        let is_shared = causes::stated(self.clauses.iter()) == Ok(Some(cause));
        match is_quoted || is_shared {
            true => Ok(Some(cause)),
            false => Err(format!("cause_words must copy the report's words for {cause}; with none, give no cause")),
        }
    }
}
