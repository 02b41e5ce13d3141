//! When: days, hours of the day, and stretches that run from now.

use jiff::civil::Date;
use model::time::{Clock, DAY, HOUR, Minutes, Time, add_days};

use super::terms::Said;
use super::vocabulary::{Term, Unit, Word};
use crate::plan::Test;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Period {
    /// From the first local day to the last.
    Days(Date, Date),
    Day(Test, Date),
    /// From one clock time to another, both included.
    Hours(Clock, Clock),
    Hour(Test, Clock),
    Instant(Test, Time),
    /// From the evening of this day to the next morning.
    Night(Date),
    /// This many minutes from now, backwards if negative.
    Stretch(Minutes),
    /// From now to the next time that the clock shows this.
    Until(Clock),
    Now,
    Past,
    Future,
    Always,
}

impl Period {
    pub fn named(name: &str, today: Date) -> Option<Self> {
        let day = |days: i32| Self::Days(add_days(today, days), add_days(today, days));
        let monday = add_days(today, -i32::from(today.weekday().to_monday_zero_offset()));
        let week = |weeks: i32| Self::Days(add_days(monday, 7 * weeks), add_days(monday, 7 * weeks + 6));
        let month = |within: Date| Self::Days(within.first_of_month(), within.last_of_month());
        let hours = |from: Minutes, until: Minutes| Self::Hours(Clock(from * HOUR), Clock(until * HOUR - 1));
        Some(match name {
            "today" => day(0),
            "tomorrow" => day(1),
            "overmorrow" => day(2),
            "yesterday" => day(-1),
            "morning" => hours(0, 12),
            "afternoon" => hours(12, 18),
            "evening" => hours(18, 24),
            "tonight" => Self::Night(today),
            "tomorrow_night" => Self::Night(add_days(today, 1)),
            "last_night" => Self::Night(add_days(today, -1)),
            "this_week" => week(0),
            "last_week" => week(-1),
            "next_week" => week(1),
            "this_month" => month(today),
            "last_month" => month(add_days(today.first_of_month(), -1)),
            "next_month" => month(add_days(today.last_of_month(), 1)),
            "this_year" => Self::Days(today.first_of_year(), today.last_of_year()),
            "now" => Self::Now,
            "past" => Self::Past,
            "future" => Self::Future,
            "always" => Self::Always,
            _ => return None,
        })
    }

    /// A follow-up that names a time of day keeps the day, and the other way round.
    pub(crate) fn is_of_the_clock(self) -> bool {
        matches!(self, Self::Hours(..) | Self::Hour(..))
    }
}

/// A bare number is a time only where the words around it say so: "before 10", "after 1800".
fn as_clock(term: &Term) -> Option<Clock> {
    match *term {
        Term::Clock(clock) => Some(clock),
        Term::Number(hours) if hours.fract() == 0.0 && (7.0..=24.0).contains(&hours) => {
            Some(Clock(hours as Minutes * HOUR))
        }
        Term::Number(both) if both.fract() == 0.0 && (1000.0..=2400.0).contains(&both) && both % 100.0 < 60.0 => {
            Some(Clock(both as Minutes / 100 * HOUR + both as Minutes % 100))
        }
        _ => None,
    }
}

fn stretch(word: Word, number: f64, Unit(holds, factor): Unit) -> Option<Period> {
    let minutes = Some(number * factor).filter(|it| holds == "minutes" && *it <= f64::from(3660 * DAY))? as Minutes;
    Some(Period::Stretch(if matches!(word, Word::Last | Word::Past) { -minutes } else { minutes }))
}

