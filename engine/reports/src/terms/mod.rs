//! Gives each stretch of a report its meaning: a flight, a time, a kind of disruption, a cause.

mod bare_numbers;
pub(crate) mod better_words;
mod corrections;
mod detours;
mod operating;
mod unknowns;

use model::network::Network;
use model::time::Time;

use crate::names::{Names, stations};
use crate::shorthand;
use crate::words::days::{Basis, Day};
use crate::words::meaning::{Kind, Meaning};
use crate::words::pieces::Text;
use crate::words::signs::Sign;
use crate::words::term::Term;
use crate::words::{calendar, lengths, slot_words, vocabulary};

pub(crate) fn read<'a>(report: &'a str, network: &Network, now: Time) -> Vec<Term<'a>> {
    let names = Names::new(network);
    let text = shorthand::read(report, &names);
    let mut terms: Vec<Term> = Vec::new();
    let (mut at, mut clocks) = (0, Vec::new());
    while at < text.0.len() {
        if let Some((clock, end)) = calendar::clock_of_all(&text, at) {
            clocks.push(clock);
            at = end;
            continue;
        }
        let (mut meaning, mut end) = meaning(&text, at, &names, &terms);
        // "14:00 Lisbon time"
        if let Meaning::Time(time) = &mut meaning
            && let Some((Meaning::Place(codes), next)) = names.place(&text, end)
            && text.is(next, "time local lt")
            && let Some(airport) = codes.first().and_then(|code| network.find_airport(code))
        {
            time.basis = Some(Basis::Offset(network.airports[airport].zone.offset(now)));
            end = text.skip(next + 1, "time");
        }
        let source = text.0[at].source.start..text.0.get(end - 1).map_or(report.len(), |last| last.source.end);
        // The full stop of "approx." ends no sentence.
        if !(text.is(at, ".") && text.follows(at, "approx est ca appx capt cpt dep arr flt no nr st expected about")) {
            let written = report.get(source.clone()).unwrap_or_default();
            let meaning = match meaning {
                Meaning::Time(time) if slot_words::announces(&terms) => slot_words::take_off(time, written),
                _ => unknowns::as_update(&meaning, &terms).unwrap_or(meaning),
            };
            let is_name = matches!(meaning, Meaning::Place(_) | Meaning::Tail(_) | Meaning::Crew(_))
                || matches!(meaning, Meaning::Kind(Kind::Better(_)));
            let own = Sign::at(&text, at).filter(|(_, until)| *until == end && !is_name).map(|(sign, _)| sign);
            let sign = slot_words::name(&text, at).map(|_| Sign::Atc).or(own).or(Sign::of(&meaning));
            let plain = (at..end).map(|at| text.word(at)).collect::<Vec<_>>().join(" ");
            terms.push(Term {
                meaning,
                word: text.word(at).to_owned(),
                plain,
                written,
                source,
                glued: text.glued(at),
                sign,
            });
        }
        at = end;
    }
    corrections::apply(&mut terms);
    operating::settle(&mut terms);
    detours::add_verb(&mut terms, network, now);
    if let Some(clock) = clocks.first().filter(|first| clocks.iter().all(|clock| clock == *first)) {
        set_clock(&mut terms, *clock);
    }
    terms
}

fn set_clock(terms: &mut [Term], clock: Basis) {
    for at in 0..terms.len() {
        // "1300-1600 local" names its own clock once.
        let of_range = match terms.get(at + 1..at + 3) {
            Some([mark, Term { meaning: Meaning::Time(end), .. }]) if mark.is("- / to until till and") => end.basis,
            _ => None,
        };
        if let Meaning::Time(time) | Meaning::UpdateAt(time) | Meaning::TakeOff(time) = &mut terms[at].meaning
            && time.basis.is_none()
        {
            let clock = of_range.unwrap_or(clock);
            time.basis = Some(clock);
            time.either_half &= clock != Basis::Offset(0);
        }
    }
}

/// `ETA OPO 1310` and `diverting to OPO 1310`.
fn announces_landing(before: &[Term]) -> bool {
    let mut lead = before.iter().rev().skip(1).filter(|term| !term.is("to at in"));
    before.last().is_some_and(Term::is_place)
        && lead.next().is_some_and(|term| term.is("eta etd landing") || term.kind() == Some(Kind::Diversion))
}

fn meaning(text: &Text, at: usize, names: &Names, before: &[Term]) -> (Meaning, usize) {
    let comes_after =
        |wanted: fn(&Term) -> bool, marks| matches!(before, [.., one, mark] if wanted(one) && mark.is(marks));
    let day = || calendar::day(text, at).map(|(day, end)| (Meaning::Day(day), end));
    let day_of_flight = || {
        let [.., flight, mark] = before else { return None };
        let is_short = mark.is("/ -") && text.word(at).len() <= 2 && lengths::unit(text, at + 1).is_none();
        let is_alone = mark.is("/") || (mark.glued && text.starts_word(at + 1) && !text.joins(at + 1, ": ."));
        let day = text.digits(at).filter(|_| is_short && is_alone && flight.is_flight())?;
        let meaning = names.after_a_flight(&flight.meaning, text.word(at));
        meaning.or(mark.is("/").then_some(Meaning::Day(Day::OfMonth(day)))).map(|meaning| (meaning, at + 1))
    };
    let id = names.id(text, at);
    let alternate = || stations::is_goal(text, at).then(|| stations::city(text, at))?;
    let number = || lengths::number(text, at).map(|(_, end)| (Meaning::Number, end));
    let worded = || {
        let sign = Sign::at(text, at);
        let cause = sign.filter(|(sign, _)| sign.is_telling()).map(|(_, end)| (Meaning::Cause, end));
        let plain = sign.map(|(_, end)| (Meaning::Word, end));
        // The longest, and of those the last.
        [plain, names.place(text, at), cause, vocabulary::phrase(text, at)].into_iter().flatten().max_by_key(|it| it.1)
    };
    // "ZZ412 +180" is a delay, where "ZZ412 + 413" and "ZZ412+413" are two flights.
    let is_signed = text.follows(at, "+") && text.glued(at) && !text.glued(at - 1);
    let news = || {
        let no_end = unknowns::no_end(text, at, before).map(|end| (Meaning::NoEnd, end));
        let slot = || slot_words::name(text, at).map(|end| (Meaning::Cause, end));
        no_end.or_else(slot).or_else(|| better_words::at(text, at, before))
    };
    let expects_time = comes_after(|term| term.is_time(), "- / and to")
        || announces_landing(before)
        || slot_words::announces(before)
        || unknowns::announces_update(before)
        || better_words::announces(before);
    let found = id.clone().filter(|(meaning, _)| *meaning != Meaning::Stranger).or_else(day).or_else(day_of_flight);
    found
        .or_else(news)
        .or_else(|| names.flight(text, at, !is_signed && comes_after(|term| term.is_flight(), "and , / & +")))
        .or_else(|| {
            let last = before.iter().rev().find(|term| !term.is("-"))?;
            names.sister_flight(text, at, &last.meaning)
        })
        .or_else(|| bare_numbers::flight(text, at, names, before))
        .or_else(|| lengths::rate(text, at))
        .or_else(|| calendar::time_of_day(text, at, expects_time))
        .or_else(|| lengths::length(text, at))
        .or_else(|| bare_numbers::minutes(text, at, before))
        .or_else(worded)
        .or_else(|| alternate().map(|(codes, end)| (Meaning::Place(codes), end)))
        .or(id)
        .or_else(number)
        .unwrap_or((Meaning::Word, at + 1))
}
