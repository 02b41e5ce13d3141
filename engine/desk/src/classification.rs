//! A message is classified by its wording, before anything is spent on understanding it.

use std::collections::BTreeSet;

use tiers::{Classification, Kind, Level};

use crate::kinds::{Reason, Risk, Topic};
use crate::triage::Triage;

/// More words than these are no longer one plain request.
const LONG_MESSAGE: usize = 45;

/// By the desk's own reading, so that the two cannot disagree on what is restricted.
pub fn classify_message(text: &str) -> Classification {
    let (mut class, Triage { topics, reasons, upset, .. }) =
        (Classification::new(Kind::Message), Triage::of(text, None));
    for reason in reasons {
        match reason {
            Reason::Language | Reason::NotUnderstood => {
                class.complex(Level::Medium, "the rules cannot read all of it");
                class.confidence = 0.7;
            }
            Reason::OtherService | Reason::NoRecord => {
                class.complex(Level::Medium, "it is not one of the common requests")
            }
            _ if reason.risk() == Risk::High || reason == Reason::Assistance => {
                class.risky(Level::High, format!("it is a matter of {}", reason.word().replace('_', " ")));
            }
            _ => {}
        }
    }
    // Status, cause and journey are answered as one.
    let requests = BTreeSet::from_iter(topics.iter().map(|topic| (*topic).max(Topic::Journey))).len();
    let words = text.split_whitespace().count();
    for (applies, reason) in [
        (topics.contains(&Topic::Policy), "it asks about the airline's policy".to_owned()),
        (requests > 1, format!("it asks about {requests} things")),
        (upset, "it is angry".to_owned()),
        (words > LONG_MESSAGE, format!("it has {words} words")),
    ] {
        if applies {
            class.complex(Level::Medium, reason);
        }
    }
    class.plain_unless_shown("it is one common request, in plain words")
}
