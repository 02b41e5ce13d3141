//! Whether each configured model answers.

use std::time::Duration;

use futures::future::join_all;
use jiff::civil::Date;
use model::model_call::{Fault, ModelCall, Role, Why};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tokio::time::Instant;

use super::asking::{Asking, Job};
use super::catalogue::Model;
use super::{Models, Question, schema_of};

const ROLES: [Role; 4] = [Role::Coordinator, Role::Safety, Role::Business, Role::Arbitrator];

#[derive(Debug, Serialize)]
pub struct Checked {
    pub model: String,
    /// The roles that ask it first. With none, it is only a fallback.
    pub roles: Vec<Role>,
    pub end_of_life: Option<Date>,
    pub call: ModelCall,
}

impl Checked {
    /// A legacy model is closed to new accounts, so one that only stands in may be missing.
    pub fn is_in_order(&self) -> bool {
        let is_optional = self.roles.is_empty() && self.end_of_life.is_some();
        self.call.failure.as_ref().is_none_or(|why| is_optional && why.fault == Fault::Missing)
    }
}

#[derive(Deserialize, JsonSchema)]
struct Ready {
    #[expect(dead_code, reason = "only its type is checked")]
    ready: bool,
}

impl Models {
    /// Puts a small typed question to each model that a role could call, with no fallback.
    pub async fn check(&self, allowed: Duration) -> Result<Vec<Checked>, Why> {
        let client = self.client()?;
        let mut models: Vec<Model> = Vec::new();
        for model in ROLES.into_iter().flat_map(|role| client.models_for(role)) {
            if models.iter().all(|known| known.id != model.id) {
                models.push(model);
            }
        }
        let check = async |model: Model| {
            let asks_first = |role: &Role| client.models_for(*role).first().is_some_and(|first| first.id == model.id);
            let roles: Vec<Role> = ROLES.into_iter().filter(asks_first).collect();
            let question = Question {
                role: roles.first().copied().unwrap_or(Role::Coordinator),
                system: "This is a connection check.".to_owned(),
                prompt: "Answer with ready set to true.".to_owned(),
                tool: "ready",
                description: "Say that you are ready.",
                max_tokens: 100,
            };
            let accept = |value: &Value| Ready::deserialize(value).map(drop).map_err(|error| error.to_string());
            let asking =
                Asking::new(client, Job::Answer(&question, schema_of::<Ready>()), &accept, Instant::now() + allowed);
            let call = asking.of(vec![model.clone()]).await.call;
            Checked { model: model.id, roles, end_of_life: model.end_of_life, call }
        };
        Ok(join_all(models.into_iter().map(check)).await)
    }
}
