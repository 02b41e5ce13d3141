//! A number with no code or unit. What stands around it says whether it is a flight, a crew member or minutes.

use model::time::Minutes;

use crate::checks::leftovers::LABELS;
use crate::names::{COUNTED, Names};
use crate::words::lengths::{length, unit};
use crate::words::meaning::{Kind, Meaning};
use crate::words::pieces::Text;
use crate::words::signs::Sign;
use crate::words::term::Term;
use crate::words::vocabulary::TELLING;
use crate::words::{calendar, slot_words, vocabulary};

const OF_A_FLIGHT: &str = "etd eta std sta new now is has will running dep departs departing departure arr arrival \
    arriving expected estimated est revised slot tech back and & rotation by off too needs cannot goes going leaves gets";
const OPENERS: &str = ", ; . : ( [ - / & + | \n and but so also then the fyi note please update re that now";

fn is_clause_start(before: &[Term]) -> bool {
    before.last().is_none_or(|last| last.is(OPENERS))
}

fn tells_news(text: &Text, at: usize) -> bool {
    matches!(vocabulary::phrase(text, at), Some((Meaning::Kind(_), _)))
}

/// `Cnx 240 241 310`
fn is_cancelled_list(before: &[Term]) -> bool {
    before.iter().rfind(|term| !term.is_flight()).is_some_and(|verb| verb.kind() == Some(Kind::Cancellation))
}

/// The `240` of `240 +45`, `240/241 cnx` and `captain of 240`.
pub(crate) fn flight(text: &Text, at: usize, names: &Names, before: &[Term]) -> Option<(Meaning, usize)> {
    let (digits, next) = (text.word(at), at + 1);
    let is_glued_on = text.glued(at) && (text.follows(at, "+ :") || (text.follows(at, ". , -") && text.glued(at - 1)));
    let is_figure = unit(text, next).is_some() || calendar::basis(text, next).is_some() || text.joins(next, ": .");
    if digits.len() < 3 || text.digits(at).is_none() || !names.knows_flight(digits) || is_glued_on || is_figure {
        return None;
    }
    let (last, said) = (before.last(), vocabulary::phrase(text, next).map(|(meaning, _)| meaning));
    let is_first = !before.iter().any(Term::is_flight);
    let opens = is_first && !before.iter().any(Term::is_id);
    let is_listed = text.is(next, "/ - + ,") && text.digits(next + 1).is_some() || names.knows_flight(text.word(next));
    let has_news = matches!(said, Some(Meaning::Kind(_) | Meaning::Normal | Meaning::Role(Some(_))))
        || text.is(next, OF_A_FLIGHT)
        || calendar::day(text, next).is_some_and(|(_, end)| tells_news(text, end))
        || text.after(next, "as well").is_some()
        || slot_words::name(text, next).is_some()
        || (text.digits(next).is_some() && text.is(next + 1, "late behind"))
        || length(text, text.after(next, "on a").unwrap_or(next))
            .is_some_and(|(_, end)| (end..end + 2).any(|at| tells_news(text, at)))
        || (text.is(next, "+") && text.glued(next + 1))
        || (is_listed && is_first && !text.is(next, "-"));
    let is_count = text.is(next, COUNTED) && said.is_none();
    let may_be_time = digits.len() == 4;
    let is_role = |term: &Term| matches!(term.meaning, Meaning::Role(_));
    let is_chatter =
        |term: &Term| term.is_place() || term.day().is_some() || (term.meaning == Meaning::Word && term.sign.is_none());
    let is_label = last.is_some_and(|last| last.is(LABELS) || last.sign.is_some_and(Sign::is_equipment));
    let ends_list = !text.is_alphanumeric(next)
        || text.is(next, "due")
        || names.knows_flight(text.word(next))
        || Sign::at(text, next).is_some_and(|(sign, _)| sign.is_telling());
    let is_partner = |other: usize| {
        let is_near = text.digits(other).zip(text.digits(at)).is_some_and(|(other, own)| other.abs_diff(own) == 1);
        is_near
            && names.knows_flight(text.word(other))
            && unit(text, other + 1).is_none()
            && !text.is(other + 1, COUNTED)
    };
    let is_flight = match before {
        // Two flights of the schedule in a row are no coincidence.
        _ if !is_label && !may_be_time && is_partner(text.skip(next, "/ - + &")) => true,
        [.., flight] if flight.is_bare_flight() && ends_list && is_cancelled_list(before) => true,
        [.., link] if link.is(TELLING) && is_first && !may_be_time && has_news && !is_count => true,
        [.., link] if link.is("from gave") && is_first && !may_be_time => {
            text.is(next, ":") || slot_words::name(text, text.skip(next, "a")).is_some()
        }
        [.., role, link] if is_role(role) && link.is("of on for") => !is_count,
        [.., role] if is_role(role) => !is_count,
        [.., verb] if verb.kind().is_some_and(Kind::is_of_a_flight) && is_first => {
            !is_count
                && (verb.kind() != Some(Kind::Delay)
                    || text.is(next, "by to until back")
                    || text.digits(next).is_some())
        }
        [.., verb, day] if day.day().is_some() && verb.kind() == Some(Kind::Cancellation) && is_first => {
            ends_list && !may_be_time
        }
        [.., link] if link.is("on for of the") && is_first => {
            !is_count
                && !may_be_time
                && (has_news || text.is(next, ":") || (opens && before.iter().any(|it| it.kind().is_some())))
        }
        _ if is_clause_start(before) => has_news || (opens && !is_count && !may_be_time && text.is_alphanumeric(next)),
        // "As agreed 240 is cancelled"
        [.., word] if opens && !is_label && !may_be_time && !word.is(COUNTED) && before.iter().all(is_chatter) => {
            let is_verb = matches!(said, Some(Meaning::Kind(kind)) if kind.is_of_a_flight());
            (is_verb && !text.is(next, "late behind")) || text.is(next, "is will has etd")
        }
        // Telex style runs one flight's news into the next's.
        _ => {
            let ends_news = |term: &Term| {
                term.is_figure()
                    || term.sign.is_some_and(Sign::is_telling)
                    || is_role(term)
                    || term.kind() == Some(Kind::Cancellation)
            };
            has_news
                && !text.is(next, "late behind and &")
                && last.is_some_and(|last| ends_news(last) && !slot_words::is_name(last))
        }
    };
    let number = digits.trim_start_matches('0').to_owned();
    is_flight.then_some((Meaning::Flight { airline: String::new(), number }, next))
}

/// The `45` of `dly 45` and `45 late`. A small number could be hours, and an odd one a delay code or `130` for 1:30.
pub(crate) fn minutes(text: &Text, at: usize, before: &[Term]) -> Option<(Meaning, usize)> {
    let value: Minutes = text.digits(at).filter(|_| !text.word(at).starts_with('0'))?;
    let is_round = (15..100).contains(&value) && value % 5 == 0 || matches!(value, 120 | 150 | 180 | 240);
    let verb = before
        .iter()
        .rev()
        .find(|term| !term.is("by of about approx around now is ~ : est estimated expected both each all"));
    let follows_verb = verb.is_some_and(|term| term.kind() == Some(Kind::Delay));
    let is_late = text.is(at + 1, "late behind")
        && verb.is_some_and(|term| {
            term.is_flight() || term.is("be go going leave leaving depart departing push run operating operate")
        });
    let is_alone = text.starts_word(at + 1) && !text.joins(at + 1, ": . / -") && !text.is(at + 1, "to or -");
    (is_round && is_alone && (is_late || (follows_verb && !text.is(at + 1, COUNTED))))
        .then_some((Meaning::Length(value), at + 1))
}
