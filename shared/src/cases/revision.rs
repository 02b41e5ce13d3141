//! A case that runs again: with news or a what-if, together with others, or only on fresh data.

use formats::event::check_event;
use formats::messages::is_message;
use jiff::Timestamp;
use model::demands::Demands;
use model::disruption::Disruption;
use model::event::{Event, SearchSettings};
use model::reported::revise;
use model::time::Time;
use model::what_if::{OwnLeg, WhatIf};
use recovery::arbitration::Status;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;
use tiers::Payer;

use super::backlog::readable;
use super::hearing::{Recording, Text};
use super::intake::Intake;
use super::joining::taken_over_by;
use super::seen::{Seen, require_as_seen};
use super::{CaseService, Refusal, require};
use crate::Error;
use crate::run::{CaseId, Heard, Received};
use crate::runtime::compute;
use crate::store::{CaseEvent, CaseRecord, Change, Entry, LogEntry, MOST_REVISIONS, Pen, Summary, Trouble, Writer};

const MOST_TOGETHER: usize = 20;

/// With no field at all, a fresh solve.
#[derive(Clone, Default, Deserialize, JsonSchema)]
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
    /// Other open cases, which become part of this one.
    with: Vec<CaseId>,
    seen: Option<Seen>,
}

/// All that a revision differs in from the one before.
#[derive(Clone, Default)]
pub(super) struct Revision {
    news: News,
    search: Option<SearchSettings>,
    /// Nobody gave the news to this case. It is only about the same subject.
    is_routed: bool,
    /// What the last revision was told no longer counts.
    starts_over: bool,
    /// A decision can be taken back however many revisions led to it.
    is_undoing: bool,
}

impl Revision {
    pub fn undoing(now: Time) -> Self {
        Self { news: News { at: Some(now), ..News::default() }, is_undoing: true, ..Self::default() }
    }

    pub fn starting_over(report: Option<String>, disruptions: Vec<Disruption>) -> Self {
        Self { news: News { report, disruptions, ..News::default() }, starts_over: true, ..Self::default() }
    }

    pub fn of_news(event: Event, clock: Option<Time>) -> Self {
        let at = Some(clock.or(event.at).unwrap_or_else(|| Time::from_timestamp(Timestamp::now())));
        let (routing, search) = (Some(event.routing).filter(|it| !it.is_empty()), Some(event.search));
        let news = News { report: event.report, disruptions: event.disruptions, at, routing, ..News::default() };
        Self { news, search: search.filter(|it| *it != SearchSettings::default()), is_routed: true, ..Self::default() }
    }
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
    pub async fn revise(self, id: &CaseId, who: &str, news: &News) -> Result<Summary, Refusal> {
        use Status::{AwaitingApproval, Escalated, Expired, NeedsClarification, NoAction, Rejected, Running};
        if news.with.len() > MOST_TOGETHER || news.with.contains(id) {
            return Err(Refusal::Unfit(format!("with takes up to {MOST_TOGETHER} other cases; leave this one out")));
        }
        for other in &news.with {
            let other = self.record(other).await?;
            require(
                &other,
                &[AwaitingApproval, Escalated, Rejected, Expired, Running][..4 + usize::from(other.read)],
                "joined",
            )?;
        }
        // News may bring the very legs that the what-if names.
        let stands_alone = news.report.is_none() && news.disruptions.is_empty() && news.with.is_empty();
        if let Some(what_if) = news.what_if.as_ref().filter(|what_if| stands_alone && !what_if.is_empty()) {
            self.check_what_if(&self.record(id).await?, what_if).await?;
        }
        let mut pen = self.store.networks.pen(Writer::Person).await;
        loop {
            let mut record = self.record(id).await?;
            require_as_seen(&record, news.seen)?;
            require(
                &record,
                &[Running, AwaitingApproval, NeedsClarification, Escalated, Rejected, Expired, NoAction],
                "revised",
            )?;
            record.join(&news.with);
            let details = if news.with.is_empty() { json!({}) } else { json!({ "with": news.with }) };
            let (revision, act) =
                (Revision { news: news.clone(), ..Revision::default() }, CaseEvent::new("revised", Some(who), details));
            if let Some(summary) = self.run_again(&mut pen, record, revision, act).await? {
                return Ok(summary);
            }
        }
    }

    /// `None` if another writer came between.
    pub(super) async fn run_again(
        self,
        pen: &mut Pen<'_>,
        record: CaseRecord,
        revision: Revision,
        act: CaseEvent,
    ) -> Result<Option<Summary>, Refusal> {
        let overtaken = record.run();
        match self.store.records.enter(self.revised(pen, record, revision, act).await?).await? {
            Some(record) => Ok(Some(self.begin(&overtaken, record).await)),
            None => Ok(pen.lost().await.map(|()| None)?),
        }
    }

