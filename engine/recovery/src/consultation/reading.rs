//! A note as a model is shown it, and the check of what the model makes of it.

use model::finding::Agent;
use model::network::{CrewId, Movements};
use model::situation::{Restricted, Situation, Target, Tightening};
use model::time::{HOUR, Minutes, Span, Time};
use serde_json::{Value, json};
use text::personal::{mask, may_have_lost_words};

use super::answers::Restriction;
use crate::handoff::contents::{clip, tidy};
use crate::notes::Note;

/// Characters. A longer note is shown in part, and still counts as unread.
const LONGEST_NOTE: usize = 1500;
const LONGEST_QUOTE: usize = 200;
const SHORTEST_QUOTE: usize = 3;
const MOST_CREW: usize = 20;
/// What a fatigued member gets after the duty that they give up: EASA's minimum at home, which is more than the FAA's.
const REST: Minutes = 12 * HOUR;

pub(super) struct Shown {
    pub note: Note,
    pub is_whole: bool,
    /// Masked.
    pub text: String,
    source: String,
    /// The longest that a restriction can last.
    period: Span,
    subjects: Vec<Subject>,
}

/// Something that a note's words may take out of service.
struct Subject {
    /// As the model is to give it.
    name: String,
    kind: Restricted,
    id: String,
    role: Option<&'static str>,
    rested: Option<Time>,
    /// Of local time from UTC, at an airport.
    offset: Minutes,
}

impl Shown {
    pub fn new(situation: &Situation, agent: Agent, note: Note) -> Self {
        let (network, window) = (&situation.network, Span::new(situation.now, situation.horizon));
        let targets = match (note, agent) {
            (Note::Crew(id), _) => vec![Target::Crew(id)],
            (Note::Aircraft(id), _) => vec![Target::Aircraft(id)],
            (Note::Leg(id), Agent::CrewCompliance) => {
                let duties = situation.index.rostered_on[id].iter().take(MOST_CREW);
                duties.map(|duty| Target::Crew(network.duties[*duty].crew)).collect()
            }
            (Note::Leg(id), Agent::Maintenance) => vec![Target::Aircraft(network.legs[id].tail)],
            (Note::Leg(id), _) => vec![Target::Leg(id)],
            (Note::Notice(id), _) => [Movements::Both, Movements::Departures, Movements::Arrivals]
                .map(|movements| Target::Airport(network.notices[id].airport, movements))
                .into(),
        };
        let period = match note {
            Note::Notice(id) => {
                let span = network.notices[id].span;
                Span::new(span.from.max(window.from), span.until)
            }
            _ => window,
        };
        let whole = note.text(situation);
        // Masked before it is cut, so that no part of an address is left.
        let masked = mask(&clip(whole, 2 * LONGEST_NOTE));
        let text = clip(&masked, LONGEST_NOTE).replace(['“', '”'], "\"");
        Self {
            note,
            is_whole: whole.chars().count().max(masked.chars().count()) <= LONGEST_NOTE
                && !may_have_lost_words(&masked),
            text,
            source: mask(&note.subject(situation)),
            period,
            subjects: targets.into_iter().map(|target| Subject::new(situation, target)).collect(),
        }
    }

    pub fn subjects(&self) -> usize {
        self.subjects.len()
    }

    pub fn record(&self, id: String) -> Value {
        let subjects = self.subjects.iter().map(|subject| match subject.role {
            Some(role) => format!("{} ({role})", subject.name),
            None => subject.name.clone(),
        });
        let is_notice = matches!(self.note, Note::Notice(_));
        let mut record = tidy(json!({
            "id": id, "on": self.source, "may_restrict": subjects.collect::<Vec<_>>().join(", "),
            "from": is_notice.then_some(self.period.from),
            "until": (is_notice && self.period.until < Time::NEVER).then_some(self.period.until),
        }));
        record.insert("text".to_owned(), self.text.clone().into());
        record.into()
    }

