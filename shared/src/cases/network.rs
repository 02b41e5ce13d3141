//! Changes that a person makes to the network, and the operation as it stands.

use std::sync::Arc;

use formats::folder::Files;
use jiff::Timestamp;
use model::disruption::Disruption;
use model::network::Network;
use model::reported::outstanding;
use model::situation::Situation;
use model::time::Time;
use recovery::amendment::{Changes, Timeline, live, timeline};
use recovery::arbitration::PlanView;
use recovery::watch::{Warning, watch_list};
use serde_json::json;

use super::upload::{Fresh, Loaded};
use super::{CaseService, Refusal};
use crate::run::CaseId;
use crate::runtime::compute;
use crate::store::{CaseEvent, Change, Live, Networks, Present, Writer};
use crate::{Error, subject};

subject!(
    /// The airline's own changes to the network.
    Schedule of CaseService
);

/// The change that leaves the network as `base` with these written in, and the rules that its legs break.
pub(super) fn made(
    changes: &Changes,
    base: &Arc<Network>,
    present: &Present,
    now: Time,
) -> Result<(Change, Option<PlanView>), Refusal> {
    let standing: Vec<Disruption> = outstanding(base, now, &present.troubles.reports).into_iter().flatten().collect();
    let (changed, plan) = changes.make(base, now, &standing).map_err(|it| Refusal::Unfit(it.to_string()))?;
    Ok((Change::between(&present.live, &present.network, changed), plan))
}

pub(super) fn breaches(plan: Option<&PlanView>) -> Vec<String> {
    plan.iter().flat_map(|plan| &plan.findings).filter(|it| !it.legality.may_be_offered()).map(|it| it.line()).collect()
}

impl Schedule<'_> {
    pub async fn upload(self, who: &str, files: Files, afresh: bool) -> Result<Loaded, Refusal> {
        Ok(Fresh::completing(&self.store, files).await?.load(&self.store, self.clock, Some(who), afresh).await?)
    }

    pub async fn change_network(self, who: &str, changes: Changes) -> Result<Loaded, Refusal> {
        let (networks, mut details) = (&self.store.networks, json!(changes));
        // Remarks are people's words, which erasure must find.
        let remarks = details.as_object_mut().and_then(|details| details.remove("remarks"));
        let remarks = remarks.filter(|remarks| *remarks != json!([])).map(|remarks| remarks.to_string());
        let act = CaseEvent::new("changed", Some(who), details).saying("remarks", remarks.as_deref());
        let mut pen = networks.pen(Writer::Person).await;
        loop {
            let (present, changes) = (pen.loaded().await?, changes.clone());
            let now = self.clock.now(&present.network, &present.live);
            let (mut change, plan) = compute(move || made(&changes, &present.network, &present, now)).await??;
            change.entry.updated_at = Some(Timestamp::now());
            let (version, writes) = (change.outcome().version, networks.by_hand(Some(&act), &change).await?);
            if networks.append(change, writes).await? {
                let network = networks.get(&version).await?;
                let (legs, aircraft, warnings) =
                    (network.leg_count(), network.aircraft_count(), breaches(plan.as_ref()));
                return Ok(Loaded { version, legs, aircraft, warnings, misfits: Vec::new(), case_id: None });
            }
            pen.lost().await?;
        }
    }

    /// Something of the operation as it most likely goes. An earlier version has only its own messages to go by.
    async fn looking<T: Send + 'static>(
        self,
        version: Option<&str>,
        look: impl FnOnce(&Arc<Network>, &Situation) -> T + Send + 'static,
    ) -> Result<(Live, T), Error> {
        let (tip, standing) = self.store.networks.live_with_standing().await?;
        let version = version.unwrap_or(&tip.version);
        let network =
            if tip.version.is_empty() { Err(Networks::none()) } else { self.store.networks.get(version).await }?;
        let reports = Vec::from_iter(standing.into_iter().filter(|_| version == tip.version).flat_map(|it| it.reports));
        let now = self.clock.now(&network, &tip);
        let seen = compute(move || live(&network, now, &reports).map(|live| look(&network, &live))).await?;
        Ok((tip, seen.map_err(|problems| Error::internal("the messages no longer fit the network", &problems))?))
    }

    pub async fn timeline(
        self,
        version: Option<&str>,
        from: Option<Time>,
        until: Option<Time>,
    ) -> Result<(Live, Timeline), Error> {
        self.looking(version, move |network, live| timeline(network, live, from, until)).await
    }

    /// As a revision of a case found it, without any decisions that it takes back.
    pub async fn under_case(
        self,
        id: &CaseId,
        revision: Option<u32>,
        from: Option<Time>,
        until: Option<Time>,
    ) -> Result<Timeline, Error> {
        let latest = self.record(id).await?.summary.revision;
        let revision = revision.unwrap_or(latest);
        let case = self.store.case(&id.run(revision));
        if !(1..=latest).contains(&revision) || case.admitted().await? != Some(true) {
            return Err(Error::NotFound(format!("{id} has no plans in revision {revision}")));
        }
        let (networks, opened) = (&self.store.networks, case.opened().await?);
        let (network, situation) = (networks.basis_of(&opened).await?, networks.situation(&opened).await?);
        compute(move || timeline(&network, &situation, from, until)).await
    }

    pub async fn watch_list(self) -> Result<(Time, Vec<Warning>), Error> {
        Ok(self.looking(None, |_, live| (live.now, watch_list(live))).await?.1)
    }
}
