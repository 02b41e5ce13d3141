//! What each of the four agents does around its own work: read the question, ask a model within the request's tier
//! and budget, and store one finding.

use std::sync::Arc;
use std::time::Duration;

use futures::future::BoxFuture;
use model::network::Network;
use questions::{Finding, MOST_STEPS, Next, Reader, Step, Understanding};
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use skymarshal_shared::controls::Spent;
use skymarshal_shared::models::{Question, audit_event};
use skymarshal_shared::prompt::Xml;
use skymarshal_shared::{AuditEvent, Context, Error, Pending, compute};
use text::personal::mask;
use tokio::time::Instant;

use crate::asked::Asked;
use crate::inquiry::{Done, Inquiry, Opened, QuestionStore};

/// Kept back from the deadline, to store the finding.
const RESERVE: Duration = Duration::from_secs(2);
/// A model is shown no more of a conversation than this.
const MOST_EARLIER: usize = 8;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Request {
    pub question_id: String,
    pub step: usize,
}

#[derive(Debug, Serialize)]
pub struct Reply {
    pub question_id: String,
    pub finding: &'static str,
}

pub struct Turn {
    pub context: Context,
    pub asked: Asked,
    pub opened: Opened,
    pub steps: Vec<Step>,
    pub tier: u8,
    pub spent: Spent,
    pub events: Vec<AuditEvent>,
    agent: &'static str,
}

pub fn take_turn(
    agent: Next,
    context: Context,
    Request { question_id, step }: Request,
    work: for<'a> fn(&'a mut Turn) -> BoxFuture<'a, Result<Finding, Error>>,
) -> Pending<Reply> {
    Box::pin(async move {
        let (started, inquiry) = (Instant::now(), QuestionStore::of(&context.store).inquiry(&question_id).await?);
        if let Some(done) = inquiry.done.get(step) {
            return Ok(Reply { question_id, finding: done.step.finding.word() });
        }
        let opened = inquiry.opened.clone().filter(|_| step == inquiry.done.len() && step < MOST_STEPS);
        let opened = opened.ok_or_else(|| Error::BadRequest(format!("{question_id} has not come to step {step}")))?;
        let mut turn = Turn::new(agent.word(), context, &inquiry, opened);
        let finding = work(&mut turn).await?;
        turn.spent.stage(agent.word(), started.elapsed().as_secs_f64());
        let done = Done { step: Step { agent, finding }, spent: turn.spent, events: turn.events };
        Ok(Reply { question_id, finding: inquiry.keep_step(step, done).await?.step.finding.word() })
    })
}

impl Turn {
    pub fn new(agent: &'static str, context: Context, inquiry: &Inquiry, opened: Opened) -> Self {
        let (tier, steps) = (opened.routed.effort(&inquiry.spent()).tier, inquiry.steps().cloned().collect());
        Self {
            context,
            asked: inquiry.asked.clone(),
            opened,
            steps,
            tier,
            spent: Spent::default(),
            events: Vec::new(),
            agent,
        }
    }

    pub async fn network(&self) -> Result<Arc<Network>, Error> {
        self.context.store.networks.get(&self.asked.network).await
    }

    /// What the rules make of the question.
    pub async fn read(&self) -> Result<Understanding, Error> {
        let (network, asked) = (self.network().await?, self.asked.clone());
        compute(move || Reader::new(&network, asked.now).read(&asked.earlier, asked.ask.text())).await
    }

    /// Goes up a tier, if the request may: after an answer of this confidence, or after none.
    pub fn escalate(&mut self, confidence: Option<f64>) -> bool {
        let next = self.opened.routed.next_tier(self.tier, confidence).filter(|_| !self.context.models.is_none());
        let Some((tier, trigger)) = next else { return false };
        self.spent.escalate(self.tier, tier, trigger);
        self.tier = tier;
        true
    }

    /// Whether a model may be asked. The rules have failed, so tier 1 is left if the request allows it.
    pub fn turn_to_a_model(&mut self) -> bool {
        !self.context.models.is_none() && (self.tier > 1 || self.escalate(Some(0.0)))
    }

    /// The conversation, without contact details.
    pub fn conversation(&self) -> Xml {
        let earlier = self.asked.earlier.iter().rev().take(MOST_EARLIER).rev();
        let input = Xml::new("input").children(earlier.map(|text| Xml::new("earlier").text(mask(text))), MOST_EARLIER);
        input.child(Xml::new("question").text(mask(self.asked.ask.text())))
    }

    pub fn deadline(&self) -> Instant {
        self.context.deadline() - RESERVE.min(self.context.remaining())
    }

    /// `None` if no answer passes `check`.
    pub async fn ask<T: DeserializeOwned + JsonSchema>(
        &mut self,
        question: Question,
        check: impl Fn(&T) -> Result<(), String> + Sync,
    ) -> Option<T> {
        let models = self.opened.routed.models(self.tier, &self.context.store.controls, &self.context.models);
        let answer = models.ask(question, self.deadline(), check).await;
        self.spent.call(self.agent, &answer.call);
        self.events.push(audit_event(self.agent, &answer.call));
        answer.value.ok()
    }
}
