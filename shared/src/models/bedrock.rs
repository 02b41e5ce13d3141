//! Bedrock's Converse, through the SDK with its own retries off.

use std::time::Duration;

use aws_config::SdkConfig;
use aws_config::retry::RetryConfig;
use aws_config::timeout::TimeoutConfig;
use aws_sdk_bedrockruntime::Client;
use aws_sdk_bedrockruntime::config::http::HttpResponse;
use aws_sdk_bedrockruntime::config::{Builder, ProvideCredentials, StalledStreamProtectionConfig};
use aws_sdk_bedrockruntime::error::{BuildError, ProvideErrorMetadata, SdkError};
use aws_sdk_bedrockruntime::operation::converse::ConverseOutput;
use aws_sdk_bedrockruntime::operation::converse::builders::ConverseFluentBuilder;
use aws_sdk_bedrockruntime::types::{
    ContentBlock, ConversationRole, InferenceConfiguration, JsonSchemaDefinition, Message, OutputConfig, OutputFormat,
    OutputFormatStructure, OutputFormatType, SpecificToolChoice, SystemContentBlock, Tool, ToolChoice,
    ToolConfiguration, ToolInputSchema, ToolSpecification,
};
use aws_smithy_types::{Blob, Document, Number};
use futures::future::try_join_all;
use model::model_call::{Fault, Tokens, Why};
use serde_json::{Value, json};
use tokio::sync::OnceCell;

use super::catalogue::Output;
use super::wire::{self, Reply, Request, brief};
use crate::aws;
use crate::error::with_causes;

/// Half the most that Titan gives, and half the room in the table.
const DIMENSIONS: u16 = 512;
const CONNECTING: Duration = Duration::from_secs(3);
/// Away from AWS, the SDK's last resort is a metadata address that may never answer.
const FINDING_CREDENTIALS: Duration = Duration::from_secs(4);
const SIGN_IN: &str = "run aws configure or aws sso login, or set AWS_PROFILE or AWS_BEARER_TOKEN_BEDROCK";
/// These come as 403 too, but no other model would fare better.
const BAD_CREDENTIALS: [&str; 4] =
    ["UnrecognizedClientException", "ExpiredTokenException", "InvalidSignatureException", "InvalidClientTokenId"];

pub(super) struct Bedrock {
    /// `None` to read the SDK's variables and files at the first question.
    account: Option<SdkConfig>,
    client: OnceCell<Client>,
}

impl Bedrock {
    pub fn new(account: Option<SdkConfig>) -> Self {
        Self { account, client: OnceCell::new() }
    }

    pub async fn connect(&self, geography: &str) -> Result<&Client, Why> {
        let connect = async || {
            let account = match &self.account {
                Some(account) => account.clone(),
                None => signed_in(geography).await?,
            };
            let config = Builder::from(&account)
                .retry_config(RetryConfig::disabled())
                .timeout_config(
                    TimeoutConfig::builder().connect_timeout(CONNECTING).disable_operation_attempt_timeout().build(),
                )
                .stalled_stream_protection(StalledStreamProtectionConfig::disabled());
            Ok(Client::from_conf(config.build()))
        };
        self.client.get_or_try_init(connect).await
    }

    pub async fn send(&self, geography: &str, request: &Request<'_>) -> Result<Reply, Why> {
        let converse = converse(self.connect(geography).await?, request);
        let output = converse.map_err(|error| Why::new(Fault::BadRequest, error))?.send().await;
        let output = output.map_err(|error| why(&error, &request.model.id))?;
        let count = |tokens: Option<i32>| tokens.and_then(|tokens| u64::try_from(tokens).ok()).unwrap_or(0);
        let tokens = output.usage().map(|usage| Tokens {
            input: count(Some(usage.input_tokens)),
            output: count(Some(usage.output_tokens)),
            cache_read: count(usage.cache_read_input_tokens),
            cache_write: count(usage.cache_write_input_tokens),
        });
        Ok(Reply { content: content(&output, request), tokens: tokens.unwrap_or_default() })
    }

