//! A case that runs again: after an answer, with news or a what-if, or only on fresh data.

use std::sync::Arc;

use formats::event::check_event;
use formats::messages::is_message;
use jiff::Timestamp;
use model::demands::Demands;
use model::disruption::Disruption;
use model::event::Event;
use model::network::Network;
use model::reported::Reported;
use model::time::Time;
use model::what_if::{OwnLeg, WhatIf};
use recovery::arbitration::Status;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;
use tiers::Payer;

use super::intake::Intake;
use super::{Refusal, require, words};
use crate::Error;
use crate::run::{CaseId, Received};
use crate::runtime::compute;
use crate::store::{CaseEvent, CaseRecord, Entry, Summary};
use crate::table::Turns;

const MOST_REVISIONS: u32 = 100;

/// The answer to a case's question, in words or as typed disruptions that take the place of the report.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Answer {
    answer: Option<String>,
    #[serde(default)]
    disruptions: Vec<Disruption>,
}

/// With no field at all, a fresh solve.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct News {
    /// Adds to the case's disruptions, and corrects any about the same leg, aircraft, crew member or airport.
    report: Option<String>,
    disruptions: Vec<Disruption>,
    /// Takes the place of the last what-if, which otherwise stays.
    what_if: Option<WhatIf>,
    at: Option<Time>,
    /// Takes the place of the last preference, tier and limits, which otherwise stay.
    routing: Option<Demands>,
    /// Solve in the tier above the last run's.
    next_tier: bool,
}

impl News {
    fn demands(&self, last: Demands, tier: Option<u8>) -> Result<Demands, Refusal> {
        let demands = self.routing.unwrap_or(last);
        demands.check().map_err(|problems| Refusal::Unfit(problems.to_string()))?;
        match tier {
            _ if !self.next_tier => Ok(demands),
            Some(tier @ ..3) => Ok(Demands { tier: Some(tier + 1), ..demands }),
            Some(_) => Err(Refusal::Unfit("The case ran in tier 3, the highest; leave out next_tier.".to_owned())),
            None => Err(Refusal::Unfit("The case has no tier yet; wait for it, or name one in routing.".to_owned())),
        }
    }
}

