//! Changes that a person makes to the network. Each is logged in the transaction that makes it.

use std::sync::Arc;

use jiff::Timestamp;
use model::disruption::Disruption;
use model::network::Network;
use model::reported::outstanding;
use recovery::amendment::Changes;
use serde_json::json;

use super::{CaseService, Refusal};
use crate::store::CaseEvent;
use crate::{Error, subject};

subject!(
    /// The airline's own changes to the network.
    Schedule of CaseService
);

impl Schedule<'_> {
    /// Gives the new version.
    pub async fn replace_network(self, who: &str, network: Arc<Network>) -> Result<String, Error> {
        let act = CaseEvent::new("replaced", Some(who), json!({ "legs": network.leg_count() }));
        self.store.networks.replace(network, Timestamp::now(), Some(act)).await
    }

    /// Gives the new version, and the rules that the changed legs break.
    pub async fn change_network(self, who: &str, changes: Changes) -> Result<(String, Vec<String>), Refusal> {
        let (reports, now, mut details) = (self.reports().await?, self.now().await?, json!(changes));
        // Remarks are people's words, which erasure must find.
        let remarks = details.as_object_mut().and_then(|details| details.remove("remarks"));
        let remarks = remarks.filter(|remarks| *remarks != json!([])).map(|remarks| remarks.to_string());
        let act = CaseEvent::new("changed", Some(who), details).saying("remarks", remarks.as_deref());
        let made = self.store.networks.change_by(Some(act), move |network| {
            let standing: Vec<Disruption> = outstanding(network, now, &reports).into_iter().flatten().collect();
            match changes.make(network, now, &standing) {
                Ok((changed, plan)) => (Some(changed), Ok(plan)),
                Err(problems) => (None, Err(Refusal::Unfit(problems.to_string()))),
            }
        });
        let (version, plan) = made.await?;
        let breaches = plan?.into_iter().flat_map(|plan| plan.findings).filter(|it| !it.legality.may_be_offered());
        Ok((version, breaches.map(|finding| finding.line()).collect()))
    }
}
