//! Accounts for every word around a verb. One that the reader knows may still turn the news into something else:
//! `FRA desk closed`, `ok to cancel ZZ412`, `FRA closed for A380`.

use text::problem::quoted;
use text::scan::among;

use super::unread::names_a_source;
use crate::gaps::{Choice, Gap, Missing};
use crate::grammar::clauses::Clause;
use crate::grammar::statements::Statement;
use crate::words::lengths::movements;
use crate::words::lexicon;
use crate::words::meaning::{Kind, Meaning};
use crate::words::signs::Sign;
use crate::words::term::Term;
use crate::words::vocabulary::{LEAD_INS, NOT_THE_FLIGHT};

const PREPOSITIONS: &str = "on at in with by from for of to into ex via during over";
/// With one of these, `to cancel` is no longer a wish or a plan.
const DECIDED: &str = "have has had having decided elected opted chosen forced obliged agreed need needs going gonna is \
    are was were regret sorry now us";

/// What is late only if the flight is, though it can be cancelled alone.
const DEPARTING: &str = "takeoff pushback start starts expects estimating facing";

/// What is said of the passengers of a flight that is cancelled.
const CARED_FOR: &str =
    "affected rebooked rebook rebooking reprotected protected reaccommodated informed advised being will late";
const FEELINGS: &str = "worry worries envy jealousy fear dread nerves guilt shame regret disappointment disgust anger rage \
    boredom excitement love longing death teeth thought parrot ease";

/// A verb in its clause.
struct Frame<'c, 'a> {
    statement: &'c Statement<'a>,
    clause: &'c Clause<'a>,
    at: usize,
    kind: Kind,
}

/// It says what is wrong, so the words around it are a reason.
fn is_a_reason(term: &Term) -> bool {
    matches!(term.meaning, Meaning::Cause | Meaning::Not) || term.sign.is_some_and(Sign::is_trouble)
}

impl<'c, 'a> Frame<'c, 'a> {
    fn of(statement: &'c Statement<'a>, clause: &'c Clause<'a>) -> Option<Self> {
        // A later verb with no name is said of the reason: "ZZ412 delayed 30 min, fueller late".
        let first = statement.clauses.iter().find(|clause| clause.kinds().next().is_some());
        let is_first = first.is_some_and(|first| std::ptr::eq(first, clause));
        let is_verb = |(at, term): (usize, &Term)| match term.meaning {
            Meaning::Kind(Kind::Better(_)) => None,
            Meaning::Kind(kind) if !term.word.is_empty() => Some(Self { statement, clause, at, kind }),
            _ => None,
        };
        clause
            .terms
            .iter()
            .enumerate()
            .find_map(is_verb)
            .filter(|_| !clause.is_reason && (clause.has_subject() || is_first))
    }

    fn verb(&self) -> &'c Term<'a> {
        &self.clause.terms[self.at]
    }

