//! The arbitrator: drops vetoed plans, ranks the rest, and says what comes next.

mod brief;

use recovery::arbitration::Status;
use serde::{Deserialize, Serialize};
use skymarshal_shared::run::Stage;
use skymarshal_shared::{CaseId, Context, Outcome, Pending, compute};

use self::brief::Arbitration;

#[derive(Debug, Deserialize)]
pub struct Request {
    pub case_id: CaseId,
    pub round: u8,
}

#[derive(Debug, Serialize)]
pub struct Reply {
    pub case_id: CaseId,
    pub next: Next,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Next {
    Approval,
    SolveAgain,
    End,
}

pub fn handle(context: Context, Request { case_id, round }: Request) -> Pending<Reply> {
    Box::pin(async move {
        let stage = Stage::new(2, round)?;
        let case = context.store.case(&case_id);
        let (opened, solution) = case.solved(round).await?;
        let (plans, search) = solution.map(|solution| (solution.plans, solution.search)).unzip();
        let mut checkpoints = case.checkpoints(None).await?;
        // A repeat of the first round must not see the second.
        checkpoints.retain(|done| Stage::of(&done.attempt) <= stage);
        let situation = context.store.networks.situation(&opened).await?;

        let (plans, (tier, routed)) = (plans.unwrap_or_default(), case.tier_in(round).await?);
        let offered = opened.basis.recall.as_ref().map(|_| (situation.clone(), plans.clone()));
        let arbitration = Arbitration { situation, checkpoints, plans, round };
        let (decision, checkpoints) = arbitration.decide(&context, &case, (tier, routed.as_ref())).await?;
        let Some(mut decision) = decision else { return Ok(Reply { case_id, next: Next::SolveAgain }) };
        if let Some((situation, plans)) = offered {
            let networks = &context.store.networks;
            let (decided, reversed) = (networks.get(&opened.network).await?, networks.basis_of(&opened).await?);
            decision = compute(move || {
                decision.against(&decided, &reversed, &situation, &plans);
                decision
            })
            .await?;
        }
        if opened.basis.is_unasked {
            decision.close_if_idle();
        }

        let outcome =
            Outcome::new(&case_id, opened.received_at, *decision).on(&opened).after(tier, &checkpoints, search);
        let outcome = outcome.accounted(&case, &context.models).await?;
        let next = match case.decide(outcome).await?.decision.status {
            Status::AwaitingApproval => Next::Approval,
            _ => Next::End,
        };
        Ok(Reply { case_id, next })
    })
}
