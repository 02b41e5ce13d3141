//! The desk's knowledge agent: the booking's facts, its entitlement, and the public passages that bear on them.

use model::network::document::Audience;
use skymarshal_shared::knowledge::{Knowledge, Query};
use skymarshal_shared::{Context, Pending};
use skymarshal_tickets::TicketStore;
use skymarshal_tickets::agent::{Attempt, DeskAgent, Job, Step, Work};

pub fn handle(context: Context, step: Step) -> Pending<Step> {
    Box::pin(async move {
        let mut attempt = Attempt::begin(DeskAgent::Knowledge, context.clone(), step).await?;
        let Job::Gather { booking_id, now, triage } = attempt.brief.job.clone() else {
            return Err(attempt.misplaced());
        };
        let mut evidence = TicketStore::of(&context.store).booked(&booking_id, now).await?.evidence(&triage.references);
        // The encoder may only send more to a person, and here it could find a quote that closes the ticket.
        let models = context.models.clone().with_encoder(None);
        let questions = [(triage.policy_question.clone(), true), (evidence.rights_query(&triage), false)];
        for (text, is_the_passengers) in questions {
            let Some(text) = text.filter(|text| !attempt.brief.is_fallback && !text.trim().is_empty()) else {
                continue;
            };
            let (query, deadline) = (Query::new(&text, Audience::Public, now).passages_only(), attempt.deadline());
            let search = Knowledge::of(&context.store).search(
                &query,
                &attempt.brief.routed,
                &models,
                &mut attempt.spent,
                deadline,
            );
            evidence.add(search.await?, is_the_passengers);
        }
        attempt.report(Work::Gathered(Box::new(evidence))).await
    })
}
