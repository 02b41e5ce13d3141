//! A NOTAM, filed in the network.

use model::network::message_log;
use model::time::{DAY, Minutes, Span, Time};
use text::problem::quoted;
use text::words::list;

use super::filing::Filing;
use super::notam::{Notam, Says};
use super::notam_hours::periods;

const MOST_NAMED: usize = 3;
/// A closure that lasts longer has, for any plan, no end.
const LONGEST: Minutes = 366 * DAY;

impl Filing<'_> {
    pub(super) fn file_notam(&mut self, notam: &Notam) -> Result<(), String> {
        let number = &notam.number;
        let served = Vec::from_iter(notam.airports.iter().filter(|code| self.network.find_airport(code).is_some()));
        if served.is_empty() {
            self.notes.push(format!("NOTAM {number} is for no airport of the network, and was passed over."));
            return Ok(());
        }
        let (closed, says) = self.closed_by(notam)?;
        for code in served {
            let (key, ends) = (format!("{code} {number}"), notam.ends.as_ref().map(|old| format!("{code} {old}")));
            let notams = &mut self.network.heard.notams;
            let is_repeat = notams
                .get(&key)
                .is_some_and(|known| known.ends == ends && closed.iter().all(|span| known.closed.contains(span)));
            if !is_repeat && (ends.is_some() || !closed.is_empty()) {
                let (airport, case) = (code.clone(), self.receipt.case.clone());
                notams.insert(
                    key.clone(),
                    message_log::Notam { airport, closed: closed.clone(), cause: notam.cause, ends, case },
                );
            }
            self.notes.extend(notam.ends.as_ref().map(|old| format!("NOTAM {old} for {code} is no longer in force.")));
            if notams.values().any(|other| other.ends.as_ref() == Some(&key)) {
                self.notes.push(format!("NOTAM {number} for {code} has already been cancelled or replaced."));
            } else {
                self.notes.extend(says.as_ref().map(|says| format!("NOTAM {number} for {code} {says}.")));
            }
        }
        Ok(())
    }

    /// The periods that the schedule covers, and the NOTAM in words.
    fn closed_by(&self, notam: &Notam) -> Result<(Vec<Span>, Option<String>), String> {
        let (number, now) = (&notam.number, self.now);
        let (span, is_estimate, schedule) = match &notam.says {
            Says::Cancelled => return Ok((Vec::new(), None)),
            Says::Other(text) => {
                let says = format!(
                    "does not close the airport, and was passed over: {}. Report any limit that follows",
                    quoted(text)
                );
                return Ok((Vec::new(), Some(says)));
            }
            Says::PartlyClosed(text) => {
                return Err(format!(
                    "NOTAM {number} may not close the airport to every flight ({}); if it stops yours, report the closure in words",
                    quoted(text)
                ));
            }
            Says::Closed { span, is_estimate, schedule } => (*span, *is_estimate, schedule),
        };
        let wanted = Span::new(now - DAY, self.network.period().1.max(now) + DAY);
        let mut spans = match schedule {
            Some(text) => periods(text, span, wanted).ok_or_else(|| {
                format!("the schedule {} of NOTAM {number} cannot be read; give days and UTC hours, as in D) MON-FRI 2200-0400", quoted(text))
            })?,
            None if span.minutes() > LONGEST => vec![Span::new(span.from, Time::NEVER)],
            None => vec![span],
        };
        spans.retain(|span| {
            self.network.covers(Span::new(if now < span.until { span.from.max(now) } else { span.from }, span.until))
        });
        let each = spans.iter().map(|span| match span.until {
            Time::NEVER => format!("from {}, with no end known", span.from.brief(now)),
            until => format!("from {} until {}", span.from.brief(now), until.brief(now)),
        });
        let says = match (spans.is_empty(), is_estimate) {
            (true, _) => "closes it on no day that the schedule covers, and was passed over".to_owned(),
            (_, true) => format!("closes it {}; the end is an estimate", list(each, MOST_NAMED)),
            (_, false) => format!("closes it {}", list(each, MOST_NAMED)),
        };
        Ok((spans, Some(says)))
    }
}