    /// The entry that starts the case's next revision, and records any messages. An act of nobody's makes it the
    /// service's own.
    pub(super) async fn revised(
        self,
        pen: &mut Pen<'_>,
        mut record: CaseRecord,
        revision: Revision,
        act: CaseEvent,
    ) -> Result<Entry, Refusal> {
        if !(record.can_be_revised() || revision.is_undoing) {
            return Err(
                Error::Conflict(format!("a case has {MOST_REVISIONS} revisions at most; report it anew")).into()
            );
        }
        let (Revision { news, search, is_routed, starts_over, .. }, status) = (revision, record.summary.status);
        let (last, present) = (self.store.case(&record.run()).received().await?, pen.loaded().await?);
        let since = self.time_since(&last, &present.network);
        let now = news.at.unwrap_or(if act.by.is_none() {
            self.clock.at_least(since, &present.network, &present.live)
        } else {
            since
        });
        let taken_over = if news.what_if.is_some() { Vec::new() } else { taken_over_by(&self.store, &record).await? };
        let mut event = Event {
            report: news.report.clone().filter(|text| !text.trim().is_empty()),
            disruptions: news.disruptions.clone(),
            what_if: news.what_if.clone().unwrap_or_else(|| last.event.what_if.clone()),
            at: Some(now),
            routing: news.demands(last.event.routing, record.summary.tier)?,
            search: search.unwrap_or(last.event.search),
            ..last.event.clone()
        };
        // Whoever turns the options down, or asks another question, does not want to be held to the last answer.
        if matches!(status, Status::Rejected | Status::Applied)
            || news.next_tier
            || event.what_if != last.event.what_if
            || !news.with.is_empty()
        {
            event.previous.clear();
        } else if record.summary.options > 0 {
            let best = self.store.case(&record.run()).decided().await?.decision.options.into_iter().next();
            event.previous = best.into_iter().flat_map(|option| option.legs).map(OwnLeg::from).collect();
        }
        let own = present.troubles.cases.iter().find(|standing| standing.case_id == *record.id());
        let mut trouble =
            own.map(|it| Trouble { reports: it.reports.clone(), reach: it.reach.clone() }).unwrap_or_default();
        let (has_news, keeps_all) =
            (event.report.is_some() || !event.disruptions.is_empty(), !record.approvals.is_empty());
        let mut text = event.report.clone().filter(|text| is_message(text)).map(|text| (text, Timestamp::now(), false));
        // What has not been read yet must not be lost, unless it could not be and this says it afresh.
        if !(record.read || starts_over || has_news && status == Status::NeedsClarification) {
            let (unread, network) = (last.clone(), present.network.clone());
            let read = if has_news && status == Status::Running {
                compute(move || readable(&unread, &network).ok()).await?
            } else {
                None
            };
            let messages = last.event.report.clone().filter(|text| is_message(text));
            match &last.heard {
                Some(heard) if heard.stands || has_news => {}
                heard => text = text.or(messages.map(|text| (text, heard.as_ref().map_or(last.at, |it| it.at), true))),
            }
            match (read, last.event.report.clone().filter(|text| !is_message(text))) {
                (Some(told), _) => revise(&mut trouble.reports, told, false, keeps_all),
                (None, words) => {
                    let new = event.report.take_if(|text| words.is_some() && !is_message(text));
                    event.report =
                        words.into_iter().chain(new).reduce(|old, new| format!("{old}\n{new}")).or(event.report);
                    event.disruptions.splice(..0, last.event.disruptions.clone());
                }
            }
        }
        event.report = event.report.or(text.as_ref().map(|(text, ..)| text.clone()));
        if event.report.is_some() || !event.disruptions.is_empty() {
            check_event(&event).map_err(|problems| Refusal::Unfit(problems.to_string()))?;
        }
        let (mut change, mut heard) = (Change::after(&present.live, LogEntry::default()), None);
        if let Some((text, at, is_again)) = text {
            let recording = Text { text, case: record.id().clone(), at, now, is_again }.record(present).await?;
            let Recording { told, heard: said, .. } = &recording;
            let goes_on = !trouble.reports.is_empty() || !event.disruptions.is_empty() || !event.what_if.is_empty();
            let stands =
                said.answer.as_ref().is_none_or(|(status, _)| goes_on && *status != Status::NeedsClarification);
            revise(&mut trouble.reports, if stands { told.clone() } else { Vec::new() }, !is_routed, keeps_all);
            trouble.reach.extend(recording.change.entry.subjects.iter().cloned());
            (change, heard) = (recording.change, Some(Heard { stands, ..recording.heard }));
        }
        let received = Received {
            case: Some(record.id().clone()),
            clock: self.clock.fixed(),
            payer: act.by.as_deref().map_or(last.payer, Payer::of),
            raised_from: record.summary.tier.filter(|last| event.routing.tier > Some(*last)),
            heard,
            is_routed,
            taken_over,
            ..Received::new(event)
        };
        record.run_again(received.has_nothing_unread(), act.by.is_none() || is_routed);
        record.seen = Some(change.outcome().place);
        Ok(Entry {
            received: Some(received),
            change: Some(change),
            standing: Some(trouble),
            ..Entry::new(record, Some(act))
        })
    }
}

impl CaseService {
    /// The revision is stored, so the sweep starts it if this does not.
    pub(super) async fn begin(&self, overtaken: &CaseId, record: CaseRecord) -> Summary {
        self.release(overtaken).await;
        if let Err(error) = self.start(&record.run()).await {
            tracing::warn!(case_id = %record.id(), %error, "the revision did not start");
        }
        record.summary
    }
}
