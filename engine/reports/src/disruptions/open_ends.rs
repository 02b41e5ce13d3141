//! Whether a trouble has no known end. An end that is given but cannot be read is not the same, and gets a question.

use model::disruption::Disruption;
use model::time::{DAY, HOUR, Minutes, Span, Time, Zone};
use text::problem::quoted;
use text::scan::among;

use crate::checks::leftovers::is_labelled;
use crate::gaps::{Choice, Gap, Missing};
use crate::grammar::clauses::{Clause, dates_a_time, day_beside};
use crate::grammar::statements::Statement;
use crate::names::COUNTED;
use crate::words::days::{Basis, Day, TimeOfDay, distinct};
use crate::words::meaning::{Kind, Meaning};
use crate::words::signs::Sign;
use crate::words::term::Term;
use crate::{Desk, causes};

pub(crate) const STARTING: &str = "from since between starting effective beginning";
/// Past this, a time with no date is more likely a slip than the next day's.
pub(crate) const LONGEST_UNDATED: Minutes = 21 * HOUR;
/// Words that tell of an end, however vaguely.
pub(crate) const OF_AN_END: &str = "until till til untill thru etr ets ert rts estimate estimated est back reopen reopens \
    reopening opens resume resumes soon shortly later briefly brief momentarily awhile ages time moment bit hour hours \
    hrs minute minutes mins day days week weeks weekend month months morning afternoon evening night nightly daily \
    lunch lunchtime dawn dusk sunrise sunset";
/// Words that say that it is over, or was never a stoppage.
const OF_NO_TROUBLE: &str = "fixed repaired rectified resolved cleared serviceable released recovered fit open ended \
    over finished deferred confirm";
/// Who or what is waited for.
const HELP: &str = "engineer engineers engineering mechanic mechanics technician technicians team part parts spare \
    spares tyre wheel doctor standby reserve replacement";
const ARRIVING: &str = "arrive arrives arriving arrival eta due expected site there";

/// It says in so many words that the end is unknown.
pub(crate) fn is_declared(statement: &Statement) -> bool {
    statement.any(|term| term.meaning == Meaning::NoEnd || term.is_update())
}

#[derive(Clone, Copy, PartialEq)]
enum Figure {
    Start,
    /// When engineers or parts arrive.
    Help,
    Past,
}

/// What a time or length is, if it is no end.
fn figure(clause: &Clause, at: usize) -> Option<Figure> {
    let lead = &clause.terms[..at];
    let is_filler = |term: &&Term| term.is("about approx around roughly on ~") || term.day().is_some();
    let mut marks = lead.iter().rev().filter(|term| !is_filler(term));
    let (mark, before) = (marks.next(), marks.next());
    let is_length = !clause.terms[at].is_time();
    let says = |list: &str| lead.iter().any(|term| among(&term.word, list));
    let follows_verb = before.is_some_and(|term| term.kind().is_some() || term.is_place());
    let is_mishap = |term: &Term| matches!(term.sign, Some(Sign::Bird | Sign::Lightning)) || term.is("found reported");
    match mark {
        _ if is_length && clause.is_at(at + 1, "ago") => Some(Figure::Past),
        // "Bird strike at 08:00Z" and "08:25Z D-AZZA AOG" say when it happened.
        Some(mark) if !is_length && mark.is("at") && before.is_some_and(is_mishap) => Some(Figure::Past),
        None if !is_length && clause.terms.get(at + 1).is_some_and(Term::is_id) => Some(Figure::Start),
        _ if says(HELP) && says("finish finished done complete completed ready change fit fitted fix repair") => None,
        _ if says(HELP) => (says(ARRIVING) && (!is_length || clause.is_relative(at))).then_some(Figure::Help),
        Some(mark) if is_length => (mark.is("in") && follows_verb).then_some(Figure::Start),
        Some(mark) if mark.is(STARTING) && !mark.is("between") && !says(OF_AN_END) => Some(Figure::Start),
        Some(mark) if mark.is("of from") && before.is_some_and(|term| term.is("as")) => Some(Figure::Start),
        Some(mark) if mark.is("at") && follows_verb => Some(Figure::Start),
        _ => None,
    }
}

