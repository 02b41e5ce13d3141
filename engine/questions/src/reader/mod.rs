//! Reads a question with no model. Every word must find its place, or the reader asks instead of answering.
//!
//! Words become terms, terms a request, and the request a plan over the tables that it needs.

mod amounts;
mod asides;
mod audit;
mod build;
mod calendar;
mod completion;
mod conditions;
mod filters;
mod grammar;
mod implied;
mod meant;
mod measures;
mod names;
mod nouns;
mod parse;
mod periods;
mod prefaces;
mod present;
mod request;
mod senses;
mod sequels;
mod shape;
mod spelling;
mod terms;
mod timing;
mod tree;
mod unsaid;
mod vocabulary;
mod words;

use jiff::civil::Date;
use model::network::Network;
use model::time::{Time, Zone};
use text::problem::quoted;
use text::words::list;

use self::request::Request;
use self::terms::Said;
use self::vocabulary::{Term, Tested, Word};
use crate::plan::QueryPlan;
use crate::schema::Source;
use crate::snapshot::not_kept;
use crate::validation::Checked;

pub const LONGEST_QUESTION_BYTES: usize = 1000;
const WHAT: &str = "What shall I count, add up or list: flights, passengers, aircraft, crew, cargo or costs?";
/// How the notes on a corrected word, and on a period that nobody named, begin.
const READ_AS: &str = "Read ";
const NO_PERIOD: &str = "No day was named";

pub struct Reader<'a> {
    pub(super) network: &'a Network,
    pub(super) now: Time,
    /// The busiest airport's, which says what day it is.
    zone: Zone,
    today: Date,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Doubt {
    /// Nobody could know what is meant. This is the question to ask.
    Vague(String),
    /// The rules cannot read it, though a model may. This is the question to ask if none does.
    Unread(String),
    /// The data cannot answer it.
    Absent { reason: String, suggestion: String },
}

pub struct Understanding {
    /// It goes on from the questions before.
    pub follows: bool,
    pub plan: Result<QueryPlan, Doubt>,
    /// What was taken for granted, in sentences.
    pub assumed: Vec<String>,
}

/// Where a reading went beyond the words.
pub struct Liberties {
    pub corrected_a_word: bool,
    pub chose_the_period: bool,
}

impl Liberties {
    pub fn among(assumed: &[String]) -> Self {
        let has = |opening: &str| assumed.iter().any(|note| note.starts_with(opening));
        Self { corrected_a_word: has(READ_AS), chose_the_period: has(NO_PERIOD) }
    }
}

/// What the front door goes by.
pub(crate) struct Outline {
    pub words: Vec<String>,
    /// Those that are no aside.
    pub own_words: Vec<String>,
    /// It names something to look up, as in "ZZ412 ETD".
    pub has_field: bool,
    /// A flight, tail or id of the network's.
    pub has_name: bool,
    /// What looks like one, and is not.
    pub has_stranger: bool,
    pub has_place: bool,
    pub has_unknown: bool,
}

fn unplaced(words: &str) -> Doubt {
    Doubt::Unread(format!("I cannot tell what {} applies to here. Could you put that part another way?", quoted(words)))
}

fn two_questions() -> Doubt {
    Doubt::Unread("That is two questions. Which shall I answer first?".to_owned())
}

/// A second question that stands by itself, where "Any spares? How many are there?" is one.
fn asks_twice(text: &str) -> bool {
    const OPENERS: [&str; 12] =
        ["is", "are", "does", "do", "has", "when", "where", "who", "whos", "why", "what", "whats"];
    const GOES_BACK: [&str; 7] = ["it", "its", "they", "them", "their", "those", "that"];
    let text = words::folded(&asides::without_asides(text));
    text.split('?').skip(1).any(|sentence| {
        let words = Vec::from_iter(sentence.split_whitespace());
        words.len() > 3 && OPENERS.contains(&words[0]) && !words.iter().any(|word| GOES_BACK.contains(word))
    })
}

