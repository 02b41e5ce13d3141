//! How late a leg is, from a length, a new departure or an arrival estimate.

use model::disruption::LONGEST_DELAY;
use model::network::Leg;
use model::time::{HOUR, Length, Minutes, Time};
use text::problem::quoted;
use text::words::list;

use super::slots;
use super::stamps::{DEPARTING, Stamp, times};
use crate::Desk;
use crate::gaps::{Choice, Gap, Missing};
use crate::grammar::clauses::{Clause, gives_a_slot};
use crate::grammar::statements::Statement;
use crate::words::days::{Basis, distinct};
use crate::words::meaning::{Kind, Meaning};

/// A number that neither counts nor labels anything: the 3 of "delayed 3".
pub(crate) fn is_bare_number(clause: &Clause, at: usize) -> bool {
    let counts = clause.terms.get(at + 1).is_some_and(|next| {
        next.is_cause()
            || (next.meaning == Meaning::Word
                && next.word.starts_with(char::is_alphabetic)
                && (!next.is("or to at on today") || clause.is_at(at + 2, "board")))
    });
    clause.terms[at].meaning == Meaning::Number
        && !counts
        && clause.owns(at)
        && !(at > 0 && clause.terms[at - 1].is_cause())
        && !(clause.terms[at].glued && clause.leads(at, 1, "a"))
}

/// "Another 30 minutes" is not the whole of it.
pub(crate) fn adds_to_a_delay(clause: &Clause, at: usize) -> bool {
    clause.leads(at, 2, "another additional extra reduced shortened cut")
        || clause.leads(at, 3, "further")
        || clause.terms[at].written.contains("more")
        || clause.is_at(at + 1, "more")
}

/// The delay as a length, where the statement gives one.
pub(crate) fn stated_length(statement: &Statement) -> Result<Option<Minutes>, Gap> {
    let (mut own, mut all) = (Vec::<Minutes>::new(), Vec::new());
    for (clause, at, term) in statement.placed().filter(|(clause, at, _)| !clause.is_relative(*at) && !clause.is_aside)
    {
        let mut after = clause.terms[at + 1..].iter().filter(|term| !term.is_cause() && !term.is("-"));
        let is_own = clause.owns(at) || after.next().is_some_and(|next| next.kind() == Some(Kind::Delay));
        let adds = adds_to_a_delay(clause, at);
        match term.meaning {
            Meaning::Length(minutes) if !is_own && is_a_share(clause, at) && own.iter().any(|own| minutes < *own) => {}
            Meaning::Length(minutes) if !is_own => all.push(minutes),
            Meaning::Length(minutes) if !adds && (1..=LONGEST_DELAY).contains(&minutes) => own.push(minutes),
            Meaning::Number if !is_bare_number(clause, at) => {}
            Meaning::Length(_) | Meaning::Vague | Meaning::Number | Meaning::RestOfDay | Meaning::NoEnd if is_own => {
                return Err(Missing::Delay.ask(format!(
                    "how long is the whole delay ({} gives no single length, in hours or minutes, from 1 minute to a week)",
                    clause.quote()
                )));
            }
            _ => {}
        }
    }
    match (own.first(), distinct(own.iter().chain(&all).copied()).as_slice()) {
        (None, _) if has_new_time(statement) || statement.clauses.iter().any(gives_a_slot) => Ok(None),
        (None, _) => Err(Missing::Delay.ask("how long is the delay (a length, or the new departure time)")),
        (Some(_), [only]) => Ok(Some(*only)),
        (Some(_), several) => Err(Missing::Delay
            .ask(format!("how long is the delay (the report gives {})", list(several.iter().copied().map(Length), 4)))
            .offering(lengths(several))),
    }
}

fn lengths(all: &[Minutes]) -> Vec<Choice> {
    all.iter().map(|minutes| Choice::new(Length(*minutes).to_string(), format!("{minutes} minutes"))).collect()
}

/// In "delayed 45 min, bags 20 min" the shorter is only a part of the delay.
fn is_a_share(clause: &Clause, at: usize) -> bool {
    let is_of_a_thing = clause.terms[..at].iter().any(|term| term.sign.is_some() && term.kind().is_none());
    is_of_a_thing
        && !adds_to_a_delay(clause, at)
        && !clause.says("plus + then top actually now")
        && !matches!(clause.link.as_str(), "and" | "&" | "+")
}