/// `APU u/s` and `check-in closed` stop only a part.
fn is_of_the_whole(clause: &Clause, at: usize) -> bool {
    let is_filler = |term: &&Term| {
        term.is("is are was has have been will be now still currently remains temporarily just declared reported also \
                 both completely fully gone went goes going the airport airfield : - it")
            || term.word == "airspace"
    };
    let subject = clause.terms[..at].iter().rev().find(|term| !is_filler(term));
    let is_whole = subject.is_none_or(|term| {
        term.is_id() || term.is_flight() || term.is_place() || matches!(term.sign, Some(Sign::Aircraft | Sign::Crew))
    });
    let term = &clause.terms[at];
    // "A storm has closed FRA"
    let has_object = clause.terms.get(at + 1).is_some_and(|next| next.is_place() || next.is_id())
        && !clause.terms[..at].iter().any(|term| term.is_place() || term.is_id())
        && clause.leads(at, 1, "has have");
    is_whole || has_object || term.kind() == Some(Kind::Sick) || among(&term.word, "aog grounded grounding gone went")
}

fn leaves_it_open(clause: &Clause, at: usize, is_declared: bool) -> bool {
    let (term, lead, next) = (&clause.terms[at], &clause.terms[..at], clause.terms.get(at + 1));
    let is_open = |term: &Term| term.meaning == Meaning::NoEnd || term.is_update();
    match term.meaning {
        Meaning::Time(_) | Meaning::Length(_) => figure(clause, at).is_some(),
        Meaning::Vague | Meaning::RestOfDay | Meaning::TakeOff(_) => false,
        Meaning::Normal => clause.says("other others rest else"),
        Meaning::Day(_) if dates_a_time(clause, at) => true,
        Meaning::Day(Day::FromToday(-1 | 0)) if clause.leads(at, 1, "since") || clause.link == "since" => true,
        Meaning::Day(Day::FromToday(0)) => {
            let is_dated_start = term.word == "this" && lead.iter().any(|term| among(&term.word, "went called"));
            // "Sick today, next update at 18:00" is still off for the day.
            is_dated_start || (is_declared && (!clause.kinds().any(|kind| kind == Kind::Sick) || clause.any(is_open)))
        }
        Meaning::Day(_) => false,
        Meaning::Number => {
            let counts = next.is_some_and(|next| next.is(COUNTED) || next.sign.is_some_and(|sign| !sign.is_trouble()));
            // "SEC 1 fault"
            let is_a_unit = term.written.len() == 1 && next.is_some_and(|next| next.sign == Some(Sign::Broken));
            counts || is_a_unit || is_labelled(clause, at) || clause.says("call tel phone")
        }
        // "No estimate of when it will be back"
        _ if lead.iter().any(|term| term.meaning == Meaning::NoEnd) => true,
        _ if term.kind().is_some() => true,
        _ if among(&term.word, OF_NO_TROUBLE) => {
            lead.iter().any(|term| term.meaning == Meaning::Not || term.is("being be"))
                || clause.terms[at..].iter().any(Term::is_update)
        }
        _ if term.is("back") && clause.is_at(at + 1, "on to") => true,
        // "While" parts clauses, so "for a while" ends here.
        _ if term.is("a") => next.is_some() || !clause.leads(at, 1, "for in quite"),
        _ if term.is(OF_AN_END) => clause.terms[at..].iter().any(is_open) || lead.iter().any(Term::is_update),
        _ => true,
    }
}

/// Nothing in it is, or may be, an end.
pub(crate) fn gives_no_end(statement: &Statement) -> bool {
    let is_declared = is_declared(statement);
    statement.placed().all(|(clause, at, _)| leaves_it_open(clause, at, is_declared))
}

/// Its subject is stopped, and no end is given.
pub(crate) fn is_open(statement: &Statement) -> bool {
    let mut verbs = statement.placed().filter(|(_, _, term)| matches!(term.meaning, Meaning::Kind(_))).peekable();
    let stops = verbs.peek().is_none()
        || verbs.any(|(clause, at, term)| term.kind() == Some(Kind::Delay) || is_of_the_whole(clause, at));
    stops && gives_no_end(statement)
}

/// The instants of the time at `at`, on either clock. With no date beside it, those within `window` of now.
pub(crate) fn readings(
    (clause, at): (&Clause, usize),
    time: TimeOfDay,
    window: std::ops::RangeInclusive<Minutes>,
    zone: &Zone,
    now: Time,
) -> Vec<Time> {
    let read = |basis| match day_beside(clause, at).and_then(|at| clause.terms[at].day()) {
        Some(day) => time.on_day(day, now, basis, zone),
        None => time.around(now, basis, zone).into_iter().filter(|time| window.contains(&(*time - now))).collect(),
    };
    distinct(Basis::EITHER.into_iter().flat_map(read))
}

