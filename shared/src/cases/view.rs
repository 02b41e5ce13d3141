//! Cases and disruptions as people and programs read them.

use jiff::Timestamp;
use model::disruption::Disruption;
use model::reported::outstanding;
use model::time::Time;
use model::what_if::WhatIf;
use recovery::arbitration::{Decision, Status};
use schemars::JsonSchema;
use serde::Serialize;

use super::CaseService;
use super::history::History;
use crate::run::{CaseId, DataAge, Outcome};
use crate::runtime::compute;
use crate::store::{CaseEvent, CaseRecord, Summary};
use crate::{Error, subject};

#[derive(Serialize, schemars::JsonSchema)]
pub struct CaseView {
    #[serde(flatten)]
    pub outcome: Outcome,
    pub revision: u32,
    /// What went wrong, as the list of cases says it. Empty until the report has been read.
    headline: String,
    #[serde(flatten)]
    history: History,
    #[schemars(with = "String")]
    received_at: Timestamp,
    #[schemars(with = "Option<String>")]
    deadline: Option<Timestamp>,
    /// The words as they were sent.
    report: Option<String>,
    /// The what-if as it was sent, without what has lapsed.
    asked: WhatIf,
    /// What is wrong with each part of the what-if that no longer fits, and was left out.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    lapsed_what_if: Vec<String>,
    /// Those of other cases, which these plans deal with where they meet its own, and otherwise keep clear of.
    earlier_disruptions: Vec<Disruption>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ending: Option<Ending>,
    /// The case that this one has become part of.
    #[serde(skip_serializing_if = "Option::is_none")]
    superseded_by: Option<CaseId>,
    /// The cases that have become part of this one.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    joined: Vec<CaseId>,
    /// Only one of two rivals can be approved as it is. Revise either `with` the other to solve them together.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    rivals: Vec<Rival>,
    /// It has approvals that can be taken back, as far as they have not happened.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    can_undo: bool,
}

/// Another open case whose best option wants the same aircraft or crew.
#[derive(Serialize, JsonSchema)]
struct Rival {
    case_id: CaseId,
    over: Vec<String>,
}

