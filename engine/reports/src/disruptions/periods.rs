//! From when until when an aircraft, a crew member or an airport is out.

use model::time::{Clock, DAY, Minutes, Span, Time, Zone};

use super::open_ends;
use super::open_ends::{LONGEST_UNDATED, STARTING};
use super::retiming::is_bare_number;
use crate::gaps::{Choice, Gap, Missing};
use crate::grammar::clauses::{Clause, dates_a_time, day_beside, estimates_a_repair};
use crate::grammar::statements::Statement;
use crate::words::days::{Basis, Day, TimeOfDay, distinct};
use crate::words::meaning::{Kind, Meaning};
use crate::words::signs::Sign;
use crate::words::term::Term;

const RETURNING: &str = "back reopen reopens reopening opens open etr ets rts ready serviceable return returns returning \
    available fit release released resume resumes";
const ENDING: &str = "until till til untill to through thru - and /";

type Moment = (TimeOfDay, Option<Day>);

#[derive(Default)]
struct Period {
    starts: Vec<Moment>,
    ends: Vec<Moment>,
    lengths: Vec<Minutes>,
    /// Minutes from now to the start.
    lead: Option<Minutes>,
    days: Vec<Day>,
    has_begun: bool,
}

fn unclear(clause: &Clause) -> Gap {
    until_when(format!("until exactly when ({} gives no single time or length)", clause.quote()))
}

pub(crate) fn until_when(question: impl Into<String>) -> Gap {
    Missing::Period.ask(question).offering(["no estimate", "rest of the day"].map(Choice::plain))
}

impl Period {
    fn read(statement: &Statement) -> Result<Self, Gap> {
        let mut period = Self::default();
        let is_repair =
            statement.kinds() == [Kind::Grounded] && statement.terms().filter(|it| it.is_figure()).count() == 1;
        for (clause, at, term) in statement.placed() {
            let returns = clause.terms[..at].iter().any(|term| term.is(RETURNING)) && !clause.says("update part parts")
                || (is_repair && estimates_a_repair(clause));
            // "Closed due to snow clearing until 10:30"
            let is_only_end = clause.link != "awaiting"
                && clause.link != "awtg"
                && clause.link != "waiting"
                && clause.is_reason
                && clause.leads(at, 1, "until till til")
                && statement.terms().filter(|term| term.is_figure()).count() == 1;
            // "We have lost A1 for the rest of the day"
            let is_of_the_subject = clause.any(Term::is_id)
                && !clause.is_reason
                && !clause.any(|it| {
                    it.is_strange()
                        || it.is("standby reserve spare cover duty")
                        || it.sign.is_some_and(|sign| sign != Sign::Crew && !sign.is_trouble())
                })
                && term.meaning == Meaning::RestOfDay;
            let is_own = clause.owns(at)
                || returns
                || is_only_end
                || is_of_the_subject
                || (clause.kinds().next().is_some() && !clause.is_reason);
            let is_part_of_day = clause.is_at(at + 1, "morning afternoon evening night")
                || (term.word == "this" && term.day().is_some());
            match term.meaning {
                Meaning::Length(minutes) if !is_own && !clause.is_relative(at) => {
                    period.lengths.extend(clause.says("repair takes take needs").then_some(minutes))
                }
                _ if !is_own => {}
                // A member who is off for the day may well have no date to return.
                Meaning::NoEnd if statement.kinds() == [Kind::Sick] && !statement.any(Term::is_time) => {}
                Meaning::NoEnd => return Err(unclear(clause)),
                Meaning::Vague => return Err(unclear(clause)),
                Meaning::RestOfDay if clause.leads(at, 2, "least") => return Err(unclear(clause)),
                Meaning::Number if is_bare_number(clause, at) => return Err(unclear(clause)),
                Meaning::Length(minutes) if clause.is_at(at + 1, "ago") => period.lead = Some(-minutes),
                Meaning::Length(minutes) if clause.leads(at, 2, "last past") => period.lead = Some(-minutes),
                Meaning::Length(minutes) if clause.is_relative(at) && !returns => period.lead = Some(minutes),
                Meaning::Length(minutes) => period.lengths.push(minutes),
                Meaning::RestOfDay if statement.any(|term| term.day().is_some()) && term.word != "rest" => {}
                Meaning::RestOfDay => period.days.push(Day::FromToday(0)),
                Meaning::Time(time) => {
                    let day = day_beside(clause, at);
                    let is_filler = |index: &usize| {
                        Some(*index) == day
                            || clause.is_at(
                                *index,
                                "about approx around roughly at on the least morning afternoon evening night ~",
                            )
                    };
                    let marker = (0..at).rev().find(|index| !is_filler(index)).unwrap_or(usize::MAX);
                    let moment = (time, day.and_then(|at| clause.terms[at].day()));
                    period.has_begun |= clause.is_at(marker, "since");
                    if clause.leads(at, 1, "least") {
                        return Err(unclear(clause));
                    } else if returns
                        || (clause.is_at(marker, ENDING) && (!clause.is_at(marker, "-") || !period.starts.is_empty()))
                    {
                        period.ends.push(moment);
                    } else if clause.is_at(marker, STARTING) || !clause.leads(at, 1, "the") {
                        period.starts.push(moment);
                    }
                }
                Meaning::Day(_) if dates_a_time(clause, at) => {}
                Meaning::Day(_) if returns || clause.leads(at, 2, "until till til to from since") => {
                    return Err(unclear(clause));
                }
                Meaning::Day(day)
                    if (is_part_of_day || day == Day::Tonight) && !statement.any(|term| term.is_figure()) =>
                {
                    return Err(unclear(clause));
                }
                Meaning::Day(day) => period.days.push(day),
                _ => {}
            }
        }
        Ok(period)
    }

