//! Checks a model's restatement of a report. The parser reads each of its sentences against the schedule, every name
//! and figure in them must stand in the report, and whatever the report states must stand in them.

pub(crate) mod claims;
pub(crate) mod interpretation;
mod mentions;
mod omissions;

use model::cause::Cause;
use model::disruption::{Disrupted, Disruption};
use model::network::Network;
use model::time::Time;
use schemars::JsonSchema;
use serde::Deserialize;

use self::claims::{Claim, Report, Sentence};
use self::mentions::mentions;
use crate::checks::{doubts, leftovers};
use crate::disruptions::crew::crew_cause;
use crate::grammar::splitting;
use crate::shorthand::hearing;
use crate::{Desk, causes, leg_of, parse, terms};

const MOST_SENTENCES: usize = 20;

/// What a model makes of a report. It has no sentences if the report is unclear.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct Restatement {
    pub disruptions: Vec<Sentence>,
}

#[derive(Debug, PartialEq)]
pub struct Understood {
    pub disruptions: Vec<Disruption>,
    /// The report's other flights, places and figures, which were taken for background.
    pub left_out: Vec<String>,
}

/// The parser's question once spoken names are spelt out, which is nearer the point than its first.
pub fn closer_question(report: &str, network: &Network, now: Time) -> Option<String> {
    parse(&hearing::spell_out(report, network), network, now).err()
}

impl Restatement {
    /// `None` if the report needs a question. An error is the model's, and says what to put right.
    pub fn check(&self, report: &str, network: &Network, now: Time) -> Result<Option<Understood>, String> {
        let heard = hearing::spell_out(report, network);
        let clauses = splitting::split(&terms::read(&heard, network, now));
        if self.disruptions.is_empty()
            || doubts::check(&clauses).and_then(|()| leftovers::check(&clauses, network)).is_err()
        {
            return Ok(None);
        }
        if self.disruptions.len() > MOST_SENTENCES {
            return Err(format!("give at most {MOST_SENTENCES} disruptions"));
        }
        let text = Report { clauses: &clauses, mentions: mentions(&clauses), desk: Desk { network, now } };
        let mut claims: Vec<Claim> =
            self.disruptions.iter().map(|it| text.claim(&it.sentence)).collect::<Result<_, _>>()?;
        let left_out = text.account_for(&claims)?;
        let stated = claims.iter().map(|claim| causes::stated(text.clauses_about(claim, &claims)));
        let Ok(stated) = stated.collect::<Result<Vec<_>, _>>() else { return Ok(None) };
        for ((claim, sentence), stated) in claims.iter_mut().zip(&self.disruptions).zip(stated) {
            let cause = stated.map_or_else(|| text.cause(sentence, report), |cause| Ok(Some(cause)))?;
            set_cause(&mut claim.disruption, cause);
        }
        let mut disruptions: Vec<Disruption> = claims.into_iter().map(|claim| claim.disruption).collect();
        causes::pass_on(&mut disruptions, &text.desk);
        for (at, one) in disruptions.iter().enumerate() {
            if disruptions[..at]
                .iter()
                .any(|other| other == one || (leg_of(one).is_some() && leg_of(one) == leg_of(other)))
            {
                return Err("say one thing of each flight, once".to_owned());
            }
        }
        let uncaused = |all: &[Disruption]| -> Vec<Disruption> {
            let mut all = all.to_vec();
            all.iter_mut().for_each(|one| set_cause(one, Some(Cause::Other)));
            all
        };
        // Where spelling the report out was enough for the parser, the model may add to its reading but not differ.
        let own = uncaused(&disruptions);
        match uncaused(&parse(&heard, network, now).unwrap_or_default()).iter().find(|it| !own.contains(it)) {
            Some(missed) => Err(format!("the report says that {}", missed.describe(now))),
            None => Ok(Some(Understood { disruptions, left_out })),
        }
    }
}

/// With none, the kind's usual cause.
fn set_cause(disruption: &mut Disruption, given: Option<Cause>) {
    disruption.set_cause(match disruption.subject() {
        Disrupted::Aircraft(_) => given.unwrap_or(Cause::Technical),
        Disrupted::Member(_) => crew_cause(given),
        Disrupted::Leg(_) | Disrupted::Airport(_) => given.unwrap_or(Cause::Other),
    });
}
