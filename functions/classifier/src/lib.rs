//! The classifier: picks a case's tier from its complexity and risk, and from what its sender wants.

use model::demands::Demands;
use recovery::classification::classify_recovery;
use serde::{Deserialize, Serialize};
use skymarshal_shared::{CaseId, Context, Pending, compute};
use tiers::Level;

#[derive(Debug, Deserialize)]
pub struct Request {
    pub case_id: CaseId,
}

#[derive(Debug, Serialize)]
pub struct Reply {
    pub case_id: CaseId,
    pub tier: u8,
    /// The numbers of the searches to run, for a Map to go over.
    pub searches: Vec<u8>,
}

pub fn handle(context: Context, Request { case_id }: Request) -> Pending<Reply> {
    Box::pin(async move {
        let case = context.store.case(&case_id);
        let (opened, received) = (case.opened().await?, case.received().await?);
        let (situation, can_read) = (context.store.networks.situation(&opened).await?, !context.models.is_none());
        let mut class = compute(move || classify_recovery(&situation, can_read)).await?;
        if opened.basis.reading.is_some() {
            class.complex(Level::Medium, "a model had to read the report");
        }
        let demands = Demands { tier: opened.settings.tier, ..Demands::default() }.or(received.event.routing);
        // Every revision of a case gets the same side of an experiment.
        let unit = received.case.as_ref().unwrap_or(&case_id).to_string();
        let routed = context
            .store
            .controls
            .route_unit(&unit, received.at, class, (&demands, &received.payer), &context.models)
            .await?;
        let tier = case.classify(case.save_route(routed).await?.route.tier).await?;
        Ok(Reply { case_id, tier, searches: (0..opened.settings.searches_at(tier)).collect() })
    })
}
