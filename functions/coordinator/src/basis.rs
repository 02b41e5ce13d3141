//! A case's news, set among what has been reported before.

use std::sync::Arc;

use jiff::Timestamp;
use model::disruption::Disruption;
use model::network::Network;
use model::reported::{Reported, outstanding_apart, revise};
use model::situation::{Scope, Situation};
use model::time::Time;
use model::what_if::WhatIf;
use reports::equipment;
use skymarshal_shared::CaseId;
use skymarshal_shared::run::Basis;
use skymarshal_shared::store::Standing;
use solver::supposing;
use text::problem::Problems;

/// What a case is opened on.
pub struct Grounds {
    /// The case's own, over all its revisions.
    pub reports: Vec<Reported>,
    /// What is left of those.
    pub disruptions: Vec<Disruption>,
    pub basis: Basis,
    pub config: (String, String),
    /// Why there is to be no plan, if the schedule does not cover the case.
    pub uncovered: Option<String>,
}

impl Grounds {
    /// With no `case`, the run stands alone and takes its news as it is.
    pub fn new(
        network: Arc<Network>,
        (now, arrived): (Time, Timestamp),
        (news, words): (Vec<Disruption>, Option<String>),
        what_if: &WhatIf,
        standing: Vec<Standing>,
        case: Option<&CaseId>,
    ) -> Result<Self, Problems> {
        let told = Reported::all(&network, now, &Situation::named(network.clone(), now, &news)?);
        let (own, others): (Vec<_>, Vec<_>) = standing.into_iter().partition(|it| Some(&it.case_id) == case);
        let [mut reports, mut all] =
            [own, others].map(|cases| Vec::from_iter(cases.into_iter().flat_map(|it| it.reports)));
        let told = Reported::following(
            told,
            &network,
            &[&all[..], &reports].concat(),
            words.as_deref().map(equipment).unwrap_or_default(),
        );
        revise(&mut reports, told.into_iter().map(|report| report.arrived(arrived)).collect());

        let [others, left] = outstanding_apart(&network, now, &all, &reports);
        let disruptions = if case.is_some() { left } else { news.clone() };
        all.extend(reports.iter().cloned());
        let Scope { situation, earlier } = match case {
            Some(_) => Scope::find(&network, now, &others, &disruptions, &[])?,
            None => Scope { situation: Situation::new(network, now, &disruptions)?, earlier: others },
        };
        situation.check_whereabouts(&news)?;
        let situation = supposing(situation, what_if)?;
        let uncovered = situation.uncovered(&disruptions, &news);
        let config = if case.is_some() { situation.config_in_force()? } else { Default::default() };
        let basis = Basis { earlier, reports: all, elsewhere: situation.elsewhere, ..Basis::default() };
        Ok(Self { reports, disruptions, basis, config, uncovered })
    }
}
