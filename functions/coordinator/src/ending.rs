//! Cases that end without an approval.

use recovery::arbitration::{Decision, Status};
use skymarshal_shared::cases::progress::{self, DEFAULT_APPROVAL_SECONDS};
use skymarshal_shared::models::Models;
use skymarshal_shared::store::Case;
use skymarshal_shared::{Error, Outcome, Store, compute};
use tiers::delegation::COORDINATOR;

pub async fn expire(store: &Store, case: &Case) -> Result<(), Error> {
    if progress::expire(store, case.id()).await? {
        return Ok(());
    }
    let mut outcome = case.outcome().await?;
    if outcome.decision.status == Status::AwaitingApproval {
        outcome.decision.status = Status::Expired;
        outcome.decision.reason = Some("Nobody approved an option in time.".to_owned());
        case.close(outcome).await?;
    }
    Ok(())
}

/// Hands the case to a person, with as much as is known.
pub async fn escalate(store: &Store, models: &Models, case: &Case, reason: String) -> Result<(), Error> {
    // What people saw when they decided must stay on record.
    if progress::is_overtaken(store, case.id()).await? {
        return Ok(());
    }
    let known = async { with_findings(store, case, reason.clone()).await?.accounted(case, models).await };
    let outcome = match known.await {
        Ok(outcome) => outcome,
        // Whatever broke the step may break this too, and the person must hear of it all the same.
        Err(_) => {
            let decision = Decision::without_plans(Status::Escalated, Some(reason));
            Outcome::new(case.id(), case.received().await?.at, decision)
        }
    };
    case.close(outcome).await?;
    progress::conclude(store, case.id(), DEFAULT_APPROVAL_SECONDS).await?;
    case.cancel_tasks(COORDINATOR).await
}

async fn with_findings(store: &Store, case: &Case, reason: String) -> Result<Outcome, Error> {
    let (opened, checkpoints) = (case.opened().await?, case.checkpoints(None).await?);
    let (tier, _) = case.tier_in(checkpoints.iter().map(|done| done.attempt.round).max().unwrap_or(1)).await?;
    let (situation, id) = (store.networks.situation(&opened).await?, case.id().clone());
    compute(move || {
        let decision = Decision::escalated(&situation, &checkpoints, reason);
        Outcome::new(&id, opened.received_at, decision).on(&opened).after(tier, &checkpoints, None)
    })
    .await
}
