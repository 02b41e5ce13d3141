//! Language models behind one call, [`Models::ask`], which never fails and never outlasts its deadline.

mod asking;
mod bedrock;
mod catalogue;
mod check;
mod dialect;
mod embedding;
mod encoding;
mod openai;
mod schema;
mod wire;

use std::str::FromStr;
use std::sync::Arc;

use aws_config::SdkConfig;
use model::model_call::{Fault, ModelCall, Role, Why};
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::Value;
use text::problem::Problems;
use text::words::digest;
use tokio::time::Instant;

use self::asking::{Absences, Asking, Job};
use self::bedrock::Bedrock;
pub use self::catalogue::Catalogue;
use self::catalogue::Model;
pub use self::check::Checked;
pub use self::encoding::Encoding;
use self::openai::OpenAi;
pub use self::schema::schema_of;
use crate::audit::AuditEvent;
use crate::budget::Budget;

/// For one answer, with its retries, fallbacks and repair.
pub const MOST_REQUESTS: u8 = 8;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Provider {
    #[default]
    None,
    Bedrock,
    OpenAi,
}

impl Provider {
    pub const ALL: [Self; 3] = [Self::None, Self::Bedrock, Self::OpenAi];

    pub fn word(self) -> &'static str {
        match self {
            Self::None => "none",
            Self::Bedrock => "bedrock",
            Self::OpenAi => "openai",
        }
    }
}

impl FromStr for Provider {
    type Err = String;

    fn from_str(word: &str) -> Result<Self, String> {
        Self::ALL.into_iter().find(|it| it.word() == word).ok_or_else(|| "use none, bedrock or openai".to_owned())
    }
}

#[derive(Clone, Debug)]
pub struct Question {
    pub role: Role,
    /// Instructions, with no data in them.
    pub system: String,
    pub prompt: String,
    /// The name of the tool that carries the answer: up to 64 letters, digits, `_` and `-`.
    pub tool: &'static str,
    pub description: &'static str,
    /// What the answer needs. The role's ceiling caps it.
    pub max_tokens: u32,
}

#[derive(Debug)]
pub struct Answer<T> {
    pub value: Result<T, Why>,
    pub call: ModelCall,
}

/// Clones share their connections, and what they have learnt of missing models. The default has no provider.
#[derive(Clone, Default)]
pub struct Models {
    provider: Provider,
    client: Option<Arc<Result<Client, Why>>>,
    budget: Option<Budget>,
    /// It is there with or without a provider.
    pub encoder: Option<Encoding>,
}

struct Client {
    version: String,
    catalogue: Catalogue,
    transport: Transport,
    absences: Absences,
    connecting: tokio::sync::Mutex<()>,
}

enum Transport {
    Bedrock(Box<Bedrock>),
    OpenAi(Box<OpenAi>),
}

impl Client {
    fn models_for(&self, role: Role) -> Vec<Model> {
        match (&self.transport, role) {
            // No fallback, since two models' vectors cannot be compared.
            (Transport::Bedrock(_), Role::Embedding) => vec![self.catalogue.embedding.clone()],
            (Transport::OpenAi(_), Role::Embedding) => vec![self.catalogue.openai_embedding.clone()],
            (Transport::Bedrock(_), _) => self.catalogue.bedrock_models(role),
            (Transport::OpenAi(_), _) => vec![self.catalogue.openai.clone()],
        }
    }
}

impl Models {
    /// With the provider's usual variables. Nothing connects until the first question.
    pub fn from_environment(provider: Provider, mut catalogue: Catalogue) -> Self {
        match provider {
            Provider::None => Self::default(),
            Provider::Bedrock => Self::bedrock(catalogue, None),
            Provider::OpenAi => {
                catalogue.openai.id = variable("OPENAI_MODEL").unwrap_or(catalogue.openai.id);
                catalogue.openai_embedding.id =
                    variable("OPENAI_EMBEDDING_MODEL").unwrap_or(catalogue.openai_embedding.id);
                Self::openai(catalogue, variable("OPENAI_BASE_URL").as_deref(), variable("OPENAI_API_KEY"))
            }
        }
    }

    /// With no `account`, the SDK's variables and files give one.
    pub fn bedrock(catalogue: Catalogue, account: Option<SdkConfig>) -> Self {
        Self::new(Provider::Bedrock, Ok((catalogue, Transport::Bedrock(Box::new(Bedrock::new(account))))))
    }