#[derive(Serialize, schemars::JsonSchema)]
pub struct Ending {
    #[schemars(with = "String")]
    at: Timestamp,
    /// Null if the case expired.
    by: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub option: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    consent_by: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
    /// What an approval left out, or what a decision taken outside breaks.
    notes: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct StandingView {
    case_id: CaseId,
    text: String,
    disruption: Disruption,
}

impl From<CaseEvent> for Ending {
    fn from(CaseEvent { at, by, mut words, details, .. }: CaseEvent) -> Self {
        let notes = details["notes"].as_array().into_iter().flatten().filter_map(|note| note.as_str());
        Self {
            at,
            by,
            option: details["option"].as_str().map(str::to_owned),
            consent_by: words.remove("consent_by"),
            reason: words.remove("reason"),
            notes: notes.map(str::to_owned).collect(),
        }
    }
}

subject!(
    /// Reads cases, and changes nothing.
    Views of CaseService
);

impl Views<'_> {
    /// The latest revision, or an earlier one as it was left.
    pub async fn view(self, id: &CaseId, revision: Option<u32>) -> Result<CaseView, Error> {
        let CaseRecord { summary, ending, joined, borrows, approvals, .. } = self.record(id).await?;
        let revision = revision.unwrap_or(summary.revision);
        if !(1..=summary.revision).contains(&revision) {
            return Err(Error::NotFound(format!("{id} has revisions 1 to {}", summary.revision)));
        }
        let (case, status) =
            (self.store.case(&id.run(revision)), Some(summary.status).filter(|_| revision == summary.revision));
        let (received, live) = tokio::try_join!(case.received(), self.store.networks.live())?;
        let mut outcome = match status {
            // The options are shown only once they can be approved.
            Some(Status::Running) => Outcome::new(id, received.at, Decision::without_plans(Status::Running, None)),
            Some(Status::Applied) => case.decided().await?,
            _ => case.outcome().await?,
        };
        (outcome.case_id, outcome.decision.status) = (id.clone(), status.unwrap_or(outcome.decision.status));
        if status == Some(Status::Expired) {
            outcome.decision.reason = Some("Nobody answered in time.".to_owned());
        }
        let superseded_by = summary.superseded_by.filter(|_| status.is_some());
        if let Some(other) = &superseded_by {
            outcome.decision.reason = Some(format!("It has become part of {other}, whose plans deal with both."));
        }
        let mut rivals = Vec::new();
        if status == Some(Status::AwaitingApproval) && !borrows.is_empty() {
            let others = self.store.records.open().await?.into_iter().filter(|other| other.id() != id);
            let rival = |other: CaseRecord| Rival {
                over: (&other.borrows & &borrows).into_iter().collect(),
                case_id: other.summary.case_id,
            };
            rivals = others.map(rival).filter(|rival| !rival.over.is_empty()).collect();
        }
        let mut earlier_disruptions = Vec::new();
        let (mut asked, mut lapsed_what_if) = (received.event.what_if.clone(), Vec::new());
        if received.receipt_for.is_none() && case.admitted().await? == Some(true) {
            let opened = case.opened().await?;
            outcome.data = Some(DataAge::of(&opened, live.is_some_and(|live| live.version == opened.network)));
            let shown = &mut outcome.decision.disruptions;
            shown.drain(..opened.basis.earlier.len().min(shown.len()));
            (asked, lapsed_what_if) = (opened.what_if, opened.basis.lapsed_what_if);
            earlier_disruptions = [opened.basis.earlier, opened.basis.elsewhere.disruptions].concat();
        }
        let ending = match ending.filter(|_| status.is_some()) {
            Some(number) => self.store.records.event(id, number).await?.map(Ending::from),
            None => None,
        };
        let history = match revision > 1 || ending.is_some() {
            true => History::of(self.store.records.events(id).await?, revision),
            false => History::default(),
        };
        let (received_at, deadline) = (summary.received_at, status.and(summary.deadline));
        let report = received.event.report;
        Ok(CaseView {
            outcome,
            revision,
            headline: summary.headline,
            history,
            received_at,
            deadline,
            report,
            asked,
            lapsed_what_if,
            earlier_disruptions,
            ending,
            superseded_by,
            joined,
            rivals,
            can_undo: !approvals.is_empty(),
        })
    }

    /// By deadline, and then those that are still running.
    pub async fn open_cases(self) -> Result<Vec<Summary>, Error> {
        let mut cases: Vec<Summary> = self.store.records.open().await?.into_iter().map(|it| it.summary).collect();
        cases.sort_by_key(|case| (case.deadline.unwrap_or(Timestamp::MAX), case.received_at));
        Ok(cases)
    }

    /// Newest first, each with the cursor that follows it.
    pub async fn cases(self, after: &str, most: usize) -> Result<Vec<(String, Summary)>, Error> {
        Ok(self.store.records.page(after, most).await?.into_iter().map(|(cursor, it)| (cursor, it.summary)).collect())
    }

    /// What a new case would plan around.
    pub async fn standing(self) -> Result<Vec<StandingView>, Error> {
        let Some(live) = self.store.networks.live().await? else { return Ok(Vec::new()) };
        let (network, standing) = (self.store.networks.get(&live.version).await?, self.store.records.standing().await?);
        // The sweep drops those that are over, by their own clocks.
        let now = self.stopped_clock().await?.unwrap_or_else(Time::default);
        compute(move || {
            let cases = standing.iter().flat_map(|it| it.reports.iter().map(|report| (&it.case_id, report.clone())));
            let (cases, reports): (Vec<_>, Vec<_>) = cases.unzip();
            let left = outstanding(&network, now, &reports).into_iter().zip(cases).zip(&reports);
            Vec::from_iter(left.filter_map(|((disruption, case_id), report)| {
                let disruption = disruption?;
                let text = disruption.describe(report.at).to_string();
                Some(StandingView { case_id: case_id.clone(), text, disruption })
            }))
        })
        .await
    }
}