fn has_new_time(statement: &Statement) -> bool {
    times(statement).any(|(stamp, _)| matches!(stamp, Stamp::Departure | Stamp::Arrival))
}

pub(crate) fn delay(statement: &Statement, length: Option<Minutes>, leg: &Leg, desk: &Desk) -> Result<Minutes, Gap> {
    let is_stated = length.is_some() || has_new_time(statement);
    let stated = is_stated.then(|| agreed(statement, length, leg, desk)).transpose()?;
    slots::delay(statement, stated, leg, desk)?.or(stated).ok_or_else(|| Missing::Delay.ask("how long is the delay"))
}

/// The one delay on which the length and every new time agree.
fn agreed(statement: &Statement, length: Option<Minutes>, leg: &Leg, desk: &Desk) -> Result<Minutes, Gap> {
    let origin = desk.zone(leg.origin);
    // "From 11:45 to 14:45": the scheduled time shows which clock the writer reads.
    let shows = |basis: &Basis| {
        let mut scheduled = times(statement).filter(|(stamp, _)| *stamp == Stamp::Scheduled);
        scheduled.all(|(_, written)| written.time.around(leg.departure, *basis, origin).contains(&leg.published()))
    };
    let bases: Vec<Basis> = Basis::EITHER.into_iter().filter(shows).collect();
    let mut possible = length.map(|length| vec![length]);
    let mut question = Missing::Delay.ask("how long is the delay");
    // Block times stretch and shrink, so an arrival estimate counts only where nothing else is given.
    let departs = times(statement).any(|(stamp, _)| stamp == Stamp::Departure);
    for (stamp, written) in times(statement) {
        let (scheduled, zone) = match stamp {
            Stamp::Departure => (leg.published(), origin),
            Stamp::Arrival if !departs => (leg.arrival - leg.retimed, desk.zone(leg.destination)),
            _ => continue,
        };
        let mut readings = written.readings(scheduled, &bases, zone, desk.now);
        readings.retain(|time| *time >= desk.now || written.clause.says("departed arrived landed"));
        // "ZZ412 estimating 14:10Z", of a flight that should be in the air.
        let is_told = statement.any(|term| term.kind().is_some() || term.is(DEPARTING));
        let may_land = leg.departure < desk.now && readings.iter().any(|time| *time > leg.arrival);
        if stamp == Stamp::Departure && may_land && !is_told {
            let time = written.clause.terms[written.at].written;
            return Err(Missing::Delay
                .ask(format!("is {} the new departure or the new arrival", quoted(time)))
                .offering(readings.iter().flat_map(|time| {
                    ["ETD", "ETA"].map(|name| Choice::plain(format!("{name} {}", time.brief(desk.now))))
                })));
        }
        question = written.which(&readings, desk.now, Missing::Delay);
        if stamp == Stamp::Arrival {
            question.choices.iter_mut().for_each(|choice| choice.answer.insert_str(0, "ETA "));
        }
        let delays: Vec<Minutes> = readings.iter().map(|time| *time - scheduled).collect();
        let known = possible.unwrap_or_else(|| delays.clone());
        let agreed: Vec<Minutes> = known.iter().copied().filter(|known| delays.contains(known)).collect();
        if agreed.is_empty() && !delays.is_empty() {
            let all: Vec<Minutes> = known.into_iter().chain(delays).collect();
            let figures = list(all.iter().copied().map(Length), 4);
            return Err(Missing::Delay
                .ask(format!("how long is the delay of {} (the report's figures give {figures})", leg.flight))
                .offering(lengths(&all)));
        }
        if agreed.is_empty() {
            return Err(question);
        }
        possible = Some(agreed);
    }
    if let Some([only]) = possible.as_deref() { Ok(*only) } else { Err(question) }
}

pub(crate) fn doors_closed(statement: &Statement, leg: &Leg, desk: &Desk) -> Result<Option<Time>, Gap> {
    let Some((_, written)) = times(statement).find(|(stamp, _)| *stamp == Stamp::DoorsClosed) else { return Ok(None) };
    let mut readings = written.readings(desk.now - 12 * HOUR, &Basis::EITHER, desk.zone(leg.origin), desk.now);
    readings.retain(|time| *time <= desk.now);
    if let [only] = readings[..] {
        Ok(Some(only))
    } else {
        Err(written.which(&readings, desk.now, Missing::Delay).offering(["local", "UTC"].map(Choice::plain)))
    }
}