    /// `None` if the period that the model gives lies outside the note's own.
    pub fn tightening(&self, agent: Agent, asked: &Restriction) -> Result<Option<Tightening>, String> {
        let Restriction { note, subject: name, quote, from, until } = asked;
        let name = name.split(" (").next().unwrap_or_default().trim();
        let fits = |subject: &&Subject| [&subject.name, &subject.id].iter().any(|own| own.eq_ignore_ascii_case(name));
        let Some(subject) = self.subjects.iter().find(fits) else {
            return Err(format!("the subject for {note} must be one of its may_restrict"));
        };
        let quote = quoted(&self.text, quote).ok_or_else(|| format!("the quote is not in {note}; copy its words"))?;
        // A time that the note does not give is passed over, which leaves the restriction at its widest.
        let stated = |given: &Option<String>| {
            let time: Time = given.as_ref()?.parse().ok()?;
            gives_time(&self.text, time, subject.offset).then_some(time)
        };
        let rested = subject.rested.filter(|_| until.as_ref().is_some_and(|it| it.eq_ignore_ascii_case("rested")));
        let (from, until) = (stated(from), stated(until).or(rested));
        if from.zip(until).is_some_and(|(from, until)| until <= from) {
            return Err(format!("until is not after from for {note}"));
        }
        let from = from.map_or(self.period.from, |from| from.max(self.period.from));
        let until = until.map_or(self.period.until, |until| until.min(self.period.until));
        let (kind, subject, source) = (subject.kind, subject.id.clone(), self.source.clone());
        Ok((from < until).then_some(Tightening { agent, kind, subject, from, until, source, quote }))
    }
}

impl Subject {
    fn new(situation: &Situation, target: Target) -> Self {
        let network = &situation.network;
        let plain =
            |kind, id: &str| Self { name: id.to_owned(), kind, id: id.to_owned(), role: None, rested: None, offset: 0 };
        match target {
            Target::Crew(id) => Self {
                role: Some(network.crew[id].role.word()),
                rested: rested(situation, id),
                ..plain(Restricted::Crew, &network.crew[id].id)
            },
            Target::Aircraft(id) => plain(Restricted::Aircraft, &network.aircraft[id].tail),
            Target::Leg(id) => {
                Self { name: network.legs[id].flight.clone(), ..plain(Restricted::Leg, &situation.name(id)) }
            }
            Target::Airport(id, movements) => {
                let (code, offset) = (network.code(id), situation.airport(id).zone.offset(situation.now));
                let (kind, name) = match movements {
                    Movements::Both => (Restricted::Airport, code.to_owned()),
                    Movements::Departures => (Restricted::Departures, format!("{code} departures")),
                    Movements::Arrivals => (Restricted::Arrivals, format!("{code} arrivals")),
                };
                Self { name, offset, ..plain(kind, code) }
            }
        }
    }
}

/// A rest after the duty that is under way or comes next, as waiting would end it.
fn rested(situation: &Situation, member: CrewId) -> Option<Time> {
    let ends = situation.index.roster(member).filter_map(|id| {
        let duty = &situation.network.duties[id];
        duty.sectors.iter().map(|sector| situation.waiting[sector.leg].flight.arrival).chain(duty.end).max()
    });
    ends.filter(|end| *end > situation.now).min().map(|end| end + REST)
}

/// Whether `text` has the time on either clock, as `hhmm`, `DDhhmm` or `YYMMDDhhmm`. One marked as UTC is not local.
fn gives_time(text: &str, time: Time, offset: Minutes) -> bool {
    let (text, digits) = (text.replace(':', "").to_uppercase(), |time: Time| time.clock().replace([':', 'Z'], ""));
    text.split(|letter: char| !letter.is_ascii_digit()).filter(|run| matches!(run.len(), 4 | 6 | 10)).any(|run| {
        let after = text[run.as_ptr().addr() - text.as_ptr().addr() + run.len()..].trim_start();
        let is_utc = matches!(after.split(|letter: char| !letter.is_alphanumeric()).next(), Some("Z" | "UTC"));
        run.ends_with(&digits(time)) || (!is_utc && run.ends_with(&digits(time + offset)))
    })
}

/// The stretch of `text` that has the quote's words in a row, whatever their case, punctuation or escaping.
fn quoted(text: &str, quote: &str) -> Option<String> {
    fn words(text: &str) -> Vec<(usize, &str)> {
        let words = text.split(|letter: char| !letter.is_alphanumeric());
        let words = words.filter(|word| !["", "amp", "lt", "gt", "quot"].contains(word));
        words.map(|word| (word.as_ptr().addr() - text.as_ptr().addr(), word)).collect()
    }
    let (own, wanted) = (words(text), words(quote));
    if wanted.iter().map(|(_, word)| word.len()).sum::<usize>() < SHORTEST_QUOTE {
        return None;
    }
    let same = |run: &&[(usize, &str)]| run.iter().zip(&wanted).all(|(a, b)| a.1.to_lowercase() == b.1.to_lowercase());
    let run = own.windows(wanted.len()).find(same)?;
    let ((start, _), (last, word)) = (run.first()?, run.last()?);
    let stretch = text[*start..last + word.len()].replace(char::is_control, " ");
    Some(clip(&stretch, LONGEST_QUOTE))
}