    /// Titan takes one text at a time.
    pub async fn embed(&self, geography: &str, model: &str, texts: &[String]) -> Result<Reply, Why> {
        let client = self.connect(geography).await?;
        let requests = Vec::from_iter(texts.iter().map(|text| {
            let body = json!({ "inputText": text, "dimensions": DIMENSIONS }).to_string();
            client.invoke_model().model_id(model).content_type("application/json").body(Blob::new(body)).send()
        }));
        let (mut vectors, mut tokens) = (Vec::new(), Tokens::default());
        for output in try_join_all(requests).await.map_err(|error| why(&error, model))? {
            let reply: Value = serde_json::from_slice(output.body.as_ref()).unwrap_or_default();
            tokens.input += reply["inputTextTokenCount"].as_u64().unwrap_or(0).min(u32::MAX.into());
            vectors.push(reply["embedding"].clone());
        }
        Ok(Reply { content: Ok(vectors.into()), tokens })
    }
}

async fn signed_in(geography: &str) -> Result<SdkConfig, Why> {
    let region = match geography {
        "eu" => "eu-central-1",
        "apac" | "jp" => "ap-northeast-1",
        "au" => "ap-southeast-2",
        _ => "us-east-1",
    };
    let account = aws::in_region_or(region).await;
    let found = match account.credentials_provider() {
        _ if std::env::var_os("AWS_BEARER_TOKEN_BEDROCK").is_some() => true,
        Some(chain) => {
            matches!(tokio::time::timeout(FINDING_CREDENTIALS, chain.provide_credentials()).await, Ok(Ok(_)))
        }
        None => false,
    };
    found
        .then_some(account)
        .ok_or_else(|| Why::new(Fault::NotSetUp, format!("there are no AWS credentials; {SIGN_IN}")))
}

fn converse(client: &Client, request: &Request) -> Result<ConverseFluentBuilder, BuildError> {
    let prompt = Message::builder().role(ConversationRole::User).content(ContentBlock::Text(request.prompt.into()));
    let settings = InferenceConfiguration::builder()
        .max_tokens(request.max_tokens.try_into().unwrap_or(i32::MAX))
        .set_temperature(request.temperature.map(|temperature| temperature as f32));
    let system = Some(request.system()).filter(|system| !system.is_empty());
    let converse = client
        .converse()
        .model_id(&request.model.id)
        .set_system(system.map(|system| vec![SystemContentBlock::Text(system)]))
        .messages(prompt.build()?)
        .inference_config(settings.build());
    let name = request.question.tool;
    Ok(match request.model.output {
        Output::Tool => {
            let tool = ToolSpecification::builder()
                .name(name)
                .description(request.question.description)
                .input_schema(ToolInputSchema::Json(document(request.schema)));
            let forced = ToolChoice::Tool(SpecificToolChoice::builder().name(name).build()?);
            converse.tool_config(
                ToolConfiguration::builder().tools(Tool::ToolSpec(tool.build()?)).tool_choice(forced).build()?,
            )
        }
        Output::Schema => {
            let schema = JsonSchemaDefinition::builder().name(name).schema(request.schema.to_string()).build()?;
            let format = OutputFormat::builder()
                .r#type(OutputFormatType::JsonSchema)
                .structure(OutputFormatStructure::JsonSchema(schema));
            converse.output_config(OutputConfig::builder().text_format(format.build()?).build())
        }
        Output::Text => converse,
    })
}

fn content(output: &ConverseOutput, request: &Request) -> Result<Value, Why> {
    match output.stop_reason().as_str() {
        "end_turn" | "tool_use" => {}
        reason @ ("max_tokens" | "stop_sequence" | "model_context_window_exceeded") => {
            return Err(wire::cut_short(reason, request));
        }
        reason @ ("guardrail_intervened" | "content_filtered") => return Err(wire::refused(reason)),
        reason @ ("malformed_model_output" | "malformed_tool_use") => {
            return Err(Why::new(Fault::Rejected, format!("the answer is malformed ({reason})")));
        }
        reason => return Err(wire::unknown_stop(reason)),
    }
    let blocks = output.output().and_then(|output| output.as_message().ok()).map_or(&[][..], Message::content);
    match blocks.iter().filter_map(|block| block.as_tool_use().ok()).find(|used| used.name == request.question.tool) {
        Some(used) => Ok(value(&used.input)),
        None => wire::json_in(&blocks.iter().filter_map(|block| block.as_text().ok().cloned()).collect::<String>()),
    }
}

