//! The ways in which an answer may fill a gap, the one that keeps most of the report first.

use model::cause::Cause;

use super::edit::{Edit, wording};
use super::parts::Parts;
use crate::checks::{bystanders, unread};
use crate::disruptions::open_ends::STARTING;
use crate::disruptions::whereabouts::spots;
use crate::gaps::{Choice, Gap, Missing};
use crate::grammar::splitting;
use crate::grammar::statements::Statement;
use crate::question::{IGNORE, LEAVE_OUT};
use crate::words::meaning::{Kind, Meaning};
use crate::words::signs::Sign;
use crate::words::term::Term;
use crate::words::{calendar, pieces};
use crate::{Desk, causes, terms};

/// An answer, or one piece of it.
pub(super) struct Said<'a> {
    pub words: &'a str,
    pub terms: Vec<Term<'a>>,
}

impl<'a> Said<'a> {
    pub fn new(words: &'a str, desk: &Desk) -> Self {
        Self { words, terms: terms::read(words, desk.network, desk.now) }
    }

    pub fn any(&self, wanted: impl Fn(&Term<'a>) -> bool) -> bool {
        self.terms.iter().any(wanted)
    }

    fn is(&self, phrases: &str) -> bool {
        phrases.split(", ").any(|phrase| self.words.eq_ignore_ascii_case(phrase))
    }

    fn is_number(&self) -> bool {
        self.words.bytes().all(|byte| byte.is_ascii_digit())
    }

    pub fn has_verb(&self) -> bool {
        self.any(|term| matches!(term.meaning, Meaning::Kind(_) | Meaning::Normal))
    }

    fn has_figure(&self) -> bool {
        self.any(|term| term.is_figure() || term.is_update()) || (self.is_number() && self.words.len() >= 2)
    }

    /// With `lead` before a time that has no word of its own.
    fn timed(&self, lead: &str) -> String {
        let is_bare =
            self.terms.iter().all(|term| term.is_time() || term.day().is_some() || term.is("at about approx around"));
        let is_one = self.terms.iter().filter(|term| term.is_time()).count() == 1;
        match () {
            () if self.is_number() && self.words.len() < 4 => format!("{} minutes", self.words),
            () if self.is_number() || (is_bare && is_one) => format!("{lead} {}", self.words),
            () => self.words.to_owned(),
        }
    }

    fn cause(&self, gap: &Gap, desk: &Desk) -> Option<Cause> {
        let is_of_strike = gap.choices.contains(&Choice::of_cause(Cause::OwnStrike));
        let words = format!("{}{}", self.words.replace("ours", "our"), if is_of_strike { " strike" } else { "" });
        let stated = || causes::stated(splitting::split(&Said::new(&words, desk).terms).iter()).ok().flatten();
        self.words.parse().ok().or_else(|| words.parse().ok()).or_else(stated)
    }
}

pub(super) fn edits(gap: &Gap, parts: &Parts, said: &Said, desk: &Desk) -> Vec<Edit> {
    let (edit, source, words) = (Edit::default, parts.passage.source.clone(), said.words);
    let statement = &parts.passage.statement;
    let ending = |old: Vec<&Term>, new: String| edit().remove(old).insert(source.end, format!(", {new}"));
    let after_verb = parts.verb().map(|verb| verb.source.end).filter(|end| *end >= source.start).unwrap_or(source.end);
    let is_named = said.any(|term| term.is_flight() || term.is_id());
    if said.is(LEAVE_OUT) || said.is("leave out, skip, skip it, drop it, forget it") {
        return vec![edit().replace(source, "")];
    }
    if said.is("both, both of them, the two of them") && bystanders::gap(statement).as_ref() == Some(gap) {
        return listing_both(statement).into_iter().collect();
    }
    if names_a_clock(words) {
        let is_bare = |term: &&Term| matches!(term.meaning, Meaning::Time(time) if time.basis.is_none());
        return vec![
            statement
                .terms()
                .filter(is_bare)
                .fold(edit(), |edit, time| edit.insert(time.source.end, format!(" {words}"))),
        ];
    }
    match gap.missing {
        Missing::Flight | Missing::Aircraft | Missing::Member | Missing::Airport => naming(gap, parts, said),
        Missing::Delay if said.has_figure() && !is_named => {
            let is_length =
                said.any(|term| matches!(term.meaning, Meaning::Length(_))) || said.is_number() && words.len() < 4;
            let lead = if is_length && parts.verb().is_none() { "delayed " } else { "" };
            let new = format!("{lead}{}", said.timed("ETD"));
            let (own, all) = (parts.figures(|clause, at| clause.owns(at)), parts.figures(|_, _| true));
            let own = if is_length { all.clone() } else { own };
            [vec![ending(own, new.clone()), ending(all, new)], saying_anew(parts, said)].concat()
        }
        Missing::Period if said.is("unknown, not known, no idea, don't know, none, tba, tbc, tbd") => {
            edits(gap, parts, &Said::new("no estimate", desk), desk)
        }
        Missing::Period
            if (said.has_figure() || said.any(|term| term.day().is_some())) && !is_named && !said.has_verb() =>
        {
            let has_start =
                said.any(|term| term.is(STARTING)) || said.terms.iter().filter(|term| term.is_time()).count() > 1;
            let mut old = parts.end(!has_start);
            if has_start && said.terms.iter().filter(|term| term.is_figure()).count() == 1 {
                // Only the start is new, so the end stays.
                old = parts.figures(|clause, at| clause.leads(at, 1, STARTING) || clause.leads(at, 1, "at"));
            }
            let new = said.timed("until");
            [vec![ending(old, new.clone()), ending(parts.end(false), new)], saying_anew(parts, said)].concat()
        }
        Missing::Alternate
            if !is_named
                && (said.any(Term::is_place) || said.terms.len() == 1 && !said.has_figure() && !said.has_verb()) =>
        {
            let old = parts.with(
                |term| term.is("to into"),
                |clause, _, term| term.is_place() && term.source.start >= after_verb && clause.kinds().next().is_some(),
            );
            let strange = unread::words(statement).filter(|term| term.source.start >= after_verb);
            vec![
                edit()
                    .remove(old)
                    .remove(strange)
                    .insert(after_verb, format!(" to {} ", words.trim_start_matches("to "))),
            ]
        }
        Missing::Landing if said.has_figure() && !is_named && !said.has_verb() => {
            vec![ending(parts.figures(|_, _| true), said.timed("landing"))]
        }
        Missing::Position if said.any(Term::is_place) || !spots(splitting::split(&said.terms).iter()).is_empty() => {
            let old = parts.with(|term| term.is("at in"), |_, _, term| term.is_place());
            let lead = if said.terms.first().is_some_and(Term::is_place) { "at " } else { "" };
            vec![edit().remove(old).insert(after_verb, format!(" {lead}{words} "))]
        }
        Missing::Cause => {
            let decided = |cause| ending(Vec::new(), format!("cause: {}", Choice::of_cause(cause).answer));
            said.cause(gap, desk).filter(|_| !said.has_figure() && !is_named).map(decided).into_iter().collect()
        }
        Missing::Word | Missing::Confirmation
            if said.is(IGNORE) || said.is("ignore, ignore it, nothing, confirmed, yes") =>
        {
            let is_allowed = gap.missing == Missing::Word || !gap.choices.is_empty();
            gap.words.clone().filter(|_| is_allowed).map(|old| edit().replace(old, "")).into_iter().collect()
        }
        Missing::Word if !is_named && !said.has_verb() => {
            let is_understood = said.any(|term| term.meaning != Meaning::Word || term.sign.is_some());
            gap.words.clone().filter(|_| is_understood).map(|old| edit().replace(old, words)).into_iter().collect()
        }
        Missing::Event | Missing::Confirmation | Missing::Rate if !is_named => saying_anew(parts, said),
        Missing::Event if !statement.any(|term| term.is_flight() || term.is_id()) => {
            vec![edit().insert(parts.head(), format!("{words} "))]
        }
        // "Cancelled" may answer "how long is the delay".
        _ if said.has_verb() && !is_named => saying_anew(parts, said),
        _ => Vec::new(),
    }
}

/// Makes a list of its two names, unless that would lose a piece of the news or give one's to the other.
fn listing_both(statement: &Statement) -> Option<Edit> {
    let names: Vec<_> = statement.placed().filter(|(.., term)| term.is_flight() || term.is_id()).collect();
    let [(.., first), (clause, at, second)] = names[..] else { return None };
    let is_news =
        |term: &Term| !matches!(term.meaning, Meaning::Word | Meaning::Role(_)) && term.source != second.source;
    let last = statement.terms().filter(|term| is_news(term) && term.source.end <= second.source.start).last()?;
    let has_own_news = clause.kinds().next().is_none() && last.source != first.source && clause.any(is_news);
    let mut lost = statement.terms().filter(|term| (last.source.end..second.source.start).contains(&term.source.start));
    let is_whole = lost.all(|term| term.sign.is_none_or(|sign| matches!(sign, Sign::Hit | Sign::Crew)));
    let edit = Edit::default().insert(first.source.end, format!(" and {}", second.written));
    let pronoun = clause.terms.get(at + 1).filter(|next| next.is("who which"));
    (is_whole && !has_own_news).then(|| edit.replace(last.source.end..second.source.end, "").remove(pronoun))
}

fn names_a_clock(words: &str) -> bool {
    let text = pieces::Text::new(words);
    calendar::basis(&text, 0).is_some_and(|(_, end)| end == text.0.len())
}

fn naming(gap: &Gap, parts: &Parts, said: &Said) -> Vec<Edit> {
    let (statement, words) = (&parts.passage.statement, said.words);
    let is_named = said.any(|term| term.is_flight() || term.is_id()) || said.is_number();
    let describes = said
        .any(|term| term.is_place() || term.day().is_some() || matches!(term.meaning, Meaning::Role(_)))
        || (gap.missing == Missing::Flight
            && said.terms.first().is_some_and(|term| term.is("the"))
            && said.any(Term::is_time));
    if !(is_named || describes) || said.has_verb() {
        return Vec::new();
    }
    let words = match gap.missing {
        Missing::Flight if said.is_number() => format!("flight {words}"),
        Missing::Member if said.is_number() => format!("crew {words}"),
        _ => words.to_owned(),
    };
    let takes_its_place = is_named || gap.missing == Missing::Airport;
    let put = match gap.words.clone() {
        Some(old) if takes_its_place => Edit::default().replace(old, words),
        Some(old) => Edit::default().insert(old.end, format!(" {words} ")),
        None => {
            // A lone strange word before the verb is the name that was not recognised.
            let verb = parts.verb().map_or(0, |verb| verb.source.start);
            let strange: Vec<&Term> = unread::words(statement).filter(|term| term.source.start < verb).collect();
            let was_the_name = strange.len() == 1 && takes_its_place && strange[0].source.start == parts.head();
            Edit::default()
                .remove(strange.into_iter().filter(|_| was_the_name))
                .insert(parts.head(), format!("{words} "))
        }
    };
    let has_day = said.any(|term| term.day().is_some());
    let is_other = |term: &Term| Some(&term.source) != gap.words.as_ref();
    let rivals = match gap.missing {
        Missing::Flight => parts.description(has_day),
        Missing::Airport => {
            parts.with(|_| false, |clause, _, term| term.is_place() && !clause.is_reason && is_other(term))
        }
        _ => parts.with(
            |term| term.is("the of on for"),
            |_, _, term| {
                is_other(term)
                    && (matches!(term.meaning, Meaning::Role(_)) || (is_named && (term.is_flight() || term.is_id())))
            },
        ),
    };
    let is_exact = (is_named && has_day)
        || (gap.words.is_none() && (is_named || said.any(Term::is_place)))
        || gap.missing == Missing::Member;
    let alone = put.clone().remove(rivals);
    if is_exact { vec![alone] } else { vec![put, alone] }
}

/// The passage's subject and reason stay, and what is said of the subject is the answer's.
fn saying_anew(parts: &Parts, said: &Said) -> Vec<Edit> {
    let statement = &parts.passage.statement;
    let has_rate = said.any(|term| matches!(term.meaning, Meaning::Rate(..)));
    let verb = match (&statement.kinds()[..], parts.verb()) {
        _ if said.has_verb() || has_rate => "",
        _ if !said.has_figure() => return Vec::new(),
        ([] | [Kind::Delay], _) if statement.any(Term::is_flight) => "delayed",
        ([], _) if statement.any(|term| matches!(term.meaning, Meaning::Tail(_))) => "out of service",
        ([kind], Some(verb)) if !matches!(kind, Kind::Cancellation | Kind::Diversion) => verb.written,
        _ => return Vec::new(),
    };
    let is_lasting = !said.any(|term| {
        matches!(term.kind(), Some(Kind::Cancellation | Kind::Better(_))) || term.meaning == Meaning::Normal
    });
    // A figure that was doubted or denied is no longer to be relied on.
    let is_sound = parts.passage.gaps.iter().all(|gap| !gap.question.ends_with('?'));
    let figures = parts.figures(|clause, at| clause.terms[at].day().is_none());
    let measure = if is_lasting && is_sound && !said.has_figure() { wording(figures) } else { String::new() };
    let reason = if said.any(Term::is_cause) { String::new() } else { parts.reason() };
    let now = if said.terms.first().is_some_and(|term| term.meaning == Meaning::Normal) { "now" } else { "" };
    let new = format!("{} {now} {verb} {} {measure}{reason}", parts.subject(), said.timed("until"));
    vec![Edit::default().replace(parts.passage.source.clone(), new)]
}