impl Intake<'_> {
    pub async fn clarify(self, id: &CaseId, who: &str, answer: &Answer) -> Result<Summary, Refusal> {
        let said = answer.answer.as_deref().map(|text| words("answer", text)).transpose()?;
        if said.is_none() && answer.disruptions.is_empty() {
            return Err(Refusal::Unfit("give an answer, or the disruptions that were meant".to_owned()));
        }
        let mut turns = Turns::default();
        loop {
            let mut record = self.record(id).await?;
            require(&record, &[Status::NeedsClarification], "clarified")?;
            let (asked, network, now) = self.last_event(&record).await?;
            let (doubted, meant, schedule) = (asked.clone(), answer.disruptions.clone(), network.clone());
            let disruptions = compute(move || with_undoubted(&doubted, meant, &schedule, now)).await?;
            let report = match (asked.report.clone(), said.map(str::to_owned)) {
                // Messages cannot be patched with words, so the answer stands alone.
                (Some(report), Some(said)) if !is_message(&report) => {
                    Some(compute(move || with_answer(&report, said, &network, now)).await?)
                }
                (_, said) => said,
            };
            record.answers += 1;
            let event = Event { report, disruptions, at: Some(now), ..asked };
            let act = CaseEvent::new("clarified", Some(who), json!({})).saying("answer", said);
            if let Some(summary) = self.run_again(record, event, act).await? {
                return Ok(summary);
            }
            turns.wait().await?;
        }
    }

    pub async fn revise(self, id: &CaseId, who: &str, news: &News) -> Result<Summary, Refusal> {
        use Status::{AwaitingApproval, Escalated, Expired, NeedsClarification, NoAction, Rejected, Running};
        let report = news.report.clone().filter(|text| !text.trim().is_empty());
        let mut turns = Turns::default();
        loop {
            let record = self.record(id).await?;
            let statuses = [Running, AwaitingApproval, NeedsClarification, Escalated, Rejected, Expired, NoAction];
            require(&record, &statuses, "revised")?;
            let (last, _, now) = self.last_event(&record).await?;
            let mut event = Event {
                report: report.clone(),
                disruptions: news.disruptions.clone(),
                what_if: news.what_if.clone().unwrap_or_else(|| last.what_if.clone()),
                at: Some(news.at.unwrap_or(now)),
                routing: news.demands(last.routing, record.summary.tier)?,
                ..last.clone()
            };
            // Whoever turns the options down, or asks another question, does not want to be held to the last answer.
            if record.summary.status == Rejected || news.next_tier || event.what_if != last.what_if {
                event.previous.clear();
            } else if record.summary.options > 0 {
                let best = self.store.case(&record.run()).decided().await?.decision.options.into_iter().next();
                event.previous = best.into_iter().flat_map(|option| option.legs).map(OwnLeg::from).collect();
            }
            // What has not been read yet must not be lost, unless it could not be and this says it afresh.
            let has_news = report.is_some() || !news.disruptions.is_empty();
            let is_recorded = record.summary.status != Running && last.report.as_deref().is_some_and(is_message);
            if !(record.read || has_news && is_recorded || has_news && record.summary.status == NeedsClarification) {
                event.report = last.report.into_iter().chain(event.report).reduce(|old, new| format!("{old}\n{new}"));
                event.disruptions.splice(..0, last.disruptions);
            }
            if let Some(summary) =
                self.run_again(record, event, CaseEvent::new("revised", Some(who), json!({}))).await?
            {
                return Ok(summary);
            }
            turns.wait().await?;
        }
    }

    async fn last_event(self, record: &CaseRecord) -> Result<(Event, Arc<Network>, Time), Error> {
        let received = self.store.case(&record.run()).received().await?;
        let network = self.store.networks.get(&self.store.networks.loaded().await?.version).await?;
        let now = self.time_since(&received, &network);
        Ok((received.event, network, now))
    }

    async fn run_again(self, mut record: CaseRecord, event: Event, act: CaseEvent) -> Result<Option<Summary>, Refusal> {
        if event.report.is_some() || !event.disruptions.is_empty() {
            check_event(&event).map_err(|problems| Refusal::Unfit(problems.to_string()))?;
        }
        if record.summary.revision >= MOST_REVISIONS {
            return Err(
                Error::Conflict(format!("a case has {MOST_REVISIONS} revisions at most; report it anew")).into()
            );
        }
        let raised_from = record.summary.tier.filter(|last| event.routing.tier > Some(*last));
        let payer = act.by.as_deref().map(Payer::of).unwrap_or_default();
        let (overtaken, summary) = (record.run(), &mut record.summary);
        (summary.status, summary.revision, summary.options) = (Status::Running, summary.revision + 1, 0);
        (summary.deadline, summary.decide_by, summary.cost, summary.tier) = Default::default();
        (record.expires_at, record.ending, record.read, record.warned) = Default::default();
        record.started_at = Timestamp::now();
        let received = Some(Received {
            case: Some(record.id().clone()),
            clock: self.clock.fixed(),
            payer,
            raised_from,
            ..Received::new(event)
        });
        let Some(record) = self.store.records.enter(Entry { received, ..Entry::new(record, Some(act)) }).await? else {
            return Ok(None);
        };
        self.release(&overtaken).await;
        // The revision is stored, so the sweep starts it if this does not.
        if let Err(error) = self.start(&record.run()).await {
            tracing::warn!(case_id = %record.id(), %error, "the revision did not start");
        }
        Ok(Some(record.summary))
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

/// An answer may end the report, name its subject, or say it all again.
fn with_answer(report: &str, answer: String, network: &Network, now: Time) -> String {
    let stem = report.trim_end_matches(|letter: char| letter.is_whitespace() || letter == '.');
    let (ended, named) = (format!("{stem} {answer}"), format!("{answer} {report}"));
    let readable = [&ended, &named, &answer].into_iter().find(|text| reports::read(text, network, now).is_ok());
    readable.unwrap_or(&ended).clone()
}