fn why<E: ProvideErrorMetadata + std::error::Error + 'static>(error: &SdkError<E, HttpResponse>, model: &str) -> Why {
    let Some(status) = error.raw_response().map(|response| response.status().as_u16()) else {
        return undelivered(error);
    };
    if status < 300 {
        return Why::new(Fault::Busy, format!("the reply for {model} broke off, or is not Converse's"));
    }
    let (code, message) = (error.code().unwrap_or("an error"), error.message().unwrap_or("no message"));
    let fault = match wire::fault_of(status) {
        _ if BAD_CREDENTIALS.contains(&code) => Fault::NotSetUp,
        // How Bedrock answers for a profile that this Region does not have.
        Fault::BadRequest if message.contains("model identifier is invalid") => Fault::Missing,
        fault => fault,
    };
    let remedy = match (fault, status) {
        (Fault::NotSetUp, _) => SIGN_IN,
        _ if message.contains("use case details") => {
            "have an administrator submit Anthropic's first-use form, as docs/deploy.md shows"
        }
        (Fault::Missing, 403) => {
            "allow bedrock:InvokeModel on its profile, its foundation model and the project, and have an \
             administrator make the account's first call to it"
        }
        (Fault::Missing, _) => {
            "this account or Region lacks it, so check AWS_REGION or name another in the models file"
        }
        (Fault::Busy, 429) => "if this lasts, ask AWS for a higher quota",
        (Fault::BadRequest, _) => "check its output and temperature in the models file",
        _ => "try again later",
    };
    Why::new(fault, format!("{model} gave {} ({status}): {}; {remedy}", brief(code), brief(message)))
}

fn undelivered<E: std::error::Error + 'static>(error: &SdkError<E, HttpResponse>) -> Why {
    let (causes, cause) = (with_causes(error), wire::root_cause(error));
    let local = match error {
        SdkError::DispatchFailure(failure) => failure.is_other() || failure.is_user(),
        _ => matches!(error, SdkError::ConstructionFailure(_)),
    };
    if causes.to_lowercase().contains("(connect)") || causes.contains("connect timeout") {
        let remedy = "check the network, AWS_REGION and AWS_ENDPOINT_URL_BEDROCK_RUNTIME";
        Why::new(Fault::Unreachable, format!("Bedrock cannot be reached: {cause}; {remedy}"))
    } else if local && ["credentials", "identity", "endpoint"].iter().any(|word| causes.contains(word)) {
        Why::new(Fault::NotSetUp, format!("Bedrock cannot be called: {cause}; check the endpoint, or {SIGN_IN}"))
    } else {
        Why::new(Fault::Busy, format!("the connection to Bedrock broke: {cause}"))
    }
}

// The SDK's own conversions are unstable.
fn document(value: &Value) -> Document {
    match value {
        Value::Null => Document::Null,
        Value::Bool(truth) => Document::Bool(*truth),
        Value::Number(number) => Document::Number(match (number.as_u64(), number.as_i64()) {
            (Some(whole), _) => Number::PosInt(whole),
            (_, Some(whole)) => Number::NegInt(whole),
            _ => Number::Float(number.as_f64().unwrap_or_default()),
        }),
        Value::String(text) => Document::String(text.clone()),
        Value::Array(items) => Document::Array(items.iter().map(document).collect()),
        Value::Object(fields) => {
            Document::Object(fields.iter().map(|(name, it)| (name.clone(), document(it))).collect())
        }
    }
}

fn value(document: &Document) -> Value {
    match document {
        Document::Null => Value::Null,
        Document::Bool(truth) => (*truth).into(),
        Document::Number(Number::PosInt(whole)) => (*whole).into(),
        Document::Number(Number::NegInt(whole)) => (*whole).into(),
        Document::Number(Number::Float(number)) => (*number).into(),
        Document::String(text) => text.as_str().into(),
        Document::Array(items) => items.iter().map(value).collect(),
        Document::Object(fields) => fields.iter().map(|(name, field)| (name.clone(), value(field))).collect(),
    }
}