/// The worst of what the words alone show to be wrong.
fn doubt_of(said: &[Said]) -> Option<Doubt> {
    let absent = said.iter().find_map(|it| if let Term::Absent(why) = it.term { why.split_once('|') } else { None });
    let unclear = said.iter().find_map(|it| if let Term::Unclear(question) = &it.term { Some(question) } else { None });
    let unknown = Vec::from_iter(said.iter().filter(|it| it.term == Term::Unknown).map(|it| quoted(&it.words)));
    match (absent, unclear) {
        (Some((reason, suggestion)), _) => {
            Some(Doubt::Absent { reason: reason.to_owned(), suggestion: suggestion.to_owned() })
        }
        (_, Some(question)) => Some(Doubt::Vague(question.clone())),
        _ if unknown.is_empty() => None,
        _ => Some(Doubt::Unread(format!(
            "What do you mean by {}? I answer only what I understand in full.",
            list(unknown, 3)
        ))),
    }
}

impl<'a> Reader<'a> {
    pub fn new(network: &'a Network, now: Time) -> Self {
        let mut departures = vec![0; network.airports.len()];
        network.legs.iter().for_each(|leg| departures[leg.origin] += 1);
        let busiest = network.airports.iter().zip(departures).max_by_key(|(_, departures)| *departures);
        let zone = busiest.map_or(Zone::UTC, |(airport, _)| airport.zone.clone());
        Self { network, now, today: zone.date(now), zone }
    }

    pub fn today(&self) -> Date {
        self.today
    }

    /// `earlier` is the question before and its follow-ups, oldest first.
    pub fn read(&self, earlier: &[String], text: &str) -> Understanding {
        let (mut request, mut follows, mut assumed): (Option<Result<Request, Doubt>>, _, _) = (None, false, Vec::new());
        for text in earlier.iter().map(String::as_str).chain([text]) {
            assumed.clear();
            let said = self.phrases(text, &mut assumed);
            let goes_on = |it: &Said| matches!(it.term, Term::Word(Word::Opener | Word::Them));
            let is_fragment = said.iter().any(goes_on)
                || said.first().is_some_and(|it| it.term == Term::Word(Word::And))
                || !said.iter().any(|it| matches!(it.term, Term::Subject(_) | Term::Field(_)));
            // "The late ones" are flights, if nothing came before.
            let says_which_ones = said.windows(2).any(|it| {
                matches!(it[0].term, Term::Is(Tested { field: "delay" | "cancelled", .. })) && it[1].is_among(&["ones"])
            });
            let open = request.as_ref().and_then(|request| request.as_ref().ok()?.open_figure());
            let doubt = doubt_of(&said).or_else(|| asks_twice(text).then(two_questions));
            let doubt = doubt.or_else(|| self.doubt_of_a_preface(text, &said));
            let new = doubt.map_or_else(|| parse::parse(said, open), Err);
            let new = if request.is_some() { new.map(Request::into_sequel) } else { new };
            follows = request.is_some() && new.as_ref().map_or(is_fragment, Request::follows);
            request = Some(match (request, new) {
                (Some(Ok(old)), Ok(new)) if follows => old.followed_by(new),
                (Some(Err(_)), Ok(_)) if follows => {
                    Err(Doubt::Unread("Could you ask the whole question again?".to_owned()))
                }
                (None, Ok(new)) if new.link != request::Link::None && new.follows() && !says_which_ones => {
                    Err(Doubt::Vague(
                        "There is no earlier question to go on from. Which flight, aircraft or airport do you mean?"
                            .to_owned(),
                    ))
                }
                (_, new) => new,
            });
        }
        let request = request.unwrap_or_else(|| Err(Doubt::Unread(WHAT.to_owned())));
        let plan = request.and_then(|request| self.plan(request, &mut assumed));
        assumed.dedup();
        Understanding { follows, plan, assumed }
    }