/// The period that these terms begin with, and how many of them it takes.
pub(super) fn period(terms: &[&Term]) -> Option<(Period, usize)> {
    use Term::{Number, Period as When, Unit as In, Word as W};
    use Word::{After, And, Before, Between, By, From, Last, Next, OrLess, OrMore, Past, Since, To, Until, Within};
    let test = |word: &Word| match word {
        Before => Test::Below,
        After => Test::Above,
        Since | From | OrMore => Test::AtLeast,
        _ => Test::AtMost,
    };
    let is_figure = |rest: &[&Term]| matches!(rest.first(), Some(In(_) | Term::Subject(_) | Term::Field(_)));
    Some(match terms {
        [W(Within | Since) | Term::Compare(Test::Above, None), W(Next | Last | Past), ..] => {
            return period(&terms[1..]).map(|(period, length)| (period, length + 1));
        }
        [W(word @ (Next | Last | Past)), Number(number), In(unit), ..] => (stretch(*word, *number, *unit)?, 3),
        [W(word @ (Next | Last | Past)), In(unit), ..] => (stretch(*word, 1.0, *unit)?, 2),
        [W(Within), Number(number), In(unit), rest @ ..]
            if !matches!(rest.first(), Some(Term::Field(_) | W(Word::Of))) =>
        {
            (stretch(Next, *number, *unit)?, 3)
        }
        [W(Between), When(Period::Days(first, _)), W(And | To), When(Period::Days(_, last)), ..]
        | [W(From), When(Period::Days(first, _)), W(To | Until), When(Period::Days(_, last)), ..] => {
            (Period::Days(*first, *last), 4)
        }
        [W(Between | From), one, W(And | To | Until), other, ..]
            if [one, other].iter().any(|it| matches!(it, Term::Clock(_))) && !matches!(one, When(_)) =>
        {
            let until = as_clock(other)?;
            let from = match one {
                // "Between 2 and 4 pm".
                Number(hours) if *hours < 12.0 => {
                    let morning = *hours as Minutes * HOUR;
                    Clock(if morning + 12 * HOUR <= until.0 { morning + 12 * HOUR } else { morning })
                }
                _ => as_clock(one)?,
            };
            (Period::Hours(from, until), 4)
        }
        [W(Between | From), Number(day), W(And | To | Until), When(Period::Days(_, last)), ..] => {
            (Period::Days(last.with().day(*day as i8).build().ok().filter(|first| first < last)?, *last), 4)
        }
        [W(Between | From), one @ Number(_), W(And | To | Until), other @ Number(_), rest @ ..]
            if !is_figure(rest) && [one, other].iter().all(|it| matches!(it, Number(1000.0..))) =>
        {
            (Period::Hours(as_clock(one)?, as_clock(other)?), 4)
        }
        [from @ (Term::Clock(_) | Number(1000.0..)), W(To), until @ (Term::Clock(_) | Number(1000.0..)), rest @ ..]
            if !is_figure(rest) =>
        {
            (Period::Hours(as_clock(from)?, as_clock(until)?), 3)
        }
        [W(Word::At), number @ Number(_), rest @ ..] if !is_figure(rest) => {
            (Period::Hour(Test::Is, as_clock(number)?), 2)
        }
        [W(Between | From), When(Period::Now), W(And | To | Until), Term::Clock(clock), ..] => {
            (Period::Until(*clock), 4)
        }
        [W(Since), Number(number), In(unit), ..] => (stretch(Last, *number, *unit)?, 3),
        [W(word @ (Before | After | Since | Until | By)), When(Period::Days(first, last)), ..] => {
            (Period::Day(test(word), if matches!(word, Before | Since) { *first } else { *last }), 2)
        }
        [W(word @ (Before | After | Since | Until | By | From)), When(Period::Instant(_, time)), ..] => {
            (Period::Instant(test(word), *time), 2)
        }
        [W(After | Since), Term::Clock(Clock(DAY)), ..] => return None,
        [Term::Clock(clock), W(word @ (OrMore | OrLess)), ..] => (Period::Hour(test(word), *clock), 2),
        [W(word @ (Before | After | Since | Until | By | From)), Term::Clock(clock), rest @ ..] => (
            Period::Hour(test(word), *clock),
            2 + usize::from(*word == From && matches!(rest.first(), Some(W(OrMore)))),
        ),
        [W(word @ (Before | After | Since | Until)), number, rest @ ..] if !is_figure(rest) => {
            (Period::Hour(test(word), as_clock(number)?), 2)
        }
        [Term::Clock(clock), ..] => (Period::Hour(Test::Is, Clock(clock.0 % DAY)), 1),
        _ => return None,
    })
}

/// Puts one term in place of each run that `find` knows. Fillers within a run go with it.
pub(super) fn gather(said: Vec<Said>, find: impl Fn(&[&Term]) -> Option<(Term, usize)>) -> Vec<Said> {
    let meaningful = Vec::from_iter((0..said.len()).filter(|at| said[*at].term != Term::Filler));
    let terms = Vec::from_iter(meaningful.iter().map(|at| &said[*at].term));
    let (mut gathered, mut at) = (Vec::new(), 0);
    while at < said.len() {
        let place = meaningful.binary_search(&at).ok();
        match place.and_then(|place| find(&terms[place..]).map(|(term, length)| (term, meaningful[place + length - 1])))
        {
            Some((term, last)) => {
                let words = Vec::from_iter(said[at..=last].iter().map(|it| it.words.as_str())).join(" ");
                gathered.push(Said { term, words });
                at = last + 1;
            }
            None => {
                gathered.push(said[at].clone());
                at += 1;
            }
        }
    }
    gathered
}
