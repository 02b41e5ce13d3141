//! The rules' decision, which a model may then reorder and explain.

use std::sync::Arc;

use model::model_call::Role;
use model::plan::Plan;
use model::situation::Situation;
use recovery::agents::Checkpoint;
use recovery::arbitration::{Brief, Briefing, Decision, Ranking, arbitrate_in_order};
use recovery::consultation::{Style, answers};
use recovery::handoff;
use skymarshal_shared::agent::model_deadline;
use skymarshal_shared::controls::Routed;
use skymarshal_shared::counsel::{ask_checked, handoff_events, prompt, system};
use skymarshal_shared::models::{Answer, Question, audit_event};
use skymarshal_shared::store::Case;
use skymarshal_shared::{AuditEvent, Context, Error, compute};
use tiers::delegation::ARBITRATOR;
use tokio::time::Instant;

const INSTRUCTIONS: &str = "You advise an airline's duty manager. Keep the options' order unless the agents give a \
    reason that outweighs the cost. Write a brief: what to do, why, and what it gives up.";
const FIXED: &str = "Code has checked, priced and ranked the options. Legal ones stay before those that need consent. \
    Call each by its plan, like P2, and name no other.";
const TOKENS_FOR_A_BRIEF: u32 = 500;

pub struct Arbitration {
    pub situation: Situation,
    pub checkpoints: Vec<Checkpoint>,
    pub plans: Vec<Plan>,
    pub round: u8,
}

impl Arbitration {
    /// No decision asks for another solve. The checkpoints come back for the outcome.
    pub async fn decide(
        self,
        context: &Context,
        case: &Case,
        (tier, routed): (Option<u8>, Option<&Routed>),
    ) -> Result<(Option<Box<Decision>>, Vec<Checkpoint>), Error> {
        let (arbitration, began) = (Arc::new(self), Instant::now());
        let mut decision = arbitration.rule(Vec::new()).await?;
        if let Some(decision) = &mut decision {
            let handoffs = handoff::to_arbitrator(&arbitration.situation, &arbitration.checkpoints, arbitration.round);
            let mut events: Vec<AuditEvent> = handoff_events(&handoffs).collect();
            let has_work = match tier {
                Some(2) => decision.options.len() > 1,
                Some(3) => !decision.options.is_empty(),
                _ => false,
            };
            if has_work && !context.models.is_none() {
                let paying = context.clone().with_models(context.paid_models(routed)?);
                let Answer { value, call } = arbitration.ask(&paying, &Briefing::new(decision, &handoffs), began).await;
                events.push(audit_event(ARBITRATOR, &call));
                match value {
                    Ok(brief) => **decision = arbitration.follow(decision, &brief).await?,
                    Err(why) => decision.gaps.push(format!(
                        "the arbitrator got no answer from its model, so the order is the rules' and there is no \
                         brief: {why}"
                    )),
                }
            }
            case.record(events).await?;
        }
        let checkpoints =
            Arc::try_unwrap(arbitration).map_or_else(|shared| shared.checkpoints.clone(), |it| it.checkpoints);
        Ok((decision, checkpoints))
    }

    async fn rule(self: &Arc<Self>, order: Vec<usize>) -> Result<Option<Box<Decision>>, Error> {
        let it = self.clone();
        compute(move || match arbitrate_in_order(&it.situation, &it.checkpoints, &it.plans, it.round, &order) {
            Ranking::Decided(decision) => Some(decision),
            Ranking::SolveAgain => None,
        })
        .await
    }

    async fn ask(&self, context: &Context, briefing: &Briefing, began: Instant) -> Answer<Brief> {
        let style = Style::of(&self.situation);
        let question = Question {
            role: Role::Arbitrator,
            system: system(&style, ARBITRATOR, INSTRUCTIONS, FIXED),
            prompt: prompt(&style, &briefing.sections),
            tool: "rank_options",
            description: "The order of the options, and the brief",
            max_tokens: TOKENS_FOR_A_BRIEF,
        };
        let check = |ranking: &answers::Ranking| briefing.check(ranking);
        ask_checked(&context.models, question, model_deadline(context, began), check).await
    }

    /// A new order changes letters, reasons and conflicts, so the rules write the decision again.
    async fn follow(self: &Arc<Self>, decision: &Decision, brief: &Brief) -> Result<Decision, Error> {
        let same = decision.options.iter().filter_map(|option| option.plan).eq(brief.order.iter().copied());
        let reordered = if same { None } else { self.rule(brief.order.clone()).await? };
        Ok(reordered.map_or_else(|| decision.clone(), |reordered| *reordered).briefed(brief))
    }
}