    fn phrases(&self, text: &str, assumed: &mut Vec<String>) -> Vec<Said> {
        let mut said = self.terms(text, assumed);
        // UTC holds for the whole question, which then cannot have local times too.
        let utc = said.iter().find(|it| it.term == Term::Word(Word::Utc)).cloned();
        for it in &mut said {
            match it.term {
                Term::Word(Word::Local) if utc.is_some() => it.term = Term::Unknown,
                Term::Word(Word::Utc | Word::Local) => it.term = Term::Filler,
                _ => {}
            }
        }
        said.extend(utc);
        let said = periods::gather(said, |terms| periods::period(terms).map(|(it, length)| (Term::Period(it), length)));
        let mut said = periods::gather(said, amounts::amount);
        amounts::read_bare_units(&mut said);
        for at in 1..said.len() {
            let is_directed = matches!(said[at - 1].term, Term::Word(Word::From | Word::To | Word::At));
            if is_directed && said[at].term == Term::Unknown && said[at].words.starts_with(char::is_uppercase) {
                let question = format!(
                    "{} is not an airport or city of this network. Which do you mean?",
                    quoted(&said[at].words)
                );
                said[at].term = Term::Gap("place", question);
            }
        }
        for it in &said {
            match &it.term {
                Term::Place(codes) if codes.len() > 1 => assumed.push(format!("{} is {}.", it.words, list(codes, 8))),
                Term::Place(codes) if self.network.find_airport(&codes[0]).is_none() => {
                    assumed.push(format!("{} is not an airport of this network.", codes[0]));
                }
                _ => {}
            }
        }
        said
    }

    /// Refuses a plan on a subject that the airline does not keep, where no rows would pass for none.
    pub fn admit(&self, plan: &Checked) -> Result<(), Doubt> {
        let suggestion = "Add its file to the network, or ask about flights and aircraft.".to_owned();
        not_kept(self.network, &plan.tables()).map_or(Ok(()), |reason| Err(Doubt::Absent { reason, suggestion }))
    }

    /// The flights, tails, ids, types and airports in a text: its words, and the values that they stand for.
    pub fn names(&self, text: &str) -> Vec<(String, Vec<String>)> {
        let named = |it: Said| match it.term {
            Term::Name(_, name) => Some((it.words, vec![name])),
            Term::Place(values) | Term::Is(Tested { field: "type", values, .. }) => Some((it.words, values)),
            _ => None,
        };
        self.terms(text, &mut Vec::new()).into_iter().filter_map(named).collect()
    }

    /// Holds a model's plan to the names and the times that the rules can see in the question.
    pub fn check_kept(&self, text: &str, plan: &QueryPlan) -> Result<(), String> {
        let values = Vec::from_iter(plan.filters.iter().flat_map(|filter| &filter.values));
        let is_used = |name: &String| values.iter().any(|value| value.contains(name.as_str()));
        let by_country = plan.filters.iter().any(|filter| filter.column.ends_with("country"));
        if let Some((_, names)) = self.names(text).iter().find(|(_, names)| !by_country && !names.iter().any(is_used)) {
            return Err(format!("the question names {}, and no filter does", list(names, 4)));
        }
        let is_time = |value: &&String| value.contains(':') || model::time::parse_date(value).is_ok();
        let said = self.phrases(text, &mut Vec::new());
        // The other tables tell only how things stand now.
        let has_days = plan.check()?.tables().iter().any(|it| it.source == Source::View && it.column("date").is_some());
        let period = said.iter().any(|it| match it.term {
            Term::Period(periods::Period::Now) => has_days,
            Term::Period(period) => period != periods::Period::Always,
            _ => false,
        });
        match period
            && !values.iter().any(is_time)
            && !plan.filters.iter().any(|it| it.column.ends_with("hour") || it.column.ends_with("status"))
        {
            true => Err("the question names a day or a time, and no filter does".to_owned()),
            false => Ok(()),
        }
    }

    pub(super) fn outline(&self, text: &str) -> Outline {
        let said = self.terms(text, &mut Vec::new());
        let has = |test: fn(&Term) -> bool| said.iter().any(|it| test(&it.term));
        Outline {
            words: self.pieces(text).into_iter().map(|piece| piece.word).collect(),
            own_words: self.pieces(&asides::without_asides(text)).into_iter().map(|piece| piece.word).collect(),
            has_field: has(|it| matches!(it, Term::Field(field) if *field != "delay") || *it == Term::Word(Word::When))
                && !has(|it| matches!(it, Term::Number(_) | Term::Clock(_))),
            has_name: has(|it| matches!(it, Term::Name(..))),
            has_stranger: has(|it| matches!(it, Term::Gap("name", _))),
            has_place: has(|it| matches!(it, Term::Place(_))),
            // A slip that is too risky to mend is still no sign of another subject.
            has_unknown: said
                .iter()
                .any(|it| it.term == Term::Unknown && self.corrected(&words::folded(&it.words), "").is_none()),
        }
    }
}
