//! Checks a model's restatement of a report. The parser reads each of its sentences against the schedule, every name
//! and figure in them must stand in the report, and whatever the report states must stand in them.

use model::cause::Cause;
use model::disruption::{AirportLimit, Disrupted, Disruption};
use model::network::{Leg, Network};
use model::time::Time;
use schemars::JsonSchema;
use serde::Deserialize;
use text::problem::quoted;

use crate::clauses::Clause;
use crate::days::Day;
use crate::lengths::movements;
use crate::meaning::{Kind, Meaning};
use crate::mentions::{Mention, mentions};
use crate::names::flight_parts;
use crate::outages::{PARTS_OF_AN_AIRPORT, crew_cause};
use crate::pieces::Text;
use crate::retiming::{Stamp, is_bare_number, stamp};
use crate::statements::{Statement, is_only_a_name, only_mentions_flight};
use crate::term::Term;
use crate::terms;
use crate::whereabouts::spots;
use crate::{Desk, causes, doubts, hearing, leftovers, leg_of, open_ends, parse, splitting};

const MOST_SENTENCES: usize = 20;
const LONGEST_SENTENCE: usize = 200;

/// What a model makes of a report. It has no sentences if the report is unclear.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct Restatement {
    pub disruptions: Vec<Sentence>,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Sentence {
    pub sentence: String,
    pub cause: Option<Cause>,
    pub cause_words: Option<String>,
}

#[derive(Debug, PartialEq)]
pub struct Understood {
    pub disruptions: Vec<Disruption>,
    /// The report's other flights, places and figures, which were taken for background.
    pub left_out: Vec<String>,
}

/// A sentence that the parser has read.
struct Claim {
    disruption: Disruption,
    /// For each of its names and figures, the report's mentions that bear it out.
    grounds: Vec<Vec<usize>>,
    /// `arrivals`, for an airport that is closed only to those.
    has_direction: bool,
}

struct Report<'a> {
    clauses: &'a [Clause<'a>],
    mentions: Vec<Mention<'a>>,
    desk: Desk<'a>,
}

/// The parser's question once spoken names are spelt out, which is nearer the point than its first.
pub fn closer_question(report: &str, network: &Network, now: Time) -> Option<String> {
    parse(&hearing::spell_out(report, network), network, now).err()
}

impl Restatement {
    /// `None` if the report needs a question. An error is the model's, and says what to put right.
    pub fn check(&self, report: &str, network: &Network, now: Time) -> Result<Option<Understood>, String> {
        let heard = hearing::spell_out(report, network);
        let clauses = splitting::split(&terms::read(&heard, network, now));
        if self.disruptions.is_empty()
            || doubts::check(&clauses).and_then(|()| leftovers::check(&clauses, network)).is_err()
        {
            return Ok(None);
        }
        if self.disruptions.len() > MOST_SENTENCES {
            return Err(format!("give at most {MOST_SENTENCES} disruptions"));
        }
        let text = Report { clauses: &clauses, mentions: mentions(&clauses), desk: Desk { network, now } };
        let mut claims: Vec<Claim> =
            self.disruptions.iter().map(|it| text.claim(&it.sentence)).collect::<Result<_, _>>()?;
        let left_out = text.account_for(&claims)?;
        let stated = claims.iter().map(|claim| causes::stated(text.clauses_about(claim, &claims)));
        let Ok(stated) = stated.collect::<Result<Vec<_>, _>>() else { return Ok(None) };
        for ((claim, sentence), stated) in claims.iter_mut().zip(&self.disruptions).zip(stated) {
            let cause = stated.map_or_else(|| text.cause(sentence, report), |cause| Ok(Some(cause)))?;
            set_cause(&mut claim.disruption, cause);
        }
        let mut disruptions: Vec<Disruption> = claims.into_iter().map(|claim| claim.disruption).collect();
        causes::pass_on(&mut disruptions, &text.desk);
        for (at, one) in disruptions.iter().enumerate() {
            if disruptions[..at]
                .iter()
                .any(|other| other == one || (leg_of(one).is_some() && leg_of(one) == leg_of(other)))
            {
                return Err("say one thing of each flight, once".to_owned());
            }
        }
        let uncaused = |all: &[Disruption]| -> Vec<Disruption> {
            let mut all = all.to_vec();
            all.iter_mut().for_each(|one| set_cause(one, Some(Cause::Other)));
            all
        };
        // Where spelling the report out was enough for the parser, the model may add to its reading but not differ.
        let own = uncaused(&disruptions);
        match uncaused(&parse(&heard, network, now).unwrap_or_default()).iter().find(|it| !own.contains(it)) {
            Some(missed) => Err(format!("the report says that {}", missed.describe(now))),
            None => Ok(Some(Understood { disruptions, left_out })),
        }
    }
}

