//! A person's answer to a case's question, with which it runs again.

use std::sync::Arc;

use formats::messages::is_message;
use model::disruption::Disruption;
use model::event::Event;
use model::network::Network;
use model::reported::Reported;
use model::time::Time;
use recovery::arbitration::Status;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::intake::Intake;
use super::revision::Revision;
use super::{Refusal, require, words};
use crate::run::CaseId;
use crate::runtime::compute;
use crate::store::{CaseEvent, Summary, Writer};

/// The answer to a case's question. Words, or a choice's `answer` or letter, fill the piece that was asked for. Typed
/// disruptions take the place of the report.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Answer {
    answer: Option<String>,
    #[serde(default)]
    disruptions: Vec<Disruption>,
}

impl Intake<'_> {
    pub async fn clarify(self, id: &CaseId, who: &str, answer: &Answer) -> Result<Summary, Refusal> {
        let said = answer.answer.as_deref().map(|text| words("answer", text)).transpose()?;
        if said.is_none() && answer.disruptions.is_empty() {
            return Err(Refusal::Unfit("give an answer, or the disruptions that were meant".to_owned()));
        }
        let mut pen = self.store.networks.pen(Writer::Person).await;
        loop {
            let mut record = self.record(id).await?;
            require(&record, &[Status::NeedsClarification], "clarified")?;
            let (asked, network) = (self.store.case(&record.run()).received().await?, pen.loaded().await?.network);
            let (now, meant, text) =
                (self.time_since(&asked, &network), answer.disruptions.clone(), said.map(str::to_owned));
            let answered = compute(move || {
                let disruptions = with_undoubted(&asked.event, meant, &network, now);
                // The choices are those of the moment when the question was put.
                let asked_at = asked.now();
                let (report, has_helped) = match (asked.event.report, text) {
                    (Some(report), Some(said)) if !is_message(&report) && !is_message(&said) => {
                        let filled = reports::answered(&report, &said, &network, asked_at);
                        let has_helped = filled.is_some();
                        (filled.or(Some(report)), has_helped)
                    }
                    // Messages cannot be patched with words, so the answer stands alone.
                    (_, said) => (said, false),
                };
                (Revision::starting_over(report, disruptions), has_helped)
            });
            let (revision, has_helped) = answered.await?;
            record.answers += u8::from(!has_helped);
            let act = CaseEvent::new("clarified", Some(who), json!({})).saying("answer", said);
            if let Some(summary) = self.run_again(&mut pen, record, revision, act).await? {
                return Ok(summary);
            }
        }
    }
}

/// The disruptions that were meant, after those of the event's typed ones that cannot be what was in doubt.
fn with_undoubted(asked: &Event, meant: Vec<Disruption>, network: &Arc<Network>, now: Time) -> Vec<Disruption> {
    let [mut sound, new] = [&asked.disruptions, &meant].map(|typed| Reported::that_fit(network, now, typed));
    // If each fits and there was no report, it was the whole that did not.
    let was_the_whole = asked.report.is_none() && sound.len() == asked.disruptions.len();
    sound.retain(|old| !was_the_whole && !new.iter().any(|new| new.is_about_the_same(old)));
    sound.into_iter().map(|report| report.disruption).chain(meant).collect()
}
