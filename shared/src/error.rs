//! Failures, under the names that the state machine matches on.

use aws_sdk_dynamodb::config::http::HttpResponse;
use aws_sdk_dynamodb::error::{ProvideErrorMetadata, SdkError};

const BUSY: [&str; 5] = [
    "ThrottlingException",
    "ProvisionedThroughputExceededException",
    "RequestLimitExceeded",
    "TransactionConflictException",
    "TransactionInProgressException",
];

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// Worth trying again.
    #[error("{0}")]
    StoreUnavailable(String),
    #[error("{0}")]
    BadRequest(String),
    /// A known event id with other content.
    #[error("{0}")]
    Conflict(String),
    #[error("{0}")]
    NotFound(String),
    #[error("{0}")]
    Internal(String),
}

impl Error {
    pub fn name(&self) -> &'static str {
        match self {
            Self::StoreUnavailable(_) => "StoreUnavailable",
            Self::BadRequest(_) | Self::Conflict(_) => "BadRequest",
            Self::NotFound(_) => "NotFound",
            Self::Internal(_) => "Internal",
        }
    }

    pub fn internal(what: &str, cause: &dyn std::error::Error) -> Self {
        Self::Internal(format!("{what}: {}", with_causes(cause)))
    }

    /// Sorts a failed AWS call by whether waiting could cure it.
    pub fn from_sdk<E>(call: &str, error: SdkError<E, HttpResponse>) -> Self
    where
        E: ProvideErrorMetadata + std::error::Error + 'static,
    {
        let passing = match &error {
            SdkError::ServiceError(refusal) => {
                refusal.raw().status().is_server_error() || error.code().is_some_and(|code| BUSY.contains(&code))
            }
            SdkError::ConstructionFailure(_) => false,
            _ => true,
        };
        let cause = match error.code() {
            Some(code) => format!("{code}: {}", error.message().unwrap_or_default()),
            None => with_causes(&error),
        };
        let message = format!("{call} failed: {cause}");
        if passing { Self::StoreUnavailable(message) } else { Self::Internal(message) }
    }
}

pub(crate) fn with_causes(error: &dyn std::error::Error) -> String {
    let chain = std::iter::successors(Some(error), |error| error.source());
    chain.map(ToString::to_string).collect::<Vec<_>>().join(": ")
}

impl From<Error> for lambda_runtime::Diagnostic {
    fn from(error: Error) -> Self {
        Self { error_type: error.name().to_owned(), error_message: error.to_string() }
    }
}