fn kind_of(disruption: &Disruption) -> Kind {
    match (disruption.subject(), disruption) {
        (_, Disruption::Cancellation(_)) => Kind::Cancellation,
        (_, Disruption::Diversion(_)) => Kind::Diversion,
        (Disrupted::Leg(_), _) => Kind::Delay,
        (Disrupted::Aircraft(_), _) => Kind::Grounded,
        (Disrupted::Member(_), _) => Kind::Sick,
        (Disrupted::Airport(_), _) => Kind::Airport,
    }
}

/// With none, the kind's usual cause.
fn set_cause(disruption: &mut Disruption, given: Option<Cause>) {
    disruption.set_cause(match disruption.subject() {
        Disrupted::Aircraft(_) => given.unwrap_or(Cause::Technical),
        Disrupted::Member(_) => crew_cause(given),
        Disrupted::Leg(_) | Disrupted::Airport(_) => given.unwrap_or(Cause::Other),
    });
}

impl Claim {
    fn uses(&self, mention: usize) -> bool {
        self.grounds.iter().flatten().any(|used| *used == mention)
    }
}

impl<'a> Report<'a> {
    fn claim(&self, sentence: &str) -> Result<Claim, String> {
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
    fn is_about(&self, mention: &Mention, claim: &Claim, all: &[Claim]) -> bool {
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

    fn clauses_about(&self, claim: &Claim, all: &[Claim]) -> impl Iterator<Item = &'a Clause<'a>> {
        let own = self.mentions.iter().filter(|mention| mention.at == 0 && self.is_about(mention, claim, all));
        own.map(|mention| mention.clause).collect::<Vec<_>>().into_iter()
    }

    /// Returns what is harmless to leave out.
    fn account_for(&self, claims: &[Claim]) -> Result<Vec<String>, String> {
        for claim in claims {
            let fits = |at: &usize| {
                let mention = &self.mentions[*at];
                !(mention.is_measure() || mention.term().kind().is_some()) || self.is_about(mention, claim, claims)
            };
            let own = || Statement { clauses: self.clauses_about(claim, claims).cloned().collect() };
            let drops_the_end = claim.disruption.has_no_end() && !open_ends::is_open(&own());
            let drops_the_update =
                claim.disruption.has_no_end() && claim.disruption.next_update().is_none() && own().any(Term::is_update);
            if drops_the_end || drops_the_update || !claim.grounds.iter().all(|found| found.iter().any(fits)) {
                return Err(format!("the report does not say that {}", claim.disruption.describe(self.desk.now)));
            }
        }
        let mut left_out = Vec::new();
        for (at, mention) in self.mentions.iter().enumerate() {
            let written = mention.term().written;
            match self.weight(mention, claims) {
                _ if claims.iter().any(|claim| claim.uses(at)) => {}
                Weight::None => {}
                Weight::Background if left_out.iter().any(|other| other == written) => {}
                Weight::Background => left_out.push(written.to_owned()),
                Weight::Binding => return Err(format!("{} in the report is not accounted for", quoted(written))),
            }
        }
        Ok(left_out)
    }

    /// What it means to leave a mention out.
    fn weight(&self, mention: &Mention, claims: &[Claim]) -> Weight {
        let (Mention { clause, at, .. }, network) = (*mention, self.desk.network);
        let legs = claims.iter().filter_map(|claim| network.find_leg(leg_of(&claim.disruption)?).ok());
        let mut legs = legs.map(|leg| -> &Leg { &network.legs[leg] });
        let binding_unless = |harmless: bool| if harmless { Weight::Background } else { Weight::Binding };
        let is_aside = clause.is_aside || only_mentions_flight(clause);
        let about = |kind: Kind| {
            let is_same = move |own: Kind| own == kind || (kind == Kind::Unavailable && !own.is_of_a_flight());
            claims.iter().filter(move |it| is_same(kind_of(&it.disruption)) && self.is_about(mention, it, claims))
        };
        let is_a_reason = !clause.any(|term| term.is_id() || term.is_figure() || term.day().is_some());
        let closes = || {
            about(Kind::Airport).filter(|it| {
                !matches!(
                    it.disruption,
                    Disruption::Airport(AirportLimit { departures_per_hour: Some(1..), .. })
                        | Disruption::Airport(AirportLimit { arrivals_per_hour: Some(1..), .. })
                )
            })
        };
        match &mention.term().meaning {
            Meaning::Flight { .. } => binding_unless(is_aside || clause.any(|term| term.meaning == Meaning::Normal)),
            Meaning::Tail(tail) if legs.any(|leg| leg.tail == *tail) => Weight::None,
            Meaning::Tail(_) | Meaning::Crew(_) | Meaning::Stranger => binding_unless(is_aside),
            Meaning::Place(codes) => {
                let serves = |leg: &Leg| {
                    [leg.origin, leg.destination].iter().any(|end| codes.iter().any(|it| it == network.code(*end)))
                };
                if legs.any(serves) {
                    Weight::None
                } else {
                    binding_unless(is_aside || clause.is_reason || clause.any(Term::is_cause))
                }
            }
            Meaning::Day(day) if *day == Day::FromToday(0) => Weight::None,
            Meaning::Day(_) => binding_unless(is_aside || clause.says("update")),
            Meaning::Time(_) if stamp(clause, at) == Stamp::Scheduled => Weight::Background,
            Meaning::Time(_) | Meaning::Length(_) | Meaning::Vague | Meaning::RestOfDay | Meaning::NoEnd => {
                binding_unless(!clause.owns(at) || clause.is_relative(at) || mention.is_corrected(&self.mentions))
            }
            Meaning::Number if is_bare_number(clause, at) || leftovers::is_stray(clause, at, network) => {
                Weight::Binding
            }
            Meaning::Number
                if network
                    .legs
                    .iter()
                    .any(|leg| flight_parts(&leg.flight, &network.airline.code).1 == mention.term().written) =>
            {
                Weight::Background
            }
            Meaning::UpdateAt(_) | Meaning::UpdateIn(_) => Weight::Background,
            Meaning::Rate(..) | Meaning::Doors | Meaning::TakeOff(_) => Weight::Binding,
            Meaning::Normal if !clause.any(Term::is_flight) && !clause.says("other others rest else") => {
                Weight::Binding
            }
            // "Stuck for an hour, radar u/s" gives a reason, and no second disruption.
            Meaning::Kind(kind)
                if kind.is_an_outage()
                    && is_a_reason
                    && about(Kind::Delay).chain(about(Kind::Cancellation)).next().is_some() =>
            {
                Weight::None
            }
            Meaning::Kind(kind) if about(*kind).next().is_none() => Weight::Binding,
            Meaning::Word
                if mention.term().is(PARTS_OF_AN_AIRPORT) && !clause.is_reason && closes().next().is_some() =>
            {
                Weight::Binding
            }
            Meaning::Word if movements(&mention.term().word).is_some() && closes().any(|it| !it.has_direction) => {
                Weight::Binding
            }
            _ => Weight::None,
        }
    }

    /// The cause decides compensation, so it needs the report's word too.
    fn cause(&self, sentence: &Sentence, report: &str) -> Result<Option<Cause>, String> {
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

enum Weight {
    None,
    /// Shown beside the reading.
    Background,
    /// No reading stands without it.
    Binding,
}