/// Of a statement that [`is_open`].
pub(crate) fn period(statement: &Statement, zone: &Zone, now: Time) -> Result<Span, Gap> {
    let mut starts = Vec::new();
    for (clause, at, term) in statement.placed() {
        match term.meaning {
            Meaning::Time(time) if figure(clause, at) == Some(Figure::Start) => {
                let window = if clause.says("since") { 1 - DAY..=0 } else { -3 * HOUR..=LONGEST_UNDATED - 1 };
                let found = readings((clause, at), time, window, zone, now);
                // On whichever clock it began, it has begun.
                let begun = found.last().filter(|last| **last <= now).map(|last| vec![*last]);
                match begun.unwrap_or(found)[..] {
                    [only] => starts.push(only),
                    _ => {
                        return Err(Missing::Period
                            .ask(format!("from when (give {} its date, and Z or local)", quoted(term.written))));
                    }
                }
            }
            Meaning::Length(minutes) if figure(clause, at) == Some(Figure::Start) => starts.push(now + minutes),
            _ => {}
        }
    }
    match starts[..] {
        [] => Ok(Span::new(now, Time::NEVER)),
        [from] => Ok(Span::new(from, Time::NEVER)),
        _ => Err(Missing::Period.ask("from when until when (the report gives several times)")),
    }
}

/// When more will be known: at the next update, or else when help arrives. Of two clocks, the sooner is taken.
pub(crate) fn next_update(statement: &Statement, span: Span, zone: &Zone, now: Time) -> Result<Option<Time>, Gap> {
    let is_help = |(clause, at, term): &(&Clause, usize, &Term)| {
        matches!(term.meaning, Meaning::Time(_) | Meaning::Length(_)) && figure(clause, *at) == Some(Figure::Help)
    };
    let update = statement.placed().find(|(_, _, term)| term.is_update()).or_else(|| statement.placed().find(is_help));
    let Some((clause, at, term)) = update.filter(|_| span.until == Time::NEVER) else { return Ok(None) };
    let time = match term.meaning {
        Meaning::UpdateAt(time) | Meaning::Time(time) => {
            readings((clause, at), time, 0..=LONGEST_UNDATED, zone, now).into_iter().find(|time| *time > now)
        }
        Meaning::UpdateIn(minutes) | Meaning::Length(minutes) => Some(now + minutes),
        _ => None,
    };
    match time {
        None if term.is_update() => {
            Err(Missing::Period.ask(format!("when is the next update ({} is past)", quoted(term.written))))
        }
        time => Ok(time),
    }
}

/// An end may be missing only because it is said elsewhere in the report: of several subjects, or as a flight's delay.
pub(crate) fn doubt(found: &[Disruption], all: &[Statement], desk: &Desk) -> Option<Gap> {
    let open = || found.iter().filter(|disruption| disruption.has_no_end());
    let is_shared = |statement: &Statement| {
        let is_alone = statement.terms().filter(|term| term.is_id() || term.is_place()).count() < 2;
        statement.clauses.iter().any(|clause| {
            let is_of_several = clause.is_at(0, "both all each") || (is_alone && clause.says("both"));
            is_of_several && clause.any(|term| term.is_figure() || term.day().is_some())
        })
    };
    let is_said_twice = open().any(|open| {
        let same = |other: &&Disruption| other.subject() == open.subject() && !other.has_no_end();
        found.iter().filter(same).any(|other| other.period().zip(open.period()).is_some_and(|(a, b)| a.overlap(b) > 0))
    });
    let delayed = found.iter().filter(|it| matches!(it, Disruption::Delay(_)));
    let mut delayed = delayed.filter_map(|delay| desk.network.find_leg(delay.leg()?).ok());
    // A flight can be late for want of a member who stays away.
    let is_timed =
        delayed.any(|leg| open().any(|it| !matches!(it, Disruption::CrewOut(_)) && causes::stops(it, leg, desk)));
    let may_end = is_timed || (open().next().is_some() && all.iter().any(is_shared));
    (is_said_twice || (may_end && !all.iter().any(is_declared))).then(|| {
        Missing::Period
            .ask("until when is it out or closed (a time, a length, or no estimate)")
            .offering([Choice::plain("no estimate")])
    })
}