    fn after(&self) -> &'c [Term<'a>] {
        &self.clause.terms[self.at + 1..]
    }

    /// Whether the verb may be said of a thing of this sort as well as of the name.
    fn admits(&self, sign: Sign) -> bool {
        match self.kind {
            Kind::Airport => sign == Sign::Airport,
            Kind::Sick | Kind::Diversion => matches!(sign, Sign::Crew | Sign::Aircraft),
            // Whether the aircraft can fly without it is asked elsewhere.
            Kind::Grounded | Kind::Unavailable => sign != Sign::Road,
            _ => sign == Sign::Aircraft,
        }
    }

    /// A word that stands before the verb or its name, and neither opens the report, links the two nor gives a reason.
    fn intruder(&self) -> Option<&'c Term<'a>> {
        let terms = &self.clause.terms;
        // A new time is the flight's whatever was late, and in "catering delay" the first word is the reason.
        let is_a_noun =
            matches!(self.verb().word.as_str(), "delay" | "dly" | "dla" | "hold") && !self.clause.says("how");
        if self.kind == Kind::Delay && (is_a_noun || self.statement.any(Term::is_time)) {
            return None;
        }
        let is_name = |term: &Term| term.is_flight() || term.is_id() || (self.kind == Kind::Airport && term.is_place());
        let name = terms.iter().position(is_name).unwrap_or(self.at);
        let (first, last) = (name.min(self.at), name.max(self.at));
        let is_loose = |at: usize| {
            let term = &terms[at];
            let is_word = matches!(term.meaning, Meaning::Word | Meaning::Cause | Meaning::Role(_))
                && term.plain.len() > 1
                && term.word.starts_with(char::is_alphabetic);
            let is_framing = match term.sign {
                Some(sign) if !lexicon::is_link(&term.word) => self.admits(sign) || (sign == Sign::Crew && at < first),
                _ => term.plain != term.word || lexicon::is_link(&term.word),
            };
            let is_of_departure = self.kind == Kind::Delay && term.is(DEPARTING);
            let opens = at < first && lexicon::is_opener(&term.word);
            is_word && !(is_framing || is_of_departure || opens)
        };
        let is_explained = |at: usize| {
            let start = (0..at).rfind(|before| !is_loose(*before)).map_or(0, |before| before + 1);
            let end = (at..last).find(|next| !is_loose(*next)).unwrap_or(last);
            let lead = terms[..start].iter().rfind(|term| !term.is("the a an our") && term.meaning != Meaning::Number);
            terms[start..end].iter().any(is_a_reason)
                || lead.is_some_and(|lead| lead.is(PREPOSITIONS) || lead.meaning == Meaning::Not)
                || terms[at..last].iter().any(|term| term.is(":"))
                || (at < self.at && names_a_source(self.clause, at))
                || (at < first && (terms[at + 1].is_id() || terms[at + 1].is("flight")))
                || (first < at && at < self.at && terms[at - 1].meaning == Meaning::Number)
        };
        (0..last).find(|at| is_loose(*at) && !is_explained(*at)).map(|at| &terms[at])
    }

    /// The first word of `ok to cancel` and `heading for cancellation`.
    fn wish(&self) -> Option<&'c Term<'a>> {
        let [.., word, to] = &self.clause.terms[..self.at] else { return None };
        let is_decided = word.is(DECIDED) || word.is_flight() || word.is_place();
        let is_ahead = (to.is("to") && !is_decided) || (to.is("at for") && word.sign.is_none());
        (is_ahead && matches!(self.kind, Kind::Cancellation | Kind::Diversion)).then_some(word)
    }

    /// The `was` of `D-AZZA was AOG for 3 hours`, which may be over.
    fn past(&self) -> Option<&'c Term<'a>> {
        let was = self.clause.terms[..self.at].last().filter(|term| term.is("was were"))?;
        let is_an_event = matches!(self.verb().word.as_str(), "grounded" | "closed" | "shut" | "injured" | "stood")
            && !self.after().iter().any(|term| matches!(term.meaning, Meaning::Length(_)));
        let lasts = self.statement.any(|term| term.is_time() || term.meaning == Meaning::NoEnd || term.is_update());
        (!self.kind.is_of_a_flight() && !is_an_event && !lasts).then_some(was)
    }

    /// What follows a cancellation and is not its flight: `cancellation rejected`, `cancel ZZ412 catering`.
    fn object(&self) -> Option<&'c Term<'a>> {
        let is_linked = |term: &&Term| {
            term.meaning != Meaning::Word || !term.word.starts_with(char::is_alphabetic) || lexicon::is_link(&term.word)
        };
        match self.verb().word.as_str() {
            "cancellation" | "diversion" => self
                .after()
                .iter()
                .take_while(|term| !term.is_flight() && !term.is_place() && !is_a_reason(term))
                .find(|term| term.sign.is_none() && (!is_linked(term) || term.is("expected anticipated"))),
            "cancel" => {
                let mut ends = self.after().first().into_iter().chain(self.after().last());
                ends.find(|end| end.is_a_job() && !self.after().iter().any(is_lacking))
            }
            // "Unavailable by phone"
            _ if self.kind == Kind::Unavailable => {
                self.after().get(1).filter(|means| self.after()[0].is("by on") && means.is("phone radio email mail"))
            }
            _ => self.after().last().filter(|last| self.kind == Kind::Cancellation && last.is("before only")),
        }
    }

    /// The `pax` of `ZZ412 cancelled pax 3`. With no mark before it, it may be what is cancelled.
    fn load(&self) -> Option<&'c Term<'a>> {
        let is_filler = |term: &&Term| term.is_flight() || term.meaning == Meaning::Number || term.is("the its a some");
        let next = self.after().iter().find(|term| !is_filler(term))?;
        let is_load = next.meaning == Meaning::Word && (next.is_a_job() || next.is(NOT_THE_FLIGHT));
        let is_explained = self.after().iter().any(|term| is_a_reason(term) || term.is(CARED_FOR));
        (self.kind == Kind::Cancellation && is_load && !is_explained).then_some(next)
    }

    /// `Sick with worry` and `sick about it` are figures of speech.
    fn feeling(&self) -> Option<&'c Term<'a>> {
        let [link, word, ..] = self.after() else { return None };
        let is_upset = link.is("about over") && !word.is_figure();
        let is_felt =
            self.after().iter().take(3).any(|term| among(&term.word, FEELINGS)) && link.is("with from to at as");
        (self.kind == Kind::Sick && (is_upset || is_felt)).then_some(word)
    }

    /// To whom an airport is closed, if not to everyone or to all arrivals or departures.
    fn limit(&self) -> Option<&'c Term<'a>> {
        let is_everyone = |term: &Term| {
            term.is("all any the a an next about approx around roughly now traffic flights operations movements")
                || term.is("aircraft air both and / at period further")
                || term.is(LEAD_INS)
                || term.is_place()
                || movements(&term.word).is_some()
        };
        let ends = |term: &Term| {
            term.is_figure()
                || term.kind().is_some()
                || term.day().is_some()
                || term.is("until till til from between to for")
        };
        let after = self.after();
        let limited = (0..after.len()).filter(|at| after[*at].is("to for")).find_map(|at| {
            let whom = after[at + 1..].split(ends).next()?;
            let is_purpose = whom.first().is_some_and(|verb| verb.is("clear remove repair allow inspect fix"));
            let is_why = is_purpose || (after[at].is("for") && whom.iter().any(is_a_reason));
            whom.iter().find(|term| !is_everyone(term) && !is_why)
        });
        let is_reserved = |clause: &&Clause| clause.says("only") && clause.kinds().next().is_none();
        let reserved = || {
            let clause = self.statement.clauses.iter().find(is_reserved)?;
            clause.terms.iter().find(|term| !term.is("only") && !is_everyone(term))
        };
        limited.or_else(reserved).filter(|_| self.kind == Kind::Airport)
    }
}

fn is_lacking(term: &Term) -> bool {
    term.sign.is_some_and(Sign::is_trouble)
}

pub(crate) fn gap(statement: &Statement) -> Option<Gap> {
    let mut frames = statement.clauses.iter().filter_map(|clause| Frame::of(statement, clause));
    let (frame, word) = frames.find_map(|frame| {
        let word = frame.intruder().or_else(|| frame.wish()).or_else(|| frame.past());
        let word = word
            .or_else(|| frame.object())
            .or_else(|| frame.load())
            .or_else(|| frame.feeling())
            .or_else(|| frame.limit())?;
        Some((frame, word))
    })?;
    let (word, said) = (quoted(word.written), frame.clause.quote());
    let verb = match frame.kind {
        Kind::Delay => "delayed",
        Kind::Cancellation => "cancelled",
        Kind::Diversion => "diverted",
        Kind::Airport => "closed",
        Kind::Grounded => "out of service",
        Kind::Sick | Kind::Unavailable | Kind::Better(_) => "unavailable",
    };
    let question = format!("what exactly is disrupted, and how ({word} may change the meaning of {said})");
    Some(Missing::Event.ask(question).offering([Choice::plain(verb)]))
}