    fn whole_days(&self, now: Time, zone: &Zone) -> Option<Span> {
        let dates = distinct(self.days.iter().flat_map(|day| day.dates(zone.date(now))));
        let unbroken = dates.windows(2).all(|pair| pair[0].tomorrow().is_ok_and(|next| next == pair[1]));
        let (first, last) = (dates.first().filter(|_| unbroken)?, dates.last()?);
        Some(Span::new(zone.at(*first, Clock(0)).max(now), zone.at(*last, Clock(DAY))))
    }

    fn spans(&self, basis: Basis, now: Time, zone: &Zone) -> Vec<Span> {
        let (start, end) = (self.starts.first(), self.ends.first());
        // "12:00 to 15:00Z tomorrow": one zone and one date serve both ends.
        let basis = start.into_iter().chain(end).find_map(|(time, _)| time.basis).unwrap_or(basis);
        let day = self.days.first().copied();
        let froms = match start {
            Some((time, own)) => match own.or(day) {
                Some(day) => time.on_day(day, now, basis, zone),
                None => {
                    let window = if self.has_begun { 1 - DAY..1 } else { -DAY / 2..LONGEST_UNDATED };
                    let mut froms = time.around(now, basis, zone);
                    froms.retain(|from| window.contains(&(*from - now)));
                    match end {
                        Some((last, Some(day))) if last.minutes > time.minutes && !self.has_begun => {
                            time.on_day(*day, now, basis, zone)
                        }
                        _ => froms,
                    }
                }
            },
            None if day.is_some_and(|day| day != Day::Tonight) && end.is_some() => {
                self.whole_days(now, zone).map(|span| span.from).into_iter().collect()
            }
            None if day.is_some_and(|day| day.dates(zone.date(now)) != [zone.date(now)] || day == Day::Tonight)
                && end.is_none() =>
            {
                Vec::new()
            }
            None if end.is_some() => vec![now + self.lead.unwrap_or(0).max(0)],
            None => vec![now + self.lead.unwrap_or(0)],
        };
        let mut spans = Vec::new();
        for from in froms {
            let untils = match (end, self.lengths.first()) {
                (Some((time, Some(day))), _) => time.on_day(*day, now, basis, zone),
                (Some((time, None)), _) => {
                    let mut untils = time.around(from, basis, zone);
                    untils.retain(|until| *until - from <= LONGEST_UNDATED);
                    untils
                }
                (None, Some(length)) => vec![from + *length],
                (None, None) => self.whole_days(now, zone).map(|span| span.until).into_iter().collect(),
            };
            let agrees =
                |until: &Time| *until > from.max(now) && self.lengths.iter().all(|length| *until - from == *length);
            spans.extend(untils.into_iter().filter(agrees).map(|until| Span::new(from, until)));
        }
        spans
    }
}

/// `zone` is the clock of the place where it happens.
pub(crate) fn of(statement: &Statement, zone: &Zone, now: Time) -> Result<Span, Gap> {
    if open_ends::is_open(statement) {
        return open_ends::period(statement, zone, now);
    }
    let period = Period::read(statement)?;
    if period.starts.len() > 1 || period.ends.len() > 1 {
        return Err(Missing::Period.ask("from when until when (the report gives several times)"));
    }
    let spans = match (period.ends.is_empty() && period.lengths.is_empty(), period.starts.is_empty()) {
        (true, _) if period.days.is_empty() => {
            return Err(until_when("until when (a time, a length, the rest of the day, or no estimate)"));
        }
        (true, true) => period.whole_days(now, zone).into_iter().filter(|span| span.minutes() > 0).collect(),
        _ => distinct(Basis::EITHER.into_iter().flat_map(|basis| period.spans(basis, now, zone))),
    };
    let shown = |span: &Span| format!("{} to {}", span.from.brief(now), span.until.brief(now));
    let choice = |span: &Span| match span.from == now {
        true => Choice::plain(format!("until {}", span.until.brief(now))),
        false => Choice::plain(format!("from {} until {}", span.from.brief(now), span.until.brief(now))),
    };
    match spans[..] {
        [only] => Ok(only),
        [] => Err(Missing::Period
            .ask("from when until when (the times given are past, incomplete or disagree; add the dates)")),
        _ => Err(Missing::Period
            .ask(format!(
                "which period is meant, in local time or UTC ({})",
                spans.iter().map(shown).collect::<Vec<_>>().join(" or ")
            ))
            .offering(spans.iter().map(choice))),
    }
}
