//! A case's news, set among what has been reported before.

use std::sync::Arc;

use jiff::Timestamp;
use model::cause::Cause;
use model::disruption::Disruption;
use model::network::{Delta, Network};
use model::reported::{Reported, outstanding, revise};
use model::situation::{Scope, Situation};
use model::time::Time;
use model::what_if::{OwnLeg, WhatIf};
use recovery::amendment::standing_plan;
use reports::equipment;
use skymarshal_shared::CaseId;
use skymarshal_shared::cases::{Joining, Recalled, what_still_fits};
use skymarshal_shared::run::{Basis, Recall};
use skymarshal_shared::store::{CaseRecord, Standing, Trouble};
use solver::supposing;
use text::problem::Problems;

/// The operation that a run finds. One that stands alone has no case, and nothing stands for it.
pub struct Room {
    pub network: Arc<Network>,
    pub now: Time,
    pub standing: Vec<Standing>,
    pub case: Option<CaseRecord>,
}

/// What a case is opened on.
pub struct Grounds {
    /// The case's own, over all its revisions.
    pub trouble: Trouble,
    /// What is left of those.
    pub disruptions: Vec<Disruption>,
    /// The other cases whose troubles meet it.
    pub shared: Vec<CaseId>,
    pub basis: Basis,
    pub what_if: WhatIf,
    pub config: (String, String),
    /// The approved plan that it takes back.
    pub previous: Vec<OwnLeg>,
    /// Why there is to be no plan, if the schedule does not cover the case.
    pub uncovered: Option<String>,
    pub is_over: bool,
}

impl Room {
    fn is_own(&self, standing: &Standing) -> bool {
        self.case.as_ref().is_some_and(|record| *record.id() == standing.case_id)
    }

    /// The case's own reports with its news. `gave` says that a person gave that to this very case.
    pub fn reports(
        &self,
        news: &[Disruption],
        words: Option<&str>,
        (arrived, gave): (Timestamp, bool),
    ) -> Result<Vec<Reported>, Problems> {
        let told = Reported::all(&self.network, self.now, &Situation::named(self.network.clone(), self.now, news)?);
        let all = Vec::from_iter(self.standing.iter().flat_map(|it| it.reports.clone()));
        let told = told.into_iter().map(|report| report.arrived(arrived)).collect();
        let told = Reported::following(told, &self.network, &all, words.map(equipment).unwrap_or_default());
        let mut own =
            Vec::from_iter(self.standing.iter().filter(|it| self.is_own(it)).flat_map(|it| it.reports.clone()));
        let decided = self.case.as_ref().is_some_and(|record| !record.approvals.is_empty());
        revise(&mut own, told.into_iter().map(|report| report.arrived(arrived)).collect(), gave, decided);
        Ok(own)
    }

    /// `recalled` holds the approvals that its news lets it plan again, and `replanned` the cases that they dealt with.
    pub fn grounds(
        &self,
        own: Vec<Reported>,
        news: &[Disruption],
        (what_if, joining): (&WhatIf, &Joining),
        (recalled, replanned): (Recalled, Vec<CaseId>),
    ) -> Result<Grounds, Problems> {
        let (now, id) = (self.now, self.case.as_ref().map(CaseRecord::id));
        let others = self.standing.iter().filter(|it| !self.is_own(it));
        let (cases, mut all): (Vec<&CaseId>, Vec<Reported>) =
            others.flat_map(|it| it.reports.iter().map(|report| (&it.case_id, report.clone()))).unzip();
        all.extend(own.iter().cloned());
        let (mut network, mut recall, mut previous) = (self.network.clone(), None, Vec::new());
        if let Some(case) = id.filter(|_| !recalled.approvals.is_empty()) {
            let cause = own.last().map_or(Cause::Other, |report| report.disruption.cause());
            let (reversed, live) = recalled.reverse(&network, &all, (case, cause), now)?;
            if reversed.legs != network.legs || reversed.duties != network.duties {
                let (case, approvals, delta) = (case.clone(), recalled.approvals, Delta::between(&network, &reversed));
                previous = standing_plan(&network, &reversed, &live, now);
                (network, recall) = (Arc::new(reversed), Some(Recall { case, cause, approvals, delta }));
            }
        }
        let mut left = outstanding(&network, now, &all);
        let disruptions: Vec<Disruption> = match id {
            Some(_) => left.split_off(cases.len()).into_iter().flatten().collect(),
            None => news.to_vec(),
        };
        let left = Vec::from_iter(cases.into_iter().zip(left).filter_map(|(case, left)| Some((case, left?))));
        let is_joined = |case: &CaseId| {
            self.case.as_ref().is_some_and(|it| it.joined.contains(case))
                || joining.cases.contains(case)
                || recall.is_some() && replanned.contains(case)
        };
        let having =
            |wanted: bool| Vec::from_iter(left.iter().filter(|it| is_joined(it.0) == wanted).map(|it| it.1.clone()));
        let (joined, others, name) = (having(true), having(false), id.map(CaseId::to_string));
        let held = network.recalled.iter().filter(|(_, it)| Some(&it.case) == name.as_ref() && it.earliest > now);
        let held = Vec::from_iter(held.map(|(leg, _)| leg.clone()));
        let Scope { situation, mut earlier, shared } = match id {
            Some(_) => Scope::find(&network, now, &others, &[&joined[..], &disruptions].concat(), &held)?,
            None => {
                Scope { situation: Situation::new(network, now, &disruptions)?, earlier: others, shared: Vec::new() }
            }
        };
        let is_over = disruptions.is_empty() && joined.is_empty() && held.is_empty() && recall.is_none();
        earlier.extend(joined);
        situation.check_whereabouts(news)?;
        let (reach, uncovered) =
            (if is_over { Default::default() } else { situation.reach() }, situation.uncovered(&disruptions, news));
        let situation = situation.weighing(earlier.len())?;
        // No answer to a question mends a what-if, so it may stop a case only once.
        let (mut what_if, taken_over) = (what_if.clone(), joining.what_ifs.clone());
        let is_revised = self.case.as_ref().is_some_and(|record| record.summary.revision > 1);
        let may_lapse = is_revised || !taken_over.is_empty();
        taken_over.iter().for_each(|(_, other)| what_if.add(other.clone()));
        let (what_if, lapsed_what_if) =
            if may_lapse { what_still_fits(&situation, &what_if) } else { (what_if, Vec::new()) };
        let situation = supposing(situation, &what_if)?;
        let config = if id.is_some() { situation.config_in_force()? } else { Default::default() };
        let shared = left.iter().filter(|it| !is_over && shared.contains(&it.1)).map(|it| it.0.clone()).collect();
        let elsewhere = situation.elsewhere;
        let basis = Basis { earlier, reports: all, elsewhere, recall, lapsed_what_if, taken_over, ..Basis::default() };
        Ok(Grounds {
            trouble: Trouble { reports: own, reach },
            disruptions,
            shared,
            basis,
            what_if,
            config,
            previous,
            uncovered,
            is_over,
        })
    }
}