    pub fn openai(catalogue: Catalogue, base_url: Option<&str>, key: Option<String>) -> Self {
        let server = OpenAi::new(base_url, key);
        Self::new(Provider::OpenAi, server.map(|server| (catalogue, Transport::OpenAi(Box::new(server)))))
    }

    /// As the template sets a function up. Bad settings degrade its answers, and do not stop it.
    pub(crate) fn of_function(account: &SdkConfig) -> Result<Self, Problems> {
        let word = variable("SKYMARSHAL_MODELS").unwrap_or_else(|| "none".to_owned());
        let provider = word.parse().map_err(|remedy| Problems::one("SKYMARSHAL_MODELS", remedy))?;
        if provider == Provider::None {
            return Ok(Self::default());
        }
        let catalogue = Catalogue::with(&variable("SKYMARSHAL_MODEL_SETTINGS").unwrap_or_default(), "ModelSettings");
        let catalogue = catalogue.and_then(|catalogue| match variable("SKYMARSHAL_GEOGRAPHY") {
            Some(geography) => catalogue.within(&geography, "ModelGeography"),
            None => Ok(catalogue),
        });
        Ok(match catalogue {
            Ok(catalogue) if provider == Provider::Bedrock => Self::bedrock(catalogue, Some(account.clone())),
            Ok(catalogue) => Self::from_environment(provider, catalogue),
            Err(problems) => Self::new(provider, Err(Why::new(Fault::NotSetUp, problems))),
        })
    }

    fn new(provider: Provider, parts: Result<(Catalogue, Transport), Why>) -> Self {
        let (absences, connecting) = Default::default();
        let client = parts.map(|(catalogue, transport)| Client {
            version: digest(format!("{provider:?} {catalogue:?}").as_bytes()),
            catalogue,
            transport,
            absences,
            connecting,
        });
        Self { provider, client: Some(Arc::new(client)), budget: None, encoder: None }
    }

    /// The same models, with every request reserved from these budgets first.
    pub fn paid_from(&self, budget: Budget) -> Self {
        Self { budget: Some(budget), ..self.clone() }
    }

    pub fn with_encoder(self, encoder: Option<Encoding>) -> Self {
        Self { encoder, ..self }
    }

    /// Changes with the provider, and with any model or setting.
    pub fn version(&self) -> &str {
        self.client().map_or(self.provider.word(), |client| &client.version)
    }

    pub fn provider(&self) -> Provider {
        self.provider
    }

    pub fn is_none(&self) -> bool {
        self.provider == Provider::None
    }

    /// For scoring, where one slow case must not fail the next.
    pub fn forget_silences(&self) {
        self.client().iter().for_each(|client| client.absences.forget_silences());
    }

    fn client(&self) -> Result<&Client, Why> {
        let none = || Why::new(Fault::NotSetUp, "no models are in use; choose bedrock or openai");
        self.client.as_deref().ok_or_else(none)?.as_ref().map_err(Why::clone)
    }

    /// An answer that is a `T` and passes `validate`, or why there is none. What `validate` says of an answer goes
    /// back to the model once, for a repair.
    pub async fn ask<T: DeserializeOwned + JsonSchema>(
        &self,
        question: Question,
        deadline: Instant,
        validate: impl Fn(&T) -> Result<(), String> + Sync,
    ) -> Answer<T> {
        let client = match self.client() {
            Ok(client) => client,
            Err(why) => {
                return Answer {
                    call: ModelCall { failure: Some(why.clone()), ..ModelCall::new(question.role) },
                    value: Err(why),
                };
            }
        };
        let typed = |value: &Value| serde_path_to_error::deserialize::<_, T>(value).map_err(|error| error.to_string());
        let accept = |value: &Value| validate(&typed(value)?);
        let asking = Asking::new(client, Job::Answer(&question, schema_of::<T>()), &accept, deadline)
            .paid_from(self.budget.as_ref());
        let Answer { value, call } = asking.of(client.models_for(question.role)).await;
        Answer { value: value.and_then(|value| typed(&value).map_err(|what| Why::new(Fault::Rejected, what))), call }
    }
}

/// A call's `model_call` event. It names the kind of a failure only, since the detail may quote a person's words.
pub fn audit_event(who: impl ToString, call: &ModelCall) -> AuditEvent {
    let mut details = serde_json::json!(call);
    if let Some(why) = &call.failure {
        details["failure"] = why.fault.word().into();
    }
    AuditEvent::now(who, "model_call", details)
}

fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().map(|value| value.trim().to_owned()).filter(|value| !value.is_empty())
}
