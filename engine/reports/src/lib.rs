//! Reads a report in plain words, with no model. A wrong reading is worse than a question, so it never guesses.
//!
//! Shorthand is written out, text becomes terms, terms become clauses, and clauses gather into statements of one disruption each.
//!
//! It reads against the network alone, asks where it would have to guess, and knows no rule, plan or model.

mod answers;
mod causes;
mod checks;
mod disruptions;
mod draft;
mod gaps;
mod grammar;
mod names;
mod question;
mod restated;
mod shorthand;
mod terms;
#[cfg(test)]
mod tests;
mod words;

use model::config::Config;
use model::disruption::{Cancellation, Delay, Disruption, Diversion};
use model::network::{AirportId, Network};
use model::time::{Time, Zone};
use text::problem::quoted;

use self::draft::Draft;
use self::gaps::Gap;
pub use self::gaps::{Choice, Missing};
pub use self::question::{Clarification, Question};
pub use self::restated::interpretation::ReportInterpretation;
pub use self::restated::{Restatement, closer_question};
pub use self::shorthand::equipment;
use self::shorthand::hearing;
use self::words::meaning::Meaning;
use self::words::term::Term;

/// What a report is checked against.
struct Desk<'a> {
    network: &'a Network,
    now: Time,
}

impl Desk<'_> {
    fn zone(&self, airport: AirportId) -> &Zone {
        &self.network.airports[airport].zone
    }

    fn config(&self) -> Result<Config, Gap> {
        let Network { airline, own_rules, own_prices, .. } = self.network;
        Config::new(&airline.currency, own_rules.as_deref(), own_prices.as_deref())
            .map_err(|problems| Missing::Event.ask(format!("which rules apply ({problems})")))
    }
}

/// The disruptions in a report, or one question for the duty manager.
pub fn read(report: &str, network: &Network, now: Time) -> Result<Vec<Disruption>, String> {
    read_or_ask(report, network, now).map_err(|question| question.text)
}

/// As [`read`], with the question as data too.
pub fn read_or_ask(report: &str, network: &Network, now: Time) -> Result<Vec<Disruption>, Question> {
    let desk = Desk { network, now };
    let draft = review(report, &desk);
    Question::of(&draft, &desk).map_or_else(|| Ok(draft.found(&desk)), Err)
}

/// The report with `answer` in the place of what its question asks for, or `None` if the answer settles nothing.
pub fn answered(report: &str, answer: &str, network: &Network, now: Time) -> Option<String> {
    answers::apply(report, answer, &Desk { network, now })
}

/// Its draft, with a gap wherever radio speech or another language hides something from the parser.
fn review<'a>(report: &'a str, desk: &Desk) -> Draft<'a> {
    let (mut draft, heard) = (Draft::of(report, desk), hearing::spell_out(report, desk.network));
    if heard == report || draft.gaps().next().is_some() {
        return draft;
    }
    // The parser takes "zulu zulu four one three" for plain words, and would drop what is said of it.
    let (found, spelt) = (draft.found(desk), Draft::of(&heard, desk));
    let is_new = |term: &Term| draft.terms.iter().all(|other| other.meaning != term.meaning);
    let is_name = |term: &Term| term.is_flight() || matches!(term.meaning, Meaning::Tail(_));
    match spelt.terms.iter().find(|term| is_name(term) && is_new(term)) {
        Some(name) => draft.ask_of_all(Missing::Event.ask(format!("What has happened to {}?", quoted(name.written)))),
        // Nor must an end in other words pass for none.
        None if spelt.found(desk) != found => {
            draft.ask_of_open_ends(
                &Missing::Period.ask("until when (a time, a length, the rest of the day, or no estimate)"),
            );
        }
        None => {}
    }
    draft
}

fn parse(report: &str, network: &Network, now: Time) -> Result<Vec<Disruption>, String> {
    let desk = Desk { network, now };
    let draft = Draft::of(report, &desk);
    draft.question().map_or_else(|| Ok(draft.found(&desk)), Err)
}

fn leg_of(disruption: &Disruption) -> Option<&str> {
    match disruption {
        Disruption::Delay(Delay { leg, .. })
        | Disruption::Cancellation(Cancellation { leg, .. })
        | Disruption::Diversion(Diversion { leg, .. }) => Some(leg),
        _ => None,
    }
}
